"""Values as plain text that reads back as the same value."""

from fractions import Fraction
from typing import Any

from examgen.answers.arithmetic import Node
from examgen.answers.expression import Expression
from solvers.values import is_number

_BINDING = {"+": 1, "-": 1, "negative": 2, "*": 3, "/": 3, "^": 4}
_TIGHTEST = 5
_LONGEST_DECIMALS = 20


def show(value: Any) -> str:
    """Text that earns full marks when typed back."""
    if type(value) is list:
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, float):
        return f"{value + 0.0:.12g}"  # adding zero drops the sign of -0.0
    if is_number(value):
        return _rational(value)
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if isinstance(value, Expression):
        return _formula(value.tree, 0)
    return "_" if value is None else str(value)


def _rational(number: Fraction) -> str:
    fraction, denominator = str(number), number.denominator
    if denominator == 1 or pow(10, denominator.bit_length(), denominator):
        return fraction
    places = next(count for count in range(1, denominator.bit_length()) if 10**count % denominator == 0)
    digits = str(abs(number.numerator) * 10**places // denominator)
    sign = "-" if number < 0 else ""
    if places > _LONGEST_DECIMALS:
        return min(f"{sign}{digits[0]}.{digits[1:] or 0}e{len(digits) - 1 - places}", fraction, key=len)
    digits = digits.zfill(places + 1)
    decimal = f"{sign}{digits[:-places]}.{digits[-places:]}"
    halves_or_fifths = denominator == 5 or denominator % 5
    return fraction if halves_or_fifths and len(fraction) <= len(decimal) else decimal


def _formula(tree: Node, needed: int) -> str:
    """Bracketed unless it binds at least as tightly as `needed`."""
    operation, operands = tree.operation, tree.operands
    binding = _BINDING.get(operation, _TIGHTEST)
    match operation:
        case "brackets":
            return _formula(operands[0], needed)
        case "variable" | "constant":
            text = operands[0]
        case "number":
            text = show(operands[0])
            binding = _BINDING["/"] if "/" in text else _TIGHTEST
        case "negative":
            text = f"-{_formula(operands[0], _BINDING['*'])}"
        case "+" | "-":
            text = f"{_formula(operands[0], binding)} {operation} {_formula(operands[1], _BINDING['*'])}"
        case "*" | "/":
            left = _formula(operands[0], _BINDING["negative"])
            if "/" in left and not left.endswith(")"):
                left = f"({left})"
            text = f"{left}{operation}{_formula(operands[1], binding + 1)}"
        case "^":
            text = f"{_formula(operands[0], _TIGHTEST)}^{_formula(operands[1], _TIGHTEST)}"
        case _:
            text = f"{operation}({_formula(operands[0], 0)})"
    return text if binding >= needed else f"({text})"
