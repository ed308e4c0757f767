"""Both Lagrange types, against SciPy working from the text of the problem."""

from random import Random

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.optimize import approx_fprime, linprog, minimize

from examgen import problems
from examgen.authoring import Refusal
from examgen.authoring.narration import Narration
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem

KKT, DUAL = "lagrange-kkt", "lagrange-dual"
GIVEN = {"variables": ["x", "y"], "objective": "x^2 + y^2", "constraints": ["x + y >= 4"]}


def solved(name, **change):
    kind = problems.load(name)
    solution = kind.solve(kind.given.model_validate(GIVEN | change))
    solution.steps()
    return solution


def told(name, language, given):
    kind = problems.load(name)
    narration = Narration(kind, kind.wording(language), given)
    for figure in kind.figures:
        narration.figure(figure)
    return narration.parts, narration.question() + "".join(map(narration.working, narration.parts))


def g_of(constraint):
    sign = -1 if constraint.relation == ">=" else 1
    return lambda x: sign * float(constraint.left(x) - constraint.right(x))


def lagrangian(solution, multipliers):
    terms = list(zip(multipliers, map(g_of, solution["constraints"]), strict=True))
    return lambda x: float(solution["objective"](x)) + sum(float(m) * g(x) for m, g in terms)


def minimum(solution, function, constraints=()):
    size = len(solution["variables"])
    conditions = [
        {"type": "eq" if c.is_equality else "ineq", "fun": lambda x, c=c: -g_of(c)(x)} for c in constraints
    ]
    bounds = [(0 if solution.get("domain") == "nonnegative" else None, None)] * size
    return minimize(function, np.ones(size), method="SLSQP", bounds=bounds, constraints=conditions, tol=1e-11)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {"difficulty": level}) for name in (KKT, DUAL) for level in ("easy", "standard", "hard")),
        (KKT, {"constraints": "mixed", "variables": 3}),
        (KKT, {"constraints": "equalities"}),
        (DUAL, {"domain": "nonnegative"}),
    ],
    ids=str,
)
def test_agrees_with_scipy(solutions, name, options):
    for solution in solutions(name, 5, **options):
        best = minimum(solution, lambda x, f=solution["objective"]: float(f(x)), solution["constraints"])
        assert np.array(solution["x"], float) == pytest.approx(best.x, abs=1e-4)
        assert float(solution["value"]) == pytest.approx(best.fun, abs=1e-4)
        slope = approx_fprime(best.x, lagrangian(solution, solution["multipliers"]), 1e-6)
        assert slope == pytest.approx(0, abs=1e-3)
        if name == DUAL:
            elsewhere = [1.5, 0.25][: len(solution["names"])]
            inner = minimum(solution, lagrangian(solution, elsewhere))
            assert float(solution["dual_function"](elsewhere)) == pytest.approx(inner.fun, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "domain"), [(KKT, {}), (DUAL, {}), (DUAL, {"domain": "nonnegative"})], ids=str
)
def test_any_programme_is_solved_or_shown_infeasible(name, domain):
    """Small coefficients make many constraints parallel, redundant or just touching."""
    rng, seen = Random(0), set()
    for _ in range(60):
        rows = [
            (rng.choice((-1, 1, 2)), rng.randint(-1, 1), rng.randint(-1, 2)) for _ in range(rng.randint(1, 4))
        ]
        relations = rng.choices(["<=", "="], [5, 1], k=len(rows))
        given = GIVEN | domain
        given["objective"] = (
            f"x^2 + ({rng.randint(-1, 1)})*x*y + y^2 + ({rng.randint(-3, 3)})*x - {rng.randint(0, 2)}*y"
        )
        given["constraints"] = [
            f"{a}*x + ({b})*y {r} {c}" for (a, b, c), r in zip(rows, relations, strict=True)
        ]
        sides = np.array(
            [*rows, *(-np.array(row) for row, r in zip(rows, relations, strict=True) if r == "=")]
        )
        if not linprog([0, 0], sides[:, :2], sides[:, 2], bounds=(0 if domain else None, None)).success:
            with pytest.raises(Refusal, match="infeasible"):
                solved(name, **given)
            seen.add("infeasible")
            continue
        solution = solved(name, **given)
        # A feasible point whose value meets a dual lower bound is optimal.
        x = np.array(solution["x"], float)
        assert max(sides[:, :2] @ x - sides[:, 2]) < 1e-12
        assert not domain or min(x) >= 0
        assert all(m >= 0 for m, r in zip(solution["multipliers"], relations, strict=True) if r == "<=")
        bound = minimum(solution, lagrangian(solution, solution["multipliers"])).fun
        assert float(solution["value"]) == pytest.approx(bound, abs=1e-6)
        assert name == KKT or solution["gap"] == 0
        assert told(name, rng.choice(["en", "zh"]), given)
        seen.add(solution["multipliers_unique"])
    assert seen == {"infeasible", True, False}


def test_every_kkt_case_is_examined():
    solution = solved(KKT, constraints=["x + y >= 4", "x <= 5", "x + y <= 9"])
    verdicts = {tuple(case.tight): case.valid for case in solution["cases"]}
    assert len(verdicts) == 8
    assert [tight for tight, valid in verdicts.items() if valid] == [(1,)]


def test_a_constraint_that_just_touches_is_active():
    solution = solved(KKT, constraints=["x >= 1", "y >= 0", "y <= 3"])
    assert (solution["alpha"], solution["active"]) == ([2, 0, 0], {1, 2})


@pytest.mark.parametrize("name", [KKT, DUAL])
@pytest.mark.parametrize(("language", "words"), [("en", "need not be unique"), ("zh", "可能不唯一")])
def test_multipliers_with_several_answers_are_explained_and_not_asked(name, language, words):
    parts, text = told(name, language, GIVEN | {"constraints": ["x + y >= 4", "2x + 2y >= 8"]})
    assert "multipliers" not in parts
    assert words in text


@pytest.mark.parametrize(
    "text", ["1/2*x^2 - x*y + 12*y^2 - 3/7*x + y - 10", "x^2 + y^2 + x*x", "x^2 + y^2 - 2^2"]
)
def test_the_shortcut_for_recorded_formulas_agrees_with_the_grammar(text):
    assert solved(KKT, objective=text)["objective"] == solved(KKT, objective=f"({text})")["objective"]


@pytest.mark.parametrize("typed", ["x_1 + 2x_2 ≥ 5", r"5 \leq x1 + 2*x2", "x₁ >= 5 − 2x₂"])
def test_formulas_are_read_as_people_type_them(typed):
    solution = solved(KKT, variables=["x_1", "x_2"], objective="x1² + x_2**2", constraints=[typed])
    assert (solution["x"], solution["alpha"]) == ([1, 2], [2])


@pytest.mark.parametrize("name", [KKT, DUAL])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"objective": "x^2 - y^2"}, "non-convex"),
        ({"objective": "x*y"}, "non-convex"),
        ({"objective": "x^2 + y"}, "strictly convex"),
        ({"objective": "x^4 + y^2"}, "quadratic"),
        ({"objective": "x^2 + 1/y"}, "polynomial"),
        ({"objective": "x^2 + z^2"}, "letter"),
        ({"constraints": ["x^2 + y^2 <= 1"]}, "linear"),
        ({"constraints": ["x + y > 1"]}, "exactly one of"),
        ({"constraints": ["0 <= x <= 1"]}, "exactly one of"),
        ({"constraints": ["x >="]}, "missing"),
        ({"variables": ["x", "x"]}, "own name"),
    ],
    ids=str,
)
def test_malformed_givens_are_refused(name, change, message):
    with pytest.raises(ValidationError, match=message):
        solved(name, **change)


@pytest.mark.parametrize(("name", "difficulty"), [(KKT, "standard"), (DUAL, "hard")])
def test_the_inactive_constraint_cannot_be_told_without_examining_cases(solutions, name, difficulty):
    for solution in solutions(name, difficulty=difficulty):
        assert solution["cases"][0].violated == [1, 2]
        assert solution["multipliers"].count(0) == 1


def test_a_constraint_term_of_the_wrong_sign_costs_one_part():
    exam = exam_of(DUAL, {"given": GIVEN})
    problem = exam.problems[0]
    sheet = {"1a": "0, -1/2; 0, -1/2", "1b": "-λ^2/2 - 4λ"}
    minimiser, dual_function, *_ = mark_problem(exam, problem, problem.pinned, sheet)
    assert (minimiser.detail, dual_function.verdict) == ("multipliers_subtracted", "follow-through")
