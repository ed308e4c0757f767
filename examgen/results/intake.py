"""Takes a sheet's rows into the record, giving each to its student and paper."""

from collections import defaultdict

from examgen.errors import suggestion
from examgen.exam.paper import is_code
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record, to_json
from examgen.results.sheet_history import Placed, SheetHistory
from examgen.tables.roster import identities
from examgen.tables.sheets import SheetRow

MOST_SUGGESTIONS = 50  # finding a near id costs a pass over the class


class Stray(Exception):
    """A row that cannot be given to anyone."""


class Intake:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.students = papers.students(record)
        self.papers = papers.issued(record)
        self.latest_sitting = {head.owner: head.sitting for head in self.papers.values() if head.owner}
        self.known_as: dict[str, set[str]] = defaultdict(set)
        for student in self.students.values():
            for identity in identities(student):
                self.known_as[loosely(identity)].add(student.id)
        query = "SELECT DISTINCT student FROM submissions WHERE paper IS NOT NULL"
        self.seated = {*self.latest_sitting, *(id for (id,) in record.db.execute(query))}
        self.suggestions = 0
        self.history = SheetHistory(record)

    def take(self, source: str, rows: list[SheetRow]) -> list[str]:
        """Store the rows that are new since this source was last read. Returns notes for the teacher."""
        placed, strays = [], []
        with self.record.transaction():
            for row in rows:
                try:
                    if row.student or any(row.answers.values()):
                        placed.append(self._place(row))
                except Stray as stray:
                    strays.append((row, str(stray)))
            continues = self.history.store(source, placed)
            self.record.db.execute("UPDATE strays SET settled = 1 WHERE source = ?", (source,))
            # A stray may have been mended in a copy of its file.
            mended = {
                to_json(row.answers) for row in rows if continues or self.history.is_personal(row.answers)
            }
            query = "SELECT rowid, answers FROM strays WHERE NOT settled"
            settled = [(id,) for id, answers in self.record.db.execute(query) if answers in mended]
            self.record.db.executemany("UPDATE strays SET settled = 1 WHERE rowid = ?", settled)
            for row, cause in strays:
                self.keep_stray(source, row, cause)
        places = defaultdict(list)
        for entry in placed:
            places[entry.student or entry.paper, entry.sittings[-1]].append(entry.row.place)
        rule = self.record.exam.settings.submission
        return [
            f"{who} has {len(own)} submissions ({'; '.join(own[:4])}). The {rule} counts."
            for (who, _), own in places.items()
            if len(own) > 1
        ]

    def keep_stray(self, source: str, row: SheetRow, cause: str) -> None:
        values = (source, row.student, to_json(row.answers), f"{row.place}: {cause}")
        self.record.db.execute("REPLACE INTO strays VALUES (?, ?, ?, ?, 0)", values)

    def settle_stray(self, row: SheetRow) -> None:
        """Whichever file brought it, since each download of a report has a new name."""
        query = "UPDATE strays SET settled = 1 WHERE student = ? AND answers = ?"
        self.record.db.execute(query, (row.student, to_json(row.answers)))

    def identify(self, typed: str) -> str:
        """The id of the student whom an id, a login or an e-mail address means."""
        if typed in self.students:
            return typed
        matches = self.known_as.get(loosely(typed), set())
        if len(matches) == 1:
            return next(iter(matches))
        if matches:
            raise Stray(f"{typed!r} could be {' or '.join(sorted(matches)[:3])}.")
        self.suggestions += 1
        hint = suggestion(typed, self.students) if self.suggestions <= MOST_SUGGESTIONS else ""
        raise Stray(f"unknown student {typed!r}.{hint}")

    def _place(self, row: SheetRow) -> Placed:
        code = "".join(row.paper.upper().split())
        if code and code not in self.papers:
            cause = "is not one of this exam's" if is_code(code) else "is mistyped"
            raise Stray(f"the paper code {row.paper!r} {cause}.{suggestion(code, self.papers)}")
        who = row.student
        if who not in self.students and who.upper() in self.papers and code in ("", who.upper()):
            who, code = "", who.upper()
        if not who:
            if not code:
                raise Stray("it names neither a student nor a paper.")
            return Placed(row, None, [self.papers[code].sitting], code)
        if (
            code
            and not self.latest_sitting
            and who not in self.students
            and loosely(who) not in self.known_as
        ):
            # An exam of unnamed papers has no roster; its sheet says who sat.
            self.students[who] = Student(who, row.name)
            self.known_as[loosely(who)].add(who)
            papers.enrol(self.record, [self.students[who]])
        id = self.identify(who)
        sittings = range(1, self.latest_sitting.get(id, 1) + 1)
        if not code and id not in self.seated:
            raise Stray(f"it does not say which paper {id} sat.")
        self.seated.add(id)
        if not code:
            return Placed(row, id, sittings, None)
        head = self.papers[code]
        if head.owner is None:  # a spare serves any sitting, but only one
            query = "SELECT sitting FROM submissions WHERE student = ? AND paper = ?"
            return Placed(
                row, id, self.record.db.execute(query, (id, code)).fetchone() or sittings[-1:], code
            )
        # An untouched row of the blank sheet does not undo a swap.
        untouched = head.owner == id and row.answers and not any(row.answers.values())
        return Placed(row, id, [head.sitting], None if untouched else code)


def unsettled_strays(record: Record) -> list[str]:
    return [message for (message,) in record.db.execute("SELECT message FROM strays WHERE NOT settled")]


def loosely(identity: str) -> str:
    """Spreadsheets drop leading zeros, and people change letter case."""
    return identity.casefold().lstrip("0") or "0"
