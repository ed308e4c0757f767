"""The text of a teacher's question: makes it stand by itself, and refuses what could not be printed.

Macros are expanded and pictures are read as the file is read, so the record needs neither afterwards.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from examgen.errors import ExamgenError
from examgen.typeset import pictures
from examgen.typeset.macros import Macro, Macros
from examgen.typeset.math.commands import DISPLAYS
from examgen.typeset.model import Formula, Math
from examgen.typeset.tex_source import CODE

_CHOICES = frozenset(["choices", "items", "match", "order"])
PRINTED = _CHOICES | {"instructions", "text", "ask", "solution", "feedback"}
"""The settings that hold Markdown, at any depth of a problem."""
_NAMING_A_CHOICE = frozenset(["answer", "accept"])
_BY_STEP = ("ask", "solution")  # in a calculated question, tables of texts
_DATA = frozenset(["given", "draw", "steps", "part"])

_PICTURE = re.compile(
    rf"{CODE}|{pictures.PICTURE}|\\includegraphics\*?\s*(?:\[(?P<options>[^\]]*)\])?\s*\{{(?P<graphic>[^}}]*)\}}|\\.",
    re.DOTALL,
)
_TITLE = re.compile(r'\s+"[^"]*"\Z')
_REFERENCE = re.compile(r"\\(eqref|ref)\{([^{}]*)\}")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_DISPLAY = re.compile(
    rf"\$\$.*?\$\$|\\\[.*?\\\]|\\begin\{{((?:{DISPLAYS.replace(' ', '|')})\*?)\}}.*?\\end\{{\1\}}", re.DOTALL
)
_FLOAT = re.compile(r"\\begin\{((?:figure|table)\*?)\}.*?\\end\{\1\}", re.DOTALL)
_OF_SLIDES = {"pause": Macro(""), **dict.fromkeys(["alert", "structure"], Macro(r"\textcolor{red}{#1}", 1))}
_VALUE = re.compile(r"<<.*?>>")
_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".svg")


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ExamgenError as error:
        raise ExamgenError(f"{place}: {error}") from error
    except RecursionError:
        raise ExamgenError(f"{place}: it is nested too deep.") from None


def _changed(value: Any, change: Callable[[str], str], names: frozenset[str], name: str = "") -> Any:
    """The value with each text changed that stands under one of these names."""
    if isinstance(value, dict) and name not in _DATA:
        return {
            key: _changed(item, change, names, name if name in _BY_STEP else key)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_changed(item, change, names, name) for item in value]
    if isinstance(value, str) and name in names:
        with _at(name):
            return change(value)
    return value


def texts_of(question: Mapping[str, Any]) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    _changed(question, note, PRINTED)
    return found


def macros_of(values: Mapping[str, Any], path: Path, earlier: Macros | None = None) -> Macros:
    """Add the macros that a file's `macros` setting defines to the earlier ones."""
    macros, written = Macros(earlier.known if earlier else _OF_SLIDES), values.get("macros", "")
    with _at(f"{path}: macros"):
        if not isinstance(written, str):
            raise ExamgenError("should be text, in single quotes.")
        macros.define(written)
    return macros


def standing_alone(
    question: Mapping[str, Any], macros: Macros, folder: Path, place: str, *, confined: bool = False
) -> dict[str, Any]:
    """The question with its macros expanded, its pictures read from `folder`, and its formulas numbered.

    A bank from elsewhere is `confined`: it can show no file from outside its folder.
    """

    def files(written: str) -> Iterator[Path]:
        """List the files that a picture's name may mean.

        LaTeX leaves the suffix out, Markdown editors write %20 for a space, and Windows has backslashes.
        """
        for name in (written, unquote(written), written.replace("\\", "/")):
            paths = (folder / (name + suffix) for suffix in _SUFFIXES)
            yield from (
                path for path in paths if not confined or path.resolve().is_relative_to(folder.resolve())
            )

    def resolved(text: str, width: str = "") -> str:
        return _PICTURE.sub(lambda match: _picture(match, files, width), text)

    with _at(place):
        first = {name: question[name] for name in ("text",) if name in question}  # where definitions stand
        expanded = _changed({**first, **question}, macros.expand, PRINTED | _NAMING_A_CHOICE)
        small = _changed(expanded, partial(resolved, width=pictures.SMALL), _CHOICES)
        return _numbered(_changed(small, resolved, PRINTED - _CHOICES))


def _picture(match: re.Match[str], files: Callable[[str], Iterator[Path]], usual_width: str) -> str:
    if match["graphic"] is not None:
        given = re.search(r"\bwidth\s*=([^,]*)", match["options"] or "")
        alt, written, width = "", match["graphic"].strip(), given[1] if given else None
    elif match["file"] is not None:
        alt, written, width = match["alt"], _TITLE.sub("", match["file"].strip()).strip("<>"), match["width"]
    else:
        return match[0]
    with _at(f"the picture {written[:80]}"):
        name = written if pictures.named_in(written) else pictures.read(written, files(written))
    width = width or usual_width
    return f"![{alt}]({name})" + (f"{{width={width.strip()}}}" if width else "")


def _numbered(question: dict[str, Any]) -> dict[str, Any]:
    r"""Number each formula, figure or table that \eqref or \ref refers to."""
    whole = "\n".join(texts_of(question))
    wanted = {label for _, label in _REFERENCE.findall(whole)}
    labels = (
        label
        for pattern in (_DISPLAY, _FLOAT)
        for shown in pattern.finditer(whole)
        for label in _LABEL.findall(shown[0])
    )
    numbers = dict(zip(dict.fromkeys(label for label in labels if label in wanted), count(1)))

    def captioned(shown: re.Match[str]) -> str:
        text = shown[0]
        for label in _LABEL.finditer(_DISPLAY.sub("", text)):
            if label[1] in numbers:
                text = text.replace(label[0], "").replace(
                    r"\caption{", rf"\caption{{({numbers[label[1]]}) ", 1
                )
        return text

    def tag(label: re.Match[str]) -> str:
        return rf"\tag{{{numbers[label[1]]}}}" if label[1] in numbers else label[0]

    def number(reference: re.Match[str]) -> str:
        if reference[2] not in numbers:
            return reference[0]
        return f"({numbers[reference[2]]})" if reference[1] == "eqref" else str(numbers[reference[2]])

    def numbered(text: str) -> str:
        return _REFERENCE.sub(number, _LABEL.sub(tag, _FLOAT.sub(captioned, text)))

    return dict(_changed(question, numbered, PRINTED))


def require_printable(question: Mapping[str, Any], place: str, passed: Collection[str] = ()) -> None:
    # Commands that only mark never come here, and start sooner without the readers.
    from examgen.typeset.contents import contents
    from examgen.typeset.markdown import parse
    from examgen.typeset.math.parser import parse_math
    from examgen.typeset.prose.latex_phrases import unread_in

    def checked(text: str) -> str:
        blocks = [] if text in passed else parse(_VALUE.sub("1", text))
        for cause in unread_in(blocks):
            raise ExamgenError(cause)
        for piece in contents(blocks):
            if isinstance(piece, Math | Formula):
                parse_math(piece.source)
        return text

    with _at(place):
        _changed(question, checked, PRINTED)
