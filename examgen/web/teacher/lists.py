"""Lists of students, a screenful at a time."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Generic, NamedTuple, TypeVar

from flask import request

from examgen.results.seating import Seat
from examgen.tables.headers import fold

ROWS_A_PAGE = 200

Listed = TypeVar("Listed")


class Paged(NamedTuple, Generic[Listed]):
    rows: Sequence[Listed]
    page: int
    pages: int


def paged(rows: Sequence[Listed], seat_of: Callable[[Listed], Seat]) -> Paged[Listed]:
    """Give the request's `page` of the rows whose student or paper matches its `find`."""
    if wanted := fold(request.args.get("find", "")):
        named = ((row, seat_of(row)) for row in rows)
        rows = [
            row
            for row, seat in named
            if wanted in fold(f"{seat.student.name} {seat.student.id} {seat.paper}")
        ]
    pages = max(1, ceil(len(rows) / ROWS_A_PAGE))
    page = min(max(request.args.get("page", 1, int), 1), pages)
    return Paged(rows[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE], page, pages)
