"""Marks for answers typed as a student would, on a teacher's own givens."""

from examgen.authoring.drawing import examine, issue
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem


def marks(name, options, given, **typed):
    """For each part that is typed, the mistake that is named, or else its share of the points."""
    exam = exam_of(name, options)
    problem = exam.problems[0]
    own = problem.type.given.model_validate(given)
    variant = issue(examine(problem.type, own, problem.type.solve(own)))
    sheet = {part.id: typed.get(part.name, "") for part in problem.parts}
    found = zip(problem.parts, mark_problem(exam, problem, variant, sheet), strict=True)
    return {
        part.name: mark.detail if mark.reason == "mistake" else round(mark.points / part.points, 3)
        for part, mark in found
        if part.name in typed
    }
