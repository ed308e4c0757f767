"""Reads the Markdown that questions and solutions are written in.

It knows paragraphs, `#` headings, lists, pipe tables, **bold**, *italic*, `code`, fenced code, `$…$` and
`$$…$$` math, `![](name)`, and the common LaTeX for the same things. HTML and links are plain text.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from textwrap import dedent
from typing import TypeAlias

from examgen.errors import ExamgenError
from examgen.figures import Figure
from examgen.text import protect, restore
from examgen.typeset import pictures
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
from examgen.typeset.prose.dollars import DISPLAY_MATH, INLINE_MATH, SEAM, mark_prices
from examgen.typeset.prose.latex_layout import as_markdown
from examgen.typeset.prose.latex_phrases import SWITCHES, accented, read_command, unread
from examgen.typeset.tex_source import CODE_SPAN, argument, quoted

FigureSource: TypeAlias = Callable[[str], Figure | Drawing | Image | None]

MAX_LIST_DEPTH = 4
MAX_TABLE_CELLS = 20_000

LONGEST_LABEL = 12
"""A picture stays beside so short a text, such as a choice's letter. After a longer one it has its own line."""

_WITHIN = r"(?>\$[^$]{1,2000}+\$|\\.|.){1,600}?"
_INLINE = re.compile(
    rf"""(?=[$\\`*_!{{])(?: \$\$(?P<display>{DISPLAY_MATH})\$\$ | \$(?P<math>{INLINE_MATH})\$
    | \\\((?P<bracketed>.{{1,5000}}?)\\\) | \\\[(?P<square>.{{1,5000}}?)\\\] | (?P<unclosed>\$\$?|\\[()\[\]])
    | (?P<newline>\\\n|\\\\(?:\[[0-9.]+[a-z]{{2}}\]\s*|\s+|\Z)) | (?P<picture>{pictures.PICTURE})
    | \\verb\*?(?P<fence>[^a-zA-Z\s*])(?P<verbatim>[^\n]*?)(?P=fence) | \\(?P<command>[a-zA-Z]+)
    | (?P<group>\{{)(?=\s*\\(?:{SWITCHES}|color)\b) | \{{(?P<braced>[\[\]])\}}
    | \\(?P<accent>['`^"~]\{{\\?[a-zA-Z]\}}|(?<=[a-zA-Z]\\)['^"~][a-z]) | \\(?P<space>[ ,;@/])
    | \\(?P<escaped>[!-/:-@\[-`{{-~]) | (?P<code>{CODE_SPAN}) | ``(?P<quotation>[^`]{{1,2000}}?)(?:''|")
    | `(?P<single>[^`']{{1,600}}+)' | \*\*(?P<bold>(?!\s){_WITHIN}(?<!\s))\*\*(?!\*)
    | (?<![0-9A-Za-z*])\*(?P<italic>(?![\s*])(?:\$[^$]{{1,2000}}+\$|[^*$]){{1,600}}+(?<!\s))\*
    | (?<!\w)_(?P<underscored>(?![\s_])[^_$]{{1,600}}+(?<!\s))_(?!\w) )""",
    re.VERBOSE | re.DOTALL,
)
# A tie or a dash as LaTeX's users type it. X~N(0, 1), 5~10 and --help stay as they are.
_TYPED_FOR_TEX = re.compile(r"(?<=[a-z][a-z.])~(?=[0-9(]|\Z)|(?<=\.)~|(?<=[\w,.])---?(?=\w)|(?<= )---?(?= )")
_AS_PRINTED = {"~": "\u00a0", "--": "–", "---": "—"}
_SPACES = {",": "\u2009", "@": "", "/": ""}
_CHINESE = "\u2e80-\u9fff\uff00-\uffef"
_CHINESE_BREAK = re.compile(f"(?<=[{_CHINESE}])\n(?=[{_CHINESE}])|(?<=[，。；：、！？）])\n")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DISPLAY = re.compile(rf"{CODE_SPAN}|\\.|\$\$(?P<math>{DISPLAY_MATH})\$\$", re.DOTALL)
_PICTURE = re.compile(pictures.PICTURE)
_CELL = re.compile(rf"((?:\$\$?{INLINE_MATH}\$\$?|\\\(.{{1,2000}}?\\\)|{CODE_SPAN}|\\.|[^|])*+)\|")
_ITEM = r"(?:[-*+]|\d{1,3}[.)])[ \t]+"
_LINE = r"[^\n]*+(?:\n|\Z)"
_TABLE_RULE = r"[ \t]*+(?=[^\n]*\|)(?=[^\n]*-)[-:| \t]++(?:\n|\Z)"
_PROSE = r"(?:\\.|\$\$.{1,50000}?\$\$|[^\n\\$]++|[$\\])++(?:\n|\Z)"
_INTERRUPTION = rf"[ \t]*+(?:\n|\#{{1,6}}[ ]|```|!\[|(?:[-*+]|1[.)])[ ]|[^\n]*+\n{_TABLE_RULE})"
_BLOCK = re.compile(
    rf"""[ \t]*+(?: \n | (?:---+|\*\*\*+)[ \t]*(?:\n|\Z)
    | ```[^\n]*\n(?P<code>.*?)(?:\n[ \t]*```|\Z)
    | (?P<heading>\#{{1,6}}[ ][^\n]*)
    | (?P<figure>{pictures.PICTURE})(?![ \t]*!\[)
    | (?P<table>[^\n]*+\n{_TABLE_RULE}(?:(?=[^\n]*\|){_LINE})*)
    | (?P<list>(?={_ITEM}){_PROSE}(?:(?:\n*+(?=[ \t]+\S|{_ITEM})|(?!{_INTERRUPTION})){_PROSE})*+)
    | (?P<prose>{_PROSE}(?:(?!{_INTERRUPTION}){_PROSE})*) )""",
    re.VERBOSE | re.DOTALL,
)
_ITEM_START = re.compile(rf"^{_ITEM}", re.MULTILINE)


def no_figure(name: str) -> Figure:
    raise ExamgenError(f"There is no figure called {name!r}.")


def parse(text: str, figure: FigureSource = no_figure, translate: Callable[[str], str] = str) -> list[Block]:
    """Read Markdown into blocks.

    `figure` gives what `![](name)` shows, and `translate` is applied to the text in it.
    """

    def picture(written: str) -> list[Block]:
        match = _PICTURE.fullmatch(written)
        assert match
        if pictures.NAME.fullmatch(name := match["file"].strip()):
            return [_image(match, pictures.ON_ITS_OWN)]
        shown = figure(name)
        if shown is None or isinstance(shown, Image):
            return [shown] if shown else []
        return [Picture(shown if isinstance(shown, Drawing) else draw(shown, translate))]

    return _blocks(as_markdown(mark_prices(dedent(str(text).replace("\r\n", "\n")))), picture, 0)


def _image(match: re.Match[str], room: tuple[float, float]) -> Image:
    alt = " ".join(re.sub(r"\\(\W)", r"\1", restore(match["alt"])).split())
    return pictures.shown(match["file"].strip(), alt, match["width"], room)


def _prose(text: str, picture: Callable[[str], list[Block]]) -> list[Block]:
    """Read paragraphs, with the display formulas and the pictures that interrupt them."""
    blocks: list[Block] = []
    start = 0
    for match in _DISPLAY.finditer(text) if "$$" in text else ():
        if match["math"]:
            blocks += [*_paragraph(text[start : match.start()], picture), Formula(match["math"].strip())]
            start = match.end()
    return blocks + _paragraph(text[start:], picture)


def _paragraph(text: str, picture: Callable[[str], list[Block]]) -> list[Block]:
    shown = [match for match in _PICTURE.finditer(text) if pictures.NAME.fullmatch(match["file"])]
    if len(shown) == 1 and not 0 < len(text[: shown[0].start()].strip()) <= LONGEST_LABEL:
        before, after = text[: shown[0].start()], text[shown[0].end() :]
        return [*_paragraph(before, picture), *picture(shown[0][0]), *_paragraph(after, picture)]
    pieces = inline(text)
    return [Paragraph(pieces)] if any(piece != " " for piece in pieces) else []


def _blocks(text: str, picture: Callable[[str], list[Block]], depth: int) -> list[Block]:
    blocks: list[Block] = []
    for match in _BLOCK.finditer(text):
        content = match[match.lastgroup or 0]
        match match.lastgroup:
            case "prose":
                blocks += _prose(content, picture)
            case "heading":
                marks, title = content.split(" ", 1)
                blocks.append(Heading(inline(title), 2 if len(marks) <= 3 else 3))
            case "table":
                blocks.append(_table(content))
            case "figure":
                blocks += picture(content.strip())
            case "code" if match[0].lstrip().startswith("```math"):
                blocks.append(Formula(content.strip()))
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
    if not line.endswith("|"):
        line += "|"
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
    """Read the text of one paragraph. The list is shared: do not change it."""
    source = str(source).strip()
    if "\n" in source:
        source = _CHINESE_BREAK.sub("", "\n".join(line.strip() for line in source.split("\n")))
    source = mark_prices(source)
    text: Text = []
    position = 0
    while match := _INLINE.search(source, position):
        text.append(_plain(source[position : match.start()]))
        pieces, position = _marked(match)
        text += pieces
    text.append(_plain(source[position:]))
    return [piece for piece in text if piece]


def _plain(text: str) -> str:
    if "~" in text or "--" in text:
        text = _TYPED_FOR_TEX.sub(lambda match: _AS_PRINTED[match[0]], text)
    return text.replace("\n", " ").replace(SEAM, "")


def _marked(match: re.Match[str]) -> tuple[Text, int]:
    """Give what a piece of markup prints, and where it ends."""
    if match.lastgroup == "command":
        return read_command(match["command"], match.string, match.end(), inline)
    if match.lastgroup == "group":
        try:
            inner, end = argument(match.string, match.start())
        except ExamgenError as error:
            return [unread("{", str(error))], match.end()
        return [*inline(inner), " " if inner[-1:].isspace() else ""], end
    return _pieces(match), match.end()


def _pieces(match: re.Match[str]) -> Text:
    content = match[match.lastgroup or 0]
    match match.lastgroup:
        case "math" | "bracketed":
            # A bare number looks the same as text, which every engine sets several times faster.
            return [content.replace("-", "−") if _NUMBER.fullmatch(content) else Math(content)]
        case "display" | "square":
            return [Math(content)]
        case "unclosed":
            place = quoted(restore(match.string), max(0, match.start() - 10))
            advice = r" For a dollar sign, write \$." if content[0] == "$" else ""
            return [unread(content.lstrip("\\"), f"the {content} in {place} lacks its partner.{advice}")]
        case "picture" if pictures.NAME.fullmatch(match["file"]):
            return [_image(match, pictures.WITHIN_A_LINE)]
        case "picture":
            return [unread(content, f"{content} must stand on a line of its own.")]
        case "newline":
            return [LineBreak()]
        case "accent":
            return [accented(content[0], content[1:])]
        case "space":
            return [_SPACES.get(content, " ")]
        case "code" | "verbatim":
            return [Styled("code", [content.strip("`").replace("\n", " ")])]
        case "quotation":
            return ["“", *inline(content), "”"]
        case "single":
            return ["‘", *inline(content), "’"]
        case "bold" | "italic" | "underscored" as style:
            return [Styled("bold" if style == "bold" else "italic", inline(content))]
    return [content]
