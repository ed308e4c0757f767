"""The data of one variant, as the record stores it and as teachers type it."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, GetPydanticSchema, ValidationInfo, model_validator
from pydantic_core import core_schema

from examgen.validation import Strict
from solvers.values import Table, exact

MOST_ROWS = 500
MOST_COLUMNS = 30
STORED = "stored"
"""The context in which the record's givens are read. They passed their checks when they were issued."""


def checked_by(function: Callable[[Any], Any]) -> AfterValidator:
    """Make a validator that checks or tidies a value, unless it was stored."""
    return AfterValidator(lambda value, info: value if info.context == STORED else function(value))


def check(method: Callable[[Any], None]) -> Any:
    """Decorator for a method that raises ValueError if givens do not fit together. Stored ones skip it."""

    def validate(given: Any, info: ValidationInfo) -> Any:
        if info.context != STORED:
            method(given)
        return given

    return model_validator(mode="after")(validate)


def _to_fraction(value: Any) -> Fraction:
    return value if type(value) is Fraction else exact(str(value))


def _checked_table(table: Table) -> Table:
    if not 0 < len(table.rows) <= MOST_ROWS or not 0 < len(table.columns) <= MOST_COLUMNS:
        raise ValueError(f"a table needs 1 to {MOST_ROWS} rows and 1 to {MOST_COLUMNS} columns")
    if len(set(table.columns)) < len(table.columns):
        raise ValueError("two columns have the same name")
    for number, row in enumerate(table.rows, 1):
        if len(row) != len(table.columns):
            raise ValueError(f"row {number} has {len(row)} cells, but there are {len(table.columns)} columns")
    return table


_EXACT_SCHEMA = core_schema.no_info_plain_validator_function(
    _to_fraction, serialization=core_schema.to_string_ser_schema()
)

Exact = Annotated[Fraction, GetPydanticSchema(lambda _type, _handler: _EXACT_SCHEMA)]
"""A number typed as 3, 0.25 or "1/3", and held as a fraction."""

Data = Annotated[Table, checked_by(_checked_table)]


class Given(Strict):
    """A type's givens: all that its steps, parts and wording depend on."""

    def require_only(self, task: str, *needed: str) -> None:
        """Check that, of the givens that may be None, just those that this task needs are there."""
        for name, field in type(self).model_fields.items():
            if field.default is None and (getattr(self, name) is None) == (name in needed):
                raise ValueError(
                    f"the task {task!r} {'needs' if name in needed else 'has no use for'} {name}"
                )


def decimal(rng: Random, low: float, high: float, places: int = 1) -> Fraction:
    """A random exact decimal between the bounds, inclusive."""
    scale = 10**places
    return Fraction(rng.randint(round(low * scale), round(high * scale)), scale)
