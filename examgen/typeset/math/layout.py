"""Estimates how large a formula is, and breaks one that is wider than the line."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from string import digits

from examgen.errors import ExamgenError
from examgen.typeset.figures.drawing import ems
from examgen.typeset.math.commands import FRACTIONS
from examgen.typeset.math.parser import parse_math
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

LINE_EMS = 42
_ROLE_EMS = {"binary": 1.22, "relation": 1.34, "open": 0.42, "close": 0.42, "comma": 0.45, "large": 1.6}
_CALL_EMS = {"sqrt": 1, "xrightarrow": 1.4, "boxed": 0.7} | dict.fromkeys(FRACTIONS, 0.24)
_TO_ZEROS = bytes.maketrans(digits.encode(), b"0" * 10)
_NOT_DIGITS = bytes(code for code in range(256) if chr(code) not in digits)


def width(nodes: Nodes) -> float:
    """Estimate a formula's width, in ems."""
    return sum([_atom_width(node) if type(node) is Atom else _width(node) for node in nodes])


@lru_cache(maxsize=1024)
def _atom_width(atom: Atom) -> float:
    if atom.role not in _ROLE_EMS:
        return ems(atom.text.replace(ANY_DIGIT, "0")) + (0.06 if atom.role == "letter" else 0)
    if atom.text == "⋅":
        return _ROLE_EMS[atom.role] - 0.5
    return _ROLE_EMS[atom.role] + (0.8 if atom.text in "⟶⟵⟷⟹⟸⟺" else 0)


def _width(node: Node) -> float:
    match node:
        case Atom():
            return _atom_width(node)
        case Scripts():
            return _width(node.base) + 0.7 * max(map(width, node.scripts.values()), default=0)
        case Call():
            return max(map(width, node.arguments)) + _CALL_EMS.get(node.command, 0)
        case Fenced():
            return width(node.body) + 1.3
        case Gap():
            return node.ems
        case Words(text) | Function(text):
            return ems(text.replace(ANY_DIGIT, "0")) + 0.2
        case Array(style, rows):
            columns = [max(map(width, column)) for column in zip_longest(*rows, fillvalue=list[Node]())]
            gaps = 2 * ((len(columns) - 1) // 2) if style == "aligned" else len(columns) - 1
            return sum(columns) + gaps + (1 if style == "cases" else 0)


def height(nodes: Nodes) -> float:
    """Estimate a formula's height, in lines of text."""
    tallest = 1.0
    for node in nodes:
        if isinstance(node, Atom):
            continue
        if isinstance(node, Array):
            tallest = max(tallest, 1.15 * sum(max(map(height, row)) for row in node.rows))
        elif isinstance(node, Call):
            heights = map(height, node.arguments)
            tallest = max(tallest, sum(heights) if node.command in FRACTIONS else max(heights))
        elif isinstance(node, (Fenced, Scripts)):
            tallest = max(tallest, height(node.body if isinstance(node, Fenced) else [node.base]))
    return tallest


def broken(nodes: Nodes, line_ems: float = LINE_EMS) -> Nodes:
    """Set a formula as aligned lines, if it needs more than one."""
    if width(nodes) <= line_ems:
        return nodes
    match nodes:
        case [Array("aligned" | "gathered", given), *ending] if max(map(len, given)) <= 2:
            rows = [[*row, []][:2] if len(row) > 1 else _sides(row[0]) for row in given]
            rows[-1][1] = rows[-1][1] + ending
        case _:
            statements = _packed(_cut(nodes, lambda node: isinstance(node, Gap) and node.ems >= 1), line_ems)
            statements = [line[1:] if isinstance(line[0], Gap) else line for line in statements]
            if all(width(statement) <= line_ems for statement in statements):
                return [Array("gathered", [[statement] for statement in statements])]
            rows = [_sides(statement) for statement in statements]
    if max(width(left) for left, _ in rows) > line_ems / 2.5:
        rows = [[[], left + right if left else [Gap(1), *right]] for left, right in rows]
    room = line_ems - max(width(left) for left, _ in rows)
    lines = [
        [[] if index else left, line]
        for left, right in rows
        for index, line in enumerate(_lines(right, room))
    ]
    return [Array("aligned", lines)]


def wrapping(nodes: Nodes, room: float) -> list[Nodes]:
    """Cut an inline formula into pieces between which a line of text may break."""
    pieces = []
    for clause in _packed(_cut(nodes, lambda node: _is(node, "relation", "comma")), room):
        first, *rest = _packed(_cut(clause, lambda node: _is(node, "binary", "comma"), 99), room)
        pieces += [first, *([Call("", [[]]), *more] for more in rest)]
    return pieces


def slashed(nodes: Nodes, room: float) -> Nodes:
    """Write what is wider than `room` so that it can be broken: fractions with a slash, and plain brackets."""
    written: Nodes = []
    for node in nodes:
        if isinstance(node, Array) and node.style in ("aligned", "gathered"):
            written.append(replace(node, rows=[[slashed(cell, room) for cell in row] for row in node.rows]))
        elif isinstance(node, Call) and node.command in ("frac", "dfrac") and _width(node) > room:
            above, below = (
                [Atom("[", "open"), *side, Atom("]", "close")] if side[1:] else side
                for side in node.arguments
            )
            written += [*above, Atom("/", "binary"), *below]
        elif isinstance(node, Fenced) and node.left and node.right and node.body[1:] and _width(node) > room:
            if written and isinstance(written[-1], Fenced):
                written.append(Atom("⋅", "binary"))  # a place to break between two factors
            written += [Atom(node.left, "open"), *slashed(node.body, room), Atom(node.right, "close")]
        else:
            written.append(node)
    return written


def _is(node: Node, *roles: str) -> bool:
    if isinstance(node, Call):
        return node.command == "xrightarrow" and "relation" in roles
    return isinstance(node, Atom) and node.role in roles


def _sides(nodes: Nodes) -> list[Nodes]:
    left, *rest = _cut(nodes, lambda node: _is(node, "relation"))
    return [left, nodes[len(left) :]] if rest else [[], nodes]


def _lines(nodes: Nodes, room: float) -> list[Nodes]:
    """Break before relations, then between terms, then wherever an operator allows."""
    lines = []
    for line in _packed(_cut(nodes, lambda node: _is(node, "relation")), room):
        pieces = []
        for term in _cut(line, lambda node: isinstance(node, Atom) and node.text in "+−"):
            too_wide = width(term) > room - 2
            pieces += _cut(term, lambda node: _is(node, "binary", "comma"), 99) if too_wide else [term]
        first, *rest = [line] if width(line) <= room else _packed(pieces, room - 2)
        lines += [first, *([Gap(2), Call("", [[]]), *more] for more in rest)]
    return lines


def _cut(nodes: Nodes, at: Callable[[Node], bool], deepest: int = 0) -> list[Nodes]:
    """Cut after a comma and before anything else, but not inside brackets or at a number's sign."""
    pieces: list[Nodes] = [[]]
    depth = 0
    for node in nodes:
        cut = depth <= deepest and at(node)
        is_sign = not pieces[-1] or _is(pieces[-1][-1], "relation", "binary", "open", "comma")
        if cut and pieces[-1] and not _is(node, "comma") and not (is_sign and _is(node, "binary")):
            pieces.append([])
        pieces[-1].append(node)
        if cut and _is(node, "comma"):
            pieces.append([])
        base = node.base if isinstance(node, Scripts) else node
        if _is(base, "open"):
            depth += 1
        elif _is(base, "close"):
            depth = max(0, depth - 1)
    return pieces


def _packed(pieces: list[Nodes], room: float) -> list[Nodes]:
    lines: list[Nodes] = []
    used = 0.0
    for piece in pieces:
        needed = width(piece)
        if not lines or (piece and used + needed > room):
            lines.append([])
            used = 0
        lines[-1] += piece
        used += needed
    return lines


def _pattern(source: str) -> str:
    """Hide a formula's digits. Bytes are translated many times faster than text."""
    return source.encode().translate(_TO_ZEROS).decode().replace("0", ANY_DIGIT)


@lru_cache(maxsize=256)
def _tree(source: str, display: bool, line_ems: float) -> Nodes:
    return broken(parse_math(source), line_ems) if display else parse_math(source)


@lru_cache(maxsize=20_000)
def _shape(pattern: str, display: bool, line_ems: float) -> tuple[float, float]:
    nodes = _tree(pattern, display, line_ems)
    return width(nodes), height(nodes)


@lru_cache(maxsize=10_000)
def _template(pattern: str, display: bool, write: Callable[[Nodes], str], line_ems: float) -> str:
    return write(_tree(pattern, display, line_ems)).replace("%", "%%").replace(ANY_DIGIT, "%s")


@lru_cache(maxsize=4096)
def size(source: str, display: bool, line_ems: float = LINE_EMS) -> tuple[float, float]:
    """Estimate the width in ems and the height in lines."""
    try:
        return _shape(_pattern(source), display, line_ems)
    except ExamgenError:
        return _shape(source, display, line_ems)  # fails again, quoting the real digits


@lru_cache(maxsize=4096)
def converted(source: str, display: bool, write: Callable[[Nodes], str], line_ems: float = LINE_EMS) -> str:
    """Print a formula with `write`, which must keep its digits in order.

    A class's formulas differ mostly in their digits, so the work is done once and the digits are filled in.
    """
    try:
        return _template(_pattern(source), display, write, line_ems) % tuple(
            source.encode().translate(None, _NOT_DIGITS).decode()
        )
    except (ExamgenError, TypeError):  # an error must quote the real digits, and \\[2pt] prints none
        return write(_tree(source, display, line_ems))
