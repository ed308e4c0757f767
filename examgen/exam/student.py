"""A member of the class, and when two ids are the same student."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from examgen.errors import ExamgenError

OWN_COLUMN = "examgen: "
"""Starts the name of a column that is not the roster's."""


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """The roster's other columns under their own headers: an LMS's identity fields, class, room, seat."""


def id_key(id: str) -> str:
    """Reduce an id to what tells students apart. Spreadsheets drop leading zeros, and people change letter case."""
    plain = unicodedata.normalize("NFKC", id).strip().casefold()
    return plain.lstrip("0") or plain[:1]


def distinct_keys(students: Collection[Student]) -> dict[str, str]:
    """Give each id's key. Where a record of format 1 holds both 7 and 007, each stays its own."""
    sharers = Counter(id_key(student.id) for student in students)
    return {s.id: id_key(s.id) if sharers[id_key(s.id)] == 1 else s.id for s in students}


def is_same_person(one: Student, other: Student) -> bool:
    """Say whether the ids agree and the names do not differ, since two classes may each have an `s1`."""
    names = {"".join(sorted(student.name.casefold().replace(",", " ").split())) for student in (one, other)}
    return id_key(one.id) == id_key(other.id) and len(names - {""}) <= 1


def as_known(known: Collection[Student], roster: Iterable[Student]) -> list[Student]:
    """Spell each of a roster's ids as it is already known, if it is."""
    ids, by_key = {student.id for student in known}, {id_key(student.id): student for student in known}
    respelt: dict[str, Student] = {}
    for student in roster:
        twin = student if student.id in ids else by_key.setdefault(id_key(student.id), student)
        if twin.id in respelt or not is_same_person(twin, student):
            raise ExamgenError(
                f"The ids {student.id!r} ({student.name}) and {twin.id!r} ({twin.name}) are one student's, "
                f"since letter case and leading zeros do not count. Write {twin.id!r} once in the roster, "
                "and give anyone else another id."
            )
        respelt[twin.id] = replace(student, id=twin.id)
    return list(respelt.values())
