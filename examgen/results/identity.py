"""Finds the student whom an id, a login or an e-mail address means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from examgen.errors import suggestion
from examgen.exam.student import Student, id_key
from examgen.record.candidates import unmasked
from examgen.tables.roster import identities

MOST_SUGGESTIONS = 50  # finding a near id costs a pass over the class


class Stray(Exception):
    """A row that cannot be given to anyone."""


class Directory:
    """The students, by every name that they go by.

    With `real`, candidates go by who they are, as an LMS knows them, and not by their numbers.
    """

    def __init__(self, students: Iterable[Student], *, real: bool = False) -> None:
        self._real = real
        self._ids: dict[str, str] = {}
        self._known_as: dict[str, set[str]] = defaultdict(set)
        self._suggestions = 0
        for student in students:
            self.add(student)

    def add(self, student: Student) -> None:
        person = unmasked(student) if self._real else student
        self._ids[person.id] = student.id
        for identity in identities(person):
            self._known_as[id_key(identity)].add(student.id)

    def matches(self, typed: str) -> set[str]:
        return {self._ids[typed]} if typed in self._ids else self._known_as.get(id_key(typed), set())

    def identify(self, *names: str) -> str:
        """Give the id of the one student who fits all of the names that are known."""
        known = [found for found in map(self.matches, names) if found]
        if not known:
            raise Stray(f"unknown student {_quoted(names)}.{self._hint(names[0])}")
        if len(common := set.intersection(*known)) != 1:
            raise Stray(f"{_quoted(names)} could be {' or '.join(sorted(set.union(*known))[:3])}.")
        return common.pop()

    def _hint(self, typed: str) -> str:
        self._suggestions += 1
        return (
            suggestion(typed, self._ids) if self._suggestions <= MOST_SUGGESTIONS and not self._real else ""
        )


def _quoted(names: Sequence[str]) -> str:
    return " / ".join(map(repr, names))
