"""Turns what a teacher decides into entries, refusing what was decided on an older sight of the answer."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.problem import ExamPart
from examgen.record.entries import TEACHER, Entry, append
from examgen.record.papers import is_from_bank
from examgen.results.attempts import Cells, filled
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger, deciding
from examgen.results.result import Result
from examgen.results.rubrics import RubricItem, points_with
from examgen.results.seating import Seat
from examgen.tables.headers import find_part

POINTS_SHEET = "points sheet"


class Stale(ExamgenError):
    """The answer or its mark has changed since the author saw it."""


class Override(NamedTuple):
    student: str
    part: str
    points: float | None
    """None withdraws an earlier override."""
    reason: str
    sitting: int | None = None
    """The latest that the student sat, unless named."""
    place: str = ""
    """Where it was read from, for messages."""
    version: str = ""
    """Of the answer and its mark as they were seen, if that was earlier than now."""
    for_class: bool = False
    """If the answer is a word that the teacher did not list, decide for all who wrote it."""
    items: Mapping[str, RubricItem] = {}
    """The rubric's items that are given, by id. `points` are then those to which theirs are added."""
    source: str = ""
    """POINTS_SHEET, for a cell of a sheet that has no versions. It replaces no mark that was given another way."""


@contextmanager
def naming_place(override: Override) -> Iterator[None]:
    """Begin any error's message with where the override was read from."""
    try:
        yield
    except ExamgenError as error:
        raise type(error)(f"{override.place}: {error}" if override.place else str(error)) from None


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise ExamgenError("give a reason: it is logged, and shown in the student's feedback.")


def require_within(part: ExamPart, points: float) -> None:
    if not 0 <= points <= part.points:
        raise ExamgenError(f"part {part.id} carries 0 to {part.points:g} points, not {points:g}.")


def require_version(dossier: Dossier, part: str, seen: str) -> None:
    result = dossier.result()
    if seen and seen != result.version(part):
        mark = result.mark(part)
        override = dossier.last("override", part)
        given = f", and {override.author} has given it {mark.points:g}" if override else ""
        raise Stale(
            f"{result.student.id}'s part {part} has changed since you saw it: it reads {mark.typed[:80]!r}{given}. "
            "Nothing was stored. Look at it again."
        )


def overriding(ledger: Ledger, overrides: Iterable[Override]) -> tuple[list[Seat], list[Entry]]:
    """Give the seats concerned, and the entries of the overrides that are news."""
    dossiers: dict[tuple[str, int], Dossier] = {}
    decisions: list[Entry] = []
    for override in overrides:
        with naming_place(override):
            if override.source:
                _require_one_sitting(ledger, override)
            seat = ledger.seat(override.student, override.sitting)
            if seat.place not in dossiers:
                dossiers[seat.place] = ledger.dossier(seat)
            decisions += _override(dossiers[seat.place], override)
    return [dossier.seat for dossier in dossiers.values()], decisions


def _require_one_sitting(ledger: Ledger, override: Override) -> None:
    """Refuse points that may be for either sitting, or the first's sheet would mark the resit when it is read again."""
    own = ledger.seats_of(override.student, override.sitting)
    if len(own) > 1 and sum(ledger.dossier(seat).has_written for seat in own) > 1:
        raise ExamgenError(
            f"{override.student} has sat a resit, and the row does not say which sitting it is of. "
            "Nothing was stored. Add a column `sitting`, or name the whole sheet's with --sitting."
        )


def _override(dossier: Dossier, override: Override) -> list[Entry]:
    part, points = find_part(dossier.exam.parts, override.part), override.points
    if not override.items:
        require_within(part, points or 0)
        require_reason(override.reason)
    result = dossier.result()
    if not result.marks:
        raise ExamgenError(f"{override.student} is {result.status}. See `examgen attendance --help`.")
    mark = result.mark(part.id)
    value: dict[str, object] | None = None
    if points is not None:
        value = {"points": points, "out_of": part.points, "typed": mark.typed}
        if override.items:
            total = points_with(points, override.items.values(), part.points)
            value |= {"points": total, "start": points, "items": list(override.items)}
    earlier = dossier.last("override", part.id)
    # A copy of the gradebook holds every mark, to two decimals. Storing those would pin them against a new key.
    if override.source and points is not None and not mark.review and abs(mark.points - points) < 0.00501:
        return []
    # The same points settle a mark that is back in review, unless they come from a sheet made before that.
    confirms = mark.review and not override.source and override.version in ("", result.version(part.id))
    if earlier and (earlier.value, earlier.reason) == (value, override.reason) and not confirms:
        return []
    if override.source and earlier and earlier.source != override.source and not mark.review:
        raise Stale(
            f"{earlier.author} has given {result.student.id}'s part {part.id} {mark.points:g}, not {points:g}. "
            "Nothing was stored. Empty that cell, or change the mark where it was given."
        )
    require_version(dossier, part.id, override.version)
    place = dossier.seat.place
    return [Entry("override", *place, part.id, value, override.reason, result.paper, override.source)]


def transcribe(ledger: Ledger, seat: Seat, texts: Cells, versions: Mapping[str, str]) -> Result:
    """Store what the teacher typed for a seat, and give its new result. Make the ledger within the transaction."""
    made = transcribing(ledger.dossier(seat), texts, versions)
    with deciding(ledger.record, [seat], "The teacher corrected what was entered."):
        append(ledger.record, made)
    return Ledger(ledger.record).result(seat)


def transcribing(dossier: Dossier, texts: Cells, versions: Mapping[str, str]) -> list[Entry]:
    """Make the entries for what the teacher typed: a transcription of the paper, and corrections of what was there."""
    for part in texts:
        require_version(dossier, part, versions.get(part, ""))
    counting, place = dossier.counting, dossier.seat.place
    cells = counting.cells if counting else {}
    is_paper_alone = not dossier.is_released and all(
        not a.time and a.paper == dossier.seat.paper for a in dossier.attempts
    )
    corrected = {entry.part for entry in dossier.entries if entry.kind == "reading"}
    scanned = {part for entry in dossier.entries if entry.kind == "scan" for part in entry.answers}
    if counting and (not is_paper_alone or len(dossier.attempts) > 1):
        typed = {}
    else:
        # A correction needs an attempt to stand on, and that of an earlier one may have been withdrawn.
        taken = {*filled(cells), *scanned, *(corrected if counting else ())}
        typed = {part: text for part, text in texts.items() if part not in taken}
    made = [Entry("typed", *place, value={"answers": typed}, source=TEACHER)] if typed else []
    paper = counting.paper if counting else ""
    for part, text in texts.items():
        if part in corrected and part in typed:  # an earlier correction of this very text must not wake
            made.append(Entry("reading", *place, part, {"text": text, "over": [text]}))
        elif part not in typed:
            # What was read on a scan or in an LMS is true of that paper, whoever turns out to have sat it.
            own = paper if part in scanned or is_from_bank(paper) else ""
            made.append(
                Entry("reading", *place, part, {"text": text, "over": [cells.get(part, "")]}, paper=own)
            )
    if dossier.is_released and not counting:  # released as absent, so there are no marks to amend
        made.append(dossier.after(made).releasing())
    return made
