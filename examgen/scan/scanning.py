"""The job: read scans of answer sheets into the record, and account for every page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.output.folder import held
from examgen.pages.answer_sheet import sheets_of
from examgen.progress import Progress, silent
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import SCAN, Entry, in_force
from examgen.results.ledger import Ledger
from examgen.scan.pages import Page, read_picture
from examgen.scan.pictures import count_pictures, pictures_in
from examgen.scan.settling import Answer, settle
from examgen.workers import in_workers


class Missing(NamedTuple):
    paper: str
    student: str
    sheets: list[int]
    out_of: int


@dataclass
class ScanReport:
    pages: list[Page] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    """After this scan and all earlier ones."""
    released: bool = False
    """Marks have been released, and those do not move until they are released again."""


class _Stored(NamedTuple):
    """The picture that a sheet's answers came from."""

    digest: str
    place: str


def scan(
    folder: Path | str,
    files: Sequence[Path | str],
    *,
    replace: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ScanReport:
    """Each sheet is stored whole, once. With `replace`, a new picture of a sheet takes the old one's place."""
    paths = [Path(file) for file in files]
    report = ScanReport()
    with Record(folder) as record, held(record.folder):
        if not record.exam.settings.answer_sheets:
            raise ExamgenError(f"{folder}: this exam has no answer sheets. They need `answer_sheets = true`.")
        total = sum(
            map(count_pictures, paths)
        )  # A file that cannot be opened stops the job before it begins.
        pictures = (picture for path in paths for picture in pictures_in(path))
        results = in_workers(read_picture, (record.exam, record.folder), pictures, jobs)
        intake = _Intake(record, replace)
        for done, pages in enumerate(results, 1):
            for page in pages:
                report.pages.append(page)
                if page.status == "read":
                    intake.take(page)
            progress("Reading pages", done, total)
        intake.finish()
        report.missing, report.released = _missing(record), bool(Ledger(record).released)
    return report


class _Intake:
    """Gathers each paper's sheets before it stores them, since a problem may run over two."""

    def __init__(self, record: Record, replace: bool) -> None:
        self.record = record
        self.replace = replace
        self.first_seen: dict[tuple[str, int], _Stored] = {}
        self.waiting: dict[str, list[Page]] = {}

    def take(self, page: Page) -> None:
        source = _Stored(page.digest, page.place)
        first = self.first_seen.setdefault((page.paper, page.number), source)
        stored = _stored(self.record, page.paper).get(page.number)
        if first is source and stored and stored.digest == page.digest:
            page.status, page.panels = "known", []
        elif first is not source or (stored and not self.replace):
            page.status, page.panels = "repeated", []
            page.cause = (
                f"sheet {page.number} of paper {page.paper} was already read from {(stored or first).place}"
            )
        else:
            self.waiting.setdefault(page.paper, []).append(page)
            if len(self.waiting[page.paper]) == page.out_of:
                self._store(page.paper)

    def finish(self) -> None:
        for code in list(self.waiting):
            self._store(code)

    def _store(self, code: str) -> None:
        record, pages = self.record, self.waiting.pop(code)
        paper = papers.paper(record, code)
        panels = {read.panel.part: read for page in pages for read in page.panels}
        boxes = {part: read.boxes for part, read in panels.items()}
        answers: dict[str, Answer] = {}
        for problem, variant in zip(record.exam.problems, paper.variants, strict=True):
            answers |= settle(record.exam, problem, variant, boxes)
        for page in pages:
            page.answers, page.panels = (
                {read.panel.part: answers[read.panel.part] for read in page.panels},
                [],
            )
        typed = {part: answer.typed for part, answer in answers.items()}
        crops = {part: read.crop(answers[part].doubtful) for part, read in panels.items()}
        value = {"answers": typed, "sheets": [[page.number, page.digest, page.place] for page in pages]}
        entries.append(record, [Entry("scan", code, paper.sitting, value=value, source=SCAN)], crops)


def _stored(record: Record, paper: str) -> dict[int, _Stored]:
    scans = [entry for entry in in_force(entries.of_holder(record, paper)) if entry.kind == "scan"]
    return {number: _Stored(*source) for scan in scans for number, *source in scan.value["sheets"]}


def _missing(record: Record) -> list[Missing]:
    """Spares, other sittings and papers answered another way count only once a sheet of theirs has been seen."""
    ledger = Ledger(record)
    answered = {seat.paper for seat in ledger.seats if ledger.dossier(seat).has_written}
    issued = papers.issued(record)
    seen = {code: _stored(record, code) for code in issued}
    sittings = {head.sitting for code, head in issued.items() if seen[code]}
    missing = []
    for code, head in issued.items():
        if seen[code] or (head.owner and head.sitting in sittings and code not in answered):
            count = len(sheets_of(record.exam, papers.paper(record, code)))
            if absent := [number for number in range(1, count + 1) if number not in seen[code]]:
                missing.append(Missing(code, head.owner or "", absent, count))
    return missing
