"""Expands a teacher's LaTeX macros, by plain replacement and within fixed bounds."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.typeset.tex_source import CODE, argument, arguments, option, quoted

MOST_EXPANSIONS = 5_000
LONGEST_RESULT = 100_000

_COMMAND = re.compile(rf"{CODE}|^[ \t]*%[^\n]*|\\(?P<name>[a-zA-Z]+|.)", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"\s*\\([a-zA-Z]+|.)\s*")
_PARAMETERS = re.compile(r"(?:#[1-9]\s*)*(?=\{)")
_PARAMETER = re.compile(r"\\.|#([1-9#])", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z]+\Z")
_COMMENT = re.compile(r"(?<!\\)%.*")
_PREAMBLE_ONLY = re.compile(
    r"\\(?:documentclass|usepackage|use[a-z]*(?:theme|library)|setbeamer[a-z]+|definecolor|colorlet|newtheorem"
    r"|theoremstyle|setlength|geometry|hypersetup|pagestyle|title|subtitle|author|institute|date"
    r"|makeat(?:letter|other))(?![a-zA-Z])\*?(?:\[[^\]]*\]|\{(?:[^{}]|\{[^{}]*\})*+\})*+"
)
_LINE_END = re.compile(r"[ \t]*(?:%[^\n]*)?\n?")
_NEW_COMMANDS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_DEFINITIONS = frozenset(
    [*_NEW_COMMANDS, "def", "gdef", "let", "global", "long", "DeclareMathOperator", "DeclarePairedDelimiter"]
)


class Macro(NamedTuple):
    body: str
    parameters: int = 0
    default: str | None = None
    """Of the first parameter, which is then optional."""
    starred: bool = False
    """A star after its name means nothing."""
    final: bool = False
    r"""Its body is not expanded again: \let has saved a standard command under this name."""


class Macros:
    """The macros known so far. A definition holds through every later text, as in one LaTeX file."""

    def __init__(self, known: Mapping[str, Macro] | None = None) -> None:
        self.known = dict(known or {})

    def define(self, preamble: str) -> None:
        """Take a text that holds only definitions, and what sets the looks of a document."""
        rest = _PREAMBLE_ONLY.sub("", self.expand(_COMMENT.sub("", preamble))).strip()
        if rest:
            raise ExamgenError(
                f"{quoted(rest)} is not a definition such as \\newcommand{{\\R}}{{\\mathbb{{R}}}}. Delete it."
            )

    def expand(self, text: str) -> str:
        """Take the definitions out of a text, and replace each macro by its body."""
        position = expansions = 0
        while match := _COMMAND.search(text, position):
            name, position = match["name"], match.end()
            if name in _DEFINITIONS:
                line_end = _LINE_END.match(text, self._definition(name, text, position))
                assert line_end
                text, position = _joined(text[: match.start()], text[line_end.end() :]), match.start()
            elif macro := self.known.get(name):
                expansions += 1
                if expansions > MOST_EXPANSIONS or len(text) > LONGEST_RESULT:
                    raise ExamgenError(f"the macro \\{name} expands without end, or to too much text.")
                body, end = _called(macro, text, position)
                before = _joined(text[: match.start()], body)
                text, position = _joined(before, text[end:]), len(before) if macro.final else match.start()
        return text

    def _definition(self, command: str, text: str, position: int) -> int:
        """Learn the macro that is defined here, and return where its definition ends."""
        if command in ("global", "long"):
            return position
        star = "*" if text.startswith("*", position) else ""
        written, position = argument(text, _past("*", text, position))
        named = _NAME.fullmatch(written)
        if not named:
            raise ExamgenError(f"\\{command} needs a name such as \\R, not {quoted(written)}.")
        if command in _NEW_COMMANDS:
            count, position = option(text, position)
            default, position = option(text, position)
            if not re.fullmatch(r"\s*[0-9]\s*", count or "0"):
                raise ExamgenError(f"the macro {written} can have 0 to 9 arguments, not {count}.")
            body, position = argument(text, position)
            macro = Macro(_tidied(body), int(count or 0), default)
        elif command == "DeclareMathOperator":
            body, position = argument(text, position)
            macro = Macro(rf"\operatorname{star}{{{body}}}")
        elif command == "DeclarePairedDelimiter":
            (left, right), position = arguments(text, position, 2)
            macro = Macro(rf"\left{left} #2 \right{right}", 2, "", starred=True)
        elif command == "let":
            other, position = argument(text, _past("=", text, position))
            macro = self.known.get(other[1:], Macro(other, final=True))
        else:
            parameters = _PARAMETERS.match(text, len(text) - len(text[position:].lstrip()))
            if not parameters:
                raise ExamgenError(f"the macro {written} must be defined as \\def{written}#1#2{{…}}.")
            body, position = argument(text, parameters.end())
            macro = Macro(_tidied(body), parameters[0].count("#"))
        if command != "providecommand" or named[1] not in self.known:
            self.known[named[1]] = macro
        return position


def _past(mark: str, text: str, position: int) -> int:
    """Step over a mark, if it stands at this position."""
    return position + len(mark) if text.startswith(mark, position) else position


def _tidied(body: str) -> str:
    return " ".join(re.sub(r"(?<![\\0-9])%.*\n\s*", "", body).split()) + (" " if body.endswith("\\ ") else "")


def _joined(before: str, after: str) -> str:
    """Join two texts, so that a command's name does not run into the letters after it."""
    runs_on = after[:1].isascii() and after[:1].isalpha() and _ENDS_IN_COMMAND.search(before[-100:])
    return f"{before} {after}" if runs_on else before + after


def _called(macro: Macro, text: str, position: int) -> tuple[str, int]:
    """Give the macro's body with the arguments that stand at this position, and where they end."""
    if macro.starred:
        position = _past("*", text, position)
    values = []
    if macro.default is not None:
        given, position = option(text, position)
        values.append(macro.default if given is None else given)
    required, position = arguments(text, position, macro.parameters - len(values))
    by_mark = {str(number): value for number, value in enumerate(values + required, 1)} | {"#": "#"}
    body, done = "", 0
    for match in _PARAMETER.finditer(macro.body):
        if match[1] in by_mark:
            body = _joined(_joined(body, macro.body[done : match.start()]), by_mark[match[1]])
            done = match.end()
    return _joined(body, macro.body[done:]), position
