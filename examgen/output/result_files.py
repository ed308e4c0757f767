"""Writes results/: the gradebook, the class report and each student's feedback."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import digest, stem_of
from examgen.files import whole_file, write_whole
from examgen.output.gradebook import gradebook_tables
from examgen.output.paper_files import BATCH_SIZES, WORTH_WORKERS, batched
from examgen.output.printing import looks, printed_solutions
from examgen.pages.graded.analysis_form import analysis_form
from examgen.pages.graded.feedback import feedback_document
from examgen.pages.graded.marked_pages import handed_back, handed_back_blocks, telling_crops
from examgen.pages.graded.report import report_document
from examgen.pages.solutions import solution_document
from examgen.progress import Progress
from examgen.record import entries, own_files, papers
from examgen.record.connection import Record
from examgen.record.entries import OUT_OF_DATE, RESULTS
from examgen.results.ledger import Ledger
from examgen.results.result import Result, counted
from examgen.results.seating import Seat
from examgen.tables.writer import workbook, write_table, write_workbook
from examgen.typeset.html_writer import html_page
from examgen.typeset.joining import join_pdfs
from examgen.typeset.model import Document
from examgen.typeset.pdf import typeset
from examgen.workers import collector_paused, in_workers, meanwhile, start_early

GRADEBOOK, REPORT, ANALYSIS = "gradebook.xlsx", "report.html", "analysis.xlsx"

Feedback = tuple[Seat, Result, Path | None]
"""With the file of the worked solution, if there is one that is up to date."""


@collector_paused()
def write_tables(ledger: Ledger, results: Sequence[Result], by: str = "") -> list[Path]:
    """Bring results/ up to date, but for the feedback that is then missing."""
    record, folder = ledger.record, ledger.record.folder / RESULTS
    _discard_stale_feedback(record, results)
    tables = gradebook_tables(record.exam, results)
    gradebook = meanwhile(workbook, {"gradebook": tables["gradebook.csv"]})
    form = analysis_form(record.exam, counted(record.exam, results))
    report = report_document(record, results, by, form)
    paths = [folder / name for name in (GRADEBOOK, *tables, REPORT, ANALYSIS)]
    with own_files.rewriting(record, paths):
        write_whole(folder / REPORT, html_page(report).encode())
        for name, rows in tables.items():
            if rows:
                write_table(folder / name, rows)
            else:
                (folder / name).unlink(missing_ok=True)
        if form:
            write_workbook(folder / ANALYSIS, dict(form))
        else:
            (folder / ANALYSIS).unlink(missing_ok=True)
        with whole_file(folder / GRADEBOOK) as scratch:
            scratch.write_bytes(gradebook())
    with record.transaction():
        if entries.version(record) == ledger.version:
            (record.folder / OUT_OF_DATE).unlink(missing_ok=True)
        else:
            entries.flag_results(record)
    return list(filter(Path.exists, paths))


def feedback_path(folder: Path, result: Result) -> Path:
    return folder / RESULTS / "feedback" / f"{stem_of(result.student.id, result.sitting)}.pdf"


def _discard_stale_feedback(record: Record, results: Sequence[Result]) -> None:
    """Delete each PDF that shows an old mark, even if no new one is to be written, so that it is not handed out."""
    folder, written = record.folder / RESULTS / "feedback", record.fact("feedback", {})
    if not written and not folder.exists():
        return
    style = looks(record.exam, "")
    current = {stem_of(result.student.id, result.sitting): _content(style, result) for result in results}
    stale = (folder / f"{stem}.pdf" for stem in written | current if written.get(stem) != current.get(stem))
    own_files.remove(record, filter(Path.exists, stale))
    record.set_fact("feedback", current)


def prepare_feedback(ledger: Ledger, engine: str, jobs: int | None) -> None:
    """Start the workers ahead of `write_feedback`, if a whole class is about to get its first."""
    has_some = any((ledger.record.folder / RESULTS / "feedback").glob("*.pdf"))
    if not has_some and len(ledger.seats) >= BATCH_SIZES[engine][0] * WORTH_WORKERS[engine]:
        start_early(__name__, jobs)


def write_feedback(
    ledger: Ledger, results: Sequence[Result], engine: str, jobs: int | None, progress: Progress
) -> Path:
    """Write the feedback of everyone marked who has none."""
    record = ledger.record
    (record.folder / RESULTS / "feedback").mkdir(parents=True, exist_ok=True)
    _discard_stale_feedback(record, results)
    due = [r for r in results if r.status == "marked" and not feedback_path(record.folder, r).exists()]
    seat = {seat.place: seat for seat in ledger.seats}
    # A printed solution bears its owner's name, so it does not serve someone who sat another's paper.
    owners = {code: head.owner for code, head in papers.issued(record).items()}

    def is_own(result: Result) -> bool:
        return owners.get(result.paper) == result.student.id

    solutions = printed_solutions(record, [result.paper for result in due if is_own(result)])
    batches = (
        [(seat[r.student.id, r.sitting], r, solutions.get(r.paper) if is_own(r) else None) for r in batch]
        for batch in batched(due, BATCH_SIZES[engine], jobs)
    )
    done, shared = 0, (record.exam, record.folder.resolve(), ledger.version, engine)
    with own_files.rewriting(record, (feedback_path(record.folder, result) for result in due)):
        for count in in_workers(_write_batch, shared, batches, jobs, worthwhile=WORTH_WORKERS[engine]):
            done += count
            progress("Writing feedback", done, len(due))
    return record.folder / RESULTS / "feedback"


def _content(style: int, result: Result) -> int:
    marks = [mark.to_json() for mark in result.marks]
    return digest((style, result.student.name, result.paper, result.score, marks, *result.handed_back))


def _document(ledger: Ledger, seat: Seat, result: Result) -> Document:
    record, exam = ledger.record, ledger.exam
    dossier = ledger.dossier(seat)
    crops = telling_crops(ledger, dossier, result)
    document = feedback_document(exam, papers.paper(record, result.paper), result, crops)
    if result.handed_back:
        back = handed_back(record, dossier, result)
        document.blocks = [*document.blocks, *handed_back_blocks(exam, back, document.language)]
    return document


@collector_paused()
def _write_batch(shared: tuple[Exam, Path, int, str], batch: list[Feedback]) -> int:
    exam, folder, version, engine = shared
    try:
        with Record(folder) as record:
            record.exam = exam
            ledger = Ledger(record, version)
            documents = [_document(ledger, seat, result) for seat, result, _ in batch]
            unsolved = [
                replace(papers.paper(record, result.paper), student=result.student)
                for _, result, solution in batch
                if not solution
            ]
        finished = typeset(documents, engine)
        solved = iter(
            typeset([solution_document(exam, paper) for paper in unsolved], engine) if unsolved else []
        )
    except ExamgenError as error:
        if len(batch) > 1:
            return sum(_write_batch(shared, [feedback]) for feedback in batch)
        raise ExamgenError(f"Cannot write the feedback for {batch[0][1].student.id}: {error}") from error
    for (_, result, solution), marks in zip(batch, finished, strict=True):
        join_pdfs([BytesIO(marks.pdf), solution or BytesIO(next(solved).pdf)], feedback_path(folder, result))
    return len(batch)
