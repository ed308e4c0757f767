"""Takes a sheet's rows into the record, giving each to its student and paper."""

from collections import defaultdict

from examgen.errors import suggestion
from examgen.exam import papers
from examgen.exam.paper import digest, is_code
from examgen.exam.record import Record, timestamp, to_json
from examgen.exam.student import Student
from examgen.exam.submissions import submit
from examgen.exchange.roster import identities
from examgen.exchange.sheets import SheetRow

MOST_SUGGESTIONS = 50  # finding a near id costs a pass over the class

Place = tuple[str | None, int, str | None]
"""A submission's student, sitting and paper."""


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
        self.suggestions = 0

    def take(self, source: str, rows: list[SheetRow]) -> list[str]:
        """Store the rows that are new since this source was last read. Returns notes for the teacher."""
        notes = []
        with self.record.transaction():
            self.record.db.execute("UPDATE strays SET settled = 1 WHERE source = ?", (source,))
            placed: dict[str | None, list[tuple[Place, SheetRow]]] = defaultdict(list)
            for row in rows:
                if not row.student and not any(row.answers.values()):
                    continue
                try:
                    place = self._place(row)
                    placed[place[0] or place[2]].append((place, row))
                except Stray as stray:
                    self.keep_stray(source, row, str(stray))
            unused = {
                part for row in rows[:1] for part in row.answers if not any(r.answers.get(part) for r in rows)
            }
            for who, own_rows in placed.items():
                self._store(source, own_rows, unused if len(placed) > 1 else set())
                if len(own_rows) > 1:
                    places = "; ".join(row.place for _, row in own_rows[:4])
                    rule = self.record.exam.settings.submission
                    notes.append(f"{who} has {len(own_rows)} submissions ({places}). The {rule} counts.")
        return notes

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

    def _place(self, row: SheetRow) -> Place:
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
            return None, self.papers[code].sitting, code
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
        if code and self.papers[code].owner:
            return id, self.papers[code].sitting, code
        return id, self.latest_sitting.get(id, 1), code or None

    def _store(self, source: str, rows: list[tuple[Place, SheetRow]], unused: set[str]) -> None:
        """`unused` columns are empty for everyone: they are someone else's to fill in, so they erase nothing."""
        student, _, paper = rows[0][0]
        content = digest([(row.paper, sorted(row.answers.items()), row.time) for _, row in rows])
        query = f"SELECT id, source, digest FROM submissions WHERE {'student' if student else 'paper'} = ? ORDER BY id"
        earlier = self.record.db.execute(query, (student or paper,)).fetchall()
        from_here = [submission for submission in earlier if submission[1] == source]
        if content in [submission[2] for submission in from_here[-1:] or earlier[-1:]]:
            return
        query = "SELECT part FROM answers WHERE submission = ? AND typed != ''"
        spared = unused and unused & {
            part for id, *_ in earlier for (part,) in self.record.db.execute(query, (id,))
        }
        for (student, sitting, paper), row in rows:
            if earlier and paper and self.papers[paper].owner == student and not any(row.answers.values()):
                paper = None  # an untouched row of the blank sheet does not undo a swap
            answers = {part: typed for part, typed in row.answers.items() if part not in spared}
            time = timestamp(row.time)
            submit(
                self.record,
                answers,
                student=student,
                sitting=sitting,
                paper=paper,
                source=source,
                digest=content,
                time=time,
                stamped=row.time is not None,
            )


def unsettled_strays(record: Record) -> list[str]:
    return [message for (message,) in record.db.execute("SELECT message FROM strays WHERE NOT settled")]


def loosely(identity: str) -> str:
    """Spreadsheets drop leading zeros, and people change letter case."""
    return identity.casefold().lstrip("0") or "0"
