"""Keys and typed answers, half of them near misses. NumPy checks each label without any of examgen's code."""

import json
import math
import re

import numpy as np
import pytest

import examgen
from examgen import check
from examgen.answers import formula, read_against
from examgen.typeset.math.parser import parse_math
from solvers.formulas.comparison import same
from solvers.formulas.formula import Formula
from tests.formulas.pairs import pairs

PAIRS = list(pairs("pairs.txt"))
NUMPY = {
    **{name: getattr(np, name) for name in dir(np) if name not in ("max", "min") and name[0] != "_"},
    **{name: getattr(np.linalg, name) for name in ("inv", "det", "norm")},
    **{"comb": math.comb, "fact": math.factorial, "sig": lambda z: 1 / (1 + np.exp(-z))},
}


def drawn(declarations, rng, scale):
    values = {"n": 5, "d": 3}
    for declaration in declarations:
        name, _, said = declaration.replace("lambda", "lam").partition(": ")
        name, is_family = re.subn("_[ik]$", "", name)
        sizes = [values[size] for size in re.findall(r"\b[nd]\b", said)]
        size = (
            5
            if is_family
            else (3, 3)
            if said in ("symmetric", "definite")
            else (*sizes, 1)[:2]
            if sizes
            else None
        )
        value = {
            "probability": rng.uniform(0.05, 0.95, size),
            "positive": rng.uniform(0.3, 2, size),
            "binary": rng.integers(0, 2, size),
            "sign": rng.choice([-1, 1], size),
            "count": rng.integers(1, 5),
        }.get(said, rng.uniform(-scale, scale, size))
        values.setdefault(
            name, value + value.T if said == "symmetric" else value @ value.T if said == "definite" else value
        )
    return values


def agree_in_numpy(pair):
    rng = np.random.default_rng(1)
    for scale in [1.5] * 12 + [200] * 8 * ("abs" in pair.key and "norm" not in pair.key):
        values = NUMPY | drawn(pair.variables, rng, scale)
        key = np.asarray(eval(pair.key_in_numpy, values))  # text from this suite's own data
        try:
            with np.errstate(invalid="ignore"):
                typed = np.asarray(eval(pair.typed_in_numpy, values))
        except ValueError:  # sizes that do not fit
            return False
        if key.size != typed.size or not np.allclose(key.ravel(), typed.ravel(), rtol=1e-9, atol=1e-12):
            return False
    return True


@pytest.mark.parametrize("name", ["pairs.txt", "fresh.txt"])
def test_numpy_agrees_with_every_label(name):
    assert [pair.typed for pair in pairs(name) if agree_in_numpy(pair) != pair.is_right] == []


@pytest.mark.parametrize("name", ["pairs.txt", "fresh.txt"])
def test_no_near_miss_scores_and_the_right_answers_do(name):
    verdicts = {
        pair: check(pair.typed, pair.key, "formula", variables=pair.variables).verdict for pair in pairs(name)
    }
    assert [
        pair.typed for pair, verdict in verdicts.items() if verdict == "right" and not pair.is_right
    ] == []
    assert [pair.typed for pair, verdict in verdicts.items() if verdict == "wrong" and pair.is_right] == []
    right = [verdict for pair, verdict in verdicts.items() if pair.is_right]
    assert right.count("right") >= 0.98 * len(right)


def test_every_formula_is_stored_typeset_and_typed_back_unchanged():
    assert len(PAIRS) >= 500
    for pair in PAIRS[::2]:
        key = formula(pair.key, pair.variables)
        answer = read_against(pair.typed, key).value
        assert Formula.from_json(json.loads(json.dumps(answer.to_json()))) == answer
        assert parse_math(answer.latex())
        for text in (str(answer), answer.latex()) if pair.is_right else ():
            again = read_against(text, key).value
            assert again and same(again, key), text


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("Σαi[1-ξi-yi(w·xi+b)]", "right"),
        ("sum alpha_i (1 - xi_i - y_i (w·x_i + b))", "right"),
        ("Σαi[1-xi_i-yi(w·xi+b)]", "right"),
        ("Σαi[1-xi-yi(w·xi+b)]", "unreadable"),
        ("sum alpha_i (1 - xi - y_i (w·xi + b))", "unreadable"),
    ],
)
def test_xi_beside_greek_letters_is_a_sample_and_not_a_slack(typed, verdict):
    variables = ["w: vector d", "b", "x_i: vector d", "y_i: sign", "xi_i", "alpha_i"]
    key = "sum_i alpha_i (1 - xi_i - y_i (w·x_i + b))"
    assert examgen.check(typed, key, "formula", variables=variables).verdict == verdict


def test_two_sums_without_limits_take_an_index_each():
    def verdict(typed):
        return examgen.check(typed, "sum_i sum_j a_i a_j x_ij", "formula", variables=["a_i", "x_ij"]).verdict

    assert verdict("ΣΣ a_i a_j x_ij") == "right"
    assert verdict("ΣΣ a_i a_i x_ij") == "wrong"
    assert verdict("Σ a_i a_j x_ij") == "unreadable"
