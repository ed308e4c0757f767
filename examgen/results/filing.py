"""Works out the entries that a set of sheets adds and takes back, or the question that must be settled first.

A file's rows in force are always the rows that it had when it was last graded. Nothing here touches the record.
"""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PureWindowsPath

from examgen.errors import ExamgenError, listing
from examgen.record.entries import SCAN, TEACHER, WEB, Entry
from examgen.record.papers import is_from_bank
from examgen.results.attempts import WHOLE, Cells, agree, slot_of
from examgen.results.intake import Loaded, Placed, stray_key

MOST_SHOWN = 5
Group = tuple[str, int, str, str]
"""A holder, a sitting, the time in the row, and an LMS's paper. A file's rows in one group are told apart by order."""


class Undecided(ExamgenError):
    """The teacher must say whether the new sheets replace the sources named, or come as well."""

    def __init__(self, facts: list[str], paths: list[str]) -> None:
        sources = list(map(file_name, paths))
        self.facts, self.paths, self.sources = facts, paths, sources
        replacing = " ".join(f"--replaces {shlex.quote(name)}" for name in sources)
        ways = [f"If this is a corrected version, add {replacing}."] if sources else []
        ways.append("If both should count, add --also: a row that differs is then a further attempt.")
        super().__init__("\n".join([*facts, f"Nothing was stored. {' '.join(ways)}"]))


@dataclass
class Filing:
    entries: list[Entry] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    """Each cell that has changed since the file was last graded."""
    notes: list[str] = field(default_factory=list)


def file_name(source: str) -> str:
    """Leave out a source's folders, which are the teacher's business."""
    return PureWindowsPath(source).name  # which splits at / too


def file_sheets(
    sheets: Mapping[str, Loaded],
    stored: Sequence[Entry],
    *,
    replaces: Collection[str] = (),
    also: bool = False,
    sitting: int | None = None,
) -> Filing:
    """`sheets` are by source. `stored` are the answers and stray rows in force."""
    return _Filer(stored, sheets, replaces, also, sitting).run()


def _filled(answers: Cells) -> Cells:
    return {part: text for part, text in answers.items() if text}


def _group(entry: Entry) -> Group:
    return entry.holder, entry.sitting, entry.value["time"], slot_of(entry)[2]


def _is_same_row(entry: Entry, row: Placed) -> bool:
    return (entry.paper, entry.value["time"], _filled(entry.value["answers"])) == (
        row.paper,
        row.time,
        _filled(row.answers),
    )


class _Filer:
    def __init__(
        self,
        stored: Sequence[Entry],
        sheets: Mapping[str, Loaded],
        replaces: Collection[str],
        also: bool,
        sitting: int | None,
    ) -> None:
        self.sheets, self.replaces, self.also, self.sitting = sheets, replaces, also, sitting
        self.stored = stored
        self.by_holder: dict[str, list[Entry]] = defaultdict(list)
        """What will be in force, as far as it has been worked out."""
        self.before: dict[str, list[Entry]] = defaultdict(list)
        """By source: what the files now graded or replaced held."""
        for entry in stored:
            is_due = entry.source in sheets or entry.source in replaces
            (self.before[entry.source] if is_due else self.by_holder[entry.holder]).append(entry)
        self.filing = Filing()
        self.fresh: list[tuple[Entry, Cells]] = []
        """The rows that are new or changed, with their cells that are."""
        self.facts: list[str] = []
        self.in_question: dict[str, None] = {}

    def run(self) -> Filing:
        replaced = [
            entry for source in self.replaces if source not in self.sheets for entry in self.before[source]
        ]
        forerunners = [entry for entry in replaced if entry.kind == "row"]
        for source, loaded in self.sheets.items():
            self._file(source, loaded, forerunners)
        self.filing.entries += [entry.undoing("replaced") for entry in replaced]
        self._add_fresh_rows()
        if self.facts:
            raise Undecided(self.facts, list(self.in_question))
        return self.filing

    def _file(self, source: str, loaded: Loaded, forerunners: list[Entry]) -> None:
        own = [entry for entry in self.before[source] if entry.kind == "row"]
        earlier: dict[str, list[Entry]] = defaultdict(list)
        for entry in own or forerunners:
            earlier[entry.holder].append(entry)
        rows = [self._entry(source, row, earlier[row.holder]) for row in _tabs_joined(loaded.rows)]
        new, old = _grouped(filter(None, rows)), _grouped(own or forerunners)
        gone: list[tuple[Entry, Cells]] = []
        for group in {**old, **new}:
            gone += self._follow(old.get(group, []), new.get(group, []))
        # A row whose place is taken by the student's resit stays with the sitting that it was filed under.
        newest = {group[0]: group[1] for group in sorted(new.keys() - old.keys())}
        resat = {(holder, sitting) for holder, sitting, *_ in old if sitting < newest.get(holder, 0)}
        claimed = {(row.paper, *_filled(row.answers).items()) for row in loaded.rows}
        gone = [
            (entry, cells)
            for entry, cells in gone
            if entry.source == source
            and not (entry.holder == entry.paper and (entry.paper, *cells.items()) in claimed)
        ]
        self._settle_gone(source, gone + self._strays(source, loaded), resat)

    def _entry(self, source: str, row: Placed, earlier: Sequence[Entry]) -> Entry | None:
        if is_from_bank(row.paper):  # a report's times depend on who downloads it, and where
            twins = (
                e for e in [*earlier, *self.by_holder[row.holder]] if e.paper == row.paper and e.kind == "row"
            )
            times = [e.value["time"] for e in twins if e.value["answers"] == row.answers]
            row = row._replace(time=times[0]) if times and row.time not in times else row
        sitting = self._sitting_of(row, earlier)
        value: dict[str, object] = {"answers": row.answers, "time": row.time, "attempt": [row.time, 0]}
        if row.is_whole:
            value[WHOLE] = True
        return (
            Entry("row", row.holder, sitting, value=value, paper=row.paper, source=source)
            if sitting
            else None
        )

    def _sitting_of(self, row: Placed, earlier: Sequence[Entry]) -> int | None:
        """Give None for an empty row whose sitting is unclear, since it says nothing."""
        same = [e for e in earlier if _is_same_row(e, row) and e.sitting in row.sittings]
        if self.sitting in row.sittings and not same:
            return self.sitting
        if len(row.sittings) == 1:
            if self.sitting and not earlier and not row.paper and any(row.answers.values()):
                raise ExamgenError(f"{row.place}: {row.holder} has no paper in sitting {self.sitting}.")
            return row.sittings[0]
        timed = [
            e for e in [*earlier, *self.by_holder[row.holder]] if row.time and e.value.get("time") == row.time
        ]
        latest = [e for e in earlier if e.sitting == row.sittings[-1] and not row.time]
        if known := same or timed or (latest if latest == earlier else ()):
            return known[0].sitting
        if not any(row.answers.values()) and not row.paper:
            return None
        raise ExamgenError(
            f"{row.place}: {row.holder} has had a resit, and the row does not say which sitting it is of. "
            "Nothing was stored. Put the code of the student's own paper in a column `paper`, "
            "or name the sitting of all new and changed rows with --sitting."
        )

    def _follow(self, old: list[Entry], new: list[Entry]) -> list[tuple[Entry, Cells]]:
        """Pair a group's rows with those that it had. Returns the answers that have vanished, with their rows."""
        texts = [_filled(entry.value["answers"]) for entry in new]
        written = [entry for entry in old if any(entry.value["answers"].values())]
        missing = [entry for entry in written if _filled(entry.value["answers"]) not in texts]
        dropped = missing[: max(len(written) - sum(map(bool, texts)), 0)]
        gone = [(entry, _filled(entry.value["answers"])) for entry in dropped]
        remaining = [entry for entry in old if entry not in dropped]
        self.filing.entries += [
            e.undoing() for e in dropped + remaining[len(new) :] if e.source in self.sheets
        ]
        slot = (new[0].value["time"], -1) if new else ("", 0)
        for at, entry in enumerate(new):
            previous = remaining[at] if at < len(remaining) else None
            slot = max((slot[0], slot[1] + 1), slot_of(previous)[:2] if previous else slot)
            entry.value["attempt"] = list(slot)
            if previous and previous[:9] == entry[:9]:
                self.by_holder[entry.holder].append(previous)
                continue
            was, now = (_filled(previous.value["answers"]) if previous else {}), texts[at]
            self.fresh.append((entry, {part: text for part, text in now.items() if was.get(part) != text}))
            if previous and previous.source in self.sheets:
                self.filing.entries.append(previous.undoing())
                if was.keys().isdisjoint(now) or not was.keys() <= entry.value["answers"].keys():
                    gone += (
                        [(previous, lost)] if (lost := {p: t for p, t in was.items() if p not in now}) else []
                    )
            if previous:
                self._note_changes(
                    entry.holder, was | {"paper": previous.paper}, now | {"paper": entry.paper}
                )
        return gone

    def _note_changes(self, holder: str, was: Cells, now: Cells) -> None:
        for part in {**was, **now} if len(was) > 1 else ["paper"]:
            if (old := was.get(part, "")) != (new := now.get(part, "")):
                self.filing.changes.append(f"{holder} {part} {_short(old)} → {_short(new)}")

    def _strays(self, source: str, loaded: Loaded) -> list[tuple[Entry, Cells]]:
        """Bring the file's unmatched rows up to date. Returns those that have vanished and were not mended."""
        old = [entry for entry in self.before[source] if entry.kind == "stray"]
        values = {repr(entry.value) for entry in old}
        self.filing.entries += [
            e._replace(source=source) for e in loaded.strays if repr(e.value) not in values
        ]
        values = {repr(entry.value) for entry in loaded.strays}
        left = [entry for entry in old if repr(entry.value) not in values]
        self.filing.entries += [entry.undoing() for entry in left]
        present = [row.answers for row in loaded.rows] + [entry.value["answers"] for entry in loaded.strays]
        answers = {frozenset(_filled(cells).items()) for cells in present}
        writers = {entry.value["who"] for entry in loaded.strays}
        for entry in [*left, *self.by_holder[""]]:
            if stray_key(entry.value["who"], entry.value["answers"]) in loaded.matched:
                writers.add(entry.value["who"])
                self.filing.entries += [entry.undoing()] if entry.source != source else []
        return [
            (entry, cells)
            for entry in left
            if (cells := _filled(entry.value["answers"]))
            and frozenset(cells.items()) not in answers
            and entry.value["who"] not in writers
        ]

    def _settle_gone(
        self, source: str, gone: list[tuple[Entry, Cells]], resat: Collection[tuple[str, int]]
    ) -> None:
        if source in self.replaces:
            gone = [(entry, cells) for entry, cells in gone if (entry.holder, entry.sitting) in resat]
        name = file_name(source)
        unexplained = [entry for entry, _ in gone if (entry.holder, entry.sitting) not in resat]
        if unexplained and not self.also:
            whose = listing(
                dict.fromkeys(entry.holder or entry.value["who"] for entry in unexplained), MOST_SHOWN
            )
            self.facts.append(
                f"{name} has lost answers that it had when it was last graded: those of {whose}."
            )
            self.in_question[source] = None
        elif gone:
            taken = {entry.source for entry in self.stored}
            kept = next(kept for number in count(1) if (kept := f"{source} ({number})") not in taken)
            for entry, cells in gone:
                answers = cells if cells != _filled(entry.value["answers"]) else entry.value["answers"]
                copy = Entry(*entry[:4], entry.value | {"answers": answers}, paper=entry.paper, source=kept)
                self.filing.entries.append(copy)
                self.by_holder[entry.holder].append(copy)
            self.filing.notes.append(
                f"The answers that have left {name} still count, as {file_name(kept)!r}."
            )

    def _add_fresh_rows(self) -> None:
        differences: dict[tuple[str, str], list[str]] = defaultdict(list)
        for entry, cells in self.fresh:
            others = [other for other in self.by_holder[entry.holder] if other.sitting == entry.sitting]
            found = list(_differences(entry, cells, others))
            if found and self.also:
                entry.value["attempt"] = _further(entry, others)
            elif found:
                for source, difference in found:
                    differences[entry.source, source].append(f"{entry.holder} {difference}")
            self.by_holder[entry.holder].append(entry)
            self.filing.entries.append(entry)
        for (source, other), cells_named in differences.items():
            rival = {WEB: "the answers saved in the browser", TEACHER: "the answers typed in"}.get(other)
            self.facts.append(
                f"{file_name(source)} disagrees with {rival or file_name(other)}: {listing(cells_named, MOST_SHOWN)}."
            )
            if not rival:
                self.in_question[other] = None


def _tabs_joined(rows: Sequence[Placed]) -> list[Placed]:
    """Join a student's rows on different tabs of a workbook, unless they disagree."""
    joined: list[Placed] = []
    first: dict[tuple[str, str, str], int] = {}
    for row in rows:
        at = first.setdefault((row.holder, row.paper, row.time), len(joined))
        other = joined[at] if at < len(joined) else row
        if other.tab != row.tab and all(
            agree(text, other.answers.get(part, "")) for part, text in row.answers.items()
        ):
            joined[at] = other._replace(
                answers=row.answers | other.answers | _filled(row.answers), tab=row.tab
            )
        else:
            joined.append(row)
    return joined


def _grouped(entries: Iterable[Entry]) -> dict[Group, list[Entry]]:
    """An empty row is kept only where its group has no other."""
    groups: dict[Group, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=slot_of):
        groups[_group(entry)].append(entry)
    return {
        group: [entry for entry in rows if any(entry.value["answers"].values())] or rows[-1:]
        for group, rows in groups.items()
    }


def _differences(row: Entry, cells: Cells, others: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """Find where other sources say something else of the same attempt, or of what may be the same."""
    slot = slot_of(row)
    by_source: dict[tuple[str, object], Cells] = defaultdict(dict)
    for other in others:
        # What a scan reads differently goes to review, beside its picture.
        if other.source in (row.source, SCAN) or slot_of(other)[2] != slot[2]:
            continue
        if row.value.get(WHOLE) != other.value.get(WHOLE):
            continue
        is_timed = other.source == WEB or bool(slot_of(other)[0])
        if is_timed != bool(slot[0]) or (other.source != WEB and slot_of(other) == slot):
            by_source[other.source, slot_of(other)] |= other.value["answers"]
    matched = {
        source
        for (source, _), given in by_source.items()
        if all(agree(t, given.get(p, "")) for p, t in cells.items())
    }
    for (source, _), given in by_source.items():
        for part, text in cells.items() if source not in matched else ():
            if not agree(text, given.get(part, "")):
                yield source, f"{part} {_short(given[part])} → {_short(text)}"


def _further(row: Entry, others: Sequence[Entry]) -> list[object]:
    """Give the slot of a further attempt. One without a time comes after all the others, and is as late."""
    slots = [(other.time, 0) if other.source == WEB else slot_of(other)[:2] for other in others]
    time = row.value["time"] or max(slots)[0]
    return [time, max((turn for its_time, turn in slots if its_time == time), default=-1) + 1]


def _short(text: str) -> str:
    return repr(text if len(text) <= 30 else f"{text[:29]}…")
