"""Makes and withdraws markers' links, and says what a marker may do."""

import re
import secrets
from typing import NamedTuple

from examgen.errors import ExamgenError, suggestion
from examgen.exam.exam import Exam
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import TEACHER, EntryKind
from examgen.record.links import TOKEN_BYTES
from examgen.record.markers import Marker, markers, store_markers
from examgen.results.ledger import Ledger
from examgen.results.online import STUDENT
from examgen.tables.headers import fold

LONGEST_NAME = 60
_OWN_WORK: tuple[EntryKind, ...] = ("override", "reading", "typed", "correction", "item", "pin")
_RANGE = re.compile(r"q?(\d{1,3})(?:[-–~]q?(\d{1,3}))?")


class Forbidden(ExamgenError):
    """A marker may not do this."""


class Actor(NamedTuple):
    """The teacher, or one marker."""

    name: str = TEACHER
    questions: frozenset[str] | None = None
    """None for the teacher, who has all."""

    @property
    def is_teacher(self) -> bool:
        return self.questions is None

    def has(self, question: str) -> bool:
        return self.questions is None or question in self.questions

    def require(self, question: str) -> None:
        if not self.has(question):
            raise Forbidden(f"Question {question} is not one of yours.")


def actor_of(exam: Exam, marker: Marker) -> Actor:
    """Give a marker their questions. One place of a pool brings all of it, since any may stand there."""
    own = [problem for problem in exam.problems if problem.number in marker.problems]
    origins = {problem.origin for problem in own} | {id for p in own for id in p.pool if "." in id}
    return Actor(marker.name, frozenset(id for id, (p, _) in exam.questions.items() if p.origin in origins))


def problem_numbers(exam: Exam, text: str) -> list[int]:
    """Read a list such as "6, 7, 16-18". An empty one means all."""
    last, numbers = len(exam.problems), set[int]()
    for piece in re.findall(r"[^\s,;、]+", re.sub(r" *([-–~]) *", r"\1", fold(text))):
        match = _RANGE.fullmatch(piece)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= last:
            raise ExamgenError(
                f"{piece!r} is no question's number, from 1 to {last}, and no range such as 1-{last}."
            )
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(numbers) or list(range(1, last + 1))


def appoint(record: Record, name: str, questions: str) -> Marker:
    """Add a marker, or give one other questions. A link that they already have stays."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or fold(name) in (TEACHER, STUDENT):
        raise ExamgenError(
            f"Give the marker a name of up to {LONGEST_NAME} characters, other than {TEACHER!r} and {STUDENT!r}."
        )
    with record.transaction():
        team = markers(record)
        known = _named(team, name) or Marker(name, secrets.token_hex(TOKEN_BYTES), [])
        team[known.name] = known._replace(problems=problem_numbers(record.exam, questions))
        store_markers(record, team.values())
    return team[known.name]


def dismiss(record: Record, name: str) -> None:
    """Withdraw a marker's link. Their marks stand."""
    with record.transaction():
        team = markers(record)
        if not (known := _named(team, name)):
            raise ExamgenError(f"{record.folder} has no marker {name!r}.{suggestion(name, team)}")
        store_markers(record, (marker for marker in team.values() if marker is not known))


def _named(team: dict[str, Marker], name: str) -> Marker | None:
    return next((marker for marker in team.values() if fold(marker.name) == fold(name)), None)


def require_own_action(ledger: Ledger, actor: Actor, action: int) -> None:
    """Let a marker take back only their own marking, and nothing that a released mark or a colleague's rests on."""
    if actor.is_teacher:
        return
    made = [entry for entry in entries.of_action(ledger.record, action) if entry.kind != "rubric"]
    if any(entry.author != actor.name or entry.kind not in _OWN_WORK for entry in made):
        raise Forbidden("You can undo only your own marking.")
    is_for_class = any(not entry.holder for entry in made)
    if (is_for_class and ledger.released) or any(entry.place in ledger.released for entry in made):
        raise Forbidden("The marks have been released, so only the teacher can undo this.")
    for entry in made:
        if not entry.holder:
            actor.require(entry.part)
    if any(entry.kind == "item" for entry in made):
        later = entries.headings(ledger.record, ("override", "item"), f"action > {action:d}")
        parts = {entry.part for entry in made} | {ledger.exam.questions[e.part][1].id for e in made}
        if any(entry.author != actor.name and entry.part in parts for entry in later):
            raise Forbidden("A colleague has marked this question since. Edit the item instead.")
