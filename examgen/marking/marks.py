"""The mark for one part."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

Verdict = Literal["right", "follow-through", "imprecise", "partial", "wrong", "unreadable", "blank"]
Reason = Literal[
    "",  # the verdict says it all
    "mistake",  # `detail` names a known mistake
    "coarse",  # only in marks released from a format-1 record: right, but rounded too far
    "close",  # likewise: just outside the band
    "shape",  # the wrong number of entries
    "unsound",  # no follow-through, as too much is wrong in the part `detail`
    "unsupported",  # a right conclusion, but the part `detail` is blank or unsound
    "unevaluated",  # arithmetic, where the exam requires a number
    "doubt",  # `detail` is a key of answers.DOUBTS
    "missing",  # nothing was handed in for it: no column, or no page
    "unsure",  # a scan's doubtful reading, or two transcriptions that differ
    "by-hand",
    "override",  # `detail` is the teacher's reason, here and below
    "dropped",
    "credited",
]


@dataclass(slots=True)
class Mark:
    part: str
    typed: str
    verdict: Verdict
    points: float = 0
    reason: Reason = ""
    detail: str = ""
    review: bool = False
    """A person should decide."""
    expected: str = ""
    """What the student's own earlier answers lead to, if one of those is wrong."""
    wrong_entries: list[int] = field(default_factory=list)
    """The entries that earn nothing, counted from 0 in reading order."""
    deduction: float = 0
    """What has been taken off `points` for keeping too few digits."""

    def to_json(self) -> list[object]:
        return list(_fields_of(self))

    def __reduce__(self) -> tuple[type["Mark"], tuple[object, ...]]:
        """Pickle it without its fields' names, as workers send back one for each answer of the class."""
        return Mark, _fields_of(self)


_fields_of = attrgetter(*Mark.__slots__)
