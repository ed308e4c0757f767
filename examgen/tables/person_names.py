"""A person's name, from one column or from several."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from examgen.tables import headers
from examgen.tables.headers import find_columns
from examgen.tables.table import Table, TableRow

_CHINESE = re.compile(r"[\u3400-\u9fff\U00020000-\U000323af]+")


class NameColumns(NamedTuple):
    whole: list[int]
    first: list[int]
    last: list[int]
    """All are used, as in "van" and "Dijk"."""

    @property
    def all(self) -> list[int]:
        return self.whole + self.first + self.last

    def of(self, row: TableRow) -> str:
        last = " ".join(filter(None, (row.cells[column] for column in self.last)))
        return " ".join((row.first(self.whole) or full_name(row.first(self.first), last)).split())


def name_columns(table: Table, titles: Sequence[str], taken: Container[int] = ()) -> NameColumns:
    """Find the columns of names, outside the columns of ids, which are `taken`."""

    def column(synonyms: Sequence[str]) -> list[int]:
        return [found for found in find_columns(titles, synonyms) if found not in taken][:1]

    if chosen := table.chosen_column(titles, "name_column"):
        return NameColumns(chosen, [], [])
    whole, first, last = column(headers.NAME), column(headers.FIRST_NAME), column(headers.LAST_NAME)
    plain = column(headers.PLAIN_NAME)
    # "Name" is the surname beside "Vorname", and "Nombre" the first name beside "Apellidos".
    if plain and bool(first) != bool(last) and not _contains(table, plain[0], (first or last)[0]):
        whole, first, last = column(headers.FULL_NAME), first or plain, last or plain
    if last:
        last = column(headers.NAME_PREFIX) + last + column(headers.SECOND_LAST_NAME)
    return NameColumns(whole or ([] if first and last else column(headers.NAME_OR_ID)), first, last)


def _contains(table: Table, whole: int, half: int) -> bool:
    """Whether one column mostly repeats the other within a longer name."""
    pairs = [(cells[whole], cells[half]) for _, cells in table.rows if len(cells) > max(whole, half)]
    repeats = sum(bool(piece) and piece != name and piece in name for name, piece in pairs)
    return repeats > 0 and 2 * repeats >= len(pairs) - 1


def full_name(first: str, last: str) -> str:
    return last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}".strip()
