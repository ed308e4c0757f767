"""The record's students and issued papers."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json

from examgen.authoring.keys import Key, Variant
from examgen.errors import ExamgenError, suggestion
from examgen.exam.paper import Paper, stem_of
from examgen.exam.student import OWN_COLUMN, Student
from examgen.record.connection import Record
from examgen.record.database import to_json

BANK = "EG-"
"""Starts the code of a question bank's variant, and of the set of them that an attempt in an LMS drew."""


class Issued(NamedTuple):
    """A paper without its variants."""

    code: str
    number: int
    owner: str | None
    sitting: int
    version: str
    rendered: int | None

    @property
    def stem(self) -> str:
        """The name of its files."""
        return stem_of(self.owner or self.code, self.sitting)


def enrol(record: Record, roster: Iterable[Student]) -> None:
    """Add new students after the others, and take known ones' names and columns from the roster."""
    with record.transaction():
        known = students(record)
        (position,) = record.db.execute("SELECT coalesce(max(position), 0) FROM students").fetchone()
        for student in roster:
            old = known.get(student.id)
            if old is None:
                known[student.id] = student
                position += 1
                values = (student.id, student.name, to_json(student.columns), position)
                record.db.execute("INSERT INTO students VALUES (?, ?, ?, ?)", values)
            elif old != student:
                update = (student.name or old.name, to_json(old.columns | student.columns), student.id)
                record.db.execute("UPDATE students SET name = ?, columns = ? WHERE id = ?", update)


def students(record: Record) -> dict[str, Student]:
    """List the students by id, in the roster's order."""
    rows = record.db.execute("SELECT id, name, columns FROM students ORDER BY position")
    return {id: Student(id, name, json.loads(columns)) for id, name, columns in rows}


def student(record: Record, id: str) -> Student:
    row = record.db.execute("SELECT name, columns FROM students WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise ExamgenError(f"{record.folder} has no student {id!r}.{suggestion(id, students(record))}")
    return Student(id, row[0], json.loads(row[1]))


def issued(record: Record) -> dict[str, Issued]:
    """List the papers by code, by sitting and with the spares last. A bank's variants are not among them."""
    rows = record.db.execute("SELECT * FROM papers ORDER BY sitting, owner IS NULL, number")
    return {row[0]: Issued(*row) for row in rows if not is_from_bank(row[0])}


def is_from_bank(code: str | None) -> bool:
    return code is not None and code.startswith(BANK)


def add_paper(record: Record, paper: Paper, digests: Iterable[int] = (), first_problem: int = 1) -> None:
    owner = paper.student.id if paper.student else None
    head = Issued(paper.code, paper.number, owner, paper.sitting, paper.version, None)
    add_stored(record, head, map(stored, paper.variants), digests, first_problem)


def add_stored(
    record: Record,
    head: Issued,
    texts: Iterable[tuple[str, str]],
    digests: Iterable[int],
    first_problem: int = 1,
) -> None:
    """Add a paper whose variants are already as `stored` gives them."""
    with record.transaction():
        record.db.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?)", head)
        record.db.executemany(
            "INSERT INTO variants VALUES (?, ?, ?, ?)",
            [(head.code, number, *pair) for number, pair in enumerate(texts, first_problem)],
        )
        note_taken(record, digests)


def note_taken(record: Record, digests: Iterable[int]) -> None:
    """Remember these variants' digests, so that no later paper gets the same."""
    record.db.executemany("INSERT OR IGNORE INTO taken VALUES (?)", [(digest,) for digest in digests])


def revise_variants(record: Record, problem: int, revise: Callable[[Variant], Variant]) -> None:
    """Put each paper's variant of a problem through `revise`. Papers that share one cost one call."""
    revised = lru_cache(maxsize=4096)(lambda given, keys: stored(revise(restored(given, keys))))
    rows = record.db.execute("SELECT paper, given, keys FROM variants WHERE problem = ?", (problem,))
    changed = [(*new, paper, problem) for paper, *old in rows if list(new := revised(*old)) != old]
    record.db.executemany("UPDATE variants SET given = ?, keys = ? WHERE paper = ? AND problem = ?", changed)


def stored(variant: Variant) -> tuple[str, str]:
    return to_json(variant.given), to_json({name: key.to_json() for name, key in variant.keys.items()})


def restored(given: str, keys: str) -> Variant:
    # Pydantic's reader is far quicker on tables, but stops at a depth that a formula's key may pass.
    try:
        givens = from_json(given)
    except ValueError as error:
        raise sqlite3.DatabaseError(error) from error
    return Variant(givens, {name: Key.from_json(key) for name, key in json.loads(keys).items()})


def variants(record: Record, code: str) -> list[Variant]:
    rows = record.db.execute("SELECT given, keys FROM variants WHERE paper = ? ORDER BY problem", (code,))
    return [restored(*row) for row in rows]


def paper(record: Record, code: str) -> Paper:
    row = record.db.execute("SELECT * FROM papers WHERE code = ?", (code,)).fetchone()
    if row is None:
        raise ExamgenError(f"{record.folder} has no paper {code!r}.")
    head = Issued(*row)
    owner = None if head.owner is None else student(record, head.owner)
    return Paper(code, head.number, owner, variants(record, code), head.sitting, head.version)


def owner_of(record: Record, code: str) -> str | None:
    """Give the student whom a paper was printed for."""
    row = record.db.execute("SELECT owner FROM papers WHERE code = ?", (code,)).fetchone()
    return row[0] if row else None


def is_taken(record: Record, digest: int) -> bool:
    return bool(record.db.execute("SELECT 1 FROM taken WHERE digest = ?", (digest,)).fetchone())


def set_rendered(record: Record, code: str, digest: int | None) -> None:
    record.db.execute("UPDATE papers SET rendered = ? WHERE code = ?", (digest, code))


def roster_column(record: Record, name: str) -> str:
    """Give the roster's own spelling of a column's name."""
    columns = {
        column.casefold(): column
        for student in students(record).values()
        for column in student.columns
        if not column.startswith(OWN_COLUMN)
    }
    if name.casefold() not in columns:
        hint = (
            suggestion(name, columns.values())
            or f" It has: {', '.join(columns.values()) or 'only id and name'}."
        )
        raise ExamgenError(f"The roster has no column {name!r}.{hint}")
    return columns[name.casefold()]
