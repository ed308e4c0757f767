"""The pages of scanned scripts. Each belongs to the entry that brought it, and is undone or erased with it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry

UPLOAD = "upload"
"""The source of the pages that a student adds in the browser."""


class ScannedPage(NamedTuple):
    number: int
    """In its paper; 0 for a loose sheet."""
    digest: str
    place: str
    """The file and the page in it that it came from."""
    layout: str = ""
    """Names the printing. An answer sheet of a format-1 record has none."""
    problems: Sequence[int] = ()
    """Those that lie on it. A loose sheet that names none may hold any."""
    entry: int = 0

    def may_hold(self, problem: int) -> bool:
        return problem in self.problems or not (self.number or self.problems)

    @property
    def file(self) -> str:
        return file_at(self.place)


def file_at(place: str) -> str:
    return re.sub(r", page \d+$", "", place)


def add_images(record: Record, images: Iterable[tuple[ScannedPage, bytes]]) -> None:
    """Store pictures under the newest entry, so call this in its transaction."""
    entry = entries.version(record)
    rows = [(entry, page.number, page.digest, image) for page, image in images]
    record.db.executemany("INSERT INTO page_images VALUES (?, ?, ?, ?)", rows)


def pages_in(found: Iterable[Entry]) -> list[ScannedPage]:
    """List the latest picture of each page among entries in force, in order, and then the loose sheets."""
    pages = (
        ScannedPage(*page)._replace(entry=entry.id)
        for entry in found
        if entry.kind == "scan"
        for page in entry.value["sheets"]
    )
    latest = {page.number or page.digest: page for page in pages}
    return sorted(latest.values(), key=lambda page: (not page.number, page.number))


def page_image(record: Record, page: ScannedPage) -> bytes | None:
    """Give a page's picture, as an upright grey JPEG. Format 1 kept none."""
    query = "SELECT image FROM page_images WHERE entry = ? AND number = ? AND digest = ?"
    row = record.db.execute(query, (page.entry, page.number, page.digest)).fetchone()
    return row[0] if row else None
