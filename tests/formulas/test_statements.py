"""Equations and inequalities as answers: the forms that score, the near misses, and what a person must see."""

from random import Random

import pytest

from examgen import check
from examgen.answers import formula, read_against
from examgen.typeset.math.parser import parse_math
from solvers.formulas.comparison import same
from solvers.values import Refusal
from tests.exam.test_forms import REVIEW as TO_A_PERSON
from tests.exam.test_forms import RIDGE, marker
from tests.formulas import test_pieces
from tests.formulas.test_pieces import each

NORMAL = ("X^T X w = X^T y", ["X: matrix n x d", "w: vector d", "y: vector n"])
WEIGHTED = (
    "(X^T V X + lambda I) w = X^T V y",
    ["X: matrix n x d", "V: symmetric n x n", "w: vector d", "y: vector n", "lambda > 0"],
)
RULE = ("w·x + b >= 0", ["w: vector d", "x: vector d", "b"])
LINE = ("y = x/3 + 1", ["x", "y"])
CURVE = ("x y = 2", ["x", "y"])
EIGEN = ("S v = lambda v", ["S: symmetric", "v: vector d", "lambda"])
BELLMAN = ("a = 1 + g b, b = 2 + g a", ["a", "b", "g: probability"])
BOX = ("0 <= alpha <= C", ["alpha", "C > 0"])
KKT = (
    "w = sum_i alpha_i y_i x_i, sum_i alpha_i y_i = 0, alpha_i >= 0, alpha_i (y_i w·x_i - 1) = 0",
    ["w: vector d", "x_i: vector d", "y_i: sign", "alpha_i"],
)

RIGHT = [
    (WEIGHTED, ["w = (X^T V X + λI)^-1 X^T V y"]),
    (NORMAL, ["Xᵀ(Xw − y) = 0", "2X'y = 2X'Xw", "∇L = X^T X w - X^T y = 0", "(1/n) X^T (y - Xw) = 0"]),
    (NORMAL, ["w = (X^T X)^-1 X^T y", "w^T X^T X = y^T X"]),
    (RULE, ["w^T x ≥ -b", "-2b <= 2 x·w", "sigmoid(w·x + b) >= 0.5", r"\langle w, x\rangle + b \geq 0"]),
    (LINE, ["3y - x = 3", "x = 3(y - 1)", "1 + x/3", "so y - 1 = x/3."]),
    (CURVE, ["y = 2/x", "2 - y x == 0"]),
    (EIGEN, ["(S - λI)v = 0"]),
    (BELLMAN, ["b - g a = 2 and a - g b = 1", r"\begin{cases} a &= 1 + gb \\ b &= 2 + ga \end{cases}"]),
    (BOX, ["α ≥ 0, α ≤ C", "C >= alpha >= 0", "α/C ≤ 1 且 α ≥ 0"]),
    (
        KKT,
        ["α_i ≥ 0 for all i; α_i(1 - y_i w^T x_i) = 0, i = 1, ..., n\nΣ y_i α_i = 0\nw - Σ α_i y_i x_i = 0"],
    ),
    (("x < -y", ["x", "y"]), ["x<-y", "x + y < 0"]),
    (("w = w - 2g", ["w", "g"]), ["w - 2g", "w <- w - 2g"]),
]
WRONG = [
    (
        NORMAL,
        [
            "0 = 0",
            "w = w",
            "X w = y",
            "X^T X w = -X^T y",
            "X^T X w = 2 X^T y",
            "X X^T w = X^T y",
            "X^T X w >= X^T y",
        ],
    ),
    (RULE, ["w·x + b <= 0", "-(w·x + b) >= 0", "w·x >= b", "w·x + b >= 0.001", "0 >= 0", "w·x + b = 0"]),
    (LINE, ["y = 3x + 1", "y = x/3", "0(y - x) = 0", "y = x/3 + 1.00001 + x/100", "y = 1"]),
    (CURVE, ["y = x/2", "x y = -2"]),
    (EIGEN, ["S v = 2λv", "S v = 0", "v = 0"]),
    (BELLMAN, ["a = 1 + g b", "a = 1 + g b, b = 2 + a", "a = 1 + g b, 0 = 0"]),
    (BOX, ["α ≥ 0", "α ≥ 0, α ≥ C"]),
    (("w = w - 2g", ["w", "g"]), ["w = w + 2g"]),
]
REVIEW = [
    (WEIGHTED, ["(X^T V X + λ) w = X^T V y"]),
    (NORMAL, ["X^T X w - X^T y"]),
    (RULE, ["w·x + b > 0"]),
    (LINE, ["x(y - x/3 - 1) = 0", "y^2 = (x/3 + 1)^2", "y = x/3 + 1 or y = 0"]),
    (BELLMAN, ["a = 1 + g(2 + g a), b = 2 + g a"]),
]


@pytest.mark.parametrize(("groups", "due"), [(RIGHT, "right"), (WRONG, "wrong"), (REVIEW, "unreadable")])
def test_verdicts(groups, due):
    found = {typed: check(typed, key, "formula", variables=names) for key, names, typed in each(groups)}
    assert {typed: (c.verdict, c.reading.doubt) for typed, c in found.items() if c.verdict != due} == {}


def test_keys_are_printed_and_typed_back_unchanged():
    for question, _ in RIGHT:
        key = formula(*question)
        assert parse_math(key.latex())
        for shown in str(key), key.latex():
            again = read_against(shown, key).value
            assert again and same(again, key), shown


def test_each_relation_has_its_share_and_decimals_may_stand_for_fractions():
    points = marker({"answer": BELLMAN[0], "variables": BELLMAN[1]})
    assert list(map(points, [BELLMAN[0], "a = 1 + g b", "a = 1 + g b, b = 2 + a", "0 = 0"])) == [6, 3, 3, 0]
    assert marker({"answer": LINE[0], "variables": LINE[1]})("y = 0.3333x + 1") == 6


def test_a_key_that_always_holds_is_refused():
    with pytest.raises(Refusal, match="always equal"):
        formula("(x + 1)^2 = x^2 + 2x + 1", ["x"])


def test_an_identity_that_is_left_out_goes_to_a_person_if_all_else_is_right():
    assert list(map(marker(RIDGE), ["(XᵀX+λ)⁻¹Xᵀy", "(XᵀX-λ)⁻¹Xᵀy"])) == [TO_A_PERSON, 0]


def test_damaged_pieces_and_statements_never_crash():
    rng = Random(1)
    texts = each(RIGHT + test_pieces.RIGHT)
    for key, names, typed in rng.choices(texts, k=150):
        start = rng.randrange(len(typed))
        other = rng.choice([typed, rng.choice(texts)[2]])
        at = rng.randrange(len(other))
        damaged = typed[:start] + other[at : at + rng.randrange(6)] + typed[start + rng.randrange(3) :]
        reading = check(damaged, key, "formula", variables=names).reading
        assert reading.value is None or parse_math(reading.value.latex()), damaged
