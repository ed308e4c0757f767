"""The record's raw answers, and which of them belong to whose paper."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import NamedTuple

from examgen.exam.student import Student
from examgen.record.connection import Record, timestamp
from examgen.record.papers import is_from_bank, issued, students

TEACHER = "teacher"
"""The source of answers that the teacher entered or corrected. They count whichever submission does."""


class Submission(NamedTuple):
    id: int
    student: str | None
    sitting: int
    paper: str | None
    source: str
    digest: int | None
    time: str
    stamped: bool


@dataclass
class Seat:
    """One student at one sitting."""

    student: Student
    sitting: int
    paper: str
    """The code of the paper that they sat: their own, unless a submission names another.

    An attempt in an LMS has its own variants, so marks are shown with their result's paper, not with this.
    """
    submissions: list[Submission] = field(default_factory=list)
    """Oldest first."""


def submit(
    record: Record,
    answers: Mapping[str, str],
    *,
    student: str | None,
    sitting: int,
    paper: str | None,
    source: str,
    digest: int | None = None,
    time: str | None = None,
    stamped: bool = False,
) -> int:
    """Store a new hand-in, and return its id."""
    time = time or timestamp()
    with record.transaction():
        values = (student, sitting, paper, source, digest, time, stamped or source == "web")
        id = record.db.execute("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        assert id
        _insert(record, id, answers, time, {})
    return id


def amend(
    record: Record,
    answers: Mapping[str, str],
    *,
    student: str | None,
    sitting: int,
    paper: str | None,
    source: str,
    crops: Mapping[str, bytes] | None = None,
) -> None:
    """Add to the one hand-in from this source, as saves in the browser and scanned pages do."""
    time = timestamp()
    with record.transaction():
        row = record.db.execute(
            "SELECT id FROM submissions WHERE student IS ? AND sitting = ? AND paper IS ? AND source = ?",
            (student, sitting, paper, source),
        ).fetchone()
        id = (
            row[0]
            if row
            else submit(record, {}, student=student, sitting=sitting, paper=paper, source=source)
        )
        record.db.execute("UPDATE submissions SET time = ? WHERE id = ?", (time, id))
        _insert(record, id, answers, time, crops or {})


def refile(
    record: Record,
    submission: Submission,
    answers: Mapping[str, str],
    *,
    student: str | None,
    sitting: int,
    paper: str | None,
) -> None:
    """Correct a hand-in that was wrongly taken down. It keeps its time, and the answers that these replace."""
    query = "UPDATE submissions SET student = ?, sitting = ?, paper = ? WHERE id = ?"
    record.db.execute(query, (student, sitting, paper, submission.id))
    stored = answers_of(record, submission)
    changed = {part: typed for part, typed in answers.items() if typed != stored.get(part, "")}
    _insert(record, submission.id, changed, timestamp(), {})


def _insert(
    record: Record, id: int, answers: Mapping[str, str], time: str, crops: Mapping[str, bytes]
) -> None:
    rows = [(id, part, typed, time, crops.get(part)) for part, typed in answers.items()]
    record.db.executemany("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def answers_of(record: Record, submission: Submission) -> dict[str, str]:
    return dict(
        record.db.execute(
            "SELECT part, typed FROM answers WHERE submission = ? ORDER BY id", (submission.id,)
        )
    )


def has_written(record: Record, seat: Seat) -> bool:
    return any(any(answers_of(record, submission).values()) for submission in seat.submissions)


def answered_since(record: Record, submission: Submission, time: str) -> set[str]:
    query = "SELECT part FROM answers WHERE submission = ? AND time > ?"
    return {part for (part,) in record.db.execute(query, (submission.id, time))}


def crops_of(record: Record, seat: Seat) -> dict[str, bytes]:
    """The latest image of each part's handwriting."""
    query = "SELECT part, crop FROM answers WHERE submission = ? AND crop IS NOT NULL ORDER BY id"
    return {
        part: crop for handed in seat.submissions for part, crop in record.db.execute(query, (handed.id,))
    }


def seats(record: Record) -> list[Seat]:
    """Every student's sittings, in the roster's order. A spare that no one has claimed goes by its code."""
    roster, papers = students(record), issued(record)
    found = {
        (head.owner, head.sitting): Seat(roster[head.owner], head.sitting, head.code)
        for head in papers.values()
        if head.owner is not None
    }
    handed_in = [Submission(*row) for row in record.db.execute("SELECT * FROM submissions ORDER BY time, id")]
    for submission in handed_in:
        if submission.student is not None and submission.paper:
            place = submission.student, submission.sitting
            seat = found.setdefault(place, Seat(roster[place[0]], submission.sitting, submission.paper))
            if not is_from_bank(submission.paper):
                seat.paper = submission.paper
    sitters: dict[str, list[Seat]] = defaultdict(list)
    for seat in found.values():
        sitters[seat.paper].append(seat)
    for submission in handed_in:
        if submission.student is not None:
            if seat_of_student := found.get((submission.student, submission.sitting)):
                seat_of_student.submissions.append(submission)
            continue
        code = submission.paper or ""
        if not sitters[code]:
            sitters[code].append(found.setdefault((code, 1), Seat(Student(code), 1, code)))
        # Its owner sat it only if no one else is said to have.
        min(sitters[code], key=lambda seat: seat.student.id == papers[code].owner).submissions.append(
            submission
        )
    for seat in found.values():
        seat.submissions.sort(key=lambda submission: (submission.time, submission.id))
    position = {id: index for index, id in enumerate(roster)}
    return sorted(found.values(), key=lambda seat: (position.get(seat.student.id, len(roster)), seat.sitting))


class RawAnswer(NamedTuple):
    time: str
    source: str
    """Without the folders of a file, which are the teacher's business."""
    part: str
    typed: str
    crop: bytes | None


def raw_answers(record: Record, seat: Seat) -> list[RawAnswer]:
    """Every answer ever stored for a sitting, whether it counts or not, oldest first."""
    query = "SELECT time, part, typed, crop FROM answers WHERE submission = ? ORDER BY id"
    found = [
        RawAnswer(time, PureWindowsPath(submission.source).name, part, typed, crop)  # which splits at / too
        for submission in seat.submissions
        for time, part, typed, crop in record.db.execute(query, (submission.id,))
    ]
    return sorted(found, key=lambda answer: answer.time)
