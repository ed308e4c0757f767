"""What the comparison makes of domains and decimals, and that no text can hang or crash it."""

import random
import subprocess
import sys

import pytest

from examgen import check
from examgen.answers import formula, read_against
from examgen.typeset.math.parser import parse_math
from solvers.formulas.comparison import Likeness, compare
from solvers.values import Refusal
from tests.formulas.pairs import pairs


@pytest.mark.parametrize(
    ("typed", "key", "variables", "likeness"),
    [
        ("ln a + ln b", "ln(a*b)", ["a", "b"], Likeness.SAME),
        ("sqrt(s^2)", "s", ["s > 0"], Likeness.SAME),
        ("sqrt(s^2)", "s", ["s"], Likeness.UNSURE),
        ("sqrt(s^2)", "s", ["s: real"], Likeness.DIFFERENT),
        ("ln x", "ln|x|", ["x"], Likeness.UNSURE),
        ("y^2", "y", ["y: binary"], Likeness.SAME),
        ("y^2", "1", ["y: sign"], Likeness.SAME),
        ("|x - 7|", "7 - x", ["x: 2..5"], Likeness.SAME),
        ("n(n + 1)/2", "sum_{i=1}^n i", ["n"], Likeness.SAME),
        ("sin(x)^2 + cos(x)^2 - 1", "0", ["x"], Likeness.SAME),
        ("ln(1 - σ(9x))", "-9x - ln(1 + exp(-9x))", ["x"], Likeness.SAME),
        ("x1 + x2 + x3", "sum_i x_i", ["x_i: i=1..3"], Likeness.SAME),
        ("0.3333x + 0.25", "x/3 + 1/4", ["x"], Likeness.ROUNDED),
        ("0.33x + 0.25", "x/3 + 1/4", ["x"], Likeness.COARSE),
        ("0.3335x", "x/3", ["x"], Likeness.DIFFERENT),
        ("0.3x", "x/3", ["x"], Likeness.DIFFERENT),
        ("sqrt(2)x", "1.4142135623731x", ["x"], Likeness.SAME),
    ],
)
def test_domains_and_decimals(typed, key, variables, likeness):
    key = formula(key, variables)
    assert compare(read_against(typed, key).value, key) == (likeness,)


@pytest.mark.parametrize(
    ("key", "variables", "cause"),
    [
        ("x*y", ["x"], "none of its variables"),
        ("X y", ["X: matrix n x d", "y: vector n"], "do not fit"),
        ("sqrt(-1 - x^2)", ["x"], "no real value"),
        ("x", ["x: postive"], "'postive' is not understood"),
        ("x1", ["x1", "x_1"], "declared twice"),
    ],
)
def test_a_bad_key_is_refused_with_the_cause(key, variables, cause):
    with pytest.raises(Refusal, match=cause):
        formula(key, variables)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "9^9^9^9",
            "(10^9)!",
            "sum_{i=1}^{10^200} 1",
            "sum_{i=1}^9 " * 15 + "x_i",
            "(X^TX)^(10^9)",
            "sin(10^299)",
        ),
        *(
            "erf(a)+" * 100 + "1",
            "|" * 3000,
            r"\frac{" * 600,
            "Σ" * 3000,
            "a=" * 1500 + "a",
            "a" * 3999,
            "-" * 3000 + "a",
        ),
        "__import__('os').system('true')",
    ],
    ids=lambda text: text[:15],
)
def test_a_costly_answer_goes_to_review(typed):
    assert check(typed, "a*sum_i x_i", "formula", variables=["x_i", "X: matrix", "a"]).verdict == "unreadable"


def test_damaged_formulas_never_crash():
    rng, every = random.Random(1), list(pairs("pairs.txt"))
    pieces = [
        *"()[]{}|^_-+*/,;!'=.ΣΠ\\ \n01ijTI‖²ᵢ√⊙",
        "sum",
        r"\frac",
        "log_",
        "max(",
        "δ_",
        "mean(",
        "det",
        *[""] * 15,
    ]
    for pair in rng.choices(every, k=800):
        at = rng.randint(0, len(pair.typed))
        typed = pair.typed[:at] + rng.choice(pieces) + pair.typed[at + rng.randint(0, 2) :]
        reading = check(typed, pair.key, "formula", variables=pair.variables).reading
        assert parse_math(reading.value.latex()) if reading.status == "read" else reading.value is None


def test_marking_imports_only_what_it_needs():
    code = """
import sys, examgen
assert examgen.practice("lagrange-dual", 1, seed=1).mark({"1b": "lambda^2"})
assert not {"sympy", "numpy", "mpmath"} & set(sys.modules)
assert examgen.check("x/e^x", "x*exp(-x)", "formula", variables=["x"]).verdict == "right"
assert not {"sympy", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
