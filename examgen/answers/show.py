"""Values as plain text that reads back as the same value."""

from fractions import Fraction
from typing import Any

from solvers.arithmetic import decimals_for
from solvers.values import is_number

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
    return "_" if value is None else str(value)


def _rational(number: Fraction) -> str:
    fraction, denominator = str(number), number.denominator
    places = decimals_for(denominator, denominator.bit_length())
    if not places:
        return fraction
    digits = str(abs(number.numerator) * 10**places // denominator)
    sign = "-" if number < 0 else ""
    if places > _LONGEST_DECIMALS:
        return min(f"{sign}{digits[0]}.{digits[1:] or 0}e{len(digits) - 1 - places}", fraction, key=len)
    digits = digits.zfill(places + 1)
    decimal = f"{sign}{digits[:-places]}.{digits[-places:]}"
    halves_or_fifths = denominator == 5 or denominator % 5
    return fraction if halves_or_fifths and len(fraction) <= len(decimal) else decimal
