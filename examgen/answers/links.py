"""Cutting `w = 9/14 ≈ 0.6429 (rounded)` into its names, which are dropped, and its links."""

import re
from typing import NamedTuple

from examgen.answers import phrases
from examgen.answers.indices import MEMBER
from examgen.answers.reading import Doubt, Question
from examgen.answers.tokens import before_unknown_word

JOINER = re.compile(
    r"(:=|==|[=≈∝→⇒~:∈]|\b(?:is equal to|is|are|equals)\b|,? ?\bi\.e\.,?|约?等于|约?为|(?<![还不])是|,? ?即|, ?约)"
)
_NUMBER = r"[-+]?[\d.,]+(?: ?/ ?\d+|e[-+]?\d+| ?%)?"
_ASIDE = re.compile(rf"({_NUMBER} ?|(?!.*log\S* \([^(]*$).*[\d)}}] )\(({_NUMBER})\)")


class Link(NamedTuple):
    """One side of an equals sign.

    A link that `restates` the one before, as in `9/14 (0.6429)`, might be a second guess instead.
    """

    text: str
    restates: bool = False


def masked(text: str) -> str:
    """The text with everything inside brackets hidden, at the same length."""
    pieces, depth = [], 0
    for piece in re.split(r"([()\[\]{}])", text):
        depth -= piece in (")", "]", "}")
        pieces.append("\0" * len(piece) if depth > 0 else piece)
        depth += piece in ("(", "[", "{")
    return "".join(pieces)


def split(text: str, pattern: re.Pattern[str]) -> list[str]:
    """As `pattern.split`, but not inside brackets. The pattern is one group."""
    pieces, start = [], 0
    for piece in pattern.split(masked(text)):
        pieces.append(text[start : start + len(piece)].strip())
        start += len(piece)
    return pieces


def links_of(text: str, question: Question) -> list[Link]:
    """Cut an answer at its equals signs, and drop the names and the words around the values."""
    if re.search(r"\.(\d)\1{1,2}\.{3}", text):
        raise Doubt("recurring")
    text = re.sub(r"(?<=\d)\.{3,}(?![\d.])", "", text)
    text = re.sub(r" ?\((?:[=≈~]|约|approx\.?|about) ?(?=[-\d(\[])([^=]*)\)\.?$", r"≈\1", text)
    if question.kind == "set":
        text = phrases.without_ending(re.sub(r"(?<=\d)(?:,| and) ?i ?=", ",", text), in_formula=False)
    pieces = split(phrases.without_lead_in(text), JOINER)
    links: list[Link] = []
    for index in range(0, len(pieces), 2):
        link, is_last = phrases.without_lead_in(pieces[index]), index == len(pieces) - 1
        if not is_last and (not link or (not links and is_name(link, question))):
            continue
        if not is_last and pieces[index + 1] == ":":
            raise Doubt("ratio")
        link = phrases.without_ending(link, in_formula=False)
        link = re.sub(r"^<([^<>]+)>(?=\^|$)", r"(\1)", link)
        link = re.sub(r"(?i)(?<=\d) ?per ?cent$", "%", link)
        link = re.sub(r"""^(["'`]|\*\*)(.+)\1$|^'(?=[-\d])""", r"\2", link)
        restates = bool(links) and pieces[index - 1] == "~"
        aside = _ASIDE.fullmatch(link) if question.kind == "number" and len(link) < 100 else None
        if aside and not re.fullmatch(r"\d*\.\d*\(\d+\)", link):
            links += [Link(aside[1].strip(), restates), Link(aside[2], restates=True)]
        else:
            links.append(Link(link, restates))
    return links


def is_name(text: str, question: Question) -> bool:
    """Whether a link says what is being given, as `P(Yes|x)` or `2/||w||` do, and holds no answer itself."""
    outside = masked(text)
    if phrases.HEDGE.search(outside):
        return False
    if question.kind == "vector" and _lists_names(text):
        return True
    if re.search(r"[,;]|\d\s[|&]|\.\d+ /|[^\W\d] \d+[./]\d+\.? [^\W\d]", outside):
        return False
    if question.kind == "set" and MEMBER.fullmatch(text):
        return False  # x1 = (3, 3) gives coordinates
    if re.fullmatch(r"(?:e|pi|π)_?\{?\d*\}?|[#|]+", text):
        return True
    start = before_unknown_word(text)
    if start is None:
        return False
    # In `a = 0.5 b = 0.6` the middle link is one answer and the name of another.
    holds_value = re.search(r"\d", start) and re.search(r"(?:[\d)\]}%'.]|\^T)\s?\\?$", masked(start))
    return not (holds_value or re.search(r"\.\d+ \($", start))


def _lists_names(text: str) -> bool:
    """Whether a link is like `(w1, w2)`. `(w2, w1)` is out of order."""
    if not re.fullmatch(r"[(\[]?[^\W\d][\w{}*]*(?:[,;] ?[^\W\d][\w{}*]*)+[)\]]?(?:\^T)?", text):
        return False
    indices = [int(index) for index in re.findall(r"\d{1,3}", text)]
    if indices != sorted(indices):
        raise Doubt("order")
    return True
