"""Prints a formula as LaTeX, from the tree and so with known commands only."""

import re
from itertools import groupby

from examgen.errors import ExamgenError
from examgen.text import restore
from examgen.typeset.latex_text import escape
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
    """For TeX itself."""
    return _ForTex().nodes(nodes)


def portable_math(nodes: Nodes) -> str:
    """For the programs that read LaTeX math without being TeX: MathJax and pandoc."""
    return _SIGN_AFTER_GAP.sub(r"\1{\2}", _Portable().nodes(nodes))


def _symbol(character: str, role: str = "") -> str:
    command = _SIDED.get(character + role) or _ASCII.get(character) or COMMAND_OF.get(character, character)
    return command + " " if command[1:].isalpha() else command


class _Portable:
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
                return rf"\operatorname{'*' * limits}{{{spaced}}}"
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
                spaced = array.kind in ("matrix", "cases") and (tall[index - 1] or tall[index])
                large = any(
                    isinstance(node, Call) and node.command == "dfrac" for cell in row for node in cell
                )
                body += r"\\[2ex]" if spaced and large else r"\\[0.6ex]" if spaced else r"\\"
            cells = "&".join(map(self.nodes, row))
            body += r"\hline " * (index in array.rules) + "{}" * cells.startswith("[") + cells
        body += r"\\\hline" * (len(array.rows) in array.rules)
        if array.kind == "matrix":
            columns = array.columns or "c" * max(map(len, array.rows))
            return rf"\begin{{array}}{{{self.array_edge}{columns}{self.array_edge}}}{body}\end{{array}}"
        return rf"\begin{{{array.kind}}}{body}\end{{{array.kind}}}"


class _ForTex(_Portable):
    array_edge = "@{}"

    def words(self, text: str) -> str:
        return escape(text)

    def call(self, command: str, arguments: list[Nodes]) -> str:
        if command not in ("mathbb", "mathcal", "mathbf"):
            return super().call(command, arguments)
        match command, arguments[0]:
            case "mathbb", [Atom(text, "number")] if ANY_DIGIT in text:
                raise ExamgenError("how a blackboard digit is printed depends on the digit.")
            case "mathbb", [Atom("1")]:
                return r"{\mathrm{1}\mkern-4.5mu\mathrm{l}}"
        runs = groupby(arguments[0], lambda node: _alphabet_for(node, command))
        written = [f"{alphabet}{{{self.nodes(list(run))}}}" for alphabet, run in runs]
        return written[0] if len(written) == 1 else f"{{{''.join(written)}}}"


def _alphabet_for(node: Node, wanted: str) -> str:
    """TeX's alphabets lack some letters, and print another sign in their place without a word."""
    if isinstance(node, Atom) and wanted == "mathbf":
        return r"\boldsymbol" if node.role == "letter" and not node.text.isascii() else r"\mathbf"
    if isinstance(node, Atom) and not (node.text.isascii() and node.text.isupper()):
        return r"\mathbf" if wanted == "mathbb" else r"\mathit"
    return "\\" + wanted
