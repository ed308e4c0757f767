"""Takes sheets of answers in and back, marks the class, and lists what awaits the teacher."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError, naming
from examgen.intake.filing import Filing
from examgen.intake.placing import Intake
from examgen.lms.moodle_intake import MoodleIntake
from examgen.output.folder import held
from examgen.output.result_files import prepare_feedback, write_feedback, write_tables
from examgen.pages.graded.explanation import awaiting_review
from examgen.progress import Progress, silent
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import ANSWERS, in_force
from examgen.record.hints import remember, with_exam
from examgen.record.integrity import require_same_keys
from examgen.results.classroom import mark_class, prepare_marking
from examgen.results.ledger import Ledger
from examgen.results.moves import moved_scores, note_scores
from examgen.results.result import Result, counted
from examgen.results.revising import store_revision, try_exam_file
from examgen.results.sources import find_sheet, given_by, replaced_by
from examgen.results.unsettled import unsettled_notes
from examgen.tables.hints import Hints
from examgen.tables.sheets import Sheet, read_sheet
from examgen.tables.writer import write_table
from examgen.team.points_sheet import blank_rows
from examgen.text import restore
from examgen.typeset.pdf import require_engine
from examgen.workers import same_workers

MOST_CHANGES_SHOWN = 50


@dataclass
class Graded:
    results: list[Result] = field(default_factory=list)
    """One per student: the sitting that counts."""
    sittings: list[Result] = field(default_factory=list)
    moved: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    """By student: the score that counted when the exam was last graded, and now."""
    read: list[str] = field(default_factory=list)
    """A line for each table: how many students, and from which columns."""
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def grade(
    folder: Path | str,
    files: Sequence[Path | str] = (),
    *,
    replaces: Path | str | Sequence[Path | str] = (),
    also: bool = False,
    sitting: int | None = None,
    exam_file: Path | str | None = None,
    by: str = "",
    encoding: str = "",
    id_column: str = "",
    name_column: str = "",
    dates: str = "",
    pdf: bool = True,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Graded:
    """Store the answers in `files`, then mark all that the record holds.

    If the files disagree with earlier ones, or have lost rows, say which files they replace or that they come `also`.
    `sitting` is that of new rows without a paper code. `exam_file` brings new points or tolerances.
    `by` names a roster column to group the report by.
    `encoding`, `id_column`, `name_column` and `dates` say how to read the files, and are remembered.
    """
    replaces = [replaces] if isinstance(replaces, Path | str) else replaces
    if (replaces or also or sitting) and not files:
        raise ExamgenError("--replaces, --also and --sitting are about the files to take in. Name those too.")
    require_engine(engine)
    graded = Graded()
    with Record(folder) as record, held(record.folder), same_workers():
        if exam_file:
            graded.notes += try_exam_file(record, Path(exam_file))
        if not Ledger(record).released:
            graded.notes += require_same_keys(record, jobs)
        elif exam_file:
            graded.notes.append(
                "Released marks do not move. To mark them again: examgen release --regrade REASON"
            )
        by = by and papers.roster_column(record, by)
        if pdf:
            prepare_feedback(Ledger(record), engine, jobs)
        else:
            prepare_marking(Ledger(record), jobs)
        # Students' saves wait for a transaction, so the files are read ahead of it.
        hints = with_exam(Hints(encoding, id_column, name_column, dates), record, "sheet")
        sheets = {Path(file): _read(record, Path(file), hints) for file in files}
        graded.read = [line for sheet in sheets.values() for line in sheet.summaries]
        with record.transaction():
            if exam_file:
                store_revision(record, record.exam, printed=False)
            if sheets:
                remember(hints, record, "sheet")
                graded.notes += _take_in(record, sheets, replaces, also, sitting)
        del sheets  # the marks can use their memory
        ledger = Ledger(record)
        graded.sittings = mark_class(ledger, jobs, partial(progress, "Marking"))
        graded.notes += unsettled_notes(ledger, graded.sittings)
        graded.results = counted(record.exam, graded.sittings)
        graded.written = write_tables(ledger, graded.sittings, by)
        if pdf:
            graded.written.append(write_feedback(ledger, graded.sittings, engine, jobs, progress))
        graded.moved = moved_scores(record, graded.sittings)
        note_scores(record, graded.results)
    return graded


def _read(record: Record, path: Path, hints: Hints) -> Sheet:
    by_hand = [part.id for part in record.exam.parts.values() if part.kind.by_hand]
    return read_sheet(path, [part for part in record.exam.parts if part not in by_hand], by_hand, hints)


def _take_in(
    record: Record, sheets: dict[Path, Sheet], replaces: Sequence[Path | str], also: bool, sitting: int | None
) -> list[str]:
    intake = Intake(Ledger(record))
    replaced = {find_sheet(record, file) for file in replaces}
    record.note_sources(sheets)
    loaded, notes, untimed = {}, [], []
    for path, sheet in sheets.items():
        own = loaded[record.source_name(path)] = intake.load(sheet.submissions)
        if sheet.attempts:
            MoodleIntake(intake).load(sheet.attempts, own)
        notes += sheet.notes + own.notes
        if record.exam.settings.late and own.rows and not any(row.time for row in own.rows):
            untimed.append(path.name)
    stored = in_force(entries.of_kinds(record, (*ANSWERS, "stray")))
    filing = Filing(loaded, stored, replaces=replaced, also=also, sitting=sitting)
    entries.append(record, filing.entries)
    notes += naming(
        "With no column `time`, rows are late only if they repeat or follow a late attempt", untimed
    )
    return (
        notes + filing.notes + naming("Changed since it was last graded", filing.changes, MOST_CHANGES_SHOWN)
    )


def withdraw(
    folder: Path | str, file: Path | str, *, jobs: int | None = None, progress: Progress = silent
) -> Graded:
    """Take back all the answers that a graded or scanned file gave, and mark the class again."""
    with Record(folder) as record, record.transaction():
        given = given_by(record, file)
        replaced = replaced_by(record, given[0].source)
        entries.append(record, [entry.undoing("withdrawn") for entry in given])
    graded = grade(folder, pdf=False, jobs=jobs, progress=progress)
    graded.notes += naming(
        "The files that it replaced do not come back unless you grade them again", replaced
    )
    return graded


class Pending(NamedTuple):
    student: str
    sitting: int
    part: str
    typed: str
    key: str
    why: str
    out_of: float
    version: str
    """Of the answer and its mark, so that a decision on this row is refused once either has changed."""
    question: str
    """The part's id in the exam file."""
    writers: int
    """For a word that the teacher did not list: how many wrote it. A decision on this row holds for them all."""


def review(folder: Path | str, out: Path | str | None = None) -> list[Pending]:
    """List the answers that await a person. `out` is a sheet of the same, with empty columns for points and reason."""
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
                result.version(item.part.id),
                result.question(item.part.id),
                writers,
            )
            for result, item, writers in awaiting_review(record, mark_class(Ledger(record)))
        ]
    if out:
        write_table(
            Path(out), [[*Pending._fields, "points", "reason"], *([*item, None, None] for item in pending)]
        )
    return pending


def points_sheet(folder: Path | str, out: Path | str) -> None:
    """Write a sheet with a row per student, and an empty column for each part that is marked by hand."""
    if Path(out).exists():
        raise ExamgenError(f"{out} exists, and may hold your points. Name another file.")
    with Record(folder) as record:
        write_table(Path(out), blank_rows(record.exam, mark_class(Ledger(record))))
