"""A problem type with further parts, for the questions that a teacher writes in the exam file."""

from collections.abc import Callable, Mapping
from typing import Any

from examgen.authoring.contract import Part, ProblemType
from examgen.authoring.forms import Form
from solvers.graph import Step


def with_parts(problem: ProblemType, forms: Mapping[str, Form]) -> ProblemType:
    """Copy a type, to ask these after its own parts. They are the same in every variant."""
    assert problem.asks
    parts, own = parts_of(forms), problem.asks.function
    extended = problem.with_steps(Step(name, (), _giving(form.value)) for name, form in forms.items())
    extended.asks = problem.asks._replace(function=lambda *needs: [*own(*needs), *parts])
    extended.includes = ("fixed",)  # for the words for true and false
    return extended


def parts_of(forms: Mapping[str, Form]) -> list[Part]:
    return [
        form.part(name, form.text, "\n\n".join([form.solution, *form.remarks]))
        for name, form in forms.items()
    ]


def _giving(value: Any) -> Callable[[], Any]:
    return lambda: value
