"""What a marker sees of a scanned script: its pages, and the boxes whose reading is in doubt."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.page_images import ScannedPage, page_image, pages_in
from examgen.results.attempts import UNSURE, corrects
from examgen.results.decisions import Stale
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger, deciding
from examgen.results.seating import Seat

EMPTY_PART = "empty part"  # The flaw of a part whose whole answer may stand outside its boxes.


class DoubtfulBox(NamedTuple):
    """One number's box, or the whole of a part that is ticked, written in words or left empty."""

    student: str
    sitting: int
    part: str
    box: int
    text: str
    """The likeliest reading, as it would be typed. It is empty if there is none."""
    flaw: str
    """Such as "crossed out". It is empty if the writing is merely unclear."""
    page: ScannedPage
    area: Sequence[float]
    """Left, top, right and bottom, as shares of the page."""


class _Boxes(NamedTuple):
    """A doubtful part, after the checks so far."""

    scanned: str
    texts: list[str]
    doubts: list[DoubtfulBox]


def pages_of(dossier: Dossier, problem: int | None = None) -> list[ScannedPage]:
    """List a script's pages, or those that may hold work on one problem. `page_image` gives each one's picture."""
    return [page for page in pages_in(dossier.entries) if problem is None or page.may_hold(problem)]


def doubts_of(dossier: Dossier) -> list[DoubtfulBox]:
    """List the boxes that wait for a person. The other boxes of their parts are settled."""
    return [doubt for boxes in _doubtful_parts(dossier).values() for doubt in boxes.doubts]


def doubt_crops(record: Record, doubts: Iterable[DoubtfulBox]) -> Iterator[bytes]:
    """Cut a JPEG of each from its page."""
    from PIL import Image

    for page, on_page in groupby(doubts, lambda doubt: doubt.page):
        with Image.open(BytesIO(page_image(record, page) or b"")) as image:
            for doubt in on_page:
                left, top, right, bottom = doubt.area
                width, height = image.size
                crop = BytesIO()
                image.crop((left * width, top * height, right * width, bottom * height)).save(crop, "JPEG")
                yield crop.getvalue()


def check_boxes(record: Record, checked: Iterable[tuple[DoubtfulBox, str]]) -> None:
    """Say what stands in each box, in one action. A part is marked once its last doubt is gone.

    If one of them is no longer in doubt, or has been scanned again, nothing is stored.
    """
    by_seat: dict[tuple[str, int], dict[str, list[tuple[DoubtfulBox, str]]]] = {}
    for doubt, text in checked:
        by_seat.setdefault((doubt.student, doubt.sitting), {}).setdefault(doubt.part, []).append(
            (doubt, text)
        )
    with record.transaction():
        ledger = Ledger(record)
        seats: Mapping[tuple[str, int], Seat] = {place: ledger.seat(*place) for place in by_seat}
        with deciding(record, seats.values(), "A doubtful box was checked."):
            for place, parts in by_seat.items():
                dossier = ledger.dossier(seats[place])
                doubtful = _doubtful_parts(dossier)
                entries.append(record, [_checking(dossier, doubtful.get(id), parts[id]) for id in parts])


def _checking(dossier: Dossier, boxes: _Boxes | None, checked: Sequence[tuple[DoubtfulBox, str]]) -> Entry:
    id = checked[0][0].part
    if not boxes or any(doubt not in boxes.doubts for doubt, _ in checked):
        raise Stale(
            f"{dossier.seat.student.id}, part {id}, has been checked or scanned again in the meantime."
        )
    written = {doubt.box: text.strip() for doubt, text in checked}
    texts = [written.get(box, text) for box, text in enumerate(boxes.texts)]
    waiting = [doubt.box for doubt in boxes.doubts if doubt.box not in written]
    dealt = zip(dossier.exam.problems, dossier.variants(dossier.seat.paper), strict=True)
    part = next(part for problem, variant in dealt for part in problem.on(variant).parts if part.id == id)
    text = (
        part.kind.from_boxes(texts, part.shape)
        if part.kind.numeric and len(texts) == prod(part.shape)
        else texts[0]
    )
    value: dict[str, Any] = {"text": text, "over": [boxes.scanned]}
    if waiting:
        value |= {"text": f"{UNSURE} {text}", "texts": texts, "waiting": waiting}
    return Entry("reading", *dossier.seat.place, id, value, paper=dossier.seat.paper)


def _doubtful_parts(dossier: Dossier) -> dict[str, _Boxes]:
    scans = {
        part: entry for entry in dossier.entries if entry.kind == "scan" for part in entry.value["answers"]
    }
    scans = {part: entry for part, entry in scans.items() if part in entry.value.get("doubts", ())}
    if not scans or not dossier.counting:
        return {}
    unsure = {mark.part for mark in dossier.result().marks if mark.reason == "unsure"}
    found = {}
    for part, scan in scans.items():
        scanned = scan.value["answers"][part]
        if part not in unsure or dossier.counting.cells.get(part) != scanned:
            continue
        number, texts, doubts = scan.value["doubts"][part]
        (page,) = (page for page in pages_in([scan]) if page.number == number)
        for entry in dossier.entries:
            if entry.part == part and corrects(entry, scanned, dossier.seat.paper):
                texts = entry.value.get("texts", texts)
                doubts = [doubt for doubt in doubts if doubt[0] in entry.value.get("waiting", ())]
        own = [
            DoubtfulBox(*dossier.seat.place, part, box, texts[box], flaw, page, area)
            for box, flaw, area in doubts
        ]
        found[part] = _Boxes(scanned, texts, own)
    return found
