"""Generates a class's papers."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from examgen.api.class_sheets import write_answer_sheet, write_candidates
from examgen.api.folder import has_exam, held, set_aside
from examgen.api.progress import Progress, silent
from examgen.api.revising import take_exam_file
from examgen.errors import ExamgenError
from examgen.exam import papers
from examgen.exam.candidates import masked
from examgen.exam.dealing import deal, first_sitting, resits
from examgen.exam.exam import Exam
from examgen.exam.paper import digest
from examgen.exam.record import RECORD, Record
from examgen.exam.settings import Settings, read_settings
from examgen.exam.student import Student
from examgen.exchange.roster import read_roster
from examgen.workers import same_workers

MOST_PAPERS = 20_000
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


def generate(
    exam_file: Path | str,
    roster: Path | str | Sequence[Student] | None = None,
    out: Path | str | None = None,
    *,
    count: int = 0,
    engine: str = "typst",
    pdf: bool = True,
    jobs: int | None = None,
    replace: bool = False,
    resit: bool = False,
    progress: Progress = silent,
) -> Generated:
    """Give a paper to each student who has none, and make up `count` unnamed ones. Issued papers stay as they are."""
    exam_file = Path(exam_file)
    settings = read_settings(exam_file)
    students = read_roster(Path(roster)) if isinstance(roster, Path | str) else list(roster or ())
    if not 0 < len(students) + count <= MOST_PAPERS:
        raise ExamgenError(f"Give a roster or a count of 1 to {MOST_PAPERS:,} papers.")
    result = Generated(Path(out) if out else Path("out") / exam_file.stem)
    if resit and (count or replace or not (result.folder / RECORD).exists()):
        raise ExamgenError(
            "A resit needs the folder of the first sitting and a roster, and no count or --replace."
        )
    # Checked before anything is written or moved.
    fresh = None if (result.folder / RECORD).exists() and not replace else new_exam(settings, exam_file)
    result.folder.mkdir(parents=True, exist_ok=True)
    with held(result.folder), same_workers():
        job = None
        if replace and fresh:
            code = [path.read_bytes() for problem in fresh.problems for path in problem.type.files]
            job = digest((settings.model_dump(mode="json"), students, count, code))
            if has_exam(result.folder) and not _is_unfinished(result.folder, job):
                result.notes.append(f"The earlier exam is kept in {set_aside(result.folder)}.")
        with _open_record(result.folder, fresh, job) as record:
            result.notes += take_exam_file(record, exam_file, printed=True)
            with record.transaction():
                if settings.anonymous:
                    students = masked(record, students)
                wants = resits(record, students) if resit else first_sitting(record, students, count)
                for column in filter(None, (settings.group_by, settings.order_by)):
                    papers.roster_column(record, column)
            for done in deal(record, wants, jobs):
                progress("Drawing variants", done, len(wants))
            result.added, result.papers = len(wants), len(papers.issued(record))
            result.written += write_answer_sheet(record) + write_candidates(record)
            if pdf:
                from examgen.api.printing import print_papers

                result.rendered, files = print_papers(record, engine, jobs, progress)
                result.written += files
            record.set_fact(UNFINISHED, None)
    return result


def _is_unfinished(folder: Path, job: int) -> bool:
    """The same `replace`, given again after an interruption, goes on where it stopped."""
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
    return Record.create(folder, fresh, {UNFINISHED: job})


def new_exam(settings: Settings, exam_file: Path) -> Exam:
    seeded = settings.model_copy(update={"seed": settings.seed or secrets.token_hex(16)})
    return Exam(seeded, exam_file.parent, source=str(exam_file))
