"""The value of one written number, whatever its decimal mark and thousands separator."""

import re
from fractions import Fraction

from examgen.answers.arithmetic import bounded
from examgen.answers.cleaning import MIXED
from examgen.answers.reading import DecimalMark, Doubt, Grammar
from solvers.arithmetic import MAX_BITS
from solvers.values import Number, from_numeral

NUMERAL = rf"(?:(?:[0-9]+{MIXED})?[0-9]+⁄[0-9]+|(?:[0-9]+(?:\.[0-9]*)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?: ?%)?"
_MAX_DIGITS = MAX_BITS * 3 // 10


def join_numerals(text: str, kind: Grammar) -> str:
    """Close the spaces inside numbers, where the kind of answer leaves no other reading."""
    if kind != "expression":
        text = re.sub(r"(?<=\d) ?[eE] ?([-+]?) ?(?=\d)", r"e\1", text)
    if kind not in ("number", "expression"):
        return text
    text = re.sub(r"^(-?0) ?\. ?(?=\d)", r"\1.", text)
    if re.search(r"(?<![\w.,/^])[1-9]\d{0,2} [1-9]\d\d/\d{3}", text):
        raise Doubt("brackets")  # 1 250/500: thousands, or a mixed number
    text = re.sub(r"(?<=\.)\d{3}(?: \d{3})*(?: \d{1,3})(?![\d.,/])", _closed_up, text)
    text = re.sub(r"(?<![\w.,^])[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)", _closed_up, text)
    return re.sub(r"(?<![\w.,/^])(\d+) (\d+)[/⁄](\d+)(?![\d.,^])", rf"\1{MIXED}\2⁄\3", text)


def _closed_up(match: re.Match[str]) -> str:
    return match[0].replace(" ", "").replace("'", "")


def numeral_value(text: str, decimal_mark: DecimalMark) -> Number:
    if len(text) > _MAX_DIGITS:
        raise Doubt("too-large")
    if text.endswith("%"):
        return bounded(numeral_value(text[:-1].rstrip(), decimal_mark) / 100)
    if "⁄" in text:
        return _vulgar_fraction(text)
    digits, _, exponent = text.lower().partition("e")
    if exponent and (not re.fullmatch(r"[-+]?\d+", exponent) or abs(int(exponent)) > _MAX_DIGITS):
        raise Doubt("too-large")
    value = from_numeral(_with_point(digits, decimal_mark))
    return bounded(value * Fraction(10) ** int(exponent) if exponent else value)


def _vulgar_fraction(text: str) -> Number:
    match = re.fullmatch(rf"(?:(\d+){MIXED})?(\d+)⁄(\d+)", text)
    if not match:
        raise Doubt("syntax")
    whole, numerator, denominator = (int(part or 0) for part in match.groups())
    if not denominator:
        raise Doubt("not-finite")
    if match[1] and numerator >= denominator:
        raise Doubt("brackets")  # no mixed number, so perhaps a product
    return bounded(whole + Fraction(numerator, denominator))


def _with_point(digits: str, decimal_mark: DecimalMark) -> str:
    if re.fullmatch(r"\d+\.?\d*|\.\d+", digits):
        return digits
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        if decimal_mark is None:
            raise Doubt("comma")
        return digits.replace(",", "." if decimal_mark == "," else "")
    if re.fullmatch(r"\d+,\d+", digits):
        return digits.replace(",", ".")
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        return digits.replace(".", "").replace(",", ".")
    raise Doubt("hedge" if "," in digits else "syntax")
