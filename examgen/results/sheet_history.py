"""Stores what is new in a sheet, by setting it against the same file, or its original, as last read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from examgen.exam.paper import digest
from examgen.marking.marker import mark_problem
from examgen.record import papers
from examgen.record.connection import Record, timestamp
from examgen.record.submissions import Submission, answers_of, refile, submit
from examgen.tables.sheets import SheetRow

CHANCE_FITS = 1.5  # one answer may fit a paper that it was not written for

Written = frozenset[tuple[str, str]]


class Placed(NamedTuple):
    """A row, and whose it is."""

    row: SheetRow
    student: str | None
    sittings: Sequence[int]
    """Those that it could belong to, in order."""
    paper: str | None

    @property
    def writer(self) -> str | None:
        return self.student or self.paper

    @property
    def time(self) -> str | None:
        return timestamp(self.row.time) if self.row.time else None

    @property
    def digest(self) -> int:
        return digest((self.student, self.row.paper, sorted(self.row.answers.items()), self.time))


def written(answers: Mapping[str, str]) -> Written:
    return frozenset(pair for pair in answers.items() if pair[1])


class SheetHistory:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.db = record.db
        self.varied = [problem for problem in record.exam.problems if not problem.pinned]
        self.varied_parts = {part.id for problem in self.varied for part in problem.parts}
        self.news: dict[str, dict[str, None]] = defaultdict(dict)
        """For the teacher: under each sentence, whom it concerns."""

    def is_personal(self, answers: Mapping[str, str]) -> bool:
        """Whether no one else would write the same by chance."""
        return not self.record.exam.settings.versions and any(map(answers.get, self.varied_parts))

    def store(self, source: str, rows: Sequence[Placed]) -> bool:
        """Returns whether the file continues one that was read before, under any name."""
        file, by_digest = digest(source), {placed.digest: placed for placed in rows}
        filled = {row for row, placed in by_digest.items() if any(placed.row.answers.values())}
        own = self._rows_of(file)
        before = own or self._original(filled, set(by_digest))
        continues = not filled.isdisjoint(before)

        # `held` gives each row's submission; `gone` has those of `before` that no row holds any more.
        held = self._recognised(by_digest, before, set(own.values()))
        gone = {id: self._submission(id) for id in sorted(set(before.values()) - set(held.values()))}
        if new := {row: placed for row, placed in by_digest.items() if row not in held}:
            held |= self._correct(new, gone, continues)
        replaced = {
            old.student or old.paper: old
            for old in gone.values()
            if continues and written(answers_of(self.record, old))
        }

        by_writer: dict[str | None, list[Placed]] = defaultdict(list)
        for placed in rows:
            by_writer[placed.writer].append(placed)
        used = {part for placed in rows for part, typed in placed.row.answers.items() if typed}
        for writer, own_rows in by_writer.items():
            self._add(source, own_rows, held, replaced.get(writer), used if len(by_writer) > 1 else None)
        superseding = {by_digest[row].writer for row in filled if row in new or not by_digest[row].time}
        for writer in replaced:
            if writer not in superseding:
                self._tell("Rows have left the sheet, but still count for", writer)

        self.db.execute("DELETE FROM sheet_rows WHERE file = ?", (file,))
        self.db.executemany("INSERT INTO sheet_rows VALUES (?, ?, ?)", [(file, *p) for p in held.items()])
        return continues

    def _recognised(self, rows: dict[int, Placed], before: dict[int, int], own: set[int]) -> dict[int, int]:
        """The submissions of the rows that are not new. `own` are those last read from this very file."""
        held = {row: before[row] for row in rows if row in before}
        for row, placed in rows.items():
            # A fresh download does not undo what was corrected in the last one.
            if placed.time and row not in held and (id := self._stored_as(row)) and id not in own:
                held[row] = id
        return held

    def _original(self, filled: set[int], rows: set[int]) -> dict[int, int]:
        """The rows of the last file of which this one is a changed copy."""
        query = "SELECT rowid, file FROM sheet_rows WHERE digest = ?"
        sharing = [found for row in filled for found in self.db.execute(query, (row,))]
        original = self._rows_of(max(sharing)[1]) if sharing else {}
        return {} if original.keys() == rows else original

    def _correct(
        self, new: dict[int, Placed], gone: dict[int, Submission], continues: bool
    ) -> dict[int, int]:
        """Apply the new rows that are old ones with another id or paper, or with other answers at the same time.

        Those that they correct leave `gone`. Returns their submissions by row.
        """
        candidates: dict[object, list[Submission]] = defaultdict(list)
        rewritten = {placed.student for placed in new.values() if any(placed.row.answers.values())}
        for old in gone.values():
            answers, time = answers_of(self.record, old), old.time if old.stamped else None
            content = written(answers), time
            clues: list[object] = [(content, who, old.sitting) for who in (old.student, old.paper) if who]
            if self.is_personal(answers) or (continues and content[0] and old.student not in rewritten):
                clues.append(content)
            if time:
                clues.append((old.student, time))
            for clue in clues:
                candidates[clue].append(old)
        corrected = {}
        for row, placed in new.items():
            content = written(placed.row.answers), placed.time
            clues = [(content, who, n) for who in (placed.student, placed.paper) for n in placed.sittings]
            clues += [content, (placed.student, placed.time)]
            found = (old for clue in clues for old in candidates.get(clue, ()) if old.id in gone)
            if match := next(found, None) or self._renamed(placed):
                gone.pop(match.id, None)
                self._refile(match, placed)
                corrected[row] = match.id
        return corrected

    def _renamed(self, placed: Placed) -> Submission | None:
        """A student's own file may have been renamed to correct its id. A copier's does not fit their paper."""
        answers = placed.row.answers
        old = self._of_vanished_files.pop(written(answers), None) if self._of_vanished_files else None
        if not old or not old.student or not placed.student or not self.is_personal(answers):
            return None
        fit = self._fit(answers, placed.student, placed.sittings[-1])
        return old if fit > self._fit(answers, old.student, old.sitting) + CHANCE_FITS else None

    @cached_property
    def _of_vanished_files(self) -> dict[Written, Submission]:
        query = "SELECT source, id FROM submissions WHERE digest GROUP BY source HAVING count(DISTINCT student) = 1"
        vanished = (
            self._submission(id) for source, id in self.db.execute(query) if not Path(source).exists()
        )
        return {written(answers_of(self.record, old)): old for old in vanished}

    def _refile(self, old: Submission, placed: Placed) -> None:
        answers = placed.row.answers
        sitting = self._sitting(placed, old.sitting)
        versions = [old]
        if old.student and old.student != placed.student and any(answers.values()):
            self._tell("Answers moved to the id that they now have", f"{old.student} → {placed.writer}")
            # So do the earlier states of a row that was typed in stages.
            for other in self._submissions_of(old.student) if self.is_personal(answers) else ():
                earlier = written(answers_of(self.record, other))
                is_draft = other.id < old.id and other.source == old.source and not self._is_held(other, old)
                if is_draft and 2 * len(earlier & written(answers)) > len(earlier):
                    versions.append(other)
        for version in versions:
            changes = answers if version is old else {}
            refile(self.record, version, changes, student=placed.student, sitting=sitting, paper=placed.paper)

    def _is_held(self, submission: Submission, beside: Submission) -> bool:
        """Whether one file had both, as rows of their own."""
        query = "SELECT 1 FROM sheet_rows a JOIN sheet_rows b USING (file) WHERE a.submission = ? AND b.submission = ?"
        return bool(self.db.execute(query, (submission.id, beside.id)).fetchone())

    def _add(
        self,
        source: str,
        rows: Sequence[Placed],
        held: dict[int, int],
        replaced: Submission | None,
        used: set[str] | None,
    ) -> None:
        """Store one student's new rows, noting them in `held`. Only `used` columns can erase an earlier answer."""
        # Without times the order of the rows decides, so all after a new one are stored again.
        first = next((at for at, placed in enumerate(rows) if placed.digest not in held), None)
        if first is None and not replaced:
            return
        due = [p for p in rows[-1 if first is None else first :] if not p.time or p.digest not in held]
        earlier = self._submissions_of(rows[0].student, rows[0].paper)
        if earlier and not replaced and self._stored_as(rows[-1].digest) == earlier[-1].id:
            known = {placed.digest: id for placed in due if (id := self._stored_as(placed.digest))}
            if len(known) == len(due):  # the same rows under another file name
                held |= known
                return
        for placed in due:
            sitting = self._sitting(placed, replaced.sitting if replaced else placed.sittings[-1])
            answered = dict(self._written_in(earlier, sitting))
            answers = dict.fromkeys(placed.row.left_out - answered.keys(), "") | {
                part: typed
                for part, typed in placed.row.answers.items()
                if used is None or part in used or part not in answered
            }
            if any(answers.values()) and any(answered.get(p, typed) != typed for p, typed in answers.items()):
                rule = self.record.exam.settings.submission
                self._tell(f"Handed in again with other answers, of which the {rule} count", placed.writer)
            held[placed.digest] = submit(
                self.record,
                answers,
                student=placed.student,
                sitting=sitting,
                paper=placed.paper,
                source=source,
                digest=placed.digest,
                time=placed.time,
                stamped=placed.time is not None,
            )

    def _sitting(self, placed: Placed, likely: int) -> int:
        """The likely one, unless the answers clearly belong to another."""
        if len(placed.sittings) == 1 or not placed.student:
            return placed.sittings[0]
        student, answers = placed.student, placed.row.answers
        earlier = self._submissions_of(student)

        def evidence(sitting: int) -> float:
            repeated = written(answers).intersection(self._written_in(earlier, sitting))
            fit = self._fit(answers, student, sitting) + sum(
                part in self.varied_parts for part, _ in repeated
            )
            return fit + CHANCE_FITS * (sitting == likely)

        sitting = max(reversed(placed.sittings), key=evidence)
        self._tell(f"Rows that name no paper were taken for sitting {sitting}", student)
        return sitting

    def _fit(self, answers: Mapping[str, str], student: str, sitting: int) -> int:
        """How many answers are right on a student's own paper, of those that differ between papers."""
        query = "SELECT code FROM papers WHERE owner = ? AND sitting = ?"
        return sum(
            mark.verdict == "right"
            for (code,) in self.db.execute(query, (student, sitting)).fetchall()
            for problem, variant in zip(
                self.record.exam.problems, papers.variants(self.record, code), strict=True
            )
            if not problem.pinned
            for mark in mark_problem(self.record.exam, problem, variant, answers)
        )

    def _tell(self, sentence: str, whom: str | None) -> None:
        self.news[sentence][whom or ""] = None

    def _written_in(self, submissions: Iterable[Submission], sitting: int) -> list[tuple[str, str]]:
        return [p for s in submissions if s.sitting == sitting for p in written(answers_of(self.record, s))]

    def _rows_of(self, file: int) -> dict[int, int]:
        return dict(self.db.execute("SELECT digest, submission FROM sheet_rows WHERE file = ?", (file,)))

    def _stored_as(self, row: int) -> int | None:
        query = "SELECT id FROM submissions WHERE digest = ? UNION SELECT submission FROM sheet_rows WHERE digest = ?"
        return max((id for (id,) in self.db.execute(query, (row, row))), default=None)

    def _submission(self, id: int) -> Submission:
        return Submission(*self.db.execute("SELECT * FROM submissions WHERE id = ?", (id,)).fetchone())

    def _submissions_of(self, student: str | None, paper: str | None = None) -> list[Submission]:
        query = f"SELECT * FROM submissions WHERE {'student' if student else 'paper'} = ? ORDER BY id"
        return [Submission(*row) for row in self.db.execute(query, (student or paper,))]
