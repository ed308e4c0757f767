"""Marks answers to a worked case or to a question made for the test, by the names of the parts."""

import json
from pathlib import Path

from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem

CASES = Path(__file__).parents[1] / "data" / "cases"
HEIGHTS = {
    "XtX": "[[10, 693], [693, 48163]]",
    "Xty": "[1588, 110896]",
    "det": "1381",
    "adjugate": "[[48163, -693], [-693, 10]]",
    "theta": "[-266.5344, 6.1376]",
    "prediction": "163.0963",
}


def marks_for(type, given, typed, set_aside=(), practice=False, **settings):
    """Every part asked is worth 2 points."""
    parts = {"parts": list(typed), "part": {name: {"points": 2} for name in typed}}
    exam = exam_of(type, {"given": given, **parts}, **settings)
    problem = exam.problems[0]
    answers = {part.id: typed[part.name] for part in problem.parts}
    aside = [part.id for part in problem.parts if part.name in set_aside]
    found = mark_problem(
        exam, problem, problem.pinned, answers, aside, **({"practice": True} if practice else {})
    )
    return {part.name: mark for part, mark in zip(problem.parts, found, strict=True)}


def marks(case, typed, **settings):
    data = json.loads((CASES / f"{case}.json").read_bytes())
    return marks_for(data["type"], data["given"], typed, **settings)


def heights(settings=None, **changes):
    return marks("notes-1-height-weight", HEIGHTS | changes, **(settings or {}))


def fixed(answer, typed, question=None, **settings):
    """The mark for a teacher's own question, worth 10 points."""
    exam = exam_of("fixed", {"text": "?", "answer": answer, "points": 10, **(question or {})}, **settings)
    problem = exam.problems[0]
    return mark_problem(exam, problem, problem.pinned, {problem.parts[0].id: typed})[0]


def verdicts(found):
    return [mark.verdict for mark in found.values()]


def points(found):
    return [mark.points for mark in found.values()]


def plain(values, typed, given=None, **settings):
    """`first` is [2/3, 7], `middle` is `values`, and `total` is their sum plus 100."""
    type = str(CASES.parent / "types" / "plain.py")
    return marks_for(type, {"values": values.split(), **(given or {})}, typed, **settings)
