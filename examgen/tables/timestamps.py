"""The times in a column of a form's or an LMS's export."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from statistics import median
from zoneinfo import ZoneInfo, available_timezones

from examgen.exam.times import in_zone
from examgen.tables.headers import NAMES, header_key, listed, plain_letters
from examgen.tables.hints import NO_HINTS, Hints

NO_TIME = ("", "-")
NEAR_DAYS = 14  # swapping day and month moves a date by four weeks or more
NEIGHBOURING_HOURS = 3

_PLACES = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
"""Where each order has the year, the month and the day."""
_CALENDAR = NAMES["calendar"]
_FILLERS, _BEFORE_NOON, _AFTER_NOON = (
    set(map(header_key, listed(_CALENDAR[name]))) for name in ("fillers", "before_noon", "after_noon")
)
_CLOCK = re.compile(r"(?<!\d)(\d\d?) ?[:h时時点] ?(\d\d?)(?:[:分] ?(\d\d?)(?:[.,]\d+)?秒?|分)?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<= )(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=[^\d.]*$| [a-z])")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?(?![\d/.-])(?: ?\(.*\))?")
_ZONE_KEY = re.compile(r"\[?([a-z]{4,}(?:/[a-z_-]+)+)\]?")
_WEEKDAY = re.compile(r"(星期|周|週)[一二三四五六日天]|\([月火水木金土日]\)")
_DOTTED_HALF = re.compile(r"(?<![a-z])([ap])\. ?m\b")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_UNIX_SECONDS = re.compile(r"[12]\d{9}")


class UnreadTimeError(ValueError):
    """A cell that gives no single time. The message completes a sentence about it."""

    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(cause)
        self.cell = cell


def column_times(cells: Sequence[str], hints: Hints = NO_HINTS) -> list[datetime | None]:
    """Read a column, whose dates all have one order. An empty cell gives None."""
    filled = [cell for cell in dict.fromkeys(cells) if cell not in NO_TIME]
    stamps = [_Stamp(cell, hints.zone) for cell in filled]
    by_order, failures = {}, []
    for order in [hints.dates] if hints.dates in _PLACES else _PLACES:
        try:
            by_order[order] = [stamp.time(order) for stamp in stamps]
        except UnreadTimeError as error:
            failures.append(error)
    if not by_order:
        raise max(failures, key=lambda error: filled.index(error.cell))
    times = dict(zip(filled, _settled(filled, by_order, hints), strict=True))
    return [times.get(cell) for cell in cells]


def looks_like_time(cell: str) -> bool:
    """Whether it has a date and a clock time, be they readable or not."""
    text = plain_letters(cell[:100])
    return bool(_CLOCK.search(text)) and len(re.findall(r"\d+", text)) >= 4 and "[" not in text


def has_clock(cell: str) -> bool:
    return len(re.findall(r"\d+", cell)) not in (2, 3) or bool(_SPREADSHEET_DAYS.fullmatch(cell))


def _settled(cells: list[str], by_order: dict[str, list[datetime]], hints: Hints) -> list[datetime]:
    """Choose among the orders in which the whole column can be read."""
    first, *others = by_order.values()
    if all(other == first for other in others):
        return first
    if hints.exam_dates:
        nearest, *farther = sorted(by_order.values(), key=lambda times: _days_away(times, hints))
        rival = next(times for times in farther if times != nearest)
        if _days_away(nearest, hints) <= min(NEAR_DAYS, _days_away(rival, hints) - NEAR_DAYS):
            return nearest
    if hints.earlier.get("dates") in by_order:
        return by_order[hints.earlier["dates"]]
    # A short year comes last nearly everywhere, and no country writes month.day.year.
    first, *others = (times for order, times in by_order.items() if order != "year-first")
    for cell, one, other in zip(cells, first, others[0] if others else first, strict=True):
        if one != other and not re.search(r"\d\. ?\d\d?\. ?\d", cell.partition(":")[0][:10]):
            raise UnreadTimeError(
                cell,
                f"could be {one:%d %B} or {other:%d %B}. Give --dates day-first or --dates month-first",
            )
    return first


def _days_away(times: list[datetime], hints: Hints) -> float:
    return median(min(abs(time - date) for date in hints.exam_dates) / timedelta(days=1) for time in times)


class _Stamp:
    """A cell taken apart: its clock, its zone, its month if that is named, and the date's other numbers."""

    def __init__(self, cell: str, zone: tzinfo | None) -> None:
        self.cell = cell
        self.exam_zone = self.zone = zone
        self.zone_name = ""
        self.month = 0
        self.clock = [0, 0, 0]
        text = plain_letters(_as_date(cell[:100])).replace("−", "-")
        self.starts_with_year = "年" in text
        text = _DOTTED_HALF.sub(r"\1m", _WEEKDAY.sub(" ", text))
        if clock := _CLOCK.search(text) or _DOTTED_CLOCK.search(text):
            self.clock = [int(number or 0) for number in clock.groups()]
            text = f"{text[: clock.start()]} {self._without_zone(text[clock.end() :])}"
        self.numbers = re.findall(r"\d+", text)
        for word in re.finditer(r"[^\W\d_]+", text):
            # What precedes every number may be a weekday, in any language.
            is_leading = not re.search(r"\d", text[: word.start()]) and not (clock and clock.start() == 0)
            if not self._take(word[0], is_leading) and not is_leading:
                raise self._unread(f"holds {word[0]!r}, which is no month or time zone that examgen knows")
        if len(self.numbers) != (2 if self.month else 3):
            raise self._unread("is not a date and time")

    def _unread(self, cause: str) -> UnreadTimeError:
        return UnreadTimeError(self.cell, f"{cause}. Write it like 2030-03-01 18:00")

    def _without_zone(self, text: str) -> str:
        if (key := _ZONE_KEY.search(text)) and key[1] in _zone_keys():
            self.zone, text = ZoneInfo(_zone_keys()[key[1]]), text.replace(key[0], "")
        if (offset := _OFFSET.search(text)) and int(offset[2]) <= 14:
            minutes = 60 * int(offset[2]) + int(offset[3] or 0)
            self.zone = timezone(timedelta(minutes=minutes if offset[1] == "+" else -minutes))
            return re.sub(r"[a-z]{3,5} *$", "", text[: offset.start()]) + text[offset.end() :]
        return text

    def _take(self, word: str, is_leading: bool) -> bool:
        word = word.removeprefix("日") or word
        if word in _BEFORE_NOON | _AFTER_NOON and not is_leading:
            if self.clock[0] <= 12:
                self.clock[0] = self.clock[0] % 12 + 12 * (word in _AFTER_NOON)
        elif word in _months() and len(self.numbers) == 2:
            self.month = _months()[word]
        elif word in _offsets() and not is_leading:
            self.zone_name = word
        else:
            return word in _FILLERS
        return True

    def time(self, order: str) -> datetime:
        numbers = list(self.numbers)
        if len(numbers[0]) == 4 or self.starts_with_year:
            order = "year-first"
        elif self.month:
            order = "day-first"
        if self.month:
            numbers.insert(1, str(self.month))
        try:
            year, month, day = (int(numbers[place]) for place in _PLACES[order])
            hour, minute, second = self.clock
            local = datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
        except (OverflowError, ValueError):
            local = datetime.min
        if not 1970 < local.year < 2200:
            raise self._unread("is not a real date, in the order of the column's other dates")
        return in_zone(local, self._named_zone(local) if self.zone_name else self.zone)

    def _named_zone(self, local: datetime) -> timezone:
        meanings = _offsets()[self.zone_name]
        own = (in_zone(local, self.exam_zone).utcoffset() or timedelta()) / timedelta(hours=1)
        nearest = min(meanings, key=lambda hours: abs(hours - own))
        if len(meanings) > 1 and abs(nearest - own) > NEIGHBOURING_HOURS:
            cause = f"names {self.zone_name.upper()}, which several zones are called"
            raise UnreadTimeError(self.cell, f"{cause}. Set `time_zone` in the exam file")
        return timezone(timedelta(hours=nearest))


def _as_date(cell: str) -> str:
    """Spell out a time that a program has left as one number."""
    if _UNIX_SECONDS.fullmatch(cell):
        return datetime.fromtimestamp(int(cell), UTC).isoformat()
    if _SPREADSHEET_DAYS.fullmatch(cell):
        seconds = round(float(cell.replace(",", ".")) * 86400)
        return (datetime(1899, 12, 30) + timedelta(seconds=seconds)).isoformat()
    return cell


@cache
def _months() -> dict[str, int]:
    """Every beginning of a month's name that fits only one month."""
    meanings: dict[str, set[int]] = {}
    for number, names in enumerate(_CALENDAR["months"], 1):
        for name in map(header_key, listed(names)):
            for length in range(3, len(name) + 1):
                meanings.setdefault(name[:length], set()).add(number)
    # Finnish November begins like March.
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1 or name == "mar"}


@cache
def _offsets() -> dict[str, list[float]]:
    offsets: dict[str, list[float]] = {}
    for hours, names in _CALENDAR["zones"].items():
        for name in listed(names):
            offsets.setdefault(name.lower(), []).append(float(hours))
    return offsets


@cache
def _zone_keys() -> dict[str, str]:
    return {key.lower(): key for key in available_timezones()}
