"""The trees that notations stand for."""

from functools import reduce

from examgen.answers.reading import MAX_ENTRIES, Doubt
from solvers.formulas.tree import Node, array, named, node, number, size_node
from solvers.formulas.variables import Index, Variable

ONE = number(1)
E = Node("constant", value="e")
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "sech": "cosh"}


def called(name: str, arguments: list[Node]) -> Node:
    first, last = arguments[0], arguments[-1]
    count = len(arguments)
    if name in ("max", "min") and count > 1:
        return reduce(lambda left, right: node(name, left, right), arguments)
    if name in ("binomial", "dot", "^", "delta") and count == 2:
        return node(name, first, last)
    if name == "norm" and count == 2 and last in (ONE, number(2)):
        return node("norm1" if last == ONE else "norm", first)
    if count > 1 or name in ("max", "min", "binomial", "dot", "^", "delta"):
        raise Doubt("syntax")
    match name:
        case "inverse":
            return node("^", first, number(-1))
        case "softplus":
            return node("ln", node("+", ONE, node("exp", first)))
        case "logit":
            return node("ln", node("/", first, node("-", ONE, first)))
    return node("/", ONE, node(_RECIPROCALS[name], first)) if name in _RECIPROCALS else node(name, first)


def logarithm(base: Node, argument: Node) -> Node:
    for name, known in (("ln", E), ("log2", number(2)), ("log10", number(10))):
        if base == known:
            return node(name, argument)
    return node("/", node("ln", argument), node("ln", base))


def combined(operation: str, *operands: Node) -> Node:
    """An operation, carried into the entries of a vector or matrix that is written out, where it can be."""
    left, right = operands[0], operands[-1]
    rows = [
        [list(row.operands) for row in tree.operands] if tree.operation == "array" else []
        for tree in operands
    ]
    if operation == "transpose" and rows[0]:
        return array(list(zip(*rows[0], strict=True)))
    if operation == "negative" and rows[0]:
        return array([[node(operation, cell) for cell in row] for row in rows[0]])
    if operation in ("*", "/") and rows[0] and not _holds_array(right):
        return array([[node(operation, cell, right) for cell in row] for row in rows[0]])
    if operation == "*" and rows[1] and not _holds_array(left):
        return array([[node(operation, left, cell) for cell in row] for row in rows[1]])
    return node(operation, *operands)


def _holds_array(tree: Node) -> bool:
    return any(part.operation == "array" for part in tree.walk())


def listed(rows: list[list[Node]]) -> Node:
    """What stood between commas and semicolons. One list is a column, as vectors are."""
    items = [item for row in rows for item in row]
    if len(items) == 1:
        return items[0]
    if all(item.operation == "array" for item in items):
        rows = [[cell for row in item.operands for cell in row.operands] for item in items]
    elif len(rows) == 1:
        rows = [[item] for item in items]
    if len(set(map(len, rows))) > 1 or any(_holds_array(item) for row in rows for item in row):
        raise Doubt("rows")
    if len(rows) * len(rows[0]) > MAX_ENTRIES:
        raise Doubt("too-deep")
    return array(rows)


def index_of(letter: str, term: Node, families: dict[str, Variable], variables: dict[str, Variable]) -> Index:
    """The range of an index, from the first family or vector that it indexes in a term."""
    for part in term.walk():
        if part.operation == "member" and named(letter) in part.operands:
            return families[part.value].indices[part.operands.index(named(letter))]
        if part.operation == "entry" and named(letter) in part.operands:
            owner, *indices = part.operands
            return Index(letter, 1, variables[owner.value].shape[indices.index(named(letter))])
    raise Doubt("limits")


def repeated(operation: str, letter: str, term: Node, low: Node, high: Node) -> Node:
    return Node(operation, (term, low, high), letter)


def mean(letter: str, term: Node, index: Index) -> Node:
    low, high = number(index.start), size_node(index.size)
    count = high if index.start == 1 and index.size else repeated("sum", letter, ONE, low, high)
    return node("/", repeated("sum", letter, term, low, high), count)
