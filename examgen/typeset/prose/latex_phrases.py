"""Reads the LaTeX commands that stand within a line of text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal

from examgen.errors import ExamgenError
from examgen.typeset.contents import contents
from examgen.typeset.math.commands import ARITY, FONT_SIZES, SYNONYMS
from examgen.typeset.math.symbols import FUNCTIONS, SYMBOLS
from examgen.typeset.model import Blank, Block, LineBreak, Math, Styled, Text
from examgen.typeset.tex_source import MM_PER_EM, argument, arguments, millimetres, option, quoted

Style = Literal["bold", "italic", "code", "underline"]

_STYLES: dict[str, Style | None] = {
    **dict.fromkeys(["textbf", "bf", "bfseries", "heiti"], "bold"),
    **dict.fromkeys(["emph", "textit", "textsl", "em", "it", "itshape", "sl"], "italic"),
    **dict.fromkeys(["texttt", "tt", "ttfamily"], "code"),
    **dict.fromkeys(["underline", "uline"], "underline"),
    **dict.fromkeys(["text", "textrm", "textsf", "textsc", "textup", "textnormal", "mbox", "fbox"]),
    **dict.fromkeys(["rm", "sf", "sc", "scshape", "normalfont", "centerline", *FONT_SIZES.split()]),
}
_TAKES_ARGUMENT = re.compile("text.*|emph|u(?:nder)?line|[mf]box|centerline")
SWITCHES = "|".join(name for name in _STYLES if not _TAKES_ARGUMENT.fullmatch(name))
"""Those that hold to the end of their group."""
_SIGNS = """ldots … dots … textellipsis … LaTeX LaTeX TeX TeX textbackslash \\ textasciitilde ~ textasciicircum ^
    textunderscore _ textdollar $ textbar | textless < textgreater > textendash – textemdash — textdegree °
    textbullet • S § P ¶ dag † copyright © pounds £ euro € ss ß ae æ o ø O Ø aa å l ł L Ł slash /"""
_WORDS = dict(zip(_SIGNS.split()[::2], _SIGNS.split()[1::2], strict=True))
_WORDS |= dict.fromkeys(["noindent", "indent", "centering", "raggedright", "protect", "xspace", "relax"], "")
_WORDS |= dict.fromkeys(["newpage", "clearpage", "pagebreak", "vfill", "hfill", "nobreak", "space"], " ")
_DROPPED_ARGUMENTS = {"label": 1, "vspace": 1, "color": 1, "index": 1, "setlength": 2, "textcolor": 1}
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303"}
_ACCENTS |= {"c": "\u0327", "v": "\u030c", "H": "\u030b"}
_GAPS = {"quad": 1, "qquad": 2, "enspace": 0.5}
BLANK_MM = 25


class Unread(str):
    """Source that means nothing here. It prints as typed, so a teacher's text is first searched for it."""

    cause: str


def unread(source: str, cause: str) -> Unread:
    piece = Unread(source)
    piece.cause = cause
    return piece


def unread_in(blocks: Sequence[Block]) -> list[str]:
    """Say why each piece of source in these blocks was not read."""
    return [piece.cause for piece in contents(blocks) if isinstance(piece, Unread)]


def accented(mark: str, letter: str) -> str:
    return unicodedata.normalize("NFC", letter.strip("{}\\") + _ACCENTS[mark])


def read_command(name: str, source: str, position: int, read: Callable[[str], Text]) -> tuple[Text, int]:
    """Give what the command whose name ends at this position prints, and where its arguments end."""
    start = position + 1 if source.startswith("*{", position) else position
    try:
        return _command(name, source, start, read)
    except ExamgenError as error:
        return [unread("\\" + name, f"\\{name}: {error}")], position


def _command(name: str, source: str, position: int, read: Callable[[str], Text]) -> tuple[Text, int]:
    if name in _STYLES:
        takes_argument = _TAKES_ARGUMENT.fullmatch(name)
        inner, position = (
            argument(source, position) if takes_argument else (source[position:].lstrip(), len(source))
        )
        return _styled(_STYLES[name], inner, read), position
    if name in _DROPPED_ARGUMENTS:
        position = arguments(source, option(source, position)[1], _DROPPED_ARGUMENTS[name])[1]
        return _command("text", source, position, read) if name == "textcolor" else ([], position)
    if name in _ACCENTS and source.startswith("{", position):
        letter, position = argument(source, position)
        return [accented(name, letter)], position
    match name:
        case "newline" | "linebreak":
            return [LineBreak()], position
        case "hspace":
            length, position = argument(source, position)
            return [Blank(max(0, millimetres(length)), 0, "none")], position
        case "rule":
            (length, _), position = arguments(source, option(source, position)[1], 2)
            return [Blank(max(0, millimetres(length)), 0, "line")], position
        case "hrulefill" | "dotfill":
            return [Blank(BLANK_MM, 0, "line")], position
        case "url":
            address, position = argument(source, position)
            return [Styled("code", [address])], position
        case "href":
            (address, title), position = arguments(source, position, 2)
            return [*read(title), f" ({address})"], position
        case "footnote":
            note, position = argument(source, position)
            return [" (", *read(note), ")"], position
        case "ensuremath" | "textsuperscript" | "textsubscript":
            inner, position = argument(source, position)
            script = {"textsuperscript": "^", "textsubscript": "_"}.get(name)
            return [Math(rf"{{}}{script}{{\text{{{inner}}}}}" if script else inner)], position
    after = position + 2 if source.startswith("{}", position) else position
    if name in _GAPS:
        return [Blank(_GAPS[name] * MM_PER_EM, 0, "none")], after
    if name in _WORDS:
        return [_WORDS[name]], after
    if "\\" + name in SYMBOLS and source[after : after + 1] not in ("_", "^"):
        return [Math("\\" + name)], after
    return [unread("\\" + name, _why_unread(name, source, position))], position


def _styled(style: Style | None, inner: str, read: Callable[[str], Text]) -> Text:
    text = read(inner)
    if style == "underline" and all(isinstance(piece, Blank) or not str(piece).strip() for piece in text):
        width = sum(piece.width for piece in text if isinstance(piece, Blank))
        return [Blank(width or BLANK_MM, 0, "line")]
    return [
        " " if inner[:1].isspace() else "",
        *([Styled(style, text)] if style else text),
        " " if inner[-1:].isspace() else "",
    ]


def _why_unread(name: str, source: str, position: int) -> str:
    if name in ("begin", "end"):
        environment = argument(source, position)[0]
        return f"examgen cannot print \\{name}{{{environment}}} here. Make a picture of it, or retype it."
    if name in ("ref", "eqref", "cref", "autoref"):
        return f"\\{name}{{{argument(source, position)[0]}}} refers to no formula, figure or table of this problem."
    if SYNONYMS.get(name, name) in ARITY or "\\" + name in SYMBOLS or "\\" + name in FUNCTIONS:
        return f"\\{name} is math. Put its formula between dollar signs, at {quoted(source, position - len(name) - 1)}."
    return (
        f"\\{name} is not a command that examgen knows. If it is your own macro, define it in `macros`. "
        "To print a backslash, write two."
    )
