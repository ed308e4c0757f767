"""Times in the exam file."""

from datetime import date, datetime, time
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator


def _on_the_day(clock: time, value: Any) -> Any:
    if isinstance(value, str) and len(value) <= len("2000-01-01"):
        value = date.fromisoformat(value)
    return datetime.combine(value, clock) if type(value) is date else value


def _zoned(value: datetime) -> datetime:
    """Fixed when the file is read, so that a server in another time zone keeps the teacher's times."""
    return value if value.tzinfo else value.astimezone()


Opening = Annotated[datetime, BeforeValidator(partial(_on_the_day, time())), AfterValidator(_zoned)]
Deadline = Annotated[
    datetime, BeforeValidator(partial(_on_the_day, time(23, 59, 59))), AfterValidator(_zoned)
]
"""A bare date means the end of that day."""
