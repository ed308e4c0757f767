"""Whether equations and inequalities say the same as the key's."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from solvers.formulas.evaluation import IdentityLeftOut, TooCostly, Undefined
from solvers.formulas.formula import Formula
from solvers.formulas.likeness import Likeness, likenesses, points_of
from solvers.formulas.matrices import Misfit
from solvers.formulas.solutions import gaps_at, holds_at, solutions
from solvers.formulas.tree import JUMPS, RELATIONS, Node, node, number
from solvers.formulas.variables import Variable

_Variables = tuple[Variable, ...]
_SIMPLEST_FACTOR = 20  # the largest denominator tried for a factor that rounded decimals have blurred


def statement_likeness(answer: Formula, key: Formula, variables: _Variables) -> Likeness:
    """Each of the key's relations must be among the answer's, in any order. Raises Misfit or TooCostly."""
    due, given = key.relations, answer.relations
    if not given:
        return Likeness.DIFFERENT
    table = [[_likeness(one, other, variables) for other in due] for one in given]
    found: Likeness = max(map(min, zip(*table, strict=True)))
    strays = [one for one, row in zip(given, table, strict=True) if min(row) is Likeness.DIFFERENT]
    if not strays:
        return max([found, *map(min, table)])
    is_plain_miss = len(due) == len(given) == 1 or any(_is_refuted(stray, due, variables) for stray in strays)
    # What is not among the key's relations may still follow from them, as when one is put into another.
    return Likeness.DIFFERENT if is_plain_miss else Likeness.UNSURE


def share_stated(answer: Formula, key: Formula) -> float:
    """How many of the key's relations the answer has, out of the longer of the two lists."""
    due, given = key.relations, answer.relations
    found = sum(
        any(_likeness(one, other, key.variables) <= Likeness.ROUNDED for one in given) for other in due
    )
    return found / max(len(due), len(given))


def says_nothing(relation: Node, variables: _Variables) -> bool:
    """Whether its two sides are one function, as in 0 = 0."""
    return all(holds_at((relation,), point) is not False for point in points_of(variables))


@lru_cache(maxsize=4096)
def _likeness(one: Node, due: Node, variables: _Variables) -> Likeness:
    if (one.operation == "=") != (due.operation == "=") or (one.operation == "≠") != (due.operation == "≠"):
        return Likeness.DIFFERENT
    try:
        likeness = _as_multiple(one, due, variables)
        if likeness > Likeness.COARSE:
            by_meaning = _by_solutions if due.operation in ("=", "≠") else _by_regions
            likeness = by_meaning(one, due, variables)
    except Misfit as misfit:
        mended = one.replacing(*misfit.args) if isinstance(misfit, IdentityLeftOut) else one
        return (
            Likeness.DIFFERENT if mended == one else max(Likeness.UNSURE, _likeness(mended, due, variables))
        )
    except TooCostly:
        return Likeness.UNSURE
    # Whether > serves for ≥ depends on the question: it does for a decision rule, and not for α ≥ 0.
    is_as_strict = (0 in RELATIONS[one.operation]) == (0 in RELATIONS[due.operation])
    return likeness if is_as_strict else max(likeness, Likeness.UNSURE)


def _compared(one: Node, due: Node, variables: _Variables) -> Likeness:
    return max(likenesses(Formula(one, variables), Formula(due, variables), variables))


def _as_multiple(one: Node, due: Node, variables: _Variables) -> Likeness:
    """Compare left minus right, once a constant factor is taken out."""
    factor = _factor(one, due, variables)
    direction = sum(RELATIONS[one.operation]) * sum(RELATIONS[due.operation])
    best = Likeness.DIFFERENT
    for tried in dict.fromkeys((factor, factor.limit_denominator(_SIMPLEST_FACTOR))):
        if tried and tried * direction >= 0 and best is not Likeness.SAME:
            scale = node("/", number(tried.denominator), number(tried.numerator))
            with suppress(Misfit):  # one may be the other transposed
                scaled = node("*", scale, node("gap", *one.operands))
                best = min(best, _compared(scaled, node("gap", *due.operands), variables))
    return best


def _factor(one: Node, due: Node, variables: _Variables) -> Fraction:
    for point in points_of(variables):
        with suppress(Undefined, OverflowError):
            for gap, wanted in zip(gaps_at((one,), point), gaps_at((due,), point), strict=False):
                if wanted:
                    return Fraction(str(gap / wanted))
    return Fraction(0)


def _by_regions(one: Node, due: Node, variables: _Variables) -> Likeness:
    return _compared(node("indicator", one), node("indicator", due), variables)


def _by_solutions(one: Node, due: Node, variables: _Variables) -> Likeness:
    """Two equations are the same if each holds wherever the other does."""
    if says_nothing(one, variables):
        return Likeness.DIFFERENT
    agrees, fails = _tried((one,), (due,), variables)
    if not agrees or fails:
        return Likeness.DIFFERENT if fails and not agrees else Likeness.UNSURE
    agrees, fails = _tried((due,), (one,), variables)
    has_pieces = any(part.operation in JUMPS for side in one.operands + due.operands for part in side.walk())
    return Likeness.SAME if agrees and not fails and not has_pieces else Likeness.UNSURE


def _tried(equations: tuple[Node, ...], solved: tuple[Node, ...], variables: _Variables) -> tuple[bool, bool]:
    """Whether some equations hold at a telling solution of others, and whether they fail at any."""
    found = [(holds_at(equations, point), is_trivial) for point, is_trivial in solutions(solved, variables)]
    return (True, False) in found, any(holds is False for holds, _ in found)


def _is_refuted(stray: Node, due: list[Node], variables: _Variables) -> bool:
    """Whether it plainly does not follow from the key's relations."""
    equations = tuple(relation for relation in due if relation.operation == "=")
    if stray.operation != "=" or len(equations) < len(due):
        turned = stray._replace(operands=stray.operands[::-1])
        return any(_likeness(turned, relation, variables) is Likeness.SAME for relation in due)
    return says_nothing(stray, variables) or _tried((stray,), equations, variables) == (False, True)
