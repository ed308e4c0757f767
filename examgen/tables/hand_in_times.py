"""When each row of answers was handed in. A time that cannot be read must not change a mark unnoticed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import datetime

from examgen.errors import ExamgenError
from examgen.tables.table import Table, TableRow
from examgen.tables.timestamps import NO_TIME, UnreadTimeError, column_times, has_clock, looks_like_time

_SAMPLE_ROWS = 50


def columns_of_times(rows: Sequence[TableRow], columns: Sequence[int]) -> list[int]:
    """Those of the columns that hold dates with clock times, whatever language heads them."""
    filled = ([row.cells[c] for row in rows[:_SAMPLE_ROWS] if row.cells[c] not in NO_TIME] for c in columns)
    return [
        c
        for c, cells in zip(columns, filled, strict=True)
        if 2 * sum(map(looks_like_time, cells)) > len(cells)
    ]


def hand_in_times(
    table: Table,
    rows: Sequence[TableRow],
    column: Sequence[int],
    rivals: Sequence[Hashable],
    notes: list[str],
) -> list[datetime | None]:
    """Read the rows' times from `column`, a list of one or none. Rows with equal `rivals` compete to count."""
    hints = table.hints
    cells = [row.first(column) for row in rows]
    if hints.dates == "ignore" or all(cell in NO_TIME for cell in cells):
        return [None] * len(rows)
    repeated = {rival for rival, count in Counter(filter(None, rivals)).items() if count > 1}
    try:
        times = column_times(cells, hints)
    except UnreadTimeError as error:
        cause = f"{table.place(rows[cells.index(error.cell)].number)}: the time {error.cell[:60]!r} {error}."
        if hints.due or repeated:
            stake = "the late penalty" if hints.due else "which of a student's rows counts"
            raise ExamgenError(
                f"{cause} The times decide {stake}, so nothing was stored. "
                "To go by the order of the rows, with no late penalty, give --dates ignore."
            ) from None
        notes.append(f"{cause} The file's times were left out.")
        return [None] * len(rows)
    untimed = [
        row.number
        for row, cell, time, rival in zip(rows, cells, times, rivals, strict=True)
        if (hints.due or rival in repeated) and not (time and has_clock(cell))
    ]
    if untimed:
        numbers = ", ".join(map(str, untimed[:10])) + ("…" if len(untimed) > 10 else "")
        notes.append(
            f"{table.name} has no time of day in row {numbers}. "
            "A date alone counts as the start of that day, and a row with no date bears no late penalty."
        )
    return times
