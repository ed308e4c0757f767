"""Puts the pages that were read into the ledger, with their answers and what is in doubt."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from examgen.pages.page_layout import Area
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import SCAN, Entry, in_force
from examgen.record.page_images import ScannedPage, add_images, file_at, pages_in
from examgen.results.scanned import EMPTY_PART
from examgen.scan.pages import Page
from examgen.scan.panels import ReadPanel
from examgen.scan.settling import ScannedAnswer, settle

_AROUND_A_BOX = 3.0  # So that a crop shows what overflows.


def stored_pages(record: Record, holder: str) -> list[ScannedPage]:
    return pages_in(in_force(entries.of_holder(record, holder)))


class PageIntake:
    """Gathers a paper's pages with boxes before it stores them, since a problem may run over two."""

    def __init__(self, record: Record, replace: bool) -> None:
        self.record = record
        self.replace = replace
        self.first_seen: dict[tuple[str, int], Page] = {}
        self.waiting: dict[str, list[Page]] = {}
        self.action = 0

    def take(self, page: Page) -> None:
        first = self.first_seen.setdefault((page.paper, page.number), page)
        stored = next(
            (old for old in stored_pages(self.record, page.paper) if old.number == page.number), None
        )
        if first is page and stored and stored.digest == page.digest:
            page.status = "known"
            page.forget_pictures()
        elif first is not page or (stored and not self.replace):
            page.status = "repeated"
            page.cause = f"{page.name} was already read from {(stored or first).place}"
            page.forget_pictures()
        else:
            waiting = self.waiting.setdefault(page.paper, [])
            waiting.append(page)
            if sum(bool(other.panels) for other in waiting) in (0, page.pages_with_boxes):
                self._store(page.paper)

    def attach(self, page: Page, holder: str, sitting: int, problems: Sequence[int]) -> None:
        """Give a student, or whoever sat a paper, a loose sheet."""
        page.cause, page.number, page.sheet, page.problems = "", 0, 0, tuple(sorted(set(problems)))
        stored = stored_pages(self.record, holder)
        if any((old.digest, tuple(old.problems)) == (page.digest, page.problems) for old in stored):
            page.status = "known"
            page.forget_pictures()
        else:
            page.status = "attached"
            self._append(holder, sitting, [page], {"answers": {}}, {})

    def finish(self) -> None:
        for code in list(self.waiting):
            self._store(code)

    def _store(self, code: str) -> None:
        exam, pages = self.record.exam, self.waiting.pop(code)
        paper = papers.paper(self.record, code)
        boxes = {read.panel.part: read.boxes for page in pages for read in page.panels}
        answers: dict[str, ScannedAnswer] = {}
        for problem, variant in zip(exam.problems, paper.variants, strict=True):
            if any(part.id in boxes for part in problem.parts):
                answers |= settle(exam, problem, variant, boxes)
        # Each file's pages are an entry of their own, so that the file can be withdrawn.
        by_file: dict[str, list[Page]] = {}
        for page in pages:
            by_file.setdefault(file_at(page.place), []).append(page)
        with self.record.transaction():
            for own in by_file.values():
                self._store_answers(code, paper.sitting, own, answers)

    def _store_answers(
        self, code: str, sitting: int, pages: list[Page], answers: Mapping[str, ScannedAnswer]
    ) -> None:
        typed, doubts, crops = {}, {}, {}
        for page in pages:
            for read in page.panels:
                part = read.panel.part
                answer = page.answers[part] = answers[part]
                typed[part], crops[part] = answer.typed, read.crop(answer.doubtful, page.image)
                if answer.doubtful:
                    doubts[part] = _doubts(page, read, answer)
        self._append(code, sitting, pages, {"answers": typed, "doubts": doubts}, crops)

    def _append(
        self, holder: str, sitting: int, pages: list[Page], value: dict[str, Any], crops: Mapping[str, bytes]
    ) -> None:
        scanned = [
            ScannedPage(page.number, page.digest, page.place, page.layout, page.problems) for page in pages
        ]
        value = value | {"sheets": scanned, "file": self.record.source_name(Path(scanned[0].file))}
        entry = Entry("scan", holder, sitting, value=value, source=SCAN)
        with self.record.transaction():
            self.record.action = self.action  # One undo takes the whole run back.
            entries.append(self.record, [entry], crops)
            add_images(self.record, zip(scanned, (page.image for page in pages), strict=True))
            self.action = self.record.action
        for page in pages:
            page.forget_pictures()


def _doubts(page: Page, read: ReadPanel, answer: ScannedAnswer) -> list[Any]:
    """Give the page's number, each box's text, and the index, flaw and place of each that is in doubt."""

    def shares(area: Area) -> list[float]:
        width, height = read.page.width, read.page.height
        sides = area.left / width, area.top / height, area.right / width, area.bottom / height
        return [round(min(max(side, 0), 1), 4) for side in sides]

    panel, flaws = read.panel, [recognition.flaw for recognition in read.boxes]
    empty = read.empty_boxes
    if len(empty) == len(read.boxes):  # One look serves for a whole matrix.
        return [page.number, [""], [(0, EMPTY_PART, shares(read.surroundings))]]
    if panel.style == "numbers":
        places = []
        for at in sorted(answer.doubtful):
            is_wide = at in empty or at in read.rewritten
            area = read.surroundings if is_wide else panel.boxes[at].grown(_AROUND_A_BOX)
            places.append((at, flaws[at], shares(area)))
        return [page.number, [recognition.text for recognition in read.boxes], places]
    area = panel.boxes[0].grown(_AROUND_A_BOX) if len(panel.boxes) == 1 else panel.area
    return [page.number, [answer.text], [(0, max(flaws), shares(area))]]
