"""Finds the pieces of LaTeX source: arguments, options, lengths, and what is quoted as code."""

import re

from examgen.errors import ExamgenError

MM_PER_EM = 3.7
LINE_MM = 170.0
# A LaTeX quotation, `so' or ``so'', is not code.
CODE_SPAN = r"(?<!`)`(?!`)(?![^`]*'[^`]*[\s(]`)[^`]{1,2000}+`"
CODE = (
    rf"```[^\n]*\n.*?(?:\n[ \t]*```|\Z)|{CODE_SPAN}|\\verb\*?(?P<fence>[^a-zA-Z\s*])[^\n]*?(?P=fence)"
    r"|\\begin\{(?P<verbatim>verbatim|lstlisting)\}.*?\\end\{(?P=verbatim)\}"
)
LENGTH = (
    r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))?\s*(pt|bp|px|mm|cm|in|em|ex|mu|%|\\(?:text|line|column)width)\s*"
)

_MM = {"pt": 0.3515, "bp": 0.3528, "px": 25.4 / 96, "mm": 1, "cm": 10, "in": 25.4, "%": LINE_MM / 100}
_MM |= {"em": MM_PER_EM, "ex": 0.43 * MM_PER_EM, "mu": MM_PER_EM / 18}
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\\[a-zA-Z]+|\\.|[^\s}])", re.DOTALL)
_OPTION = re.compile(r"[ \t]*\[((?:[^\]{]|\{[^{}]*\}){0,500}+)\]")


def quoted(source: str, position: int = 0) -> str:
    """Quote a few words from that place, for a message."""
    return '"' + " ".join(source[position : position + 40].split()) + '"'


def argument(source: str, position: int) -> tuple[str, int]:
    """Read the group in braces or the single token that comes next, and say where it ends."""
    first = _ARGUMENT.match(source, position)
    if not first:
        raise ExamgenError(
            f"an argument is missing after {quoted(source[max(0, position - 30) : position])}."
        )
    if first[1] != "{":
        return first[1], first.end()
    depth = 1
    for brace in _BRACE.finditer(source, first.end()):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return source[first.end() : brace.start()], brace.end()
    raise ExamgenError(f"a }} is missing after {quoted(source, first.start(1))}.")


def arguments(source: str, position: int, count: int) -> tuple[list[str], int]:
    found = []
    for _ in range(count):
        text, position = argument(source, position)
        found.append(text)
    return found, position


def option(source: str, position: int) -> tuple[str | None, int]:
    """Read what comes next in square brackets, if anything does, and say where it ends."""
    match = _OPTION.match(source, position)
    return (match[1], match.end()) if match else (None, position)


def millimetres(length: str) -> float:
    match = re.fullmatch(LENGTH, length)
    if not match:
        raise ExamgenError(f"{quoted(length)} is not a length such as 2cm.")
    return max(-LINE_MM, min(LINE_MM, float(match[1] or 1) * _MM.get(match[2], LINE_MM)))
