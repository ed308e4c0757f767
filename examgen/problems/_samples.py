"""Checks on a table of labelled samples, and on the givens that refer to it."""

from collections.abc import Collection, Sequence
from typing import Annotated

from examgen.authoring import Data, Table
from examgen.authoring.givens import checked_by
from examgen.errors import suggestion

MOST_SAMPLES = 200
MOST_CLASSES = 10


def _trimmed(table: Table) -> Table:
    return Table(table.columns, [[cell.strip() for cell in row] for row in table.rows])


def _labelled(table: Table) -> Table:
    if len(table.columns) < 2:
        raise ValueError("the data need at least one attribute, and the class in the last column")
    if len(table.rows) > MOST_SAMPLES:
        raise ValueError(f"the data may have at most {MOST_SAMPLES} rows")
    require_filled(table, table.columns[-1:])
    if not 2 <= len({row[-1] for row in table.rows}) <= MOST_CLASSES:
        raise ValueError(f"the last column must hold 2 to {MOST_CLASSES} different classes")
    for name, cells in zip(table.columns, zip(*table.rows, strict=True), strict=True):
        _require_one_spelling(name, cells)
    return table


def _one_row(table: Table) -> Table:
    if len(table.rows) != 1:
        raise ValueError("give exactly one row to classify")
    return table


Samples = Annotated[Data, checked_by(_trimmed), checked_by(_labelled)]
Query = Annotated[Data, checked_by(_trimmed), checked_by(_one_row)]


def _require_one_spelling(column: str, cells: Sequence[str]) -> None:
    spellings: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if (first := spellings.setdefault(cell.casefold(), cell)) != cell:
            raise ValueError(f"the column {column!r} has both {first!r} and {cell!r}: spell them alike")


def require_filled(table: Table, columns: Sequence[str]) -> None:
    for name in columns:
        if "" in (cells := table.column(name)):
            raise ValueError(f"row {cells.index('') + 1} has no value for {name!r}")


def require_among(field: str, names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{field} names {name!r}, which the data lack.{suggestion(name, known)}")
    if len(set(names)) < len(names):
        raise ValueError(f"{field} names something twice")


def require_fitting_query(data: Table, query: Table) -> None:
    require_among("query", query.columns, data.columns)
    for name in data.columns[:-1]:
        if name not in query.columns or not query.column(name)[0]:
            raise ValueError(f"query has no value for {name!r}")
        _require_one_spelling(name, data.column(name) + query.column(name))
