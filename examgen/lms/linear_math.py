"""A formula on one line of plain HTML, for the places in an LMS where MathJax does not run."""

import re
import unicodedata
from html import escape
from xml.etree.ElementTree import Element, fromstring

from examgen.typeset.math.mathml import mathml

_SPACED = set("=≠≈<>≤≥∈→+−×±∣")
_ACCENTS = {
    "^": "\u0302",
    "ˆ": "\u0302",
    "¯": "\u0304",
    "‾": "\u0304",
    "―": "\u0304",
    "~": "\u0303",
    "˜": "\u0303",
}
_NEEDS_NO_BRACKETS = re.compile(r"[\w.\u0300-\u036f]+(<su[bp]>[^<]*</su[bp]>)*|\([^()]*\)")


def linear_math(source: str) -> str:
    r"""Write `\frac{a+1}{b_2}` as `(a + 1)/b<sub>2</sub>`."""
    return " ".join(_line(fromstring(mathml(source))).split())


def _line(node: Element) -> str:
    parts = [_line(child) for child in node]
    match node.tag.rpartition("}")[2]:
        case "mfrac":
            return "/".join(map(_bracketed, parts))
        case "msqrt":
            return f"√{_bracketed(''.join(parts))}"
        case "mroot":
            return f"{_script('sup', parts[1])}√{_bracketed(parts[0])}"
        case "mover" if parts[1] in _ACCENTS:
            return parts[0] + _ACCENTS[parts[1]]
        case "msub" | "munder":
            return parts[0] + _script("sub", parts[1])
        case "msup" | "mover":
            return parts[0] + _script("sup", parts[1])
        case "msubsup" | "munderover":
            return parts[0] + _script("sub", parts[1]) + _script("sup", parts[2])
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return ", ".join(filter(None, parts))
        case "mspace" | "mphantom":
            return " "
    return _row(node, parts) if parts else _token(node.text or "")


def _row(node: Element, parts: list[str]) -> str:
    """Join a row. A fraction beside a factor is bracketed, since 1/2x would be misread."""
    for place, child in enumerate(node):
        if child.tag.endswith("mfrac") and re.match(r"[\w(‖|∑]", "".join(parts[place + 1 :])):
            parts[place] = f"({parts[place]})"
    return re.sub(r"(^|[(\[,]| (?= )) ([−+]) ", r"\1\2", "".join(parts))


def _token(text: str) -> str:
    # Few fonts have the bold and italic alphabets of mathematics.
    plain = "".join(unicodedata.normalize("NFKC", c) if c >= "\U0001d400" else c for c in text)
    plain = escape(re.sub("[\u2061-\u2064]", " ", plain), quote=False)
    if text in _SPACED:
        return f" {plain} "
    return ", " if text == "," else plain


def _script(tag: str, text: str) -> str:
    return f"<{tag}>{text.replace(' ', '')}</{tag}>"


def _bracketed(text: str) -> str:
    text = text.strip()
    return (
        text if _NEEDS_NO_BRACKETS.fullmatch(text) and not re.match(r"[\d.]+[^\d.<]", text) else f"({text})"
    )
