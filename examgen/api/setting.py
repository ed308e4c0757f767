"""Sets an exam: its papers and their keys."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from examgen.authoring.export import plain
from examgen.authoring.keys import Variant
from examgen.errors import ExamgenError, suggestion
from examgen.exam.exam import Exam, new_exam
from examgen.exam.exam_file import read_settings
from examgen.exam.outcomes import outcome_notes
from examgen.exam.paper import digest
from examgen.exam.problem import ExamProblem
from examgen.exam.student import Student, as_known
from examgen.exam.timing import Timing, timing
from examgen.output.class_sheets import write_answer_sheet, write_candidates
from examgen.output.folder import has_exam, held, set_aside
from examgen.progress import Progress, silent
from examgen.record import papers
from examgen.record.candidates import masked
from examgen.record.connection import RECORD, Record
from examgen.record.dealing import Want, deal, first_sitting, in_order, prepare_to_deal
from examgen.record.hints import remember, roster_hints
from examgen.record.integrity import require_same_keys
from examgen.record.links import people
from examgen.record.reuse import OCCASION, occasion, reuse_notes
from examgen.results.ledger import Ledger
from examgen.results.moves import SCORES, move_notes, moved_scores
from examgen.results.renaming import renaming_notes
from examgen.results.revising import take_exam_file
from examgen.tables.hints import Hints
from examgen.tables.roster import read_roster
from examgen.workers import same_workers, start_early

MOST_PAPERS = 20_000
PAPERS_WORTH_WORKERS = 16
UNFINISHED = "unfinished replacement"


@dataclass
class Generated:
    folder: Path
    papers: int = 0
    """In the record, after this run."""
    added: int = 0
    rendered: int = 0
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    timing: Timing | None = None
    """Of the first paper."""
    sheets: int = 0
    """That the latest sitting's print file takes, on both sides."""
    paper: str = ""
    """The size of the sheets."""


def generate(
    exam_file: Path | str,
    roster: Path | str | Sequence[Student] | None = None,
    out: Path | str | None = None,
    *,
    count: int = 0,
    engine: str = "typst",
    pdf: bool = True,
    solutions: bool = True,
    jobs: int | None = None,
    replace: bool = False,
    resit: bool = False,
    encoding: str = "",
    id_column: str = "",
    name_column: str = "",
    progress: Progress = silent,
    ready: Callable[[Generated], None] | None = None,
) -> Generated:
    """Give a paper to each student who has none, and make up `count` unnamed ones. Issued papers stay as they are.

    `ready` is called once the papers can be handed out. The worked solutions follow, unless `solutions` is false.
    """
    exam_file = Path(exam_file)
    settings = read_settings(exam_file)
    result = Generated(Path(out) if out else Path("out") / exam_file.stem)
    hints = roster_hints(Hints(encoding, id_column, name_column), result.folder, afresh=replace)
    if isinstance(roster, Path | str):
        class_list = read_roster(Path(roster), hints)
        roster, result.notes = class_list.students, class_list.notes
    students = list(roster or ())
    if not 0 < len(students) + count <= MOST_PAPERS:
        raise ExamgenError(f"Give a roster or a count of 1 to {MOST_PAPERS:,} papers.")
    if resit and (count or replace or not (result.folder / RECORD).exists()):
        raise ExamgenError(
            "A resit needs the folder of the first sitting and a roster, and no count or --replace."
        )
    with ExitStack() as lock, same_workers():  # the workers end first
        fresh, job = None, None
        if replace or not (result.folder / RECORD).exists():
            prepare_to_deal((len(students) + count) * len(settings.problem), jobs)
            if pdf and len(students) + count >= PAPERS_WORTH_WORKERS:
                start_early("examgen.output.paper_files", jobs)
            fresh = new_exam(settings, exam_file)  # checked before anything is written or moved
        result.folder.mkdir(parents=True, exist_ok=True)
        lock.enter_context(held(result.folder))
        if replace and fresh:
            code = [path.read_bytes() for problem in fresh.problems for path in problem.type.files]
            job = digest((settings.model_dump(mode="json"), students, count, code))
            if has_exam(result.folder) and not _is_unfinished(result.folder, job):
                result.notes.append(f"The earlier exam is kept in {set_aside(result.folder)}.")
        with _open_record(result.folder, fresh, job) as record:
            issued = record.settings
            result.notes += take_exam_file(record, exam_file, printed=True, resit=resit)
            if record.settings != issued and record.fact(SCORES):
                from examgen.results.classroom import mark_class

                moved = moved_scores(record, mark_class(Ledger(record), jobs))
                result.notes += move_notes("Scores that moved since the last `grade`", moved)
            with record.transaction():
                remember(hints, record, "roster")
                students = as_known(people(record).values(), students)
                result.notes += renaming_notes(Ledger(record), students)
                if settings.anonymous:
                    students = masked(record, students)
                wants = _resits(record, students) if resit else first_sitting(record, students, count)
                for column in filter(None, (settings.group_by, settings.order_by)):
                    papers.roster_column(record, column)
                _require_known_large_print(record, exam_file)
            if fresh:
                result.notes += reuse_notes(record)
            result.notes += outcome_notes(record.exam)
            for done in deal(record, wants, jobs):
                progress("Drawing variants", done, len(wants))
            result.added, result.papers = len(wants), len(papers.issued(record))
            result.written += write_answer_sheet(record) + write_candidates(record)
            result.timing = timing(record.exam, papers.variants(record, next(iter(papers.issued(record)))))
            if pdf:
                from examgen.output.print_files import sheets_to_print
                from examgen.output.printing import print_papers, print_solutions

                result.rendered, files = print_papers(record, engine, jobs, progress)
                result.written += files
                result.sheets, result.paper = sheets_to_print(record), settings.paper
            if ready:
                ready(result)
            if pdf and solutions:
                result.written += print_solutions(record, jobs, progress)
            record.set_fact(UNFINISHED, None)
    return result


def _require_known_large_print(record: Record, exam_file: Path) -> None:
    """Refuse a mistyped id, which would quietly cost a student their large print."""
    if not record.settings.large_print:
        return
    known = [*(person.id for person in people(record).values()), *papers.issued(record)]
    for id in record.settings.large_print:
        if id not in known:
            raise ExamgenError(
                f"{exam_file}: large_print names {id!r}, who is not on the roster.{suggestion(id, known)}"
            )


def _is_unfinished(folder: Path, job: int) -> bool:
    """Say whether this same `replace` was interrupted, so that it goes on where it stopped."""
    try:
        with Record(folder) as record:
            return bool(record.fact(UNFINISHED) == job)
    except ExamgenError:
        return False


def _open_record(folder: Path, fresh: Exam | None, job: int | None) -> Record:
    if not fresh or (folder / RECORD).exists():
        return Record(folder)
    if has_exam(folder):
        raise ExamgenError(
            f"{folder} holds an exam's files but not its {RECORD}, so new papers might differ from those. "
            "Put the record back, or use another folder or --replace."
        )
    return Record.create(folder, fresh, {UNFINISHED: job, OCCASION: occasion(fresh.settings)})


def keys(folder: Path | str, *, steps: bool = True) -> Iterator[dict[str, Any]]:
    """Yield the keys of each student's latest paper, then of the spares under their codes, in JSON's types."""
    with Record(folder) as record:
        require_same_keys(record)
        latest = {head.owner or head.code: head.code for head in papers.issued(record).values()}
        for student, code in latest.items():
            pairs = zip(record.exam.problems, papers.variants(record, code), strict=True)
            yield {"student": student, "paper": code, "problems": [_problem(*pair, steps) for pair in pairs]}


def _problem(problem: ExamProblem, variant: Variant, steps: bool) -> dict[str, Any]:
    parts = [
        {
            "id": part.id,
            "question": problem.question_id(part, variant),
            "name": part.name,
            "kind": part.kind.name,
            "points": part.points,
            "key": None if part.kind.by_hand else variant.keys[part.name].text,
        }
        for part in problem.on(variant).parts
    ]
    solved = {"steps": plain(problem.type.solve_stored(variant.given).steps())} if steps else {}
    return {"type": problem.type.name, "given": variant.given, **solved, "parts": parts}


def _resits(record: Record, roster: Sequence[Student]) -> list[Want]:
    """List a further paper for each student, but for those who hold a resit paper that they have not yet sat."""
    ledger = Ledger(record)
    latest = {seat.student.id: seat for seat in ledger.seats}
    due = []
    for student in roster:
        seat = latest.get(student.id)
        if seat is None:
            raise ExamgenError(
                f"{student.id!r} is not in this exam, so cannot resit it.{suggestion(student.id, latest)} "
                "A late student is added without --resit."
            )
        dossier = ledger.dossier(seat)
        if seat.sitting == 1 or dossier.has_written or dossier.last("attendance"):
            due.append((student, seat.sitting + 1))
    papers.enrol(record, roster)
    return in_order(record, due)
