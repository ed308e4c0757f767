"""The settings that an exam file can hold."""

import datetime
import math
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from examgen.exam.online_settings import OnlineSettings
from examgen.exam.pools import Bank
from examgen.exam.times import Deadline, ZoneName, in_zone
from examgen.validation import Strict

MOST_PROBLEMS = 100
MOST_ROOM = 100
MOST_RUBRIC_ITEMS = 50
LONGEST_COMMENT = 500

Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$")]
Percent = Annotated[float, Field(gt=1, le=100)]
Line = Annotated[str, Field(max_length=200)]


LATER_NAMES = {"section", "outcome", "minutes", "room", "rubric", "question"}
"""Settings of a problem that 0.1 lacked. A teacher's own type may have an option of such a name, and keeps it."""


class PrecisionSettings(Strict):
    """Set on the exam, a problem or a part. The nearest setting wins."""

    places: int | None = Field(None, ge=0, le=10)
    figures: int | None = Field(None, ge=1, le=10)
    absolute: float | None = Field(None, ge=0)
    relative: float | None = Field(None, ge=0, lt=1)
    evaluated: bool | None = None


class RubricSettings(Strict):
    """One item of a rubric."""

    text: str = Field(min_length=1, max_length=LONGEST_COMMENT)
    points: float = Field(ge=-1000, le=1000)


class PartSettings(PrecisionSettings):
    points: float | None = Field(None, ge=0, le=1000)
    rubric: list[RubricSettings] = Field([], max_length=MOST_RUBRIC_ITEMS)
    room: float | None = Field(None, ge=0, le=MOST_ROOM)
    """Centimetres to work in."""


class ProblemSettings(PrecisionSettings):
    """Any other name is an option of the type."""

    model_config = ConfigDict(extra="allow")

    type: str
    points: float | None = Field(None, gt=0, le=1000)
    parts: list[str] | None = Field(None, min_length=1)
    part: dict[str, PartSettings] = {}
    working: float = Field(0, ge=0)
    """How many of the points are for the working, marked by hand."""
    rubric: list[RubricSettings] = Field([], max_length=MOST_RUBRIC_ITEMS)
    """For the working, or else for the one part that is marked by hand."""
    given: dict[str, Any] | str | None = None
    """The teacher's own data, the same for everyone. A path is replaced by that case file's givens."""
    section: Line = ""
    """The heading of a section that starts with this problem."""
    outcome: Line | list[Line] = ""
    """The learning outcome, or outcomes, that it tests."""
    minutes: float | None = Field(None, gt=0, le=1000)
    """The teacher's own estimate of its time."""
    room: float | None = Field(None, ge=0, le=MOST_ROOM)
    """Centimetres to work in, shared among its parts."""
    own_options: dict[str, Any] = {}
    """Those of a teacher's own type that are called like one of the LATER_NAMES."""


class Correction(Strict):
    """What the teacher decided about one part's key after the exam. Letters are those of the exam file."""

    answer: str | None = None
    accept: list[str] = []
    reject: list[str] = []


class LateSettings(Strict):
    due: Deadline
    penalty: float = Field(gt=0, le=1)
    """The share of the score that is lost for each day begun after `due`."""

    def zoned(self, zone: datetime.tzinfo | None) -> Self:
        return self.model_copy(update={"due": in_zone(self.due, zone)})


class Settings(PrecisionSettings):
    title: Line = "Exam"
    seed: str = ""
    problem: list[ProblemSettings] = Field(min_length=1, max_length=MOST_PROBLEMS)

    language: Language = "en"
    solution_language: Language | None = None
    instructions: str = Field("", max_length=5000)
    """Markdown."""
    macros: str = Field("", max_length=50_000)
    """LaTeX definitions. They are expanded as the file is read."""
    paper: Literal["a4", "letter", "a3"] = "a4"
    """An A3 sheet is folded, and has two A4 pages a side."""
    layout: Literal["standard", "compact"] = "standard"
    """A compact paper leaves no room to work."""
    large_print: list[Line] = []
    """The ids of the students whose papers are enlarged."""
    font: Line | None = None
    preamble: str | None = None
    """A file of LaTeX for the LaTeX engine. Paths are relative to the exam file."""
    templates: str | None = None
    formulas: bool = True
    """False for a closed-book exam: questions state their conventions, but not the formulas under test."""
    answer_sheets: bool = False

    cover: bool = False
    course: Line = ""
    date: datetime.date | Line = ""
    duration: int | None = Field(None, gt=0)
    """Minutes."""
    anonymous: bool = False
    """Papers and marking go by candidate number."""
    time_zone: ZoneName = ""
    """Of the times in this file and in answer sheets. Records of format 1 have none."""
    online: OnlineSettings = OnlineSettings()

    versions: int | None = Field(None, ge=1, le=26)
    """A few common versions, in place of one per student."""
    group_by: Line = ""
    order_by: Line = ""
    """Columns of the roster: the first makes print bundles and the report's groups, the second the print order."""

    resit: Literal["best", "latest"] = "best"
    resit_cap: float | None = Field(None, ge=0)
    """The most points that a resit can earn."""
    late: LateSettings | None = None
    round_totals: float | None = Field(None, gt=0, le=10)
    """Scores are rounded to a multiple of this, such as 0.5 or 1."""
    pass_mark: Percent = 60
    grade_bands: list[Percent] = Field([90, 80, 70, 60], min_length=1, max_length=20)
    """Where each band of the analysis form starts."""

    follow_through: float = Field(1, ge=0, le=1)
    imprecision: float = Field(0.05, ge=0, le=1)
    """The share of a problem's points that keeping too few digits costs, once."""
    conclusions_need_working: bool = True
    decimal_mark: Literal[".", ","] | None = None
    submission: Literal["latest", "first", "best"] = "latest"

    shuffle: bool = False
    """Each paper has the fixed questions of a section, and their choices, in an order of its own."""
    banks: dict[str, Bank] = {}
    """The pools' questions, by the file that they were read from."""
    corrections: dict[str, dict[str, Correction]] = {}
    """By question and part name. Like `banks`, they are kept in the record and not written in the exam file."""

    @field_validator("paper", "layout", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> object:
        return name.lower() if isinstance(name, str) else name

    @field_validator("large_print", mode="before")
    @classmethod
    def _one_or_several(cls, ids: object) -> object:
        return [ids] if isinstance(ids, str | int) else ids

    @field_validator("online", "late")
    @classmethod
    def _fix_times(cls, table: OnlineSettings | LateSettings | None, info: ValidationInfo) -> object:
        name = info.data.get("time_zone")
        return table and table.zoned(ZoneInfo(name) if name else None)

    @property
    def zone(self) -> datetime.tzinfo | None:
        """The exam's time zone; without one, the offset of its own times. None stands for this computer's."""
        if self.time_zone:
            return ZoneInfo(self.time_zone)
        return next((moment.tzinfo for moment in self.times), None)

    @property
    def times(self) -> list[datetime.datetime]:
        """When the exam is due, closes and opens, as far as these are set."""
        return list(
            filter(None, [self.late.due if self.late else None, self.online.closes, self.online.opens])
        )

    def days_late(self, handed_in: datetime.datetime) -> int:
        """Count the days begun after `late.due`, by the exam's clocks: a day may have 23 or 25 hours."""
        if not self.late or handed_in <= self.late.due:
            return 0
        due, came = (time.astimezone(self.zone).replace(tzinfo=None) for time in (self.late.due, handed_in))
        return max(1, math.ceil((came - due) / datetime.timedelta(days=1)))

    @property
    def page_size(self) -> str:
        return "a4" if self.paper == "a3" else self.paper
