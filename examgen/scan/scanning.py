"""The job: read scanned scripts into the record, and account for every page."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.output.folder import held
from examgen.progress import Progress, silent
from examgen.record import papers
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from examgen.scan.intake import PageIntake
from examgen.scan.missing import Missing, missing_pages
from examgen.scan.pages import Job, Page, read_picture
from examgen.scan.pictures import page_indexes, pictures_in
from examgen.workers import in_workers


@dataclass
class ScanReport:
    pages: list[Page] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    """After this scan and all earlier ones."""
    released: bool = False
    """Marks have been released, and those do not move until they are released again."""


def scan(
    folder: Path | str,
    files: Sequence[Path | str],
    *,
    replace: bool = False,
    pages: Collection[int] = (),
    student: str = "",
    problems: Sequence[int] = (),
    sitting: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ScanReport:
    """Read scanned pages into the record.

    Each page is stored whole, once. With `replace`, a new picture of a page takes the old one's place.

    `pages` picks pages of the files, from 1. Those that cannot be read become the loose sheets of `student`, if one
    is named, and are shown with `problems`, or else with every problem.
    """
    report = ScanReport()
    with Record(folder) as record, held(record.folder):
        if (problems or sitting) and not student:
            raise ExamgenError("Say with --student whose loose sheets these are.")
        if unknown := [n for n in problems if not 1 <= n <= len(record.exam.problems)]:
            raise ExamgenError(f"There is no problem {unknown[0]}: the exam has {len(record.exam.problems)}.")
        seat = Ledger(record).seat(student, sitting) if student else None
        # A file that cannot be opened stops the job before it begins.
        chosen = [(path, page_indexes(path, pages)) for path in map(Path, files)]
        record.note_sources(path for path, _ in chosen)
        total = sum(len(indexes) for _, indexes in chosen)
        pictures = (picture for path, indexes in chosen for picture in pictures_in(path, indexes))
        results = in_workers(read_picture, Job(record.exam, record.folder, bool(seat)), pictures, jobs)
        intake = PageIntake(record, replace)
        for done, found in enumerate(results, 1):
            for page in found:
                report.pages.append(page)
                if page.status == "read":
                    intake.take(page)
                elif page.status == "attached":
                    intake.attach(page, page.paper, papers.issued(record)[page.paper].sitting, ())
                elif seat and page.status == "unreadable" and page.paper in ("", seat.paper):
                    intake.attach(page, *seat.place, problems)
                else:
                    page.image = b""
            progress("Reading pages", done, total)
        intake.finish()
        report.missing, report.released = missing_pages(record), bool(Ledger(record).released)
    return report
