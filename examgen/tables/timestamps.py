"""The times in a column of a form's or an LMS's export."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone

from examgen.tables.headers import fold

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_STAMP = re.compile(
    r"(?:[a-z]+, )?(?P<date>[a-z\d]+[-/. 年]+[a-z\d]+[-/., 月]+\d++)日?"
    r"(?: ?星期.)?[ ,t]*(?P<before>上午|下午)? ?"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)? ?(?P<after>am|pm|上午|下午)? ?"
    r"(?P<zone>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)


def read_times(cells: Sequence[str]) -> list[datetime | None]:
    """Times with a zone (this computer's, if the file names none), or None for an empty cell.

    If the column can be read in two ways (1/2/2027) or in none, every time is None.
    """
    filled = {cell for cell in cells if cell not in ("", "-")}
    readings = []
    for day_first in (True, False):
        try:
            readings.append({cell: _read(cell, day_first) for cell in filled})
        except (ValueError, OverflowError, OSError):
            continue
    times = readings[0] if readings and readings[0] == readings[-1] else {}
    return [times.get(cell) for cell in cells]


def _read(cell: str, day_first: bool) -> datetime:
    stamp = _STAMP.fullmatch(fold(cell[:60]))
    if not stamp:
        raise ValueError(cell)
    first, second, third = re.findall(r"[a-z]+|\d+", stamp["date"])
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif second.isalpha() or (day_first and first.isdigit()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) != 4:
        raise ValueError(cell)
    hour, minute, seconds = (int(stamp[unit] or 0) for unit in ("hour", "minute", "second"))
    if half := stamp["before"] or stamp["after"]:
        hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
    month_number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    time = datetime(int(year), month_number, int(day), hour, minute, seconds)
    if stamp["sign"]:
        offset = timedelta(hours=int(stamp["hours"]), minutes=int(stamp["minutes"] or 0))
        return time.replace(tzinfo=timezone(offset if stamp["sign"] == "+" else -offset))
    return time.replace(tzinfo=UTC) if stamp["zone"] else time.astimezone()
