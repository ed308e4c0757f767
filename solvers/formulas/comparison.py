"""Comparing an answer with a key, and refusing keys and answers that cannot be compared."""

from functools import lru_cache
from itertools import islice

from solvers.formulas.borders import survey_of
from solvers.formulas.evaluation import TooCostly, Undefined, value_at
from solvers.formulas.formula import Formula
from solvers.formulas.likeness import FEWEST_POINTS, POINTS_IF_PIECEWISE, likenesses, points_of, samples
from solvers.formulas.likeness import Likeness as Likeness
from solvers.formulas.matrices import Misfit
from solvers.formulas.statements import says_nothing, statement_likeness
from solvers.formulas.tree import JUMPS
from solvers.formulas.writing import as_text
from solvers.values import Refusal


@lru_cache(maxsize=4096)
def compare(answer: Formula, key: Formula) -> tuple[Likeness, ...]:
    """One likeness for each of the key's cells. The variables are as the answer's question declares them."""
    own = {variable.identity for variable in answer.variables}
    variables = (*answer.variables, *(v for v in key.variables if v.identity not in own))
    try:
        if key.relations:
            return (statement_likeness(answer, key, variables),)
        return likenesses(answer, key, variables)
    except Misfit:
        return (Likeness.DIFFERENT,) * len(key.cells)
    except TooCostly:
        return (Likeness.UNSURE,) * len(key.cells)


def same(answer: Formula, key: Formula) -> bool:
    return max(compare(answer, key)) == Likeness.SAME


def require_markable(key: Formula) -> None:
    """Refuse a key against which no answer could be marked."""
    try:
        found = len(list(samples(key.tree, key.variables, FEWEST_POINTS)))
        if found and key.operations & JUMPS and not key.relations:
            _require_reachable(key)
        for relation in key.relations if found else ():
            if says_nothing(relation, key.variables):
                raise Refusal(f"the sides of {as_text(relation)} are always equal: give only one of them")
    except Misfit:
        raise Refusal(f"the sizes of the vectors and matrices in {key} do not fit together") from None
    except TooCostly:
        raise Refusal(f"{key} has too many terms to work out") from None
    if found < FEWEST_POINTS:
        raise Refusal(f"{key} has no real value for most values of its variables; say which they may take")


def _require_reachable(key: Formula) -> None:
    survey = survey_of(key.tree, key.variables)
    for equality in survey.idle_equalities():
        raise Refusal(
            f"in {key}, `{as_text(equality)}` compares real numbers, which are almost never equal. Declare "
            "its variables as binary, sign, integer, count or 1..K"
        )
    points = [point for point, _ in samples(key.tree, key.variables, POINTS_IF_PIECEWISE)]
    if not survey.is_complete(points + survey.beside):
        raise Refusal(
            f"a piece of {key} is never reached, or a condition never changes. Leave it out, or give the "
            "variables a range that holds every piece, such as `x: 0..5000`"
        )


def fault_of(formula: Formula) -> Exception | None:
    """Why a formula has no value anywhere, if so. One whose sizes do not fit is merely wrong."""
    fault = None
    for point in islice(points_of(formula.variables), POINTS_IF_PIECEWISE):
        try:
            value_at(formula.tree, point)
        except Misfit:
            return None
        except TooCostly as costly:
            return costly
        except (Undefined, OverflowError) as error:
            fault = fault or error
        else:
            return None
    return fault
