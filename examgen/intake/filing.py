"""Works out the entries that a set of sheets adds and takes back, or the question that must be settled first.

A file's rows in force are always the rows that it had when it was last graded. Nothing here touches the record.
"""

import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from examgen.errors import ExamgenError, listing
from examgen.intake.disagreements import as_further_attempt, disagreements, unlike_sources
from examgen.intake.edits import Edit, edits
from examgen.intake.placing import Loaded
from examgen.intake.rows import entry_of, tabs_joined
from examgen.record.entries import SCAN, TEACHER, WEB, Entry, file_name
from examgen.results.attempts import Cells, filled
from examgen.results.sources import REPLACED, short_names

MOST_SHOWN = 5
FURTHER_ATTEMPT = "a row that differs is then a further attempt, and comes last unless it has a time."
_NOT_FILES = {WEB: "the answers saved in the browser", TEACHER: "the answers typed in", SCAN: "the scans"}


class Undecided(ExamgenError):
    """The teacher must say whether the new sheets replace these files, or come as well."""

    def __init__(self, facts: list[str], sources: list[str]) -> None:
        self.facts, self.sources = facts, sources
        replacing = " ".join(f"--replaces {shlex.quote(source)}" for source in sources)
        ways = [f"If this is a corrected version, add {replacing}."] if sources else []
        ways.append(f"If both should count, add --also: {FURTHER_ATTEMPT}")
        super().__init__("\n".join([*facts, f"Nothing was stored. {' '.join(ways)}"]))


class Filing:
    """The entries that bring the ledger up to date with some sheets.

    `sheets` are by source. `stored` are the answers and stray rows in force. It may raise Undecided.
    """

    def __init__(
        self,
        sheets: Mapping[str, Loaded],
        stored: Sequence[Entry],
        *,
        replaces: Collection[str] = (),
        also: bool = False,
        sitting: int | None = None,
    ) -> None:
        self.entries: list[Entry] = []
        self.changes: list[str] = []
        """Each cell that has changed since its file was last graded."""
        self.notes: list[str] = []
        self._replaces, self._also, self._sitting = replaces, also, sitting
        self._by_source: dict[str, list[Entry]] = defaultdict(list)
        self._in_force: dict[str, list[Entry]] = defaultdict(list)
        """By holder: what will be in force, as far as that has been worked out."""
        self._questions: list[tuple[str, str]] = []
        """Each fact, with the source that the new sheets would have to replace."""
        for entry in stored:
            self._by_source[entry.source].append(entry)
            if entry.source not in sheets and entry.source not in replaces:
                self._in_force[entry.holder].append(entry)
        self._names = short_names([*self._by_source, *sheets]) | _NOT_FILES
        replaced = [entry for source in replaces if source not in sheets for entry in self._by_source[source]]
        changed = [
            edit for source, loaded in sheets.items() for edit in self._follow(source, loaded, replaced)
        ]
        self.entries += [entry.undoing(REPLACED) for entry in replaced]
        self._add(changed)
        for source in [] if also else sheets:
            self._ask_if_another_exams(source, changed)
        if self._questions:
            files = dict.fromkeys(source for _, source in self._questions if source not in _NOT_FILES)
            given = {(row.place, part) for row in self._rows_of(sheets) for part in filled(row.answers)}
            costs = [self._cost_of_replacing(file, given) for file in files if file not in sheets]
            facts = [*(fact for fact, _ in self._questions), *filter(None, costs)]
            raise Undecided(facts, [self._names[file] for file in files])
        if sitting:
            self._note_unmoved(sheets, sitting)

    def _follow(self, source: str, loaded: Loaded, replaced: Sequence[Entry]) -> list[Edit]:
        """Take back what a file no longer says. Returns its edits. A new file follows on from those it replaces."""
        old = [entry for entry in self._by_source[source] or replaced if entry.kind == "row"]
        earlier = defaultdict(list)
        for entry in old:
            earlier[entry.holder].append(entry)
        rows = (
            entry_of(row, source, earlier[row.holder], self._in_force[row.holder], self._sitting)
            for row in tabs_joined(loaded.rows)
        )
        changed = []
        for edit in edits(old, filter(None, rows)):
            if edit.is_change:
                changed.append(edit)
            elif edit.old:
                self._in_force[edit.old.holder].append(edit.old)
        self.changes += [line for edit in changed for line in edit.described()]
        self.entries += [edit.old.undoing() for edit in changed if edit.old and edit.old.source == source]
        self._settle_losses(source, changed, self._follow_strays(source, loaded))
        return changed

    def _follow_strays(self, source: str, loaded: Loaded) -> list[Entry]:
        """Bring a file's unmatched rows up to date. Returns those that have vanished and were not mended."""
        old = {repr(entry.value): entry for entry in self._by_source[source] if entry.kind == "stray"}
        new = {repr(entry.value): entry._replace(source=source) for entry in loaded.strays}
        left = [entry for value, entry in old.items() if value not in new]
        # An earlier download may have had a row unmatched whose student has since been enrolled.
        matched = [e for e in self._in_force[""] if loaded.matches(e)]
        self.entries += [entry for value, entry in new.items() if value not in old]
        self.entries += [entry.undoing() for entry in left + matched]
        writers = {entry.value["who"] for entry in loaded.strays}
        texts = [row.answers for row in loaded.rows] + [entry.answers for entry in loaded.strays]
        present = set(map(_fingerprint, texts)) if left else set()
        return [
            entry
            for entry in left
            if filled(entry.answers)
            and entry.value["who"] not in writers
            and _fingerprint(entry.answers) not in present
            and not loaded.matches(entry)
        ]

    def _settle_losses(self, source: str, changed: Sequence[Edit], strays: Sequence[Entry]) -> None:
        """Ask about the answers that a file has lost, or keep them counting if the teacher said so."""
        added = [edit.new for edit in changed if edit.new and not edit.old]
        newest = {row.holder: row.sitting for row in sorted(added, key=lambda row: row.sitting)}
        claimed = {(row.paper, _fingerprint(row.answers)) for row in added if row.paper}
        resat: list[Entry] = []
        lost = list(strays)
        for edit in changed:
            row, cells = edit.old, edit.lost
            # A row that bore only a paper's code has lost nothing when its student's id is filled in.
            if row and row.source == source and cells and (row.holder, _fingerprint(cells)) not in claimed:
                remains = row._replace(value=row.value | {"answers": cells if edit.after else row.answers})
                # One whose place is taken by the student's resit stays with the sitting that it was filed under.
                if row.sitting < newest.get(row.holder, 0):
                    resat.append(remains)
                else:
                    lost.append(remains)
        if source in self._replaces:
            lost = []
        if lost and not self._also:
            whose = listing(dict.fromkeys(row.holder or row.value["who"] for row in lost), MOST_SHOWN)
            fact = f"{self._names[source]} has lost answers that it had when it was last graded: those of {whose}."
            self._questions.append((fact, source))
        elif lost or resat:
            self._keep_apart(source, lost + resat)

    def _keep_apart(self, source: str, rows: Sequence[Entry]) -> None:
        """File rows that have left a sheet under a name of their own, so that they go on counting."""
        names = (f"{source} ({number})" for number in count(1))
        name = next(name for name in names if not self._by_source[name])
        for row in rows:
            self._append(
                Entry(row.kind, row.holder, row.sitting, value=row.value, paper=row.paper, source=name)
            )
        self.notes.append(
            f"The answers that have left {file_name(source)} still count, as {file_name(name)!r}."
        )

    def _add(self, changed: Sequence[Edit]) -> None:
        clashes: dict[tuple[str, str], list[str]] = defaultdict(list)
        for edit in changed:
            if row := edit.new:
                others = [other for other in self._in_force[row.holder] if other.sitting == row.sitting]
                found = list(disagreements(row, edit.written, others))
                self._append(as_further_attempt(row, others) if found else row)
                if not self._also:
                    for source, cell in found:
                        clashes[row.source, source].append(f"{row.holder} {cell}")
        for (source, other), cells in clashes.items():
            fact = f"{self._names[source]} disagrees with {self._names[other]}: {listing(cells, MOST_SHOWN)}."
            self._questions.append((fact, other))

    def _ask_if_another_exams(self, source: str, changed: Sequence[Edit]) -> None:
        """Ask about a new file of timed rows that is unlike the earlier ones: it would displace them in silence."""
        if self._by_source[source]:
            return
        rows = [edit.new for edit in changed if edit.new and edit.new.source == source]
        for other, cells in unlike_sources(rows, self._in_force).items():
            fact = f"{self._names[source]} changes most answers of {self._names[other]}, so it may be another exam's"
            self._questions.append((f"{fact}: {listing(cells, MOST_SHOWN)}.", other))

    def _cost_of_replacing(self, source: str, given: Collection[tuple[tuple[str, int], str]]) -> str:
        """Warn that the new sheets lack some of a file's answers, as one with a single corrected cell does.

        `given` are the places and parts that they fill.
        """
        rows = (entry for entry in self._by_source[source] if entry.kind == "row")
        losers = dict.fromkeys(
            row.holder for row in rows if any((row.place, part) not in given for part in filled(row.answers))
        )
        name = self._names[source]
        return (
            f"Replacing {name} would lose answers that the new file lacks: those of "
            f"{listing(losers, MOST_SHOWN)}. To correct a few cells, edit {name} and grade it again."
            if losers
            else ""
        )

    def _note_unmoved(self, sheets: Collection[str], sitting: int) -> None:
        """Name the files that have no row in the sitting that the teacher named."""
        filed = {row.source for row in self._rows_of(sheets) if row.sitting == sitting}
        self.notes += [
            f"No row of {self._names[source]} is in sitting {sitting}, as a row stays where it was first filed. "
            "To move them, withdraw the file and grade it again."
            for source in sheets
            if source not in filed and self._by_source[source]
        ]

    def _rows_of(self, sheets: Collection[str]) -> list[Entry]:
        return [row for own in self._in_force.values() for row in own if row.source in sheets]

    def _append(self, row: Entry) -> None:
        self.entries.append(row)
        self._in_force[row.holder].append(row)


def _fingerprint(answers: Cells) -> frozenset[tuple[str, str]]:
    return frozenset(filled(answers).items())
