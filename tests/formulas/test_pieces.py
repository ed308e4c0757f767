"""Piecewise formulas and indicators: the forms that score, the near misses, and what a person must see."""

import pytest

from examgen import check
from examgen.answers import formula, read_against
from examgen.exam.exam import exam_of
from examgen.pages.page_text import PageText
from examgen.pages.problem_blocks import note_text, precision_note
from examgen.typeset.math.parser import parse_math
from examgen.typeset.model import Math
from solvers.formulas.comparison import same
from solvers.values import Refusal

SLOPE = ("1 if x > 0 else 0", ["x"])
RELU = ("max(0, x)", ["x"])
HUBER = ("x^2/2 if |x| <= d else d(|x| - d/2)", ["x", "d > 0"])
CLIP = ("0 if x < 0, x if 0 <= x <= 1, 1 otherwise", ["x"])
CORNER = ("1[x > 0 and y > 0]", ["x", "y"])
HINGE = ("-y x if y w^T x < 1 else 0 x", ["w: vector d", "x: vector d", "y: sign"])
SOFTMAX = ("sum_{i=1}^n (1[y_i = k] - p_i) x_i", ["y_i: 1..K", "k: 1..K", "p_i: probability", "x_i", "n"])
LIKELIHOOD = ("sum_{k=1}^K I(y = k) ln(p_k)", ["y: 1..K", "p_k: probability"])
SOFTMAX_LIKELIHOOD = (
    "sum_{i=1}^n sum_{k=1}^K 1[y_i = k] (w_k·x_i - ln(sum_{j=1}^K exp(w_j·x_i)))",
    ["y_i: 1..K", "w_k: vector d", "x_i: vector d", "n"],
)
COUNT = ("1[n > 3]", ["n: count"])
BERNOULLI = ("p if y = 1 else 1 - p", ["p: probability", "y: binary"])

RIGHT = [
    (
        SLOPE,
        ["1[x > 0]", "I(x>=0)", "[x>0]", "(x > 0)", "𝟙{0 < x}", "(1 + sign(x))/2", "step(x)", "1 - 1[x<0]"],
    ),
    (
        SLOPE,
        ["0 if x<0, 1 if x>0", "1 for x > 0, 0 otherwise", "1 if x>0,0 otherwise", "if x > 0 then 1 else 0"],
    ),
    (SLOPE, ["f'(x) = 1 if x > 0, f'(x) = 0 if x <= 0", "1 if x>0; 0.5 if x=0; 0 if x<0", "{1, x>0; 0, x≤0"]),
    (SLOPE, ["1 if x > 0 and 0 otherwise", "1 when x>0\n0 when x<0", "1 if x>0, 0 if x<0, 7 otherwise"]),
    (
        SLOPE,
        ["当x>0时为1，否则为0", "1，若 x＞0；0，其他", r"\mathbb{1}_{\{x>0\}}", r"\mathbbm{1}[e^x \geq 1]"],
    ),
    (SLOPE, [r"\begin{cases} 1, & \text{if } x > 0, \\ 0, & \text{otherwise.} \end{cases}"]),
    (SLOPE, [r"\left\{\begin{array}{ll} 1 & x>0 \\ 0 & x \le 0 \end{array}\right."]),
    (RELU, ["x for x > 0, 0 otherwise", "x 1[x>0]", "x*(x>0)", "(x + |x|)/2", "max(x, 0) = x if x>0 else 0"]),
    (HUBER, ["-d x - d^2/2 if x<-d, x^2/2 if -d<=x<=d, d x - d^2/2 if x>d"]),
    (HUBER, ["d|x| - d^2/2 if x > d or x < -d else 0.5x^2", "x^2/2 - max(0, |x| - d)^2/2"]),
    (CLIP, ["min(1, max(0, x))", "0 if x<0 else x if x<1 else 1", "x[0<x<1] + [x>=1]"]),
    (CORNER, ["1[x>0] 1[y>0]", "1 if min(x, y) > 0 else 0", "1[(x>0) & (y>0)]", "1[x>0, y>0]"]),
    (HINGE, ["-y x 1[1 - y w·x > 0]", "0 if y<w,x> >= 1 else -y x"]),
    (
        SOFTMAX,
        ["sum_i x_i ([y_i = k] - p_i)", "Σ I(k == y_i) x_i - Σ p_i x_i", "sum_i (δ(y_i, k) - p_i) x_i"],
    ),
    (LIKELIHOOD, ["ln(p_{y})", r"\sum_{k=1}^K 1\{y=k\} \log p_k"]),
    (COUNT, ["1[n >= 4]", "0 if n <= 3 else 1"]),
    (BERNOULLI, ["p^y (1-p)^(1-y)", "p if y = 1, 1 - p if y = 0", "p[y≠0] + (1-p)[y=0]"]),
    (("sign(λ)", ["lambda: real"]), ["-1 for λ < 0, 1 for λ > 0"]),
    (("1[p > 1/2]", ["p: probability"]), ["0 if 0 <= p < 0.5, 1 if 0.5 <= p <= 1"]),
]
WRONG = [
    (SOFTMAX_LIKELIHOOD, ["sum_i sum_k I(y_i = k) w_k^T x_i"]),
    (
        SLOPE,
        ["1", "0", "1[x<0]", "1[x > 0.001]", "1[x > -0.00001]", "x if x>0 else 0", "sign(x)", "1[0<x<900]"],
    ),
    (SLOPE, ["step(x - 0.001)", "2 if 5 < x < 5.0001 else 1[x>0]", "1[x = 0]"]),
    (RELU, ["x if x > 0.001 else 0", "x if x < 0 else 0", "x if x > 0 else 0.01x"]),
    (HUBER, ["x^2/2 if x <= d else d(|x| - d/2)", "x^2/2 if |x| <= 1.001d else d(|x| - d/2)"]),
    (CORNER, ["1[x>0 or y>0]", "1[x y > 0]", "1[x>0 and y>0.001]"]),
    (HINGE, ["-y x 1[y w·x < 0]", "-y x 1[y w·x < 1.001]", "-y x", "y x 1[y w·x < 1]"]),
    (SOFTMAX, ["-sum_i p_i x_i", "sum_i (1[y_i ≠ k] - p_i) x_i", "sum_i (1[y_i >= k] - p_i) x_i"]),
    (COUNT, ["1[n >= 3]"]),
    (BERNOULLI, ["1 - p", "p if y = 0 else 1 - p"]),
]
REVIEW = [
    (SLOPE, ["1 if x > 0", "1[0 < x < 99999]", "x > 0", "1 if x>0, 0", "1 (x>0), 0 (x<0)", "1 if x else 0"]),
    (RELU, ["x (x > 0)", "5 if x > 10^6 else max(0, x)"]),
    (COUNT, ["1[3 < n < 20]"]),
]


def each(groups):
    return [(*question, typed) for question, texts in groups for typed in texts]


@pytest.mark.parametrize(("groups", "due"), [(RIGHT, "right"), (WRONG, "wrong"), (REVIEW, "unreadable")])
def test_verdicts(groups, due):
    found = {typed: check(typed, key, "formula", variables=names) for key, names, typed in each(groups)}
    assert {typed: (c.verdict, c.reading.doubt) for typed, c in found.items() if c.verdict != due} == {}


def test_pieces_are_printed_and_typed_back_unchanged():
    for text, variables, typed in each(RIGHT)[::2]:
        key = formula(text, variables)
        answer = read_against(typed, key).value
        assert parse_math(answer.latex())
        for shown in str(answer), answer.latex():
            again = read_against(shown, key).value
            assert again and same(again, key), shown
    assert formula(*SLOPE).latex() == r"\begin{cases}1 & x > 0 \\ 0 & x \le 0\end{cases}"


@pytest.mark.parametrize(
    ("key", "cause"), [("1[x = 1]", "almost never equal"), ("1 if x > 5000 else 0", "never reached")]
)
def test_a_key_with_a_piece_that_is_never_tried_is_refused(key, cause):
    with pytest.raises(Refusal, match=cause):
        formula(key, ["x"])


def test_the_hint_typesets_the_variables():
    exam = exam_of("fixed", {"text": "Add.", "answer": "sum_i x_i/lambda", "variables": ["x_i", "lambda"]})
    (problem,) = exam.problems
    note = precision_note(problem.parts[0], problem.pinned.keys["key"], PageText("en", None), None, False)
    assert [piece for piece in note_text(note) if isinstance(piece, Math)][:2] == [
        Math("x_{i}"),
        Math(r"\lambda"),
    ]
