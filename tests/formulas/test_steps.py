"""Steps that use SymPy and NumPy, and formulas that are followed through."""

import math
import re
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import sympy

from examgen.answers import formula, read_against
from solvers.formulas import limits
from solvers.formulas.comparison import same
from solvers.formulas.formula import as_formula
from solvers.formulas.symbolic import from_sympy, symbols, to_sympy
from solvers.graph import Graph, Solution
from tests.formulas.pairs import pairs
from tests.school import text_of

GUIDE = Path(__file__).parents[2] / "docs" / "authoring-answers.md"
OWN = '[[problem]]\ntype = "descent.py"\n'


def graph_of(*functions):
    graph = Graph()
    for function in functions:
        graph.step(function)
    return graph


def test_numpy_values_leave_a_step_plain_and_reach_the_next_as_they_were():
    def centred(rows):
        return np.array(rows, dtype=float) - np.mean(np.array(rows, dtype=float), axis=0)

    def scatter(centred):
        return centred.T @ centred

    def widest(scatter):
        return np.argmax(scatter.diagonal())

    def mean(rows):
        return np.mean([row[0] for row in rows])

    rows = [[Fraction(1), Fraction(2)], [Fraction(2), Fraction(6)]]
    steps = Solution(graph_of(centred, scatter, widest, mean), {"rows": rows}).steps()
    assert (
        repr([steps["scatter"], steps["widest"], steps["mean"]])
        == "[[[0.5, 2.0], [2.0, 8.0]], 1, Fraction(3, 2)]"
    )
    # A student's answer stands in for a step that this graph has never worked.
    written = {"rows": rows, "centred": [[Fraction(3), Fraction(1)]]}
    assert Solution(graph_of(centred, scatter), written)["scatter"] == [[9, 3], [3, 1]]
    assert type(Solution(graph_of(centred, scatter), written).as_made("centred")) is np.ndarray


def test_a_value_that_is_taken_as_known_still_reaches_later_steps_as_an_array():
    def centred(rows):
        return np.array(rows, dtype=float) - np.mean(rows)

    def squares(centred):
        return centred.T @ centred

    solution = Solution(graph_of(centred, squares), {"rows": [1, 3]})
    solution.take({"centred": [-1.0, 1.0], "squares": 2.0})
    assert solution.varying("centred", ("squares",), frozenset())([-1.0, 2.0])["squares"] == 5


def test_sympy_numbers_become_exact_and_a_list_of_formulas_follows_through():
    x, y = sympy.symbols("x y")

    def gradient():
        return [sympy.diff(x**2 * y + y, v) for v in (x, y)]

    def hessian(gradient):
        return sympy.Matrix(gradient).jacobian([x, y])

    def at_half(hessian):
        return hessian.subs({x: Fraction(1, 2), y: 3})

    solution = Solution(graph_of(gradient, hessian, at_half), {})
    assert repr(solution["at_half"][0]) == "[Fraction(6, 1), Fraction(1, 1)]"
    key = as_formula(solution["gradient"], ["x", "y"])
    assert solution.changed("gradient", read_against("(xy, x^2)", key).value)["at_half"] == [[3, 0.5], [1, 0]]


def test_sums_and_matrices_from_sympy_are_the_formulas_that_students_type():
    declared = ["X: matrix n x d", "y: vector n", "lambda > 0", "x_i", "mu", "n: count", "i: count"]
    X, y, weight, x, mu, n, i = symbols(declared)
    for expression, typed in [
        ((X.T * X + weight * sympy.Identity(X.cols)).inv() * X.T * y, "X^T (XX^T + λI)^-1 y"),
        (sympy.Sum((x[i] - mu) ** 2, (i, 1, n)).diff(mu), "2nμ - 2Σx_i"),
        (sympy.Sum(x[i], (i, 0, n - 1)) / n, "sum_{j=1}^n x_j/n"),
        (sympy.Product(weight * sympy.exp(-weight * x[i]), (i, 1, n)), "λ^n exp(-λ sum(x_i))"),
    ]:
        key = as_formula(from_sympy(expression), declared[:-1])
        assert same(read_against(typed, key).value, key), key
        assert not same(read_against(f"2*({typed})", key).value, key)


def test_a_key_is_the_same_function_after_a_trip_through_sympy():
    for variables, text in dict.fromkeys(pair[:2] for pair in pairs("pairs.txt")):
        key = formula(text, variables)
        if not any(variable.shape for variable in key.variables):
            assert same(as_formula(from_sympy(to_sympy(key)), key.variables), key), text


@pytest.mark.parametrize(
    "typed",
    ["(x^60)^60", "9^(9^x)", "exp(x/1000000000)", "x^x^x", "(x^9)!", "sin(x)^9*exp(x^2)/(1 + x^7) - ln(x)"],
)
def test_a_students_formula_cannot_hang_a_later_step(typed, monkeypatch):
    monkeypatch.setattr(limits, "MOST_LINES", 600_000)
    x = sympy.Symbol("x")

    def slope():
        return 2 * x - 1

    def area(slope):
        return slope.subs(x, 9) + sympy.integrate(slope, (x, 1, 2))

    solution = Solution(graph_of(slope, area), {})
    assert solution.changed("slope", read_against("2x", solution["slope"]).value)["area"] == 21
    hard = read_against(typed, solution["slope"]).value
    with pytest.raises(limits.TooMuchWork):
        solution.changed("slope", hard)["area"]


@pytest.fixture
def descent(school):
    """The guide's own example."""
    section = GUIDE.read_text(encoding="utf-8").partition("## Ask for a formula")[2]
    for name, (_, text) in zip(
        ("descent.py", "descent.md"), re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL), strict=False
    ):
        Path(name).write_text(text, encoding="utf-8")
    return school.start(OWN, ids=("s1", "s2", "s3", "s4", "s5"))


def test_a_formula_is_marked_and_followed_through(school, descent):
    assert "No faults" in school.run("verify descent.py --seeds 8").stdout
    rows = []
    forms = ["L'(w) = {a}w + {a}w - {b}/e^w", "2*{a}w + {b}e^-w", "3*{a}w - {b}e^-w", "1", "2*{a}w - {b}e^-v"]
    for paper, form in zip(school.json("keys out"), forms, strict=True):
        given = paper["problems"][0]["given"]
        a, b, w = given["a"], given["b"], float(Fraction(given["start"]))
        right = 2 * a * w - b * math.exp(-w)
        slope = [right, 2 * a * w + b * math.exp(-w), right + a * w, 1, right][len(rows)]
        rows.append(descent[paper["student"]] | {"1a": form.format(a=a, b=b), "1b": f"{w - slope / 10:.6f}"})
    marks = [result["parts"] for result in school.grade(rows).values()]
    assert [[part["verdict"] for part in parts] for parts in marks] == [
        ["right", "right"],
        ["wrong", "follow-through"],
        ["wrong", "follow-through"],
        ["wrong", "wrong"],
        ["unreadable", "right"],
    ]
    assert marks[1][0]["detail"] == "inner_sign"
    # An edit makes the record check that the steps still give its keys.
    Path("descent.py").write_text(Path("descent.py").read_text() + "\n")
    assert "still gives the issued keys" in school.run("grade out --no-pdf").stdout


def test_what_cannot_be_followed_through_goes_to_review(school, descent):
    parts = school.grade([descent["s1"] | {"1a": "9^(9^w) + w", "1b": "0.1234"}])["s1"]["parts"]
    assert [(part["points"], part.get("review", False)) for part in parts] == [(0, False), (0, True)]


def test_no_lms_is_left_to_compare_a_formula_by_its_letters(school, descent):
    assert "examgen grade" in school.run("export out --to moodle --variants 2 -o bank.xml").stdout
    assert "Any equivalent form earns the points" in Path("bank.xml").read_text(encoding="utf-8")
    for option, asked in (("", "numerical_question"), ("--ask 1a", "essay_question")):
        school.run(f"export out --to qti --variants 2 -o {asked}.zip {option}")
        with ZipFile(f"{asked}.zip") as bank:
            text = "".join(bank.read(name).decode() for name in bank.namelist())
        assert asked in text
        assert "varequal" not in text


def test_the_guides_figure_is_drawn(school):
    section = GUIDE.with_name("authoring-figures.md").read_text(encoding="utf-8")
    school.run("new mine")
    Path("mine.py").write_text(
        Path("mine.py").read_text() + re.findall(r"```python\n(.*?)```", section, re.DOTALL)[0]
    )
    Path("mine.md").write_text(Path("mine.md").read_text().replace("# ask mean", "![](spread)\n\n# ask mean"))
    school.run("preview mine.py")
    assert "new value" in text_of("preview.pdf").partition("Compute the mean")[0]


@pytest.mark.parametrize("page", ["formulas.md", "calculated.md"])
def test_the_manuals_examples_are_issued_and_their_keys_score(school, page):
    examples = re.findall(r"```toml\n(.*?)```", GUIDE.with_name(page).read_text(encoding="utf-8"), re.DOTALL)
    assert school.scores([school.start("\n".join(examples))["s1"]])["s1"] == 10 * "".join(examples).count(
        "[[problem]]"
    )
