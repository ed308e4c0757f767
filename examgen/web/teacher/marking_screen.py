"""What a marker sees of one script: its pages, its own worked solution, its automatic marks, and the rubric."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from flask import g

from examgen.marking.marks import Mark
from examgen.pages.graded.explanation import explain
from examgen.pages.graded.marked_pages import marked_pages
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import question_blocks, solution_blocks
from examgen.results.dossier import Dossier
from examgen.results.ledger import Ledger
from examgen.results.marked_attempts import without_doubt
from examgen.results.rubrics import RubricItem, points_with, usual_start
from examgen.team.progress import progress_of
from examgen.team.rubrics import rubric_of
from examgen.team.views import Task, problem_number
from examgen.web.fields import ask
from examgen.web.marks import row
from examgen.web.served import now
from examgen.web.words import html, render

ITEM_KEYS = "123456789qwtyiojlxvm"
"""The letters are those that the screen has no other use for."""


class Offered(NamedTuple):
    id: str
    item: RubricItem
    key: str
    is_given: bool
    holders: int


def _offered(ledger: Ledger, task: Task, tasks: Sequence[Task]) -> list[Offered]:
    counts = Counter(id for other in tasks if other.decision for id in other.decision.value.get("items", ()))
    given = task.decision.value.get("items", ()) if task.decision else ()
    return [
        Offered(id, item, ITEM_KEYS[at : at + 1], id in given, counts[id])
        for at, (id, item) in enumerate(rubric_of(ledger, task).items())
        if item
    ]


def _is_set_apart(task: Task, offered: Sequence[Offered], out_of: float) -> bool:
    """Say whether a mark that was given has other points than its items alone would give."""
    items = [one.item for one in offered if one.is_given]
    by_items = points_with(usual_start(items, out_of), items, out_of) if items else None
    return bool(task.decision) and task.mark.points != by_items


def _rivals(dossier: Dossier, mark: Mark) -> Sequence[str]:
    held = (
        attempt
        for attempt in dossier.attempts
        if without_doubt(attempt.cells.get(mark.part, "")) == mark.typed
    )
    return next((attempt.rivals.get(mark.part, ()) for attempt in held), ())


def marking_screen(ledger: Ledger, task: Task, tasks: Sequence[Task], **values: object) -> str:
    exam, dossier, time = ledger.exam, ledger.dossier(task.seat), now()
    result, problem = dossier.result(), exam.problems[problem_number(task.mark.part) - 1]
    variants = ledger.variants(result.paper)
    variant, ids = variants[problem.number - 1], [part.id for part in problem.parts]
    shown = marked_pages(ledger.record, dossier, result, problem.number)
    crops = {} if any(marked.page.number for marked in shown) else ledger.crops(task.seat)
    explained = explain(exam, variants, result.marks, only=lambda mark: mark.part in ids)
    rows = {item.part.id: row(item, crops) for item in explained}
    narration = exam.narrate(problem, variant, g.language).with_formulas
    question = question_blocks(narration, page_text(g.language, exam.templates), problem.number)
    offered = _offered(ledger, task, tasks)
    return render(
        "teacher/review",
        task=task,
        row=rows.pop(task.mark.part),
        rivals=_rivals(dossier, task.mark),
        others=list(rows.values()),
        pages=shown,
        own_parts=ids,
        any_released=any(other.is_released for other in tasks),
        versions={id: result.version(id) for id in ids},
        title=html(question[:1]).striptags(),
        question=html(question[1:]),
        prompt="" if shown else ask(exam, problem, variant).fields[ids.index(task.mark.part)].prompt,
        solution=html(solution_blocks(exam, problem, variant, g.language)[len(question) :]),
        rubric=offered,
        is_set_apart=_is_set_apart(task, offered, exam.parts[task.mark.part].points),
        progress=progress_of(tasks, time),
        writers=sum(other.alike == task.alike and other.waits(time) for other in tasks),
        **values,
    )
