"""Tells the dollar signs of prices from those that open and close math."""

import re

from examgen.text import protect
from examgen.typeset.tex_source import CODE

_BRACES = r"\{(?:[^{}\\]|\\.){0,300}+\}"
INLINE_MATH = rf"(?:\\(?:text|mbox){_BRACES}|[^$\\\n]++|\n(?![ \t]*\n)|\\.){{1,5000}}+"
DISPLAY_MATH = r"(?:[^$\\]++|\\.|\$(?!\$)){1,50000}+"
SEAM = "\ue003"
"""Stands between two formulas that touch, so that their dollar signs are not taken for a pair."""

_DOLLAR = re.compile(
    rf"(?=[`\\$])(?:{CODE}|\\.|\$\${DISPLAY_MATH}\$\$|(?P<opens>\$)(?:(?P<math>{INLINE_MATH})\$)?)", re.DOTALL
)
_AMOUNT = re.compile(r" ?-?\.?[0-9]")
_PROSE = re.compile(r"(?<![^\s(])[A-Za-z]{2,}[,.:;?]?\s|[\u2e80-\u9fff\uff00-\uffef]")
_AFTER_AMOUNT = " ,.-–/，。"
_MATH_ONLY = re.compile(r"[\\^_=]")
_OPENS_MATH = re.compile(r"[0-9A-Za-z\\(|{\[]|-[0-9A-Za-z\\]")
_CURRENCY_UNIT = re.compile(r"(?:[0-9]|\b(?:US|HK|NT|AU?|CA?|NZ|S))\Z")
_CURRENCY_BEFORE = re.compile(rf"(?:\A|[\s(（/\x22“])\Z|{_CURRENCY_UNIT.pattern}")


def mark_prices(text: str) -> str:
    """Protect each dollar sign that is money. Those left are math, or a slip."""
    if "$" not in text:
        return text
    pieces, done, position = [], 0, 0
    while match := _DOLLAR.search(text, position):
        start, position = match.span()
        if not match["opens"]:
            continue
        if match["math"] and not _is_prose(text, start, position):
            if text.startswith("$", position):
                pieces += [text[done:position], SEAM]
                done = position
            continue
        position = start + 1
        if _is_money(text, start):
            pieces += [text[done:start], protect("$")]
            done = position
    return "".join(pieces) + text[done:]


def _is_money(text: str, at: int) -> bool:
    if _AMOUNT.match(text, at + 1):
        return True
    alone = not re.match(r"[A-Za-z\\$]", text[at + 1 : at + 2])
    return alone and bool(_CURRENCY_BEFORE.search(text[max(0, at - 3) : at]))


def _is_prose(text: str, start: int, end: int) -> bool:
    """Say whether what stands between these two dollar signs is not a formula."""
    between = text[start + 1 : end - 1]
    ends_loosely = between[-1] in " \t\n(（"
    reopens = _OPENS_MATH.match(text, end)
    if not (ends_loosely or reopens or between[0] in ")）" + _AFTER_AMOUNT):
        return False
    has_words = bool(_PROSE.search(re.sub(_BRACES, "", between)))
    after_amount = _CURRENCY_UNIT.search(text[max(0, start - 3) : start]) and between[0] in _AFTER_AMOUNT
    if between[0] in ")）" or (
        after_amount and (has_words or between[-1].isdigit()) and not _MATH_ONLY.search(between)
    ):
        return True
    if not (ends_loosely or reopens):
        return False
    if not _AMOUNT.match(between):
        return ends_loosely and ((has_words and bool(reopens)) or text[end : end + 1].isdigit())
    if _AMOUNT.match(text, end) and not _MATH_ONLY.search(between):
        return True
    return (ends_loosely and bool(reopens)) or (has_words and not _MATH_ONLY.search(between))
