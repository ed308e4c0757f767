"""Comments that are pinned to a place on a student's page."""

from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.settings import LONGEST_COMMENT
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.page_images import ScannedPage
from examgen.results.decisions import Stale
from examgen.results.dossier import Dossier
from examgen.results.scanned import pages_of


class Pin(NamedTuple):
    number: int
    """Counted from 1 on each page."""
    across: float
    down: float
    """As shares of the page."""
    text: str
    entry: Entry


def pins_on(dossier: Dossier, page: ScannedPage) -> list[Pin]:
    """List a page's pins. They stay on a numbered page when that is scanned again."""
    own = (e for e in dossier.entries if e.kind == "pin" and e.value["page"] == (page.number or page.digest))
    return [Pin(at, e.value["across"], e.value["down"], e.value["text"], e) for at, e in enumerate(own, 1)]


def require_comment(text: str) -> str:
    if not 0 < len(text := " ".join(text.split())) <= LONGEST_COMMENT:
        raise ExamgenError(f"Write a comment of up to {LONGEST_COMMENT} characters.")
    return text


def pin(
    record: Record, dossier: Dossier, part: str, digest: str, across: float, down: float, text: str
) -> None:
    """Pin a comment to a page. `digest` names the picture that the marker saw."""
    page = next((page for page in pages_of(dossier) if page.digest == digest), None)
    if page is None:
        raise Stale("That page has been scanned again or taken back. Nothing was stored. Look at it again.")
    if not (0 <= across <= 1 and 0 <= down <= 1):
        raise ExamgenError("A comment must lie on the page.")
    place = {"page": page.number or page.digest, "across": round(across, 4), "down": round(down, 4)}
    entries.append(
        record, [Entry("pin", *dossier.seat.place, part, {"text": require_comment(text), **place})]
    )
