"""Steps in JSON's types."""

import dataclasses
from typing import Any

from solvers.formulas.formula import Formula
from solvers.polynomial import Polynomial
from solvers.values import is_number


def plain(value: Any) -> Any:
    """Put a value in JSON's types. An exact number becomes text such as "9/14", any other 12 digits of text.

    A trace may define `plain()` to choose its own form.
    """
    if type(value) is float:
        return f"{value + 0.0:.12g}"
    if is_number(value) or isinstance(value, Polynomial | Formula):
        return str(value)
    if hasattr(value, "plain"):
        return plain(value.plain())
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        return [plain(item) for item in sorted(value)]
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return value if value is None or isinstance(value, str | bool) else str(value)
