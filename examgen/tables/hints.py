"""What is known about a table before it is read: the teacher's options, and the exam's own facts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from examgen.errors import ExamgenError

OPTIONS = ("encoding", "id_column", "name_column", "dates")
DATES = ("day-first", "month-first", "year-first", "ignore")


@dataclass(frozen=True)
class Hints:
    encoding: str = ""
    id_column: str = ""
    name_column: str = ""
    dates: str = ""
    earlier: Mapping[str, str] = field(default_factory=dict)
    """The options above as last given for this exam. They apply only to a file that they fit."""

    enrolled: Collection[str] = ()
    """The ids that the exam already has."""
    zone: tzinfo | None = None
    exam_dates: tuple[datetime, ...] = ()
    due: datetime | None = None

    def __post_init__(self) -> None:
        if self.dates and self.dates not in DATES:
            raise ExamgenError(f"--dates is one of {', '.join(DATES)}, not {self.dates!r}.")

    @property
    def to_remember(self) -> dict[str, str]:
        given = {name: value for name in OPTIONS if (value := getattr(self, name)) not in ("", "ignore")}
        return {**self.earlier, **given}


NO_HINTS = Hints()
