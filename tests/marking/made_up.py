"""Marks answers to a problem that a test makes up on the spot: its steps, bands, routes and mistakes."""

from dataclasses import replace
from inspect import isfunction

from examgen.authoring import Given, Part, ProblemType
from examgen.authoring.contract import Mistake
from examgen.authoring.keys import Key, Variant
from examgen.authoring.routes import Route
from examgen.exam.exam import exam_of
from examgen.exam.problem import ExamPart
from examgen.marking.marker import mark_problem
from examgen.precision import Precision
from solvers.graph import Step
from solvers.values import shape

EXAM = exam_of("fixed", {"text": "?", "answer": "1"})
USUAL = Precision()


def marked(steps, typed, *, band=None, route=None, unstable=None, mistake=None, **asked):
    """Give the last part's mark. The parts are those `typed`; the other arguments concern the last.

    `steps` holds, by name, a value or a function of earlier steps. A text of None is not handed in.
    """
    problem_type, last = ProblemType(Given), list(typed)[-1]
    for name, step in steps.items():
        function = step if isfunction(step) else _constant(step)
        problem_type.graph.steps[name] = Step.of(function)._replace(name=name)
    if route or unstable:
        problem_type.routes.append(Route(last, Step.of(route or unstable), bool(unstable)))
    if mistake:
        problem_type.mistakes["known"] = Mistake(asked.get("replaces", last), Step.of(mistake))
    solution, conclusions = problem_type.solve_stored({}), asked.get("conclusions", ())
    keys = {name: Key.of(Part(name, conclusion=name in conclusions), solution[name]) for name in typed}
    keys[last].band, keys[last].exact = band or keys[last].band, asked.get("exact", False)
    parts = tuple(
        ExamPart(
            name, name, key.kind, shape(key.value), asked.get("points", 2), asked.get("precision", USUAL)
        )
        for name, key in keys.items()
    )
    problem = replace(EXAM.problems[0], type=problem_type, parts=parts)
    return mark_problem(EXAM, problem, Variant({}, keys), typed)[-1]


def _constant(value):
    return lambda: value


def verdicts_for(texts, steps, earlier=None, **rest):
    """Give the verdict on each of these texts as the answer to the step `b`."""
    return [marked(steps, {**(earlier or {}), "b": text}, **rest).verdict for text in texts.split()]
