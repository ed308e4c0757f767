"""Prints a formula as LaTeX, from the tree and so with known commands only."""

import re

from examgen.errors import ExamgenError
from examgen.text import restore
from examgen.typeset.latex_text import escape
from examgen.typeset.math.commands import FONTS
from examgen.typeset.math.layout import height
from examgen.typeset.math.symbols import COMMAND_OF, GAPS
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

_ASCII = {mark: "\\" + mark for mark in "{}%$#&_"} | {"\\": r"\backslash"}
_SIDED = {
    "|open": r"\lvert",
    "|close": r"\rvert",
    "‖open": r"\lVert",
    "‖close": r"\rVert",
    ":comma": r"\colon",
}
_GAPS = {ems: command for command, ems in reversed(GAPS.items())}
_SIZES = ["", r"\big", r"\Big", r"\bigg", r"\Bigg"]
_SIGN_AFTER_GAP = re.compile(r"(,\\(?:[ ,;]|q?quad) *)([-+])")  # which MathJax would space as a subtraction


def latex_math(nodes: Nodes) -> str:
    """Print a formula for TeX itself."""
    return _ForTex().nodes(nodes)


def mathjax_math(nodes: Nodes) -> str:
    """Print a formula for MathJax, which reads LaTeX math without being TeX."""
    return _SIGN_AFTER_GAP.sub(r"\1{\2}", PlainLatex().nodes(nodes))


def _symbol(character: str, role: str = "") -> str:
    command = _SIDED.get(character + role) or _ASCII.get(character) or COMMAND_OF.get(character, character)
    return command + " " if command[1:].isalpha() else command


class PlainLatex:
    """What every reader of LaTeX math takes. A subclass allows for one reader's ways."""

    array_edge = ""

    def nodes(self, nodes: Nodes) -> str:
        return "".join(map(self.node, nodes))

    def words(self, text: str) -> str:
        r"""No command is run inside \text, so LaTeX's escapes would be printed."""
        return re.sub(r"[{}$\\]", r"\\\g<0>", restore(text))

    def call(self, command: str, arguments: list[Nodes]) -> str:
        return (command and "\\" + command) + "".join(f"{{{self.nodes(each)}}}" for each in arguments)

    def node(self, node: Node) -> str:
        match node:
            case Atom(text, role, size):
                return _SIZES[size] + _symbol(text, role)
            case Words(text, command):
                return f"\\{command}{{{self.words(text)}}}"
            case Function(name, limits):
                spaced = escape(name).replace(" ", r"\,")
                star = "*" if limits else ""
                return rf"\operatorname{star}{{{spaced}}}"
            case Gap(ems):
                return _GAPS.get(ems, rf"\hspace{{{ems}em}}") + " "
            case Call("sqrt" | "xrightarrow" as command, [option, argument]):
                return f"\\{command}[{{{self.nodes(option)}}}]{{{self.nodes(argument)}}}"
            case Call("displaystyle" | "textstyle" as command, [argument]):
                return f"{{\\{command} {self.nodes(argument)}}}"
            case Call("not", [argument]):
                return rf"\not {self.nodes(argument)}"
            case Call(command, arguments):
                return self.call(command, arguments)
            case Scripts(base, scripts, limits):
                written = rf"\mathop{{{self.node(base)}}}\limits" if limits else self.node(base)
                return written + "".join(
                    f"{mark}{{{self.nodes(script)}}}" for mark, script in scripts.items()
                )
            case Fenced(left, body, right):
                return rf"\left{_symbol(left or '.')}{self.nodes(body)}\right{_symbol(right or '.')}"
            case Array():
                return self.array(node)

    def array(self, array: Array) -> str:
        tall = [max(map(height, row)) > 1 for row in array.rows]
        body = ""
        for index, row in enumerate(array.rows):
            if index:
                spaced = array.style in ("matrix", "cases") and (tall[index - 1] or tall[index])
                large = any(
                    isinstance(node, Call) and node.command == "dfrac" for cell in row for node in cell
                )
                body += r"\\"
                if spaced:
                    body += "[2ex]" if large else "[0.6ex]"
            cells = "&".join(map(self.nodes, row))
            if index in array.rules:
                body += r"\hline "
            body += "{}" + cells if cells.startswith("[") else cells
        if len(array.rows) in array.rules:
            body += r"\\\hline"
        if array.style == "matrix":
            columns = array.columns or "c" * max(map(len, array.rows))
            return rf"\begin{{array}}{{{self.array_edge}{columns}{self.array_edge}}}{body}\end{{array}}"
        return rf"\begin{{{array.style}}}{body}\end{{{array.style}}}"


class _ForTex(PlainLatex):
    """Gives each letter its own alphabet, since TeX's lack some and print another sign in their place."""

    array_edge = "@{}"

    def __init__(self, alphabet: str = "") -> None:
        self.alphabet = alphabet

    def words(self, text: str) -> str:
        return escape(text)

    def call(self, command: str, arguments: list[Nodes]) -> str:
        if command in ("mathbb", "mathcal", "mathbf"):
            return f"{{{_ForTex(command).nodes(arguments[0])}}}"
        return (
            _ForTex().call(command, arguments)
            if self.alphabet and command in FONTS
            else super().call(command, arguments)
        )

    def node(self, node: Node) -> str:
        written = super().node(node)
        if not (self.alphabet and isinstance(node, Atom) and node.role in ("letter", "number", "plain")):
            return written
        if self.alphabet == "mathbb" and ANY_DIGIT in node.text:
            raise ExamgenError("how a blackboard digit is printed depends on the digit.")
        if self.alphabet == "mathbb" and node.text == "1":
            return r"{\mathrm{1}\mkern-4.5mu\mathrm{l}}"
        if node.text.isascii() and node.text.isupper():
            return f"\\{self.alphabet}{{{written}}}"
        if self.alphabet == "mathcal":
            return written
        is_greek = node.role == "letter" and not node.text.isascii()
        return f"\\{'boldsymbol' if is_greek else 'mathbf'}{{{written}}}"
