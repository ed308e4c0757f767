"""Cutting one link of an answer into numbers, names and signs."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from examgen.answers.numerals import NUMERAL, join_numerals
from examgen.answers.reading import Doubt, Question


class Token(NamedTuple):
    """`terminal` is named as in answer.lark. `space` is the space or line break before the token."""

    terminal: str
    text: str
    space: str = ""


_FUNCTIONS = {
    "sqrt": "(?i:sqrt)|√|根号",
    "cbrt": "cbrt|∛",
    "exp": "(?i:exp)",
    "ln": r"(?i:ln)|log_(?:e|\{e\})",
    "log2": r"(?i:log)(?:_?2(?![\d.])|_[{(]2[})])(?= ?[\w({\[])",
    "log10": r"(?i:log)(?:_?10(?![\d.])|_[{(]10[})])(?= ?[\w({\[])",
    "abs": "(?i:abs)",
    "tanh": "tanh",
    "sigmoid": "(?i:sigmoid)",
}
_SIGNS = [
    (
        "_TRANSPOSE",
        "",
        r"\^ ?(?:[Tt]|[{(] ?[Tt] ?[})])|(?:(?<=[)\]}])|(?<=[)\]}] ))(?:\.?['T]|的?转置|transposed?)",
    ),
    ("POWER", "^", r"\.?\^|\*\*"),
    ("SIGN", "+", r"\+"),
    ("SIGN", "-", "-|负"),
    ("FACTOR", "*", r"\*"),
    ("FACTOR", "/", "[/⁄]"),
    ("_COMMA", "", "[,&]"),
    ("_SEMICOLON", "", ";"),
    ("_OPEN", "", "[({]"),
    ("_OPEN_SQUARE", "", r"\["),
    ("_CLOSE", "", r"[)\]}]"),
    ("_EMPTY", "", "_"),
    ("word", "", r"[^\W\d]"),
    ("other", "", r"\S"),
]
# The letter x as a times sign, except in 0.5x1, where it is more likely a variable.
_TIMES = re.compile(r"(?<=[\d)\]}%]) ?[xX](?!\d(?![\d./^])) ?(?=[-\d(\[.√]|frac|sqrt)")


def scan(link: str, question: Question) -> list[Token]:
    if re.search(r"\d\.\d*\(\d+\)", link):
        raise Doubt("recurring")
    link = join_numerals(_without_bars(_TIMES.sub("*", link), question), question.kind)
    if re.search(r"\* ?10-\d|(?<![\d.])[1-9]\.\d+e\^[({]?-\d+(?![\d.])", link):
        raise Doubt("brackets")  # 6.8×10-5 and 6.8e^-5 are probably meant as 6.8e-5
    if re.search(r"\d ?/ ?\d+ ?%", link):
        raise Doubt("brackets")  # the sign of 1/2% may belong to the 2 or to the fraction
    if link.startswith("--") or "+-" in link:
        raise Doubt("hedge" if "+-" in link else "syntax")
    if question.kind == "vector":
        link = re.sub(r",? and ", ", ", link)
    tokens = []
    for token, _ in _tokens(link):
        if token.terminal in ("word", "other"):
            raise Doubt("words" if token.terminal == "word" else "syntax")
        if token.terminal == "log":
            if question.log_base is None:
                raise Doubt("log-base")
            name = "ln" if question.log_base == "e" else f"log{question.log_base}"
            token = Token("FUNCTION", name, token.space)
        tokens.append(token)
    return tokens


def before_unknown_word(link: str) -> str | None:
    """The text up to the first letter that means nothing in this question, if there is one."""
    link = _TIMES.sub("*", link)
    return next((link[:start] for token, start in _tokens(link) if token.terminal == "word"), None)


def _without_bars(link: str, question: Question) -> str:
    """Bars are an absolute value, or else mark the rows of an array, as in a Markdown table."""
    if "|" not in link:
        return link
    if question.kind == "number":
        return re.sub(r"\|([^|]+)\|", r"abs(\1)", link)
    link = re.sub(r"(?m)^\|(.+)\|$", lambda row: f"[{row[1].replace('|', '&')}]", link)
    return link if ";" in link or "\n" in link else link.replace(" | ", ";")


def _tokens(link: str) -> Iterator[tuple[Token, int]]:
    pattern, meanings = _lexicon()
    for match in pattern.finditer(link):
        index = match.lastindex or 0
        terminal, text = meanings[index - 2]
        yield Token(terminal, text or match[index], match[1]), match.start(index)


@cache
def _lexicon() -> tuple[re.Pattern[str], list[tuple[str, str]]]:
    """A pattern with one group per kind of token, and the terminal and standard text of each."""
    rules = [
        ("NUMBER", "", NUMERAL),
        *(("FUNCTION", name, spelling) for name, spelling in _FUNCTIONS.items()),
        ("_LOG", "", "log_"),
        ("log", "", "(?i:log|lg)"),
        ("_FRACTION", "", "frac"),
        ("CONSTANT", "e", "e"),
        ("CONSTANT", "pi", "(?i:pi)|π"),
        *_SIGNS,
    ]
    pattern = "|".join(f"({spelling})" for _, _, spelling in rules)
    return re.compile(rf"(\s?)(?:{pattern})"), [(terminal, text) for terminal, text, _ in rules]
