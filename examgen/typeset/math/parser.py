"""Reads LaTeX math into a small tree.

Writers print the tree and never the source, so a formula can hold only what `commands` and `symbols` list:
it cannot run a TeX command or Typst code, and it means the same in every format.
"""

import re
from difflib import get_close_matches
from functools import lru_cache

from examgen.errors import ExamgenError, suggestion
from examgen.text import restore
from examgen.typeset import tex_source
from examgen.typeset.macros import Macros
from examgen.typeset.math.commands import (
    ARITY,
    COMBINING,
    ENVIRONMENTS,
    FENCES,
    IGNORED,
    INFIXES,
    SHORTHANDS,
    SIZES,
    SWITCHES,
    SYNONYMS,
    WORDS,
)
from examgen.typeset.math.symbols import DELIMITERS, FUNCTIONS, GAPS, NEGATED, RESPELLED, ROLE_OF, SYMBOLS
from examgen.typeset.math.tree import (
    ANY_DIGIT,
    Array,
    Atom,
    Call,
    Fenced,
    Function,
    Gap,
    Node,
    Nodes,
    Scripts,
    Words,
)
from examgen.typeset.math.words import read_words

MAX_DEPTH = 40
MAX_LENGTH = 50_000

_ENDS = frozenset(["", "}", "&", r"\\", r"\end", r"\right"])
_NOT_NODES = frozenset(["_", "^", "'", "|", r"\|", r"\limits", r"\tag", *INFIXES, *COMBINING, *IGNORED])
"""The tokens that may be more or less than the next node."""
_DIGITS = "0123456789" + ANY_DIGIT
_TOKEN = re.compile(rf"\s*(\\[a-zA-Z]+|\\.|[{_DIGITS}]+(?:\.[{_DIGITS}]+)?|\S|\Z)", re.DOTALL)
_COMMENT = re.compile(rf"(?<![\\{_DIGITS}])%[^\n]*\n")
_ROW_GAP = re.compile(rf"\*?(?:\[\s*-?[{_DIGITS}.]+\s*(?:pt|em|ex|mm|cm|in)\s*\])?")
_POSITION = re.compile(r"(?:\[[tbclr]\])?")
_REPEATED_COLUMNS = re.compile(r"\*\{([0-9]{1,2})\}(?:\{([lcr|]{1,9})\}|([lcr]))")


def parse_math(source: str) -> Nodes:
    try:
        if len(source) > MAX_LENGTH:
            raise ExamgenError(f"it is longer than {MAX_LENGTH} characters.")
        return _Parser(Macros(SHORTHANDS).expand(_COMMENT.sub("", source))).formula()
    except (ExamgenError, RecursionError) as error:
        shown = " ".join(restore(source).split())
        cause = error if isinstance(error, ExamgenError) else "it is nested too deep."
        raise ExamgenError(f"Cannot read the formula ${shown[:200]}$: {cause}") from None


def _unknown(command: str) -> ExamgenError:
    known = [*SYMBOLS, *FUNCTIONS, *("\\" + name for name in [*ARITY, *WORDS])]
    # A short name is nearly always the teacher's own macro, however much it looks like a known one.
    close = get_close_matches(command, known, n=1, cutoff=0.8) if len(command) > 5 else []
    hint = f"Did you mean {close[0]}? " if close else ""
    return ExamgenError(
        f"{command} is not a math command that examgen knows. {hint}If it is your own macro, define it in `macros`."
    )


def _ends_a_value(nodes: Nodes) -> bool:
    match nodes[-1:]:
        case [] | [Atom(_, "binary" | "relation" | "open" | "comma") | Function() | Gap()]:
            return False
    return True


def _character(token: str) -> str:
    return RESPELLED.get(restore(token), restore(token))


@lru_cache(maxsize=1024)
def _atom(token: str) -> Atom | None:
    if token[0] in _DIGITS:
        return Atom(token, "number")
    if token in SYMBOLS:
        return Atom(*SYMBOLS[token])
    if token[0] in "\\{":
        return None
    character = _character(token)
    if character in ROLE_OF:
        return Atom(character, ROLE_OF[character])
    if character.isascii() and character.isalpha():
        return Atom(character, "letter")
    return Atom(character, "plain") if character in "./" else None


class _Parser:
    def __init__(self, source: str, depth: int = 0) -> None:
        self.source = source
        self.position = 0
        self.peeked, self.token, self.after = -1, "", 0
        """Where the last token was looked for, what it was, and where it ends."""
        self.depth = depth
        self.tag: Nodes = []
        """The number of the row that is being read."""

    def formula(self) -> Nodes:
        nodes = self.lines()
        if self.peek():
            raise ExamgenError(f"nothing opens its {self.peek()}.")
        while (
            len(nodes) == 1 and isinstance(nodes[0], Call) and not nodes[0].command and nodes[0].arguments[0]
        ):
            nodes = nodes[0].arguments[0]  # so that a long one can be broken
        return nodes

    def inner(self, source: str) -> Nodes:
        return _Parser(source, self.depth).formula()

    def lines(self) -> Nodes:
        r"""What may be cut by \\ and & without being in an environment."""
        array = self.array("gathered")
        return array.rows[0][0] if len(array.rows) == len(array.rows[0]) == 1 else [array]

    def peek(self) -> str:
        if self.peeked != self.position:
            match = _TOKEN.match(self.source, self.position)
            assert match
            self.peeked, self.token, self.after = self.position, match[1], match.end()
        return self.token

    def take(self) -> str:
        token = self.peek()
        self.position = self.after
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ExamgenError(f"{token} is missing.")

    def braced(self) -> str:
        text, self.position = tex_source.argument(self.source, self.position)
        return text

    def skip(self, pattern: re.Pattern[str] | str) -> str:
        match = re.compile(pattern).match(self.source, self.position)
        self.position = match.end() if match else self.position
        return match[0] if match else ""

    def sequence(self, until: str = "") -> Nodes:
        nodes: Nodes = []
        while (token := self.peek()) not in _ENDS and token != until:
            self.position = self.after
            if token not in _NOT_NODES:
                nodes.append(_atom(token) or self.node(token))
            elif token in ("_", "^", "'", r"\limits"):
                self.attach(nodes, token)
            elif token in ("|", r"\|") and self.peek() == "-" and not _ends_a_value(nodes):
                # So that |-3| has a sign, not a minus.
                nodes.append(Atom("|" if token == "|" else "‖", "open"))
            elif token in INFIXES:
                parts = [nodes, self.sequence(until)]
                if token == r"\atop":
                    return [Array("matrix", [[part] for part in parts])]
                return [Call("frac" if token == r"\over" else "binom", parts)]
            elif token in COMBINING and nodes:
                nodes[-1] = Call(COMBINING[token], [nodes[-1:]])
            elif token == r"\tag":
                self.tag = self.numbering()
            elif token not in IGNORED:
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
            raise ExamgenError(f"one symbol has two {mark}. Group them with braces.")

    def argument(self) -> Nodes:
        token = self.take()
        if token in _ENDS or token in "_^":
            raise ExamgenError("a command, ^ or _ lacks its argument.")
        if token[0] in _DIGITS:
            self.position -= len(token) - 1
            token = token[0]
        node = self.node(token)
        return node.arguments[0] if isinstance(node, Call) and not node.command else [node]

    def node(self, token: str) -> Node:
        if atom := _atom(token):
            return atom
        if token in GAPS:
            return Gap(GAPS[token])
        if token in FUNCTIONS:
            return Function(token[1:], FUNCTIONS[token])
        if token[0] not in "\\{":
            return Words(_character(token))
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExamgenError(f"it is nested more than {MAX_DEPTH} deep.")
        node = self.group() if token == "{" else self.command(token[1:])
        self.depth -= 1
        return node

    def group(self) -> Node:
        body = self.lines()
        self.expect("}")
        return Call("", [body])

    def command(self, name: str) -> Node:
        if not name:
            raise ExamgenError("it ends in a backslash.")
        name = SYNONYMS.get(name, name)
        if name in ("sqrt", "xrightarrow") and self.accept("["):
            option = self.sequence("]")
            self.expect("]")
            return Call(name, [option, self.argument()])
        if name in ARITY or not name:
            return Call(name, [self.argument() for _ in range(ARITY.get(name, 1))])
        if name in WORDS:
            return read_words(self.braced(), WORDS[name], self.inner)
        if name in SWITCHES:
            return Call(SWITCHES[name], [self.sequence()])
        if name in SIZES:
            mark = self.delimiter()
            return Atom(mark, ROLE_OF.get(mark, "plain"), SIZES[name]) if mark else Gap(0)
        match name:
            case "operatorname":
                limits, written = self.accept("*"), self.braced()
                words = read_words(written, "text", self.inner)
                if isinstance(words, Words):
                    return Function(" ".join(words.text.split()), limits)
                return Call("mathop" if limits else "", [self.inner(written)])
            case "left":
                left, body = self.delimiter(), self.lines()
                self.expect(r"\right")
                return Fenced(left, body, self.delimiter())
            case "begin":
                return self.environment(self.braced())
            case "substack":
                self.expect("{")
                stack = self.array("matrix")
                self.expect("}")
                return stack
            case "hspace" | "kern":
                self.accept("*")
                length = self.skip(tex_source.LENGTH) or self.braced()
                return Gap(round(tex_source.millimetres(length) / tex_source.MM_PER_EM, 2))
            case "bmod" | "mod":
                return Words(" mod ")
            case "not":
                match self.argument():
                    case [Atom(text)] if text in NEGATED:
                        return Atom(NEGATED[text], "relation")
                    case negated:
                        return Call("not", [negated])
        raise _unknown("\\" + name)

    def numbering(self) -> Nodes:
        bare, text = self.accept("*"), self.braced()
        if ANY_DIGIT in text and self.peek() not in _ENDS:
            raise ExamgenError("its tag moves to the end, so its digits do not keep their order.")
        return [Call("", [[Gap(2), read_words(text if bare else f"({text})", "text", self.inner)]])]

    def delimiter(self) -> str:
        token = self.braced().strip()
        mark = SYMBOLS[token][0] if token in SYMBOLS else token
        mark = {"<": "⟨", ">": "⟩", "∣": "|", "∥": "‖"}.get(mark, mark)
        if mark != "." and mark not in DELIMITERS:
            raise ExamgenError(r"\left, \right and \big need a bracket after them.")
        return mark.strip(".")

    def columns(self) -> str:
        written = re.sub(r"\s|@\{(?:\\[,;! ]|\\q?quad)*\}", "", self.braced())
        columns = _REPEATED_COLUMNS.sub(lambda match: (match[2] or match[3]) * int(match[1]), written)
        if columns.strip("lcr|:"):
            raise ExamgenError("an array's columns can only be l, c, r and |.")
        return columns.replace(":", "|")

    def environment(self, written: str) -> Node:
        name = written.removesuffix("*")
        if name not in ENVIRONMENTS:
            raise ExamgenError(f"there is no environment {name}.{suggestion(name, ENVIRONMENTS)}")
        if name in ("array", "aligned", "gathered", "alignedat") or written.endswith("matrix*"):
            self.skip(_POSITION)
        if name in ("alignat", "alignedat"):
            self.braced()
        columns = self.columns() if name in ("array", "subarray") else ""
        array = self.array(ENVIRONMENTS[name])
        if not self.accept(r"\end") or self.braced() != written:
            raise ExamgenError(rf"\end{{{written}}} is missing.")
        if name == "eqnarray":
            array.rows = [[left, [node for cell in rest for node in cell]] for left, *rest in array.rows]
        widest = max(map(len, array.rows))
        if columns:
            array.columns = columns + "c" * (widest - len(columns.replace("|", "")))
        if array.style == "cases" and widest > 2:
            return Fenced("{", [Array("matrix", array.rows, "l" * widest)], "")
        if array.style == "gathered" and len(array.rows) == 1 and array.rows[0][0]:
            return Call("", [array.rows[0][0]])
        return Fenced(FENCES[name][0], [array], FENCES[name][1]) if name in FENCES else array

    def array(self, style: str) -> Array:
        array = Array(style, [])
        outer_tag, self.tag = self.tag, []
        while True:
            while self.accept(r"\hline"):
                array.rules.append(len(array.rows))
            row = [self.sequence()]
            while self.accept("&"):
                row.append(self.sequence())
            row[-1], self.tag = row[-1] + self.tag, []
            if row != [[]]:
                array.rows.append(row)
            if not self.accept(r"\\"):
                break
            self.skip(_ROW_GAP)
        self.tag = outer_tag
        array.rows = array.rows or [row]
        if style == "gathered" and max(map(len, array.rows)) > 1:
            array.style = "aligned"
        return array
