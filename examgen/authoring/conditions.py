"""Reading the conditions of a question with many right answers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from examgen.answers.formulas.reader import tree_of
from examgen.answers.reading import Question
from solvers.formulas.comparison import Likeness
from solvers.formulas.conditions import meeting
from solvers.formulas.formula import Formula
from solvers.formulas.matrices import Misfit
from solvers.formulas.variables import Variable, declared
from solvers.values import entries, shape


def conditions_on(example: Any, names: Sequence[str], texts: Sequence[str]) -> tuple[Formula, ...]:
    """Read each condition, and check that the teacher's example meets it. Raises ValueError."""
    variables = declared(names)
    if any(variable != Variable(variable.name) for variable in variables):
        raise ValueError("with `conditions`, `variables` are plain names such as w1. A domain is a condition")
    if len(variables) == 1 < len(entries(example)):
        variables = (variables[0]._replace(shape=shape(example)),)
    elif len(variables) != len(entries(example)):
        raise ValueError(
            f"`conditions` need `variables`: a name for each of the {len(entries(example))} numbers of "
            "`answer`, or one name for the whole of it"
        )
    conditions = tuple(_condition(text, variables) for text in texts)
    for text, condition in zip(texts, conditions, strict=True):
        try:
            is_met = meeting(condition, example) <= Likeness.ROUNDED
        except Misfit:
            raise ValueError(f"the sizes of the vectors and matrices in {text[:80]!r} do not fit") from None
        if not is_met:
            raise ValueError(f"`answer` does not meet the condition {text[:80]!r}")
    return conditions


@lru_cache(maxsize=256)  # every paper asks again
def _condition(text: str, variables: tuple[Variable, ...]) -> Formula:
    tree = tree_of(f"[{text}]", Question("expression", variables, ".", "e", has_entries=True))
    if tree.operation != "indicator" or not tree.free_names():
        raise ValueError(f"the condition {text[:80]!r} is no equation or inequality in the variables")
    if loose := tree.free_names() - {variable.name for variable in variables}:
        raise ValueError(f"in the condition {text[:80]!r}, no sum runs over {min(loose) or 'a stated range'}")
    return Formula(tree.operands[0], variables)
