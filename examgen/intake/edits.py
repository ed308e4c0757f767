"""Sets a file's rows against those that it had when it was last graded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from examgen.record.entries import Entry
from examgen.results.attempts import Cells, filled, slot_of

Group = tuple[str, int, str, str]
"""A holder, a sitting, the time in the row, and an LMS's paper. Only their order tells a group's rows apart."""


class Edit(NamedTuple):
    """One row before and after. A new row has no `old`, and one that has vanished no `new`."""

    old: Entry | None
    new: Entry | None

    @property
    def before(self) -> Cells:
        return filled(self.old.answers) if self.old else {}

    @property
    def after(self) -> Cells:
        return filled(self.new.answers) if self.new else {}

    @property
    def is_change(self) -> bool:
        if not self.old or not self.new:
            return True
        old, new = self.old, self.new
        return (old.source, old.paper, old.value) != (new.source, new.paper, new.value)

    @property
    def written(self) -> Cells:
        """The cells that are filled in or changed."""
        before = self.before
        return {part: text for part, text in self.after.items() if before.get(part) != text}

    @property
    def lost(self) -> Cells:
        """The answers that went with their row, their column or most of their row. That may be another sheet."""
        before, after = self.before, self.after
        cleared = {part: text for part, text in before.items() if part not in after}
        has_columns = self.new and cleared.keys() <= self.new.answers.keys()
        return {} if has_columns and 2 * len(cleared) <= len(before) else cleared

    def described(self) -> Iterator[str]:
        """Name each cell that was changed or cleared, or filled in beside others."""
        if self.old and self.new:
            before = self.before | {"paper": self.old.paper}
            after = (self.after if self.before else {}) | {"paper": self.new.paper}
            for column in before | after:
                if before.get(column, "") != after.get(column, ""):
                    yield f"{self.new.holder} {difference(column, before.get(column, ''), after.get(column, ''))}"


def difference(part: str, old: str, new: str) -> str:
    shown = [repr(text if len(text) <= 30 else f"{text[:29]}…") for text in (old, new)]
    return f"{part} {' → '.join(shown)}"


def edits(old: Iterable[Entry], new: Iterable[Entry]) -> list[Edit]:
    """Pair the rows. A new one takes the attempt of the row that it follows, or else the group's next."""
    before, after = _grouped(old), _grouped(new)
    return [edit for group in before | after for edit in _paired(before.get(group, []), after.get(group, []))]


def _grouped(rows: Iterable[Entry]) -> dict[Group, list[Entry]]:
    """Group the rows. An empty row is kept only where its group has no other."""
    groups: dict[Group, list[Entry]] = defaultdict(list)
    for row in sorted(rows, key=slot_of):
        groups[row.holder, row.sitting, row.value["time"], slot_of(row)[2]].append(row)
    return {group: [row for row in own if filled(row.answers)] or own[-1:] for group, own in groups.items()}


def _paired(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[Edit]:
    # Where there are fewer rows than before, those that have vanished are among the ones that no row repeats.
    present = [filled(row.answers) for row in new]
    vanished = [row for row in old if filled(row.answers) not in present][: max(len(old) - len(new), 0)]
    yield from (Edit(row, None) for row in vanished)
    time, turn = "", -1
    for previous, row in zip_longest((row for row in old if row not in vanished), new):
        if row:
            following = max(time, row.value["time"]), turn + 1
            time, turn = max(following, slot_of(previous)[:2]) if previous else following
            row = row._replace(value=row.value | {"attempt": [time, turn]})
        yield Edit(previous, row)
