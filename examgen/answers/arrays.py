"""From a parsed answer to a value of the kind that was asked for."""

from typing import Any, NamedTuple

from examgen.answers.arithmetic import Node, apply, leaf_value
from examgen.answers.reading import MAX_ENTRIES, Doubt, Question
from solvers.values import Matrix, Number, each, entries, shape


class _Array(NamedTuple):
    """A vector or matrix. `flat` marks a bare list, which does not say where a matrix's rows end."""

    rows: Matrix
    flat: bool = False


def value_of(tree: Node, question: Question) -> Any:
    value = _evaluate(tree)
    rows = value.rows if isinstance(value, _Array) else [[value]]
    flat = entries(rows)
    if question.kind == "number":
        if len(flat) > 1:
            raise Doubt("hedge")
        return flat[0]
    if question.kind == "matrix":
        if isinstance(value, _Array) and value.flat and len(flat) > 3:
            raise Doubt("rows")
        return rows
    if 1 in shape(rows):
        return flat
    if tree.operation in ("row", "rows"):
        raise Doubt("hedge")  # several vectors
    return rows


def _evaluate(tree: Node) -> Number | _Array:
    if not tree.depth:
        return leaf_value(tree)
    operands = [_evaluate(operand) for operand in tree.operands]
    first = operands[0]
    match tree.operation:
        case "row" | "rows":
            return _joined(operands, side_by_side=tree.operation == "row")
        case "brackets":
            return first
        case "square":
            if not isinstance(first, _Array):
                return _Array([[first]])
            return first._replace(flat=False) if tree.operands[0].operation == "square" else first
        case "transpose" if isinstance(first, _Array):
            return _Array([list(column) for column in zip(*first.rows, strict=True)], first.flat)
    return _calculate(tree.operation, [_unboxed(operand) for operand in operands])


def _unboxed(value: Number | _Array) -> Number | _Array:
    return value.rows[0][0] if isinstance(value, _Array) and shape(value.rows) == (1, 1) else value


def _calculate(operation: str, operands: list[Number | _Array]) -> Number | _Array:
    """Work one operation.

    Arrays can be scaled, negated and added. A product or an inverse of matrices is left to a person.
    """
    left, right = operands[0], operands[-1]
    match operation, isinstance(left, _Array), isinstance(right, _Array):
        case _, False, False:
            return apply(operation, *operands)
        case "negative", _, _:
            return left._replace(rows=each(lambda entry: apply(operation, entry), left.rows))
        case "*" | "/", True, False:
            return left._replace(rows=each(lambda entry: apply(operation, entry, right), left.rows))
        case "*", False, True:
            return _calculate(operation, [right, left])
        case "+" | "-", True, True if shape(left.rows) == shape(right.rows):
            others = iter(entries(right.rows))
            return left._replace(rows=each(lambda entry: apply(operation, entry, next(others)), left.rows))
    raise Doubt("syntax")


def _joined(items: list[Number | _Array], side_by_side: bool) -> _Array:
    if all(isinstance(item, _Array) for item in items):
        shapes = {shape(item.rows) for item in items}
        height, width = shapes.pop()
        # Columns side by side could be meant as columns or, with semicolons for commas, as rows.
        if shapes or (height > 1 and (width > 1 or side_by_side)):
            raise Doubt("rows")
        array = _Array([entries(item.rows) for item in items])
    else:
        numbers = [_unboxed(item) for item in items]
        if any(isinstance(number, _Array) for number in numbers):
            raise Doubt("rows")
        array = _Array([numbers], flat=True) if side_by_side else _Array([[n] for n in numbers], flat=True)
    if len(array.rows) * len(array.rows[0]) > MAX_ENTRIES:
        raise Doubt("too-deep")
    return array


def is_evaluated(tree: Node) -> bool:
    """Whether every entry is a number, a single fraction or scientific notation."""
    tree = _unsigned(tree)
    if tree.operation in ("row", "rows", "transpose"):
        return all(map(is_evaluated, tree.operands))
    if tree.operation == "/":
        return all(map(_is_whole, tree.operands))
    if tree.operation == "*":
        return _unsigned(tree.operands[0]).operation == "number" and _is_power_of_ten(tree.operands[1])
    return tree.operation == "number" or _is_power_of_ten(tree)


def _unsigned(tree: Node) -> Node:
    while tree.operation in ("brackets", "square", "negative"):
        tree = tree.operands[0]
    return tree


def _is_whole(tree: Node) -> bool:
    tree = _unsigned(tree)
    return tree.operation == "number" and tree.operands[0].denominator == 1


def _is_power_of_ten(tree: Node) -> bool:
    tree = _unsigned(tree)
    return tree.operation == "^" and tree.operands[0].operands == (10,) and _is_whole(tree.operands[1])
