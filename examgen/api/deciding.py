"""The teacher's last word on marks, answers, keys, lateness and attendance."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import shorten
from typing import Literal

from examgen.api.mending import Moves, moves_between, scores_of
from examgen.errors import ExamgenError
from examgen.output.folder import held
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.hints import with_exam
from examgen.record.integrity import require_same_keys
from examgen.results.corrections import How, correct_key, find_question, find_questions
from examgen.results.decisions import (
    Override,
    overriding,
    require_reason,
    transcribe,
)
from examgen.results.ledger import Ledger, deciding
from examgen.results.result import Result
from examgen.results.revising import own_key
from examgen.results.words import decide_words
from examgen.tables.headers import PART, STUDENT, find_columns, find_part
from examgen.tables.hints import NO_HINTS


def override(folder: Path | str, overrides: Iterable[Override]) -> list[Result]:
    """Set marks, all or none. Returns the new results of the students concerned."""
    with Record(folder) as record, record.transaction():
        require_same_keys(record)
        overrides, ledger = list(overrides), Ledger(record)
        of_class = [one for one in overrides if one.for_class]
        named = [ledger.seat(one.student, one.sitting) for one in of_class]
        if of_class:
            with deciding(record, None, "The teacher decided on a word."):
                overrides = decide_words(record, overrides)
        seats, decisions = overriding(Ledger(record), overrides)
        with deciding(record, seats, "The teacher set a mark."):
            entries.append(record, decisions)
        return list(map(Ledger(record).result, {seat.place: seat for seat in (*named, *seats)}.values()))


def read_overrides(folder: Path | str, path: Path) -> list[Override]:
    """Read a sheet with the columns student, part, points and reason, or one with a column per question.

    Rows and cells without points are passed over.
    """
    from examgen.tables.reader import read_columns, read_tables
    from examgen.team.points_sheet import USUAL_REASON, read_points, read_points_sheet

    with Record(folder) as record:
        tables = read_tables(path, with_exam(NO_HINTS, record, "sheet"))
        if not any(table.find_header(lambda cells: find_columns(cells, PART)) for table in tables):
            return read_points_sheet(record.exam, tables)
    required = {"student": STUDENT, "part": PART, "points": ("points", "mark", "score", "得分", "分数")}
    optional = {
        "reason": ("reason", "comment", "理由", "原因", "备注"),
        "sitting": ("sitting",),
        "version": ("version",),
        "writers": ("writers",),
    }
    overrides = []
    for number, row in read_columns(path, required, optional):
        place = f"{path.name}, row {number}"
        if row["points"]:
            try:
                points, sitting = read_points(row["points"]), int(read_points(row["sitting"]) or 0) or None
            except ExamgenError as error:
                raise ExamgenError(f"{place}: {error}") from None
            reason = row.get("reason") or USUAL_REASON
            seen, for_class = row.get("version", ""), row.get("writers", "") not in ("", "0")
            overrides.append(
                Override(row["student"], row["part"], points, reason, sitting, place, seen, for_class)
            )
    return overrides


def enter_answers(
    folder: Path | str,
    student: str,
    answers: Mapping[str, str],
    sitting: int | None = None,
    *,
    versions: Mapping[str, str] | None = None,
) -> Result:
    """Type in, or correct, what a student wrote. It is then marked as any answer is.

    `versions` are those of the parts as they were seen. If one has changed since, nothing is stored.
    """
    with Record(folder) as record, record.transaction():
        require_same_keys(record)
        ledger = Ledger(record)
        seat = ledger.seat(student, sitting)
        texts = {find_part(ledger.exam.parts, part).id: text.strip() for part, text in answers.items()}
        return transcribe(ledger, seat, texts, versions or {})


def rule(folder: Path | str, part: str, ruling: Literal["dropped", "credited"] | None, reason: str) -> None:
    """Drop a part from the exam, give everyone its points, or with None mark it as usual again."""
    require_reason(reason)
    with Record(folder) as record, deciding(record, None, reason):
        ids = find_questions(record.exam, part)
        if ruling == "dropped" and ids[0] not in record.exam.parts:
            raise ExamgenError(
                f"Only some papers drew {ids[0]}, so dropping it would leave them with fewer points to earn. "
                "Give its points to all who drew it, with --credit."
            )
        entries.append(record, [Entry("ruling", part=id, value=ruling, reason=reason) for id in ids])


def correct(folder: Path | str, part: str, answer: str, reason: str, how: How = "instead") -> Moves:
    """Log the right key of a teacher's own question, and mark that part again, released or not.

    With `how`, the answer is "also" right beside the key, or is a word that is "wrong".
    """
    require_reason(reason)
    with Record(folder) as record, held(record.folder):
        # Students' saves wait for the transaction, so the class is marked before and after it.
        before = scores_of(record)
        with deciding(record, None, reason):
            correct_key(record, find_question(record.exam, part), answer, how, reason)
        return moves_between(before, scores_of(record))


def overridden_at(folder: Path | str, part: str) -> list[str]:
    """List the students whose points for a question were set by hand, and so do not follow its key."""
    with Record(folder) as record:
        ledger, question = Ledger(record), find_question(record.exam, part)
        holders = {entry.holder for entry in entries.headings(record, ["override"])}
        results = (ledger.result(seat) for seat in ledger.seats if holders & {seat.student.id, seat.paper})
        kept = (
            result.student.id
            for result in results
            for mark in result.marks
            if mark.reason == "override" and result.question(mark.part) == question
        )
        return list(dict.fromkeys(kept))


def question_text(folder: Path | str, part: str) -> str:
    """Quote the question that a decision on the class names, with its key, if papers show it differently."""
    with Record(folder) as record:
        id, *others = find_questions(record.exam, part)
        problem, key = record.exam.questions[id][0], own_key(record.exam, id)
    if others:
        return f"Question {part} stands for {id} to {others[-1]}."
    if not (key and problem.pinned and (problem.shuffles or id not in record.exam.parts)):
        return ""
    texts = dict(zip(key.choices, key.texts, strict=False))
    right = [key.kind.typed(key, value) for value in (key.value, *key.leeway.accepted)]
    answers = " or ".join(
        ", ".join(
            f"{letter} ({texts[letter][:40]})" if letter in texts else letter for letter in text.split(", ")
        )
        for text in right
    )
    text = f"Question {id} is: {shorten(problem.pinned.given['text'], 100)}"
    return f"{text} Key: {answers}" if answers else text


def set_attendance(
    folder: Path | str,
    students: Iterable[str],
    status: Literal["absent", "excused", "present"],
    reason: str = "",
    sitting: int | None = None,
) -> None:
    """Say who sat. Someone present who handed in nothing scores 0; the absent and the excused have no score.

    It is said of each student's latest sitting, unless another is named.
    """
    with Record(folder) as record, record.transaction():
        ledger = Ledger(record)
        for student in [students] if isinstance(students, str) else students:
            seat = ledger.seats_of(student, sitting)[-1]
            entries.append(record, [Entry("attendance", *seat.place, value=status, reason=reason)])


def waive_lateness(folder: Path | str, student: str, reason: str, *, undo: bool = False) -> None:
    """Let a student off the late penalty, or with `undo` apply it again."""
    require_reason(reason)
    with Record(folder) as record:
        seat = Ledger(record).seat(student, 1)
        entries.append(record, [Entry("waiver", *seat.place, value=None if undo else True, reason=reason)])


def assign(folder: Path | str, student: str, paper: str, sitting: int | None = None) -> Result:
    """Say that a student sat a spare, or a classmate's paper. Answers that bear its code become theirs."""
    with Record(folder) as record, record.transaction():
        ledger = Ledger(record)
        code = papers.paper(record, paper.strip().upper()).code
        seats = ledger.seats_of(student, sitting)
        if seats[0].is_unclaimed or papers.is_from_bank(code):
            raise ExamgenError("Name a student, and then the code of a printed paper.")
        if len(seats) > 1:
            raise ExamgenError(f"{student} has had a resit. Say with --sitting when they sat {code}.")
        entries.append(record, [Entry("seating", *seats[0].place, value=True, paper=code)])
        ledger = Ledger(record)
        return ledger.result(ledger.seat(*seats[0].place))
