"""Reading a table of labelled samples: attributes, then the class."""

from collections.abc import Iterable
from fractions import Fraction

from solvers.values import Refusal, Table, exact


def in_order(values: Iterable[str], first: Iterable[str] = ()) -> list[str]:
    """The different values as they first appear, after those that are to come first."""
    return list(dict.fromkeys([*first, *values]))


def measured(cell: str, column: str) -> Fraction:
    try:
        return exact(cell)
    except Refusal as refusal:
        raise Refusal(f"the column {column!r} is continuous, but {refusal}") from None


def _is_numeral(cell: str) -> bool:
    try:
        exact(cell)
    except Refusal:
        return False
    return True


def mostly_numbers(cells: list[str]) -> bool:
    """Say whether most cells are numbers. Not all need be, so that a mistyped one is reported, not made a category."""
    return 2 * sum(map(_is_numeral, cells)) > len(cells)


def attribute_values(data: Table, query: Table) -> dict[str, str]:
    """The query's one row, in the order of the data's columns."""
    return {name: query.column(name)[0] for name in data.columns[:-1]}
