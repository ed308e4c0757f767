"""Prints a formula as LaTeX, from the tree and so with known commands only."""

from examgen.typeset.latex_text import escape
from examgen.typeset.math.layout import height
from examgen.typeset.math.parser import (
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
from examgen.typeset.math.symbols import COMMAND_OF, GAPS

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


def latex_math(nodes: Nodes) -> str:
    return "".join(map(_node, nodes))


def _symbol(character: str, role: str = "") -> str:
    command = _SIDED.get(character + role) or _ASCII.get(character) or COMMAND_OF.get(character, character)
    return command + " " if command[1:].isalpha() else command


def _node(node: Node) -> str:
    match node:
        case Atom(text, role, size):
            return _SIZES[size] + _symbol(text, role)
        case Words(text, command):
            return f"\\{command}{{{escape(text)}}}"
        case Function(name, limits):
            return rf"\operatorname{'*' * limits}{{{escape(name)}}}"
        case Gap(ems):
            return _GAPS.get(ems, "") + " "
        case Call("sqrt" | "xrightarrow" as command, [option, argument]):
            return f"\\{command}[{{{latex_math(option)}}}]{{{latex_math(argument)}}}"
        case Call("displaystyle" | "textstyle" as command, [argument]):
            return f"{{\\{command} {latex_math(argument)}}}"
        case Call(command, arguments):
            return (command and "\\" + command) + "".join(f"{{{latex_math(each)}}}" for each in arguments)
        case Scripts(base, scripts, limits):
            written = rf"\mathop{{{_node(base)}}}\limits" if limits else _node(base)
            return written + "".join(f"{mark}{{{latex_math(script)}}}" for mark, script in scripts.items())
        case Fenced(left, body, right):
            return rf"\left{_symbol(left or '.')}{latex_math(body)}\right{_symbol(right or '.')}"
        case Array():
            return _array(node)


def _array(array: Array) -> str:
    tall = [max(map(height, row)) > 1 for row in array.rows]
    body = ""
    for index, row in enumerate(array.rows):
        if index:
            spaced = array.kind in ("matrix", "cases") and (tall[index - 1] or tall[index])
            large = any(isinstance(node, Call) and node.command == "dfrac" for cell in row for node in cell)
            body += r"\\[2ex]" if spaced and large else r"\\[0.6ex]" if spaced else r"\\"
        cells = "&".join(map(latex_math, row))
        body += r"\hline " * (index in array.rules) + "{}" * cells.startswith("[") + cells
    body += r"\\\hline" * (len(array.rows) in array.rules)
    if array.kind == "matrix":
        columns = array.columns or "c" * max(map(len, array.rows))
        return rf"\begin{{array}}{{@{{}}{columns}@{{}}}}{body}\end{{array}}"
    return rf"\begin{{{array.kind}}}{body}\end{{{array.kind}}}"
