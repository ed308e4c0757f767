"""Which pages no scan has shown yet."""

from collections.abc import Sequence
from typing import NamedTuple

from examgen.pages.page_layout import Layout, PageLayout
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.layouts import layouts
from examgen.record.page_images import ScannedPage
from examgen.results.ledger import Ledger
from examgen.scan.first_sheets import first_sheets
from examgen.scan.intake import stored_pages


class Missing(NamedTuple):
    paper: str
    student: str
    sheets: list[int]
    """Answer sheets, by their own numbers."""
    out_of: int
    """How many answer sheets the paper has."""
    pages: list[int]
    """The other pages."""
    nothing_seen: bool


def missing_pages(record: Record) -> list[Missing]:
    """List the pages of each paper that no scan has shown.

    Spares, other sittings and papers answered another way count only once a page of theirs has been seen.

    Where there are answer sheets, the pages before them count only once one of those has been seen.
    """
    ledger = Ledger(record)
    seats = {seat.paper: seat for seat in ledger.seats if seat.has_paper}
    issued = papers.issued(record)
    seen = {code: [page for page in stored_pages(record, code) if page.number] for code in issued}
    sittings = {head.sitting for code, head in issued.items() if seen[code]}

    def is_due(code: str) -> bool:
        if code not in seats or issued[code].sitting not in sittings or papers.is_from_bank(code):
            return False
        dossier = ledger.dossier(seats[code])
        attendance = dossier.last("attendance")
        return not dossier.has_written and not (attendance and attendance.value != "present")

    printed = {code: _printed(record, code, seen[code]) for code in issued if seen[code] or is_due(code)}
    whole_scripts = any(
        pages[-1].sheet and not page.sheet and any(other.number == number for other in seen[code])
        for code, pages in printed.items()
        for number, page in enumerate(pages, 1)
    )
    missing = []
    for code, pages in printed.items():
        numbers = {page.number for page in seen[code]}
        absent = {number: page for number, page in enumerate(pages, 1) if number not in numbers}
        out_of = max((page.sheet for page in pages), default=0)
        sheets = [page.sheet for page in absent.values() if page.sheet]
        others = [
            number for number, page in absent.items() if not page.sheet and (whole_scripts or not out_of)
        ]
        if sheets or others:
            student = seats[code].student.id if code in seats and not seats[code].is_unclaimed else ""
            missing.append(Missing(code, student, sheets, out_of, others, not numbers))
    return missing


def _printed(record: Record, code: str, seen: Sequence[ScannedPage]) -> tuple[PageLayout, ...]:
    """Give the pages of the printing that was scanned, or else of the newest."""
    printings = layouts(record, code)
    name = seen[-1].layout if seen else next(reversed(printings), "")
    if name:
        return Layout.load(name, printings[name]).pages
    return first_sheets(record.exam, papers.paper(record, code)) if record.exam.settings.answer_sheets else ()
