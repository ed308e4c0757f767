"""How far a division, a power or a function without brackets reaches. Where readers differ, a person decides."""

from typing import NamedTuple

from examgen.answers.reading import Doubt
from solvers.formulas.tree import Node


class Factor(NamedTuple):
    """A factor of a product, with how it was written."""

    tree: Node
    form: str
    """How it begins: number, name, group, call, repeated (a sum or product) or bare (a function as in `ln x`)."""
    exponent: "Factor | None" = None
    is_signed: bool = False


class Joint(NamedTuple):
    """What stands between two factors: a sign or none, perhaps after a space."""

    sign: str
    is_spaced: bool


def check_reach(last: Factor, division: Joint | None, joint: Joint, factor: Factor, is_array: bool) -> None:
    """Raise Doubt unless it is clear how `factor` joins `last`, which is a divisor if there is a `division`."""
    if joint.sign == "/":
        # √2/2 is the usual way to write (√2)/2, but ln x/2 and e^-x^2/2 have no usual reading.
        is_open_function = (
            last.form == "bare" and last.tree.operation != "sqrt" and factor.form not in ("bare", "call")
        )
        is_open_power = _is_open_power_of_e(last) and last.exponent and last.exponent.is_signed
        if is_open_function or (is_open_power and factor.form == "number"):
            raise Doubt("brackets")
    if joint.sign:
        return
    if factor.form == "number" and not _may_precede_number(last, joint, factor):
        raise Doubt("hedge" if joint.is_spaced and last.form == "number" else "syntax")
    if factor.form == "repeated" or factor.tree.operation in ("array", "sum", "product"):
        return
    if division and not is_array and not _ends_divisor(last, division, joint, factor):
        raise Doubt("brackets")
    if last.form == "bare" and not _ends_argument(last, joint, factor):
        raise Doubt("brackets")
    if not joint.is_spaced and not _ends_exponent(last, factor):
        raise Doubt("brackets")


def _is_open_power_of_e(factor: Factor) -> bool:
    return factor.tree.operation == "exp" and factor.exponent is not None and factor.exponent.form != "group"


def _may_precede_number(last: Factor, joint: Joint, factor: Factor) -> bool:
    """`x2` and `(x + 1)2` may be powers that lost their place, but `x 2^x` is a product."""
    if last.form == "number":
        return False
    return (last.form == "call" and not last.exponent) or (joint.is_spaced and factor.exponent is not None)


def _ends_divisor(last: Factor, division: Joint, joint: Joint, factor: Factor) -> bool:
    """`1/2 x` is half of x, and `1/2x` is unclear. Whoever brackets a product in `1/(2n)x` has closed it."""
    if joint.is_spaced and not division.is_spaced:
        return True
    is_closed = last.form == "call" or (last.form == "group" and last.tree.operation == "*")
    is_function = factor.form == "call" or factor.tree.operation == "exp"
    return is_closed or (last.form == "group" and is_function)


def _ends_argument(last: Factor, joint: Joint, factor: Factor) -> bool:
    if factor.form in ("bare", "call"):
        return True
    return joint.is_spaced and (
        factor.form == "group" or last.tree.operation == "sqrt" or factor.tree.operation == "exp"
    )


def _ends_exponent(last: Factor, factor: Factor) -> bool:
    """`x^2y` and `p^k(1-p)` are clear. `e^2x` and `x^ab` are not."""
    exponent = last.exponent
    if exponent is None or exponent.form in ("group", "call") or factor.form in ("bare", "call"):
        return True
    if exponent.form == "number":
        return last.tree.operation != "exp" and last.form != "number"
    return factor.exponent is not None or (factor.form == "group" and not exponent.is_signed)
