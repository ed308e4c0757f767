"""Writes results/: the gradebook, the class report and each student's feedback."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper, digest, stem_of
from examgen.files import write_whole
from examgen.output.folder import RESULTS
from examgen.output.gradebook import write_gradebook
from examgen.output.paper_files import BATCH_SIZES, WORTH_WORKERS, batched, collector_paused
from examgen.output.printing import looks
from examgen.pages.feedback import feedback_document
from examgen.pages.report import report_document
from examgen.progress import Progress
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.submissions import crops_of, seats
from examgen.results.grader import Result
from examgen.typeset.html_writer import html_page
from examgen.typeset.pdf import typeset
from examgen.workers import in_workers

Feedback = tuple[Paper, Result, dict[str, bytes]]


def write_tables(record: Record, results: Sequence[Result], by: str = "") -> list[Path]:
    folder = record.folder / RESULTS
    report = folder / "report.html"
    write_whole(report, html_page(report_document(record, results, by)).encode())
    return [*write_gradebook(folder, record.exam, results), report]


def feedback_path(folder: Path, result: Result) -> Path:
    return folder / RESULTS / "feedback" / f"{stem_of(result.student.id, result.sitting)}.pdf"


def discard_stale_feedback(record: Record, results: Sequence[Result]) -> None:
    """A PDF that shows an old mark must not be handed out, so it goes even when no new one is written."""
    style, written = looks(record.exam, ""), record.fact("feedback", {})
    current = {}
    for result in results if written or (record.folder / RESULTS / "feedback").exists() else ():
        stem = stem_of(result.student.id, result.sitting)
        current[stem] = _content(style, result)
        if written.get(stem) != current[stem]:
            feedback_path(record.folder, result).unlink(missing_ok=True)
    for stem in written.keys() - current.keys():  # such as a spare that a student has since claimed
        (record.folder / RESULTS / "feedback" / f"{stem}.pdf").unlink(missing_ok=True)
    record.set_fact("feedback", current)


def write_feedback(
    record: Record, results: Sequence[Result], engine: str, jobs: int | None, progress: Progress
) -> Path:
    """For everyone marked who has none."""
    (record.folder / RESULTS / "feedback").mkdir(parents=True, exist_ok=True)
    discard_stale_feedback(record, results)
    due = [r for r in results if r.status == "marked" and not feedback_path(record.folder, r).exists()]
    seat = {(seat.student.id, seat.sitting): seat for seat in seats(record)}

    def batches() -> Iterator[list[Feedback]]:
        for batch in batched(due, BATCH_SIZES[engine], jobs):
            yield [
                (papers.paper(record, r.paper), r, crops_of(record, seat[r.student.id, r.sitting]))
                for r in batch
            ]

    done = 0
    for count in in_workers(
        _write_batch, (record.exam, record.folder, engine), batches(), jobs, worthwhile=WORTH_WORKERS[engine]
    ):
        done += count
        progress("Writing feedback", done, len(due))
    return record.folder / RESULTS / "feedback"


def _content(style: int, result: Result) -> int:
    return digest(
        (style, result.student.name, result.paper, result.score, [mark.to_json() for mark in result.marks])
    )


@collector_paused()
def _write_batch(shared: tuple[Exam, Path, str], batch: list[Feedback]) -> int:
    exam, folder, engine = shared
    try:
        finished = typeset([feedback_document(exam, *feedback) for feedback in batch], engine)
    except ExamgenError as error:
        if len(batch) > 1:
            return sum(_write_batch(shared, [feedback]) for feedback in batch)
        raise ExamgenError(f"Cannot write the feedback for {batch[0][1].student.id}: {error}") from error
    for (_, result, _), document in zip(batch, finished, strict=True):
        write_whole(feedback_path(folder, result), document.pdf)
    return len(batch)
