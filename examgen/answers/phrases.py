"""The words that students put around a value, in English and Chinese."""

import re

_HEDGE_WORDS = (
    "or|either|maybe|perhaps|possibly|probably|between|not|no(?= (?:more|less))|isn't|never|but|except|than"
    "|least|most(?! (?:likely|probable))|unsure|guess|wrong|vs|versus|if|unless"
)
HEDGE = re.compile(
    rf"(?i)[<>≤≥≠±∓]|\b(?:{_HEDGE_WORDS})\b"
    "|或|还是|可能(?!性)|也许|(?<![纯确])不(?!纯度)|之间|介于|大于|小于|至少|至多|但|如果|猜"
)
NOT_FINITE = re.compile(r"(?i)∞|\b(?:nan|inf|infinity|undefined)\b|#(?:div/0|num|value|n/a)|无穷")

BLANK = re.compile(r"(?i)[-_ ]*|/|n/?a|n\.a\.|no answer|\(?blank\)?|未作?答")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_YEAR = r"(?:19|20)\d\d"
DATE = re.compile(
    rf"(?i)(?:{_YEAR}([-/.]){_DAY}\1{_DAY}|{_DAY}([-/.]){_DAY}\2{_YEAR}|{_DAY}/{_DAY}/\d\d"
    rf"|{_DAY}\.?[-/ ]?{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]?\d{{1,4}}(?:,? {_YEAR})?"
    rf"|(?:\d{{2,4}} ?年 ?)?{_DAY} ?月(?: ?{_DAY} ?[日号]?)?|{_DAY}-{_DAY}月)"
    r"(?:[ T]\d\d?:\d\d[\d:.+Z-]*(?: ?[ap]m)?)?"
)

_LEAD_IN = re.compile(
    r"(?i)(?:(?:(?:the|my|final|answer|ans|result|so|thus|therefore|hence|about|approximately|approx|around"
    r"|roughly|exactly|circa|ca|i (?:got|get)|we (?:get|have)|it's)(?![a-z_])\.?"
    r"|答案|答|结果|解得|得|所以|因此|故|∴|大约|大概|约(?!束))[,\s]*)*"
)
_QUESTION_NUMBER = re.compile(r"^(?:\([a-d]\)|\d{0,2}[a-d]\)|\d{1,2}[a-d][:.]) (?![=≈])")

_UNITS = (
    "bits?(?: of information)?|nats?|shannons?|kgs?|lbs?|pounds?|cm|mm|km|inch(?:es)?"
    "|meters?|metres?|units?|points?|samples?"
    "|errors?|mistakes?|iterations?|updates?|steps?|epochs?|nodes?|leaves|parameters?|years?|hours?|dollars?"
    "|yuan|approx|approximately|rounded|exactly"
)
_PRECISION = (
    r"(?:rounded )?(?:to )?(?:\d\d?|two|three|four) ?"
    r"(?:d\.? ?p|s\.? ?f|decimals?(?: places?)?|sig(?:nificant|\.)? ?(?:figs?|figures|digits))\.?"
    r"|(?:保留|精确到)(?:小数点后)?[\d一二两三四五六]位(?:小数|有效数字)?|rounded|约"
)
_ENDING = re.compile(
    rf"(?i)(?:(?<=[\d)\]}}%]) ?(?:(?:{_UNITS})(?:\^\(?2\)?|/[a-z]{{2,6}})?|比特|千克|公斤|厘米|磅|[米元个次位]|左右)"
    r"|(?<=\d) [mgs]| ?\(\?\)|(?<=\]) ?\(\d[x*]\d\)"
    r"|(?: are(?: the)? support vectors|[是为]支持向量)"
    rf"|(?:, ?| )(?:{_PRECISION})| ?\((?:{_PRECISION})\))$"
)
_REMARK = re.compile(r" ?\(([^\W\d_](?:[^\W\d_]|[ ,.'-]){1,60})\)$")
# A remark with one of these may change the value, or may be mathematics.
_WEIGHTY = re.compile(
    r"(?i)\b(?:negative|minus|plus|times|over|half|twice|double|squared?|cubed?|root|inverse|transposed?"
    r"|per(?:cent\w*)?|(?:tenth|hundred|thousand|[mb]illion)\w*|zero|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|reversed?|recurring|repeating|pi|e)\b|[α-ω负万亿千百十半倍逆]|分之|平方|转置|循环"
)


def without_lead_in(text: str) -> str:
    text = _QUESTION_NUMBER.sub("", text)
    match = _LEAD_IN.match(text)
    return text[match.end() :] if match else text


def without_ending(text: str, in_formula: bool) -> str:
    """Drop closing punctuation, a unit and a remark in brackets, as in `0.9403 bits (rounded).`"""
    for _ in range(3):
        text = text.rstrip(" \n.,;?✓✔")
        if in_formula:
            break
        remark = _REMARK.search(text)
        if remark and remark.start() and not (HEDGE.search(remark[1]) or _WEIGHTY.search(remark[1])):
            text = text[: remark.start()]
        elif ending := _ENDING.search(text):
            text = text[: ending.start()]
        else:
            break
    return text
