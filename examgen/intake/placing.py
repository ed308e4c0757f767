"""Gives each row of a sheet to its student, sitting and paper, by what the row says and nothing else."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from examgen.errors import naming, suggestion
from examgen.exam.paper import is_code
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import timestamp
from examgen.record.entries import Entry
from examgen.record.erasure import ERASED, fingerprint, row_name
from examgen.results.attempts import Cells, filled
from examgen.results.identity import Stray
from examgen.results.ledger import Ledger
from examgen.tables.sheets import SheetRow


class Placed(NamedTuple):
    """A row, and whose it is."""

    holder: str
    sittings: Sequence[int]
    """Those that it could belong to."""
    paper: str
    time: str
    answers: Cells
    place: str
    tab: str = ""
    is_whole: bool = False
    """From the one download in which Moodle drops nothing, so it overrules the others."""


class Loaded(NamedTuple):
    """What one file holds."""

    rows: list[Placed]
    strays: list[Entry]
    notes: list[str]
    matched: dict[str, list[Cells]]
    """The rows' answers by the id as typed, since an earlier download may have left the same row unmatched."""

    def matches(self, stray: Entry) -> bool:
        return filled(stray.answers) in map(filled, self.matched.get(stray.value["who"], ()))


class Intake:
    """Places the rows of an exam's sheets, and keeps those that are no one's as strays."""

    def __init__(self, ledger: Ledger) -> None:
        self.record = ledger.record
        self.directory = ledger.directory
        self.papers = papers.issued(self.record)
        self.has_roster = any(head.owner for head in self.papers.values())
        self.sittings: dict[str, dict[int, str]] = {}
        """By student and sitting: the paper that they sat."""
        for seat in ledger.seats:
            self.sittings.setdefault(seat.student.id, {})[seat.sitting] = seat.paper
        self._erased = set(self.record.fact(ERASED, ()))

    def load(self, rows: Iterable[SheetRow]) -> Loaded:
        loaded = Loaded([], [], [], {})
        for row in rows:
            try:
                if row.student or any(row.answers.values()):
                    loaded.rows.append(self._place(row))
                    loaded.matched.setdefault(row.student, []).append(row.answers)
            except Stray as stray:
                self.keep_stray(loaded, row, str(stray))
        # A mistyped id looks the same as a swap of papers, and gives a student a classmate's mark.
        swaps = {
            f"{row.holder} on {owner}'s ({row.place})": None
            for row in loaded.rows
            if row.paper and (owner := self.papers[row.paper].owner) and row.holder not in (owner, row.paper)
        }
        loaded.notes.extend(
            naming("Marked on a classmate's paper (if they did not sit it, mend the row)", swaps)
        )
        return loaded

    def keep_stray(self, loaded: Loaded, row: SheetRow, cause: str) -> None:
        if self.is_erased(row.student) or self.is_erased(row.paper):
            loaded.notes.append(f"{row.place} is an erased student's, so it was not stored. Delete it.")
        else:
            who = {"who": row.student, "name": row.name, "paper": row.paper}
            value = {"answers": row.answers, **who, "cause": f"{row.place}: {cause}"}
            loaded.strays.append(Entry("stray", value=value))

    def is_erased(self, name: str) -> bool:
        return (
            bool(self._erased and name) and fingerprint(self.record.exam.settings.seed, name) in self._erased
        )

    def enrol(self, student: Student) -> None:
        """Add someone to an exam of unnamed papers, which has no roster: its sheets say who sat."""
        papers.enrol(self.record, [student])
        self.directory.add(student)

    def sittings_of(self, id: str) -> list[int]:
        return list(self.sittings.get(id, [1]))

    def _place(self, row: SheetRow) -> Placed:
        who, code = row.student, "".join(row.paper.upper().split())
        if self.is_erased(who) and self.is_erased(row_name(row.answers)):
            raise Stray("it was erased.")
        if code and code not in self.papers:
            cause = "is not one of this exam's" if is_code(code) else "is mistyped"
            raise Stray(f"the paper code {row.paper!r} {cause}.{suggestion(code, self.papers)}")
        if who.upper() in self.papers and code in ("", who.upper()) and not self.directory.matches(who):
            who, code = "", who.upper()
        if who:
            holder, sittings = self._sitter(who, row.name, code)
        elif code and not self.is_erased(code):
            holder, sittings = code, [self.papers[code].sitting]
        else:
            raise Stray("it names neither a student nor a paper.")
        answers = dict.fromkeys(sorted(row.left_out), "") | row.answers
        return Placed(
            holder, sittings, code, timestamp(row.time) if row.time else "", answers, row.place, row.tab
        )

    def _sitter(self, who: str, name: str, code: str) -> tuple[str, list[int]]:
        if code and not self.has_roster and not self.directory.matches(who) and not self.is_erased(who):
            self.enrol(Student(who, name))
        id = self.directory.identify(who)
        if not code:
            if id not in self.sittings:
                raise Stray(f"it does not say which paper {id} sat.")
            return id, self.sittings_of(id)
        own = self.sittings.setdefault(id, {1: code})
        if self.papers[code].owner is not None and self.papers[code].sitting in own:
            return id, [self.papers[code].sitting]
        # A spare serves any sitting, but only one.
        return id, [sitting for sitting, paper in own.items() if paper == code] or list(own)
