"""Turns a record of format 1 into format 2, whole or not at all, and keeps the old file beside it."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from examgen.exam.settings import LATER_NAMES
from examgen.record.database import copy_database, create_tables, to_json
from examgen.record.kept_file import KEPT

AUTHOR = "examgen 0.1"
_REPLACED_TABLES = ("sheet_rows", "answers", "submissions", "strays", "clocks", "decisions", "released")


@dataclass
class _Submission:
    id: int
    student: str | None
    sitting: int
    paper: str | None
    source: str
    digest: int | None
    time: str
    stamped: bool
    states: list[tuple[str, dict[str, str], dict[str, bytes]]] = field(default_factory=list)
    """Each change: its time, its answers and its crops."""

    @property
    def holder(self) -> str:
        return self.student or self.paper or ""

    @property
    def answers(self) -> dict[str, str]:
        return {part: text for _, changes, _ in self.states for part, text in changes.items()}

    @property
    def filled(self) -> dict[str, str]:
        return {part: text for part, text in self.answers.items() if text}


def migrate_format_1(db: sqlite3.Connection, path: Path) -> None:
    db.execute("BEGIN IMMEDIATE")
    with db:
        if db.execute("PRAGMA user_version").fetchone()[0] != 1:
            return  # another process was first
        copy_database(path, path.with_name(KEPT))
        create_tables(db)
        _Migration(db).run()
        for table in _REPLACED_TABLES:
            db.execute(f"DROP TABLE {table}")
        db.executemany("INSERT INTO files VALUES (?, ?)", _written_files(path))


def _written_files(record: Path) -> Iterator[tuple[str, str]]:
    """List the files that examgen wrote, with their checksums.

    Format 1 kept no checksums. Its PDFs are taken as examgen's, and its tables if nothing was saved over them.
    """
    folder, last_written = record.parent, record.stat().st_mtime
    pdfs = (
        "*.pdf",
        *(f"{name}/**/*" for name in ("papers", "solutions", "practice", "bundles", "results/feedback")),
    )
    tables = (
        path for pattern in ("results/*", "links.csv", "candidates.csv") for path in folder.glob(pattern)
    )
    found = [path for pattern in pdfs for path in folder.glob(pattern)]
    for path in found + [path for path in tables if path.stat().st_mtime <= last_written]:
        if path.is_file():
            yield path.relative_to(folder).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest()


class _Migration:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.facts = {name: json.loads(value) for name, value in db.execute("SELECT * FROM facts").fetchall()}
        self.rule = self.facts["settings"]["submission"]
        self.in_sheets = {id for (id,) in db.execute("SELECT submission FROM sheet_rows")}
        self.actions: dict[object, int] = {}

    def run(self) -> None:
        settings = self.facts["settings"]
        for problem in settings["problem"]:
            problem["own_options"] = {name: problem.pop(name) for name in LATER_NAMES if name in problem}
        self.db.execute("UPDATE facts SET value = ? WHERE name = 'settings'", (to_json(settings),))
        for own in self._by_seat().values():
            self._answers(own)
        for source, who, answers, message in self._rows(
            "strays", "source, student, answers, message", "NOT settled"
        ):
            value = {"answers": json.loads(answers), "who": who, "name": "", "paper": "", "cause": message}
            self._add("stray", "", 0, value, "", source=source, action=source)
        for holder, sitting, started, finished, extra, reopened in self._rows("clocks"):
            for kind, time in (("start", started), ("reopen", reopened), ("hand-in", finished)):
                if time:
                    self._add(kind, holder, sitting, True, time)
            if extra is not None:
                self._add("extra", holder, sitting, extra, started or "")
        self._decisions_and_marks()
        sheets = self.facts.get("answer sheets", {})
        self.db.executemany(
            "INSERT INTO files VALUES (?, ?)", [(name, sums) for name, (sums, _) in sheets.items()]
        )
        listed = to_json({name: codes for name, (_, codes) in sheets.items()})
        self.db.execute(
            "UPDATE facts SET name = 'papers in answer sheets', value = ? WHERE name = 'answer sheets'",
            (listed,),
        )
        self.db.execute("DELETE FROM facts WHERE name GLOB 'scanned *'")

    def _decisions_and_marks(self) -> None:
        released, keys, in_force = "", {}, {}
        for _, kind, student, sitting, part, text, reason, time in self._rows("decisions"):
            value = in_force[kind, student, sitting, part] = json.loads(text)
            id = self._add(kind, student, sitting, value, time, part=part, reason=reason)
            if kind == "release":
                released = time
            elif kind == "correction":
                keys[part] = id
        for student, sitting, paper, handed_in, penalty, text in self._rows("released"):
            marks = json.loads(text)
            cells = {mark[0]: None for mark in marks if mark[4] == "missing"}
            # The decisions so far count as applied, so that a later one changes only what it names.
            answers, set_aside = dict(cells), set()
            for part, typed, *_ in marks:
                override = in_force.get(("override", student, sitting, part))
                settles = override and override["typed"] == typed and typed.startswith("??")
                if settles:
                    answers[part] = typed.removeprefix("??").strip()
                if in_force.get(("ruling", "", 0, part)) or (settles and override and override["points"]):
                    set_aside.add(part)
            scripts = [[paper, handed_in, penalty, marks, cells, answers, sorted(set_aside)]] if marks else []
            self._add(
                "marks",
                student,
                sitting,
                {"keys": keys, "scripts": scripts},
                released,
                action=("release", released),
            )

    def _rows(self, table: str, columns: str = "*", condition: str = "1") -> list[Any]:
        return self.db.execute(f"SELECT {columns} FROM {table} WHERE {condition} ORDER BY rowid").fetchall()

    def _by_seat(self) -> dict[tuple[str, int], list[_Submission]]:
        submissions = [_Submission(*row) for row in self._rows("submissions")]
        submissions.sort(key=lambda submission: (submission.time, submission.id))
        sitters = {
            code: (owner, sitting)
            for code, owner, sitting in self._rows("papers", "code, owner, sitting", "owner NOTNULL")
        }
        for s in submissions:
            if s.student and s.paper and sitters.get(s.paper, ("",))[0] != s.student:
                sitters[s.paper] = s.student, s.sitting
        found = defaultdict(list)
        for s in submissions:
            query = "SELECT time, part, typed, crop FROM answers WHERE submission = ? ORDER BY id"
            for time, group in groupby(self.db.execute(query, (s.id,)).fetchall(), key=lambda row: row[0]):
                rows = list(group)
                s.states.append((time, {r[1]: r[2] for r in rows}, {r[1]: r[3] for r in rows if r[3]}))
            found[(s.student, s.sitting) if s.student else sitters.get(s.holder, (s.holder, 1))].append(s)
        return found

    def _answers(self, own: list[_Submission]) -> None:
        """File one seat's hand-ins as attempts in the order that they had, so that the same one counts."""
        given = [s for s in own if s.source != "teacher" and s.filled]
        attempt: tuple[str, int] = ("", 0)
        cells: dict[str, str] = {}
        for s in own:
            if s.source == "teacher":
                self._typed(s, given)
                continue
            is_draft = self.rule == "latest" and any(self._is_draft(s, later) for later in given)
            if s.filled and not is_draft:
                if s.stamped:
                    attempt, cells = (s.time, attempt[1] + 1 if attempt[0] == s.time else 0), {}
                elif self._is_further(s, cells, given):
                    attempt, cells = (attempt[0], attempt[1] + 1), {}
                elif attempt[0] and attempt[1] == 0:  # it follows a timed attempt, and is as late
                    attempt = attempt[0], 1
                cells |= s.filled
            if s.source in ("web", "scan"):
                self._saves_or_scans(s, attempt)
            else:
                self._row(s, attempt, is_draft)

    def _is_further(self, s: _Submission, cells: dict[str, str], given: list[_Submission]) -> bool:
        is_second_row = any(o.id < s.id and o.source == s.source and o.id in self.in_sheets for o in given)
        return is_second_row or any(cells.get(part, text) != text for part, text in s.filled.items())

    def _is_draft(self, s: _Submission, later: _Submission) -> bool:
        """Say whether a row was an earlier state of one that its sheet still has."""
        is_edit = later.source == s.source and later.id > s.id and s.filled.keys() <= later.answers.keys()
        return is_edit and not s.stamped and s.id not in self.in_sheets and later.id in self.in_sheets

    def _row(self, s: _Submission, attempt: tuple[str, int], is_draft: bool) -> None:
        has_left = s.id not in self.in_sheets and not (s.paper or "").startswith("EG-")
        source = f"{s.source} (earlier)" if has_left and not is_draft else s.source
        answers: dict[str, str] = {}
        states = s.states or [(s.time, {}, {})]
        for number, (time, changes, _) in enumerate(states, 1):
            answers = answers | changes
            value = {"answers": answers, "time": s.time if s.stamped else "", "attempt": attempt}
            place: dict[str, Any] = {"paper": s.paper or "", "source": source, "action": source}
            id = self._add("row", s.holder, s.sitting, value, time, **place)
            if is_draft or number < len(states):
                self._add("row", s.holder, s.sitting, None, time, undoes=id, **place)

    def _saves_or_scans(self, s: _Submission, attempt: tuple[str, int]) -> None:
        for time, answers, crops in s.states:
            if s.source == "web":
                self._add("save", s.holder, s.sitting, {"answers": answers}, time, source="web")
            else:
                value = {
                    "answers": answers,
                    "attempt": attempt,
                    "sheets": self.facts.get(f"scanned {s.paper}", []),
                }
                id = self._add("scan", s.holder, s.sitting, value, time, source="scan")
                self.db.executemany("INSERT INTO crops VALUES (?, ?, ?)", [(id, *c) for c in crops.items()])

    def _typed(self, s: _Submission, given: list[_Submission]) -> None:
        if not given:
            self._add("typed", s.holder, s.sitting, {"answers": s.answers}, s.time, source="teacher")
            return
        for part, text in s.answers.items():
            # It stood against whatever had been given by then; under the other rules, against everything.
            over = {
                changes.get(part, "")
                for other in given
                for time, changes, _ in other.states
                if time <= s.time or self.rule != "latest"
            }
            value = {"text": text, "over": sorted(over | {""})}
            self._add("reading", s.holder, s.sitting, value, s.time, part=part, action=s.id)

    def _add(
        self,
        kind: str,
        holder: str,
        sitting: int,
        value: Any,
        time: str,
        *,
        part: str = "",
        reason: str = "",
        paper: str = "",
        source: str = "",
        undoes: int = 0,
        action: object = None,
    ) -> int:
        """Insert an entry, and give its id. Entries with the same `action` share a number."""
        number = self.actions.setdefault(action or (kind, time), len(self.actions) + 1)
        values = (
            number,
            time,
            AUTHOR,
            kind,
            holder,
            sitting,
            part,
            to_json(value),
            reason,
            paper,
            source,
            undoes,
        )
        return (
            self.db.execute(f"INSERT INTO entries VALUES (NULL{', ?' * len(values)})", values).lastrowid or 0
        )
