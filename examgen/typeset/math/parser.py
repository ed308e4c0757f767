"""Reads LaTeX math into a small tree.

Writers print the tree and never the source, so a formula can hold only what is listed here:
it cannot run a TeX command or Typst code, and it means the same in all three formats.
"""

import re
from dataclasses import dataclass, field
from typing import NoReturn, TypeAlias

from examgen.errors import ExamgenError, suggestion
from examgen.text import restore
from examgen.typeset.math.symbols import (
    DELIMITERS,
    FUNCTIONS,
    GAPS,
    NEGATED,
    RESPELLED,
    ROLE_OF,
    SYMBOLS,
    Role,
)

ANY_DIGIT = "\ue000"
"""Stands for a digit, so that formulas that differ only in their digits are converted once."""
MAX_DEPTH = 40
MAX_LENGTH = 50_000


@dataclass(slots=True)
class Atom:
    text: str
    role: Role
    size: int = 0
    """1 to 4 for a delimiter after \\big to \\Bigg."""


@dataclass(slots=True)
class Words:
    text: str
    command: str = "text"


@dataclass(slots=True)
class Function:
    name: str
    limits: bool


@dataclass(slots=True)
class Gap:
    ems: float


@dataclass(slots=True)
class Call:
    """A command with its arguments, in the order typed. A group in braces has the command ""."""

    command: str
    arguments: list["Nodes"]


@dataclass(slots=True)
class Scripts:
    base: "Node"
    scripts: dict[str, "Nodes"]
    """By "_" and "^", in the order typed."""
    limits: bool = False


@dataclass(slots=True)
class Fenced:
    left: str
    body: "Nodes"
    right: str


@dataclass(slots=True)
class Array:
    kind: str
    """matrix, cases, aligned or gathered"""
    rows: list[list["Nodes"]]
    columns: str = ""
    """As an array gives them, such as "cc|c"."""
    rules: list[int] = field(default_factory=list)
    """The rows that have a line above them."""


Node: TypeAlias = Atom | Words | Function | Gap | Call | Scripts | Fenced | Array
Nodes: TypeAlias = list[Node]

FONTS = ("boldsymbol", "mathbf", "mathrm", "mathit", "mathsf", "mathtt", "mathbb", "mathcal")
ACCENTS = ("hat", "widehat", "bar", "tilde", "widetilde", "vec", "dot", "ddot", "overline", "underline")
FRACTIONS = ("frac", "dfrac", "tfrac", "binom")
_ARITY = dict.fromkeys([*FONTS, *ACCENTS, "boxed", "phantom", "underbrace", "overbrace"], 1)
_ARITY |= dict.fromkeys([*FRACTIONS, "overset", "underset"], 2) | {"sqrt": 1, "xrightarrow": 1}
_SYNONYMS = {"bm": "boldsymbol", "pmb": "boldsymbol", "cfrac": "dfrac", "stackrel": "overset"}
_SYNONYMS |= {"dbinom": "binom", "mathscr": "mathcal", "overrightarrow": "vec", "mathop": ""}
_SWITCHES = {"displaystyle": "displaystyle", "textstyle": "textstyle", "rm": "mathrm", "bf": "mathbf"}
_WORDS = {"textbf": "textbf", "textit": "textit"} | dict.fromkeys(
    ["text", "textrm", "textsf", "texttt", "textnormal", "mbox"], "text"
)
_SIZES = {
    name + side: size
    for size, name in enumerate(["big", "Big", "bigg", "Bigg"], 1)
    for side in ("", "l", "r", "m")
}
_MATRICES = {"pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖"}
_ENVIRONMENTS = dict.fromkeys([*_MATRICES, "matrix", "smallmatrix", "array"], "matrix")
_ENVIRONMENTS |= dict.fromkeys(["aligned", "align", "split"], "aligned")
_ENVIRONMENTS |= dict.fromkeys(["gathered", "gather", "equation"], "gathered")
_ENVIRONMENTS |= dict.fromkeys(["cases", "dcases"], "cases")
_IGNORED = frozenset([r"\nonumber", r"\notag", r"\nolimits", r"\allowbreak", r"\middle"])
_ENDS = frozenset(["", "}", "&", r"\\", r"\end", r"\right"])

_DIGITS = "0123456789" + ANY_DIGIT
_TOKEN = re.compile(rf"\s*(\\[a-zA-Z]+|\\.|[{_DIGITS}]+(?:\.[{_DIGITS}]+)?|\S|\Z)", re.DOTALL)
_BRACED = re.compile(r"\s*\{((?:[^{}\\]|\\.|\{[^{}]*\})*)\}", re.DOTALL)
_ROW_GAP = re.compile(rf"\[\s*-?[{_DIGITS}.]+\s*(?:pt|em|ex|mm|cm)\s*\]")
_WORD_ESCAPE = re.compile(r"\\([a-zA-Z]+|.)|[{}]|~|\s+", re.DOTALL)


def parse_math(source: str) -> Nodes:
    parser = _Parser(source)
    if len(source) > MAX_LENGTH:
        parser.fail(f"it is longer than {MAX_LENGTH} characters.")
    array = parser.array("gathered")
    if parser.peek():
        parser.fail(f"nothing opens its {parser.peek()}.")
    widest = max(map(len, array.rows))
    if widest > 1:
        array.kind = "aligned"
    return array.rows[0][0] if widest == len(array.rows) == 1 else [array]


def _ends_a_value(nodes: Nodes) -> bool:
    match nodes[-1:]:
        case [] | [Atom(_, "binary" | "relation" | "open" | "comma") | Function() | Gap()]:
            return False
    return True


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = self.after = self.depth = 0

    def fail(self, cause: str) -> NoReturn:
        shown = " ".join(restore(self.source).split())
        raise ExamgenError(f"Cannot read the formula ${shown[:200]}$: {cause}")

    def peek(self) -> str:
        match = _TOKEN.match(self.source, self.position)
        assert match
        self.after = match.end()
        return match[1]

    def take(self) -> str:
        token = self.peek()
        self.position = self.after
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"{token} is missing.")

    def braced(self) -> str:
        match = _BRACED.match(self.source, self.position)
        if not match:
            self.fail("text in braces is missing, or its braces do not match.")
        self.position = match.end()
        return match[1]

    def sequence(self, until: str = "") -> Nodes:
        nodes: Nodes = []
        while (token := self.peek()) not in _ENDS and token != until:
            self.position = self.after
            if token in ("_", "^", "'", r"\limits"):
                self.attach(nodes, token)
            elif token in ("|", r"\|") and self.peek() == "-" and not _ends_a_value(nodes):
                nodes.append(
                    Atom("|" if token == "|" else "‖", "open")
                )  # so that |-3| has a sign, not a minus
            elif token not in _IGNORED:
                nodes.append(self.node(token))
        return nodes

    def attach(self, nodes: Nodes, mark: str) -> None:
        last = nodes.pop() if nodes else Call("", [[]])
        scripts = last if isinstance(last, Scripts) else Scripts(last, {})
        nodes.append(scripts)
        if mark == r"\limits":
            scripts.limits = True
        elif mark == "'":
            scripts.scripts.setdefault("^", []).append(Atom("′", "plain"))
        elif scripts.scripts.get(mark, [])[-1:] in ([], [Atom("′", "plain")]):
            scripts.scripts.setdefault(mark, []).extend(self.argument())
        else:
            self.fail(f"one symbol has two {mark}. Group them with braces.")

    def argument(self) -> Nodes:
        token = self.take()
        if token in _ENDS or token in "_^":
            self.fail("a command, ^ or _ lacks its argument.")
        if token[0] in _DIGITS:
            self.position -= len(token) - 1
            token = token[0]
        node = self.node(token)
        return node.arguments[0] if isinstance(node, Call) and not node.command else [node]

    def node(self, token: str) -> Node:
        if token[0] in _DIGITS:
            return Atom(token, "number")
        if token in SYMBOLS:
            return Atom(*SYMBOLS[token])
        if token in GAPS:
            return Gap(GAPS[token])
        if token in FUNCTIONS:
            return Function(token[1:], FUNCTIONS[token])
        if token[0] not in "\\{":
            character = RESPELLED.get(restore(token), restore(token))
            if character in ROLE_OF:
                return Atom(character, ROLE_OF[character])
            if character.isascii() and character.isalpha():
                return Atom(character, "letter")
            return Atom(character, "plain") if character in "./" else Words(character)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"it is nested more than {MAX_DEPTH} deep.")
        node = self.group() if token == "{" else self.command(token[1:])
        self.depth -= 1
        return node

    def group(self) -> Node:
        body = self.sequence()
        self.expect("}")
        return Call("", [body])

    def command(self, name: str) -> Node:
        name = _SYNONYMS.get(name, name) if name else self.fail("it ends in a backslash.")
        if name in ("sqrt", "xrightarrow") and self.accept("["):
            option = self.sequence("]")
            self.expect("]")
            return Call(name, [option, self.argument()])
        if name in _ARITY or not name:
            return Call(name, [self.argument() for _ in range(_ARITY.get(name, 1))])
        if name in _WORDS:
            return self.words(self.braced(), _WORDS[name])
        if name in _SWITCHES:
            return Call(_SWITCHES[name], [self.sequence()])
        if name in _SIZES:
            mark = self.delimiter()
            return Atom(mark, ROLE_OF[mark], _SIZES[name]) if mark else Gap(0)
        match name:
            case "operatorname":
                limits = self.accept("*")
                return Function(self.plain(self.braced()), limits)
            case "left":
                left, body = self.delimiter(), self.sequence()
                self.expect(r"\right")
                return Fenced(left, body, self.delimiter())
            case "begin":
                return self.environment(self.braced())
            case "substack":
                self.expect("{")
                stack = self.array("matrix")
                self.expect("}")
                return stack
            case "tag":
                return Call("", [[Gap(2), Words(f"({self.plain(self.braced())})")]])
            case "bmod" | "mod":
                return Words(" mod ")
            case "not":
                match self.argument():
                    case [Atom(text)] if text in NEGATED:
                        return Atom(NEGATED[text], "relation")
                self.fail(rf"\not works only before {' '.join(NEGATED)}.")
        known = [*SYMBOLS, *FUNCTIONS, *("\\" + command for command in [*_ARITY, *_WORDS])]
        return self.fail(
            f"\\{name} is not a math command that examgen knows." + suggestion("\\" + name, known)
        )

    def delimiter(self) -> str:
        token = self.take()
        mark = SYMBOLS[token][0] if token in SYMBOLS else {"<": "⟨", ">": "⟩"}.get(token, token)
        if mark != "." and mark not in DELIMITERS:
            self.fail(r"\left, \right and \big need a bracket after them.")
        return mark.strip(".")

    def plain(self, text: str) -> str:
        def unescape(match: re.Match[str]) -> str:
            if match[0] in GAPS or match[0].isspace():
                return " "
            if match[0] in SYMBOLS:
                return SYMBOLS[match[0]][0]
            return self.fail(f"{match[0]} cannot be used in text.") if match[1] else ""

        return restore(_WORD_ESCAPE.sub(unescape, text))

    def words(self, text: str, command: str) -> Node:
        pieces = re.split(r"(?<!\\)\$", text)
        nodes: Nodes = [
            Call("", [parse_math(piece)]) if index % 2 else Words(self.plain(piece), command)
            for index, piece in enumerate(pieces)
        ]
        return nodes[0] if len(nodes) == 1 else Call("", [nodes])

    def environment(self, written: str) -> Node:
        name = written.removesuffix("*")
        if name not in _ENVIRONMENTS:
            self.fail(f"there is no environment {name}.{suggestion(name, _ENVIRONMENTS)}")
        columns = "".join(self.braced().split()) if name == "array" else ""
        if columns.strip("lcr|"):
            self.fail("an array's columns can only be l, c, r and |.")
        array = self.array(_ENVIRONMENTS[name])
        array.columns = columns
        if not self.accept(r"\end") or self.braced() != written:
            self.fail(rf"\end{{{written}}} is missing.")
        most = len(columns.replace("|", "")) or {"cases": 2, "gathered": 1}.get(array.kind)
        if most and max(map(len, array.rows)) > most:
            self.fail(f"a row of {name} has too many &.")
        return Fenced(_MATRICES[name][0], [array], _MATRICES[name][1]) if name in _MATRICES else array

    def array(self, kind: str) -> Array:
        array = Array(kind, [])
        while True:
            while self.accept(r"\hline"):
                array.rules.append(len(array.rows))
            row = [self.sequence()]
            while self.accept("&"):
                row.append(self.sequence())
            if row != [[]]:
                array.rows.append(row)
            if not self.accept(r"\\"):
                array.rows = array.rows or [row]
                return array
            if gap := _ROW_GAP.match(self.source, self.position):
                self.position = gap.end()
