"""Takes in sheets of answers, marks the class and writes the results."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.paper import stem_of
from examgen.lms.moodle_intake import MoodleIntake
from examgen.output.folder import held
from examgen.output.result_files import discard_stale_feedback, write_feedback, write_tables
from examgen.pages.explanation import awaiting_review
from examgen.progress import Progress, silent
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.record.submissions import has_written, seats
from examgen.results.classroom import mark_class
from examgen.results.counting import counted
from examgen.results.frozen import came_after_release, is_released
from examgen.results.grader import Result
from examgen.results.intake import Intake, unsettled_strays
from examgen.results.revising import store_revision, try_exam_file
from examgen.tables.sheets import Sheet, read_sheet
from examgen.tables.writer import write_table
from examgen.text import restore

MOST_NAMED = 20


@dataclass
class Graded:
    results: list[Result] = field(default_factory=list)
    """One per student: the sitting that counts."""
    sittings: list[Result] = field(default_factory=list)
    moved: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    """By student: the score when the exam was last graded, and now."""
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def grade(
    folder: Path | str,
    files: Sequence[Path | str] = (),
    *,
    exam_file: Path | str | None = None,
    by: str = "",
    pdf: bool = True,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Graded:
    """Store the answers in `files`, then mark all that the record holds.

    `exam_file` brings new points or tolerances. `by` names a roster column to group the report by.
    """
    graded = Graded()
    with Record(folder) as record, held(record.folder):
        if exam_file:
            graded.notes += try_exam_file(record, Path(exam_file))
        if not is_released(record):
            graded.notes += require_same_keys(record)
        elif files or exam_file:
            graded.notes.append(
                "Released marks do not move. To mark them again: examgen release --regrade REASON"
            )
        # Students' saves wait for a transaction, so the files are read ahead of it.
        by_hand = [part.id for part in record.exam.parts.values() if part.kind == "manual"]
        parts = [part for part in record.exam.parts if part not in by_hand]
        sheets = [(Path(file), read_sheet(Path(file), parts, by_hand)) for file in files]
        with record.transaction():
            if exam_file:
                store_revision(record, record.exam, printed=False)
            graded.notes += _take_in(record, sheets)
        by = by or record.exam.settings.group_by
        by = by and papers.roster_column(record, by)
        graded.notes += [f"Not marked: {message}" for message in unsettled_strays(record)]
        graded.sittings = mark_class(record, jobs, partial(progress, "Marking"))
        graded.notes += _uncounted(record, graded.sittings)
        graded.results = counted(record.exam, graded.sittings)
        discard_stale_feedback(record, graded.sittings)
        graded.written = write_tables(record, graded.sittings, by)
        if pdf:
            graded.written.append(write_feedback(record, graded.sittings, engine, jobs, progress))
        graded.moved = _note_scores(record, graded.sittings)
    return graded


def _take_in(record: Record, sheets: Sequence[tuple[Path, Sheet]]) -> list[str]:
    intake = Intake(record)
    notes = []
    untimed = []
    for path, sheet in sheets:
        source = record.source_name(path)
        notes += sheet.notes + intake.take(source, sheet.submissions)
        if sheet.attempts:
            notes += MoodleIntake(intake).take(source, sheet.attempts)
        if record.exam.settings.late and sheet.submissions and not any(row.time for row in sheet.submissions):
            untimed.append(path.name)
    notes += naming(
        "No late penalty, for want of times that read in only one way (such as 2030-03-01 18:00)", untimed
    )
    return notes + [line for news in intake.history.news.items() for line in naming(*news)]


def _uncounted(record: Record, results: Sequence[Result]) -> list[str]:
    """Answers are never passed over in silence."""
    unmarked = {(r.student.id, r.sitting): r for r in results if r.status != "marked"}
    away: list[str] = []
    late: list[str] = []
    for seat in seats(record) if unmarked else ():
        if (seat.student.id, seat.sitting) in unmarked and has_written(record, seat):
            (late if came_after_release(record, seat) else away).append(seat.student.id)
    return [
        *naming("Answers came after the release; `examgen release` marks them", late),
        *naming("Said to be absent or excused, so their answers do not count", away),
    ]


def naming(text: str, names: Collection[str], most: int = MOST_NAMED) -> list[str]:
    """A line that lists the names, if there are any."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return [f"{text}: {', '.join(islice(names, most))}{more}."] if names else []


def _note_scores(record: Record, results: Sequence[Result]) -> dict[str, tuple[float, float | None]]:
    before = record.fact("scores", {})
    stems = [stem_of(result.student.id, result.sitting) for result in results]
    record.set_fact(
        "scores", {stem: r.score for stem, r in zip(stems, results, strict=True) if r.status == "marked"}
    )
    pairs = zip(results, map(before.get, stems), strict=True)
    return {
        result.student.id: (old, result.score) for result, old in pairs if old not in (None, result.score)
    }


class Pending(NamedTuple):
    student: str
    sitting: int
    part: str
    typed: str
    key: str
    why: str
    out_of: float


def review(folder: Path | str, out: Path | str | None = None) -> list[Pending]:
    """`out` is a sheet of the same, with empty columns for points and reason."""
    if out and Path(out).exists():
        raise ExamgenError(f"{out} exists, and may hold your decisions. Name another file.")
    with Record(folder) as record:
        pending = [
            Pending(
                result.student.id,
                result.sitting,
                item.part.id,
                item.mark.typed,
                item.key,
                restore(item.why),
                item.part.points,
            )
            for result, item in awaiting_review(record, mark_class(record))
        ]
    if out:
        write_table(
            Path(out), [[*Pending._fields, "points", "reason"], *([*item, None, None] for item in pending)]
        )
    return pending
