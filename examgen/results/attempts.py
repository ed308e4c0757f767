"""From a seat's entries to its attempts, and to the answers that may count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from examgen.exam.settings import Settings
from examgen.record.entries import ANSWERS, SCAN, WEB, Entry
from examgen.record.papers import is_from_bank

UNSURE = "??"
"""Starts a text that a person must check: a scan's doubtful reading, or rival texts from two sources or devices."""
WHOLE = "whole"
"""Marks a row from Moodle's HTML download. Its other downloads cut what students typed."""

Cells = dict[str, str]
"""Text by part. A part that is not there is missing, which is not blank."""


@dataclass(frozen=True)
class Attempt:
    """One hand-in by a student."""

    paper: str
    time: str
    """When the student handed it in; empty if that is not known."""
    cells: Cells
    sources: frozenset[str] = field(default_factory=frozenset)
    has_working: bool = False
    """Whether the student uploaded pages with it."""
    rivals: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By part: the texts between which a person must choose. Its cell holds them all."""

    @property
    def is_empty(self) -> bool:
        return not (self.has_working or any(self.cells.values()))


def slot_of(entry: Entry) -> tuple[str, int, str]:
    """Name the attempt that an entry transcribes: by its time, its turn among those of that time, and its LMS paper."""
    time, turn = entry.value.get("attempt", ("", 0))
    return time, turn, entry.paper if is_from_bank(entry.paper) else ""


def filled(cells: Cells) -> Cells:
    return {part: text for part, text in cells.items() if text}


def agree(one: str, other: str) -> bool:
    """Say whether two transcriptions of a cell can both stand."""
    return not one or not other or one.split() == other.split()


def corrects(entry: Entry, text: str, paper: str) -> bool:
    """Say whether an entry is a correction of this text. It lapses when the text is changed, or on another paper."""
    return entry.kind == "reading" and entry.paper in ("", paper) and text in entry.value["over"]


def attempts_of(entries: Sequence[Entry], paper: str, settings: Settings) -> list[Attempt]:
    """Gather the answers in force into attempts: first the paper itself, then the others by time."""
    slots: dict[tuple[str, int, str], list[Entry]] = {}
    saves: dict[str, list[Entry]] = {}
    readings = [entry for entry in entries if entry.kind == "reading"]
    for entry in entries:
        if entry.kind == "save":
            saves.setdefault(entry.holder, []).append(entry)
        elif entry.kind in ANSWERS:
            slots.setdefault(slot_of(entry), []).append(entry)
    attempts = [_transcribed(slot, slots[slot], paper, readings) for slot in sorted(slots)]
    attempts += [_saved(own, paper, settings) for own in saves.values()]
    # A browser's attempt goes before the corrections of it, which bear its time.
    attempts.sort(key=lambda attempt: (attempt.time, WEB not in attempt.sources))
    return [_dated(attempt, attempts) for attempt in attempts]


def _transcribed(
    slot: tuple[str, int, str], entries: Sequence[Entry], paper: str, readings: Sequence[Entry]
) -> Attempt:
    """Merge, cell by cell, what several sources say of one attempt."""
    by_source: dict[str, Cells] = {}
    has_whole = any(entry.value.get(WHOLE) for entry in entries)
    for entry in entries:
        if has_whole and entry.kind == "row" and not entry.value.get(WHOLE):
            continue
        by_source.setdefault(entry.source, {}).update(entry.answers)
    cells, *others = by_source.values()
    named = [entry.paper for entry in entries if entry.paper and entry.value.get("time")]
    attempt = Attempt(slot[2] or min(named, default=paper), slot[0], cells, frozenset(by_source))
    if not others:
        return attempt
    parts = dict.fromkeys(part for given in by_source.values() for part in given)
    texts = {part: [given.get(part, "") for given in by_source.values()] for part in parts}
    # A scanned box that a person has checked is sure, so another source's text must not replace it unseen.
    for reading in readings:
        scanned = by_source.get(SCAN, {}).get(reading.part)
        if scanned is not None and not _is_sure(scanned) and corrects(reading, scanned, attempt.paper):
            others_say = [given.get(reading.part, "") for given in by_source.values()]
            if any(map(_is_sure, others_say)):
                texts[reading.part] = [*others_say, reading.value["text"]]
    return _merged(attempt, texts)


def _is_sure(text: str) -> bool:
    return bool(text) and not text.startswith(UNSURE)


def _merged(attempt: Attempt, texts: Mapping[str, Sequence[str]]) -> Attempt:
    """Give each of these parts its one text or, where they differ, all of them for review."""
    cells, rivals = dict(attempt.cells), {}
    for part, own in texts.items():
        distinct = sorted({" ".join(text.split()): text for text in sorted(own) if text}.values())
        sure = list(filter(_is_sure, distinct)) or distinct
        cells[part] = "".join(sure)
        if len(sure) > 1:
            cells[part], rivals[part] = f"{UNSURE} {' | '.join(sure)}", sure
    return replace(attempt, cells=cells, rivals=rivals)


def rivals_after(rivals: Mapping[str, list[str]], save: Entry) -> dict[str, list[str]]:
    """Give, by part, the other devices' answers that still stand. A save restates those of the parts it touches."""
    untouched = {part: texts for part, texts in rivals.items() if part not in save.value.get("boxes", ())}
    return {**untouched, **save.value.get("rivals", {})}


def _saved(saves: Sequence[Entry], paper: str, settings: Settings) -> Attempt:
    """Date a browser's attempt by the first day that ended with its final texts, so that no change costs nothing."""
    cells: Cells = {}
    rivals: dict[str, list[str]] = {}
    working: list[str] = []
    days = []
    for _, of_day in groupby(saves, lambda save: settings.days_late(datetime.fromisoformat(save.time))):
        for save in of_day:
            cells |= save.answers
            rivals = rivals_after(rivals, save)
            working = save.value.get("working", working)
        held = {*cells.items(), *((part, text) for part, texts in rivals.items() for text in texts)}
        days.append((save.time, held, working))
    time = next(time for time, texts, pages in days if held <= texts and pages == working)
    attempt = Attempt(paper, time, cells, frozenset([WEB]), bool(working))
    return _merged(attempt, {part: [cells.get(part, ""), *texts] for part, texts in rivals.items()})


def _dated(attempt: Attempt, attempts: Sequence[Attempt]) -> Attempt:
    """Make a copy without times as late as the attempt that it repeats."""
    if attempt.time:
        return attempt
    for timed in attempts:
        pairs = [(text, timed.cells.get(part, "")) for part, text in attempt.cells.items() if text]
        if timed.time and any(other for _, other in pairs) and all(agree(*pair) for pair in pairs):
            return replace(attempt, time=timed.time)
    return attempt


def candidates(attempts: Sequence[Attempt], rule: str, penalty_at: Callable[[str], float]) -> list[Attempt]:
    """List the attempts that may count, with their gaps filled. None is empty, and of several the best counts."""
    written = [attempt for attempt in attempts if not attempt.is_empty]
    if rule == "first" and written:
        first, *later = written
        whole, penalty = _completed(first, later), penalty_at(first.time)
        if penalty_at(whole.time) == penalty:
            return [whole]
        # Late answers to its gaps must not cost more than they earn.
        return [_completed(first, [other for other in later if penalty_at(other.time) == penalty]), whole]
    completed = [_completed(attempt, written[:at][::-1]) for at, attempt in enumerate(written)]
    return completed if rule == "best" else completed[-1:]


def _completed(attempt: Attempt, others: Sequence[Attempt]) -> Attempt:
    """Fill an attempt's gaps from others on the same paper, nearest first. It becomes as late as what it takes."""
    if not others or is_from_bank(attempt.paper):
        return attempt
    cells, time = dict(attempt.cells), attempt.time
    for other in others:
        if other.paper != attempt.paper:
            continue
        # Within one source, a box left empty in a new attempt was meant to be.
        is_rival = not attempt.sources.isdisjoint(other.sources)
        for part, text in other.cells.items():
            if not cells.get(part) and not (is_rival and part in attempt.cells):
                cells[part] = text
                if text:
                    time = max(time, other.time)
    return replace(attempt, cells=cells, time=time)
