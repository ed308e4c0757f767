"""The exam's time zone, and the times in the exam file."""

import os
from contextlib import suppress
from datetime import date, datetime, time, timezone, tzinfo
from functools import partial
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator

from examgen.errors import suggestion


def _on_the_day(clock: time, value: Any) -> Any:
    if isinstance(value, str) and len(value) <= len("2000-01-01"):
        value = date.fromisoformat(value)
    return datetime.combine(value, clock) if type(value) is date else value


def _known_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        hint = suggestion(name, available_timezones())
        raise ValueError(f'should be a name such as "Europe/Berlin", not {name!r}.{hint}') from None


Opening = Annotated[datetime, BeforeValidator(partial(_on_the_day, time()))]
Deadline = Annotated[datetime, BeforeValidator(partial(_on_the_day, time(23, 59, 59)))]
"""A bare date means the end of that day."""
ZoneName = Annotated[str, AfterValidator(_known_zone)]


def computer_zone() -> str:
    """The name of this computer's time zone, or "" if it has none."""
    from tzlocal import get_localzone_name

    with suppress(KeyError, ValueError, OSError):
        return _known_zone(os.environ.get("TZ", "").removeprefix(":") or get_localzone_name() or "")
    return ""


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """Give a time that has no offset the one that the zone (or else this computer) had then.

    The offset is fixed, since Python subtracts two times of one named zone as if clocks never changed.
    """
    if moment.tzinfo:
        return moment
    offset = moment.replace(tzinfo=zone).utcoffset()
    return moment.astimezone() if offset is None else moment.replace(tzinfo=timezone(offset))
