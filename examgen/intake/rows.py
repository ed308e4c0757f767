"""Makes each placed row an entry, under the one sitting that it belongs to."""

from collections.abc import Sequence

from examgen.errors import ExamgenError
from examgen.intake.placing import Placed
from examgen.record.entries import Entry
from examgen.record.papers import is_from_bank
from examgen.results.attempts import WHOLE, agree, filled

_TO_THE_MINUTE = len("2000-01-01T00:00")


def tabs_joined(rows: Sequence[Placed]) -> list[Placed]:
    """Join a student's rows on different tabs of a workbook, unless they disagree."""
    joined: list[Placed] = []
    position: dict[tuple[str, str, str], int] = {}
    for row in rows:
        at = position.setdefault((row.holder, row.paper, row.time), len(joined))
        if at < len(joined) and _adds_to(row, joined[at]):
            answers = row.answers | joined[at].answers | filled(row.answers)
            joined[at] = row._replace(answers=answers)
        else:
            joined.append(row)
    return joined


def _adds_to(row: Placed, other: Placed) -> bool:
    return row.tab != other.tab and all(
        agree(text, other.answers.get(part, "")) for part, text in row.answers.items()
    )


def entry_of(
    row: Placed, source: str, earlier: Sequence[Entry], elsewhere: Sequence[Entry], sitting: int | None
) -> Entry | None:
    """Make a row's entry, or none for an empty row whose sitting is unclear.

    `earlier` are the holder's rows in this file when it was last graded, and `elsewhere` their other answers.
    `sitting` is the one that the teacher named.
    """
    known = [entry for entry in (*earlier, *elsewhere) if entry.kind == "row"]
    row = _as_first_timed(row, known) if is_from_bank(row.paper) else _with_its_seconds(row, known)
    sitting = _sitting_of(row, earlier, known, sitting)
    if sitting is None:
        return None
    value: dict[str, object] = {"answers": row.answers, "time": row.time, "attempt": [row.time, 0]}
    if row.is_whole:
        value[WHOLE] = True
    return Entry("row", row.holder, sitting, value=value, paper=row.paper, source=source)


def _as_first_timed(row: Placed, known: Sequence[Entry]) -> Placed:
    """Give a known Moodle attempt the time that it had, since a report is in the zone of whoever downloads it."""
    times = [
        entry.value["time"] for entry in known if (entry.paper, entry.answers) == (row.paper, row.answers)
    ]
    return row._replace(time=times[0]) if times and row.time not in times else row


def _with_its_seconds(row: Placed, known: Sequence[Entry]) -> Placed:
    """Give a row the time that it had before a spreadsheet saved it without the seconds."""
    minute, seconds = row.time[:_TO_THE_MINUTE], row.time[_TO_THE_MINUTE:]
    if not seconds.startswith(":00.000000"):
        return row
    rows = [entry for entry in known if entry.value["time"].startswith(minute)]
    unchanged = [entry for entry in rows if filled(entry.answers) == filled(row.answers)]
    times = {entry.value["time"] for entry in unchanged or rows}
    return row._replace(time=times.pop()) if len(times) == 1 else row


def _sitting_of(
    row: Placed, earlier: Sequence[Entry], known: Sequence[Entry], named: int | None
) -> int | None:
    is_empty = not filled(row.answers)
    for entry in earlier:
        if _is_unchanged(row, entry):
            return entry.sitting
    if named in row.sittings:
        return named
    if len(row.sittings) == 1:
        if named and not (earlier or row.paper or is_empty):
            raise ExamgenError(f"{row.place}: {row.holder} has no paper in sitting {named}.")
        return row.sittings[0]
    for entry in known:
        if row.time and entry.value["time"] == row.time:
            return entry.sitting
    if not row.time and {entry.sitting for entry in earlier} == {row.sittings[-1]}:
        return row.sittings[-1]  # an edit of a row that is filed under the latest
    if is_empty and not row.paper:
        return None
    raise ExamgenError(
        f"{row.place}: {row.holder} has had a resit, and the row does not say which sitting it is of. "
        "Nothing was stored. Put the code of the student's own paper in a column `paper`, "
        "or name the sitting of all new and changed rows with --sitting."
    )


def _is_unchanged(row: Placed, entry: Entry) -> bool:
    return (
        entry.paper == row.paper
        and entry.value["time"] == row.time
        and entry.sitting in row.sittings
        and filled(entry.answers) == filled(row.answers)
    )
