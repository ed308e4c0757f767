"""Reads the Markdown that questions and solutions are written in.

It knows paragraphs, `#` headings, lists, pipe tables, **bold**, *italic*, `code`, fenced code, `$…$` and
`$$…$$` math, and `![](name)` on a line of its own. Everything else, HTML and links included, is plain text.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from textwrap import dedent
from typing import TypeAlias

from examgen.errors import ExamgenError
from examgen.figures import Figure
from examgen.text import protect
from examgen.typeset.figures.diagrams import draw
from examgen.typeset.figures.drawing import Drawing
from examgen.typeset.model import (
    Align,
    Block,
    Formula,
    Heading,
    Image,
    LineBreak,
    Listing,
    Math,
    Paragraph,
    Picture,
    Styled,
    Table,
    Text,
)

FigureSource: TypeAlias = Callable[[str], Figure | Drawing | Image | None]

MAX_LIST_DEPTH = 4
MAX_TABLE_CELLS = 20_000

_BRACES = r"\{(?:[^{}\\]|\\.){0,300}+\}"
# "$5 and $6" is money: a formula that ends in a space cannot be followed by a digit.
_MATH = rf"\$(?P<math>(?:\\text{_BRACES}|[^$\\]|\\.){{1,5000}}+)(?:(?<=\S)\$|\$(?![0-9]))"
_WITHIN = r"(?>\$[^$]{1,2000}+\$|\\.|.){1,600}?"
_INLINE = re.compile(
    rf"""(?=[$\\`*_])(?: {_MATH} | \\\((?P<bracketed>.{{1,2000}}?)\\\) | (?P<newline>\\\n)
    | \\(?P<escaped>[!-/:-@\[-`{{-~]) | `(?P<code>[^`]{{1,2000}}+)`
    | \*\*(?P<bold>(?!\s){_WITHIN}(?<!\s))\*\*(?!\*)
    | (?<![0-9A-Za-z*])\*(?P<italic>(?![\s*])(?:\$[^$]{{1,2000}}+\$|[^*$]){{1,600}}+(?<!\s))\*
    | (?<!\w)_(?P<underscored>(?![\s_])[^_$]{{1,600}}+(?<!\s))_(?!\w) )""",
    re.VERBOSE | re.DOTALL,
)
_CHINESE = "\u2e80-\u9fff\uff00-\uffef"
_CHINESE_BREAK = re.compile(f"(?<=[{_CHINESE}])\n(?=[{_CHINESE}])|(?<=[，。；：、！？）])\n")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DISPLAY = re.compile(r"(?<!\\)\$\$(.+?)\$\$", re.DOTALL)
_CELL = re.compile(rf"((?:{_MATH.replace('?P<math>', '?:')}|\\.|[^|])*+)\|")
_ITEM = r"(?:[-*+]|\d{1,3}[.)])[ \t]+"
_LINE = r"[^\n]*+(?:\n|\Z)"
_TABLE_RULE = r"[ \t]*+(?=[^\n]*\|)(?=[^\n]*-)[-:| \t]++(?:\n|\Z)"
_PROSE = r"(?:\\.|\$\$.{1,50000}?\$\$|[^\n\\$]++|[$\\])++(?:\n|\Z)"
_INTERRUPTION = rf"[ \t]*+(?:\n|\#{{1,6}}[ ]|```|!\[|(?:[-*+]|1[.)])[ ]|[^\n]*+\n{_TABLE_RULE})"
_BLOCK = re.compile(
    rf"""[ \t]*+(?: \n | (?:---+|\*\*\*+)[ \t]*(?:\n|\Z)
    | ```[^\n]*\n(?P<code>.*?)(?:\n[ \t]*```|\Z)
    | (?P<heading>\#{{1,6}}[ ][^\n]*)
    | !\[[^\]\n]*\]\((?P<figure>[^)\n]*)\)
    | (?P<table>[^\n]*+\n{_TABLE_RULE}(?:(?=[^\n]*\|){_LINE})*)
    | (?P<list>(?={_ITEM}){_PROSE}(?:(?:\n*+(?=[ \t]+\S|{_ITEM})|(?!{_INTERRUPTION})){_PROSE})*+)
    | (?P<prose>{_PROSE}(?:(?!{_INTERRUPTION}){_PROSE})*) )""",
    re.VERBOSE | re.DOTALL,
)
_ITEM_START = re.compile(rf"^{_ITEM}", re.MULTILINE)


def no_figure(name: str) -> Figure:
    raise ExamgenError(f"There is no figure called {name!r}.")


def parse(text: str, figure: FigureSource = no_figure, translate: Callable[[str], str] = str) -> list[Block]:
    """`figure` gives what `![](name)` shows, and `translate` is applied to the text in it."""

    def picture(name: str) -> list[Block]:
        shown = figure(name)
        if shown is None or isinstance(shown, Image):
            return [shown] if shown else []
        return [Picture(shown if isinstance(shown, Drawing) else draw(shown, translate))]

    return _blocks(dedent(str(text).replace("\r\n", "\n")), picture, 0)


def _blocks(text: str, picture: Callable[[str], list[Block]], depth: int) -> list[Block]:
    blocks: list[Block] = []
    for match in _BLOCK.finditer(text):
        content = match[match.lastgroup or 0]
        match match.lastgroup:
            case "prose":
                for index, piece in enumerate(_DISPLAY.split(content)):
                    if piece := piece.strip():
                        blocks.append(Formula(piece) if index % 2 else Paragraph(inline(piece)))
            case "heading":
                marks, title = content.split(" ", 1)
                blocks.append(Heading(inline(title), 2 if len(marks) <= 3 else 3))
            case "table":
                blocks.append(_table(content))
            case "figure":
                blocks += picture(content.strip())
            case "code":
                lines: Text = []
                for line in content.expandtabs(4).split("\n"):
                    lines += [LineBreak(), Styled("code", [protect(line or " ").replace(" ", "\u00a0")])]
                blocks.append(Paragraph(lines[1:]))
            case "list":
                blocks.append(_listing(dedent(match[0]), picture, depth + 1))
    return blocks


def _listing(text: str, picture: Callable[[str], list[Block]], depth: int) -> Listing:
    if depth > MAX_LIST_DEPTH:
        raise ExamgenError(f"Lists are nested more than {MAX_LIST_DEPTH} deep at {text.strip()[:40]!r}.")
    text = text.strip()
    items = []
    for item in _ITEM_START.split(text)[1:]:
        first, _, rest = item.partition("\n")
        items.append(_blocks(f"{first}\n{dedent(rest)}", picture, depth))
    number = re.match(r"\d+", text)
    return Listing(items, int(number[0]) if number else None)


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    line += "" if line.endswith("|") else "|"
    return _CELL.findall(line) if "$" in line or "\\" in line else line.split("|")[:-1]


def _table(text: str) -> Table:
    header, rule, *body = map(_cells, text.strip().split("\n"))
    sides: dict[tuple[bool, bool], Align] = {(True, False): "left", (False, True): "right"}
    count = max(map(len, [header, *body]))
    if count * (len(body) + 1) > MAX_TABLE_CELLS:
        raise ExamgenError(f"The table at {text.strip()[:40]!r} has more than {MAX_TABLE_CELLS:,} cells.")
    marks = [mark.strip() for mark in rule + [""] * count][:count]
    columns = [sides.get((mark.startswith(":"), mark.endswith(":")), "center") for mark in marks]
    return Table(
        [[inline(cell) for cell in row + [""] * (count - len(row))] for row in [header, *body]], columns
    )


@lru_cache(maxsize=4096)
def inline(source: str) -> Text:
    """The text of one paragraph. The list is shared: do not change it."""
    source = str(source).strip()
    if "\n" in source:
        source = _CHINESE_BREAK.sub("", "\n".join(line.strip() for line in source.split("\n")))
    text: Text = []
    position = 0
    for match in _INLINE.finditer(source):
        text.append(source[position : match.start()].replace("\n", " "))
        position = match.end()
        content = match[match.lastgroup or 0]
        match match.lastgroup:
            case "math" | "bracketed":
                # A bare number looks the same as text, which every engine sets several times faster.
                text.append(content.replace("-", "−") if _NUMBER.fullmatch(content) else Math(content))
            case "newline":
                text.append(LineBreak())
            case "escaped":
                text.append(content)
            case "code":
                text.append(Styled("code", [content.replace("\n", " ")]))
            case kind:
                text.append(Styled("bold" if kind == "bold" else "italic", inline(content)))
    text.append(source[position:].replace("\n", " "))
    return [piece for piece in text if piece]
