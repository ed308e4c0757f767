"""The ledger as people read it: what was done, by whom, and whether it still stands. And taking it back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from examgen.errors import ExamgenError, listing
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import ANSWERS, Entry, EntryKind, file_name, in_force, undone_in
from examgen.results.ledger import Ledger
from examgen.results.rubrics import RubricItem
from examgen.results.seating import Seat
from examgen.results.sources import files_of, short_names

# These follow from other entries or from the exam file, so they are never undone themselves.
_DERIVED: tuple[EntryKind, ...] = ("rubric", "amendment", "regrade", "erasure", "revision")


class Action(NamedTuple):
    """What one command or one click did."""

    number: int
    time: str
    author: str
    kind: EntryKind
    takes_back: bool
    """It only undid earlier entries."""
    brings_back: bool
    """Those were undoings themselves."""
    source: str
    students: list[str]
    sitting: int
    """0 unless all of it concerns one sitting."""
    detail: str
    reason: str
    taken_back_in: int
    """The action that undid or replaced the last of it, or 0."""

    @property
    def stands(self) -> bool:
        return not self.taken_back_in

    @property
    def can_be_undone(self) -> bool:
        return self.stands and self.kind not in _DERIVED


class RawAnswer(NamedTuple):
    time: str
    source: str
    part: str
    typed: str
    stands: bool
    crop: bytes | None


def summary(entry: Entry) -> str:
    """Put an entry's value in a few words."""
    match entry.value:
        case {"answers": answers, "rivals": rivals}:
            others = (f"{part} (≠): {text}" for part, texts in rivals.items() for text in texts)
            return "; ".join(filter(None, [summary(entry._replace(value={"answers": answers})), *others]))
        case {"answers": answers}:
            return "; ".join(f"{part}: {text}" for part, text in answers.items() if text or len(answers) == 1)
        case {"points": points}:
            return f"{points:g}"
        case {"items": items}:
            return "; ".join(str(RubricItem(*item)) if item else "–" for item in items.values())
        case {"text": text}:
            return str(text) or "–"
        case {"from": before, "to": after}:
            return f"{before} → {after}"
        case {"version": version}:
            return f"examgen {version}"
        case None:
            return "withdrawn"
        case True | {"scripts": _}:
            return entry.paper
    return str(entry.value)


def actions(found: Sequence[Entry]) -> list[Action]:
    """Group entries, which are oldest first, by the action that made them."""
    undone = undone_in(found)
    grouped = defaultdict(list)
    for entry in found:
        if entry.kind != "amendment":
            grouped[entry.action].append(entry)
    by_id = {entry.id: entry for entry in found}
    names = short_names(file for entry in found for file in files_of(entry))
    in_order = sorted(grouped.values(), key=lambda own: (own[0].time, own[0].id))
    return [_action(own, undone, by_id, names) for own in in_order]


def _taken_back_in(own: Sequence[Entry], undone: Mapping[int, int]) -> int:
    enders = [undone.get(entry.id, 0) for entry in own]
    return max(enders) if all(enders) else 0


def _original(entry: Entry, by_id: Mapping[int, Entry]) -> tuple[Entry, bool]:
    """Follow undoings back to the entry that they concern, and say whether this one takes it back."""
    takes_back = False
    while entry.undoes:
        takes_back = not takes_back
        if entry.undoes not in by_id:
            break
        entry = by_id[entry.undoes]
    return entry, takes_back


def _action(
    own: Sequence[Entry], undone: Mapping[int, int], by_id: Mapping[int, Entry], names: Mapping[str, str]
) -> Action:
    own = [entry for entry in own if entry.kind not in ("regrade", "rubric")] or own
    added = [entry for entry in own if not entry.undoes]
    taking_back = [entry for entry in own if _original(entry, by_id)[1]]
    telling = added or taking_back or own
    # A sheet is told by its students' rows, so that an unmatched one is never shown under their ids.
    first = next((entry for entry in telling if entry.kind == "row"), telling[0])
    first = next((entry for entry in added if entry.kind == "release"), first)
    files = dict.fromkeys(names[file] for entry in telling for file in files_of(_original(entry, by_id)[0]))
    students = list(dict.fromkeys(entry.holder for entry in own if entry.holder))
    sittings = {entry.sitting for entry in own if entry.holder}
    shown = [entry for entry in added or own if entry.kind == first.kind] if len(students) < 2 else [first]
    texts = (f"{entry.part} {summary(entry) if added else ''}".strip() for entry in shown)
    detail = "" if len(students) > 1 and first.holder else "; ".join(filter(None, texts))
    return Action(
        first.action,
        first.time,
        first.author,
        first.kind,
        not added,
        not (added or taking_back),
        listing(files, 3) or file_name(first.source),
        students,
        sittings.pop() if len(sittings) == 1 else 0,
        detail,
        first.reason,
        _taken_back_in(added or own, undone),
    )


def of_exam(record: Record, most: int = -1) -> list[Action]:
    """List all but what students did in the browser, or so many of the latest."""
    return actions(entries.all_but(record, ("save", "start", "hand-in"), most))


def of_student(ledger: Ledger, seats: Sequence[Seat]) -> list[Action]:
    own = {entry.id: entry for seat in seats for entry in ledger.history(seat)}
    return actions([own[id] for id in sorted(own)])


def raw_answers(ledger: Ledger, seat: Seat) -> Iterator[RawAnswer]:
    """List every answer ever stored for a sitting, whether it counts or not, oldest first."""
    own = ledger.history(seat)
    undone = undone_in(own)
    for entry in sorted((entry for entry in own if not entry.undoes), key=lambda entry: entry.time):
        stands = entry.id not in undone
        if entry.kind == "reading":
            yield RawAnswer(entry.time, entries.TEACHER, entry.part, entry.value["text"], stands, None)
        elif entry.kind in ANSWERS:
            crops = entries.crops_of(ledger.record, entry) if entry.kind == "scan" else {}
            time = entry.value.get("time") or entry.time
            for part, text in entry.answers.items():
                yield RawAnswer(time, file_name(entry.source), part, text, stands, crops.get(part))
            for part, texts in entry.value.get("rivals", {}).items():  # from another device, and not chosen
                yield from (RawAnswer(time, entry.source, part, text, False, None) for text in texts)


def decisions(found: Sequence[Entry]) -> list[Entry]:
    """Pick the teacher's decisions, and their undoing, from among entries."""
    others = (*ANSWERS, "stray", "start", "hand-in", "marks", "amendment")
    return [entry for entry in found if entry.kind not in others]


def undoing(ledger: Ledger, number: int, student: str, reason: str) -> list[Entry]:
    """Make the entries that take back an action, or one student's share of it."""
    record = ledger.record
    own = entries.of_action(record, number)
    if any(entry.kind == "revision" for entry in own):
        raise ExamgenError(
            f"Action {number} took in a changed exam file. To take it back, edit the file again and run "
            f"`examgen grade {record.folder} --exam FILE`."
        )
    own = [entry for entry in own if entry.kind not in _DERIVED]
    if student:
        theirs = {entry.id for seat in ledger.seats_of(student) for entry in ledger.history(seat)}
        own = [entry for entry in own if entry.id in theirs]
    if not own:
        raise ExamgenError(f"{record.folder} has no action {number} to undo. `examgen history` lists them.")
    related = entries.of_kinds(record, {entry.kind for entry in own}, own[0].id)
    undone = undone_in(related)
    if later_action := _taken_back_in(own, undone):
        raise ExamgenError(
            f"Action {number} was already taken back in action {later_action}. To bring it back, undo that."
        )
    own = [entry for entry in own if entry.id not in undone]
    # An earlier state of a file must not come back beside a later one.
    rows = {(entry.source, entry.holder) for entry in own if entry.kind == "row" and entry.undoes}
    for later in in_force(related):
        if (later.source, later.holder) in rows and later.id > own[-1].id:
            raise ExamgenError(
                f"{file_name(later.source)} has been graded since. Undo action {later.action} first."
            )
    return [entry.undoing(reason) for entry in own]
