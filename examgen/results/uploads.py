"""The pages of working that a student uploads. They are stored as a scan's loose sheets are."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from examgen.record import entries
from examgen.record.connection import Record, timestamp
from examgen.record.page_images import UPLOAD, ScannedPage, add_images, pages_in
from examgen.results import online
from examgen.results.dossier import Dossier
from examgen.results.online import STUDENT, Desk

MOST_PAGES = 20
MOST_EVER = 3 * MOST_PAGES
"""A page that is removed stays in the ledger."""


def uploaded(dossier: Dossier) -> list[ScannedPage]:
    return pages_in(entry for entry in dossier.entries if entry.source == UPLOAD)


def count_ever(record: Record, desk: Desk) -> int:
    own = entries.of_sitting(record, desk.holder, desk.seat.sitting)
    return sum(entry.source == UPLOAD and not entry.undoes for entry in own)


def add(
    record: Record,
    dossier: Dossier,
    desk: Desk,
    images: Sequence[bytes],
    problems: Sequence[int],
    time: datetime,
) -> None:
    """Store the pages that are new, or are now given to other problems. Call it within a transaction."""
    held = {page.digest: page for page in uploaded(dossier)}
    for image in images:
        page = ScannedPage(0, hashlib.sha256(image).hexdigest()[:16], UPLOAD, problems=list(problems))
        if page.digest not in held or held[page.digest].problems != page.problems:
            entry = desk.entry("scan", {"answers": {}, "sheets": [page]}, time)
            entries.append(record, [entry._replace(source=UPLOAD, author=STUDENT)])
            add_images(record, [(page, image)])
            held[page.digest] = page
    _note_change(record, dossier, desk, list(held), time)


def remove(record: Record, dossier: Dossier, desk: Desk, digest: str, time: datetime) -> None:
    own = [e for e in dossier.entries if e.source == UPLOAD and pages_in([e])[0].digest == digest]
    entries.append(record, [entry.undoing()._replace(author=STUDENT) for entry in own])
    _note_change(
        record, dossier, desk, [page.digest for page in uploaded(dossier) if page.digest != digest], time
    )


def _note_change(record: Record, dossier: Dossier, desk: Desk, digests: list[str], time: datetime) -> None:
    """Name the pages in a save, so that working which comes late makes the work late."""
    if set(digests) != {page.digest for page in uploaded(dossier)}:
        entry = online.saving(dossier, desk, {}, {"working": sorted(digests)})
        entries.append(record, [entry._replace(time=timestamp(time))])
