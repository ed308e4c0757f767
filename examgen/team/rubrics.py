"""Marking with a rubric: where it starts from, editing its items, and giving them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.settings import MOST_RUBRIC_ITEMS
from examgen.record import entries
from examgen.results.decisions import Override, Stale, overriding, require_within
from examgen.results.ledger import Ledger, deciding
from examgen.results.rubrics import Rubric, RubricItem, changing, rubric_in, starting_rubric, usual_start
from examgen.team.markers import Actor, Forbidden
from examgen.team.pins import require_comment
from examgen.team.views import Task


class Decision(NamedTuple):
    items: Mapping[str, str]
    """By id, each with the version that the marker saw."""
    points: float | None
    """None leaves them to the items."""
    comment: str


def rubric_of(ledger: Ledger, task: Task) -> Rubric:
    """Give a question's rubric: that of the exam file or of its type, until the ledger has one."""
    problem, part = ledger.exam.questions[task.question]
    if _is_stored(ledger, task.question):
        return rubric_in(ledger.of_class, task.question, part.points)
    items = starting_rubric(ledger.exam, problem, part, ledger.variants(task.seat.paper)[problem.number - 1])
    return {str(at): item for at, item in enumerate(items, 1)}


def _is_stored(ledger: Ledger, question: str) -> bool:
    return any(entry.kind == "rubric" and entry.part == question for entry in ledger.of_class)


def _store_starting(ledger: Ledger, task: Task, rubric: Rubric) -> None:
    """Store a rubric at its first use, so that no later version's wording or weights move a mark."""
    if not _is_stored(ledger, task.question):
        out_of = ledger.exam.questions[task.question][1].points
        entries.append(ledger.record, [changing("rubric", task.question, out_of, rubric)])


def _as_seen(rubric: Rubric, id: str, version: str) -> RubricItem:
    item = rubric.get(id)
    if item is None or item.version != version:
        now = f"it now reads {str(item)!r}" if item else "an item has been removed"
        raise Stale(f"The rubric has changed since you saw it: {now}. Nothing was stored. Look at it again.")
    return item


def give(ledger: Ledger, seen: Sequence[Task], decision: Decision) -> float:
    """Mark answers to one question alike, and return the points. Make the ledger within the transaction."""
    part = ledger.exam.parts[seen[0].mark.part]
    rubric = rubric_of(ledger, seen[0])
    items = {id: _as_seen(rubric, id, version) for id, version in decision.items.items()}
    if decision.points is not None:
        require_within(part, decision.points)
        start = round(decision.points - sum(item.points for item in items.values()), 6)
    else:
        start = usual_start(list(items.values()), part.points)
    shared = Override("", "", start, decision.comment, items=items)
    seats, made = overriding(
        ledger,
        (
            shared._replace(
                student=t.seat.student.id, sitting=t.seat.sitting, part=t.mark.part, version=t.version
            )
            for t in seen
        ),
    )
    with deciding(ledger.record, seats, "The teacher set a mark."):
        entries.append(ledger.record, made)
        if items:
            _store_starting(ledger, seen[0], rubric)
    return float(made[0].value["points"]) if made else seen[0].mark.points


def holders(tasks: Collection[Task], item: str) -> list[Task]:
    return [task for task in tasks if task.decision and item in task.decision.value.get("items", ())]


def edit(
    ledger: Ledger,
    actor: Actor,
    tasks: Sequence[Task],
    id: str,
    version: str,
    item: RubricItem | None,
    reason: str,
) -> str:
    """Change an item for all who have it, or remove it, or without an id add one. Returns its id.

    `tasks` are all those of the question. Make the ledger within the transaction.
    """
    question, rubric = tasks[0].question, rubric_of(ledger, tasks[0])
    out_of = ledger.exam.questions[question][1].points
    if item:
        item = item._replace(text=require_comment(item.text))
        if not abs(item.points) <= out_of:
            raise ExamgenError(
                f"An item of {question} carries −{out_of:g} to {out_of:g} points, not {item.points:g}."
            )
    if id and _as_seen(rubric, id, version) == item:
        return id
    if not id and (same := [known for known, other in rubric.items() if other == item]):
        return same[0]
    if not id and sum(map(bool, rubric.values())) >= MOST_RUBRIC_ITEMS:
        raise ExamgenError(f"A rubric has at most {MOST_RUBRIC_ITEMS} items.")
    having = holders(tasks, id)
    _require_leave(actor, having, item, reason)
    # The ledger's version is never used twice, even after an undo.
    id = id or f"n{ledger.version}"
    with deciding(ledger.record, [task.seat for task in having], reason):
        _store_starting(ledger, tasks[0], rubric)
        entries.append(ledger.record, [changing("item", question, out_of, {id: item}, reason)])
    return id


def _require_leave(actor: Actor, having: Sequence[Task], item: RubricItem | None, reason: str) -> None:
    """Refuse a change to an item that this person may not make, or not without a reason."""
    released = sum(task.is_released for task in having)
    if released and not actor.is_teacher:
        raise Forbidden("Released marks have this item, so only the teacher can change it.")
    if released and not reason.strip():
        raise ExamgenError(f"Give a reason, for the log. Released scripts that have this item: {released}.")
    authors = {task.decision.author for task in having if task.decision}
    if item is None and not actor.is_teacher and authors - {actor.name}:
        raise Forbidden("A colleague has given this item, so only the teacher can remove it.")
