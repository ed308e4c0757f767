"""Printed arithmetic comes to the printed result."""

from pathlib import Path

import pytest

from examgen.api.drafting import verify
from examgen.authoring.reproducing import unreproduced, with_guard_digits
from examgen.notation import dec, noting_roundings
from solvers.values import exact

TRUE_AND_FALSE = [
    (r"0.4208 + 0.4208 \approx RESULT", "0.8416", "0.8417"),
    (r"x &= 1 - 2 \times 3 \\ &\quad + 4 = RESULT", "-1", "-5"),
    (r"-\frac{1}{4} \log_2 \frac{1}{4} - \frac{3}{4} \log_2 \frac{3}{4} \approx RESULT", "0.8113", "0.8112"),
    (r"\frac{1}{2} \ln \frac{1 - 0.3}{0.3} \approx RESULT, \qquad y = 2", "0.4236", "0.8473"),
    (r"\sqrt{(-3)^2 + 4^2} = \sqrt{25} = RESULT", "5", "5.001"),
    (r"e^{-1} / \left|-2\right| \approx RESULT", "0.18", "0.19"),
    (r"\max\left(0.1 \times 0.2,\ 0.3\right) \times 0.5 = RESULT", "0.15", "0.01"),
    (r"\left\lfloor \frac{7}{2} \right\rfloor + 1 = RESULT", "4", "4.5"),
    (r"\frac{1}{2} (3,\ 4) - (1,\ 1) = (0.5,\ RESULT)", "1", "2"),
    (
        r"\begin{bmatrix}1 & 2\end{bmatrix} \begin{bmatrix}3 \\ 4\end{bmatrix} = RESULT",
        r"\begin{bmatrix}11\end{bmatrix}",
        r"\begin{bmatrix}10\end{bmatrix}",
    ),
    (r"0.001 \times 0.01234 \approx RESULT \times 10^{-5}", "1.234", "1.235"),
]


@pytest.mark.parametrize(("formula", "right", "wrong"), TRUE_AND_FALSE)
def test_a_wrong_result_is_found(formula, right, wrong):
    assert not list(unreproduced(f"$${formula.replace('RESULT', right)}$$"))
    assert list(unreproduced(f"So ${formula.replace('RESULT', wrong)}$."))


@pytest.mark.parametrize(
    "formula",
    ["2 x + 1 = 0", "1,000 + 1 = 1001", r"1 \pm 2 = 3", "1 / 0 = 2", "( = 1", r"\frac = 1", "1 + = 2"],
)
def test_what_is_not_plain_arithmetic_is_passed_over(formula):
    assert not list(unreproduced(f"${formula}$"))


def test_only_a_line_that_needs_guard_digits_gets_them():
    half = exact("101/240")
    with noting_roundings() as rounded:
        text = rf"$a \approx {dec(half)}, \quad {dec(half)} + {dec(half)} \approx {dec(2 * half)}$"
    assert with_guard_digits(text, rounded) == r"$a \approx 0.4208, \quad 0.42083 + 0.42083 \approx 0.8417$"


def test_two_values_that_round_alike_get_their_own_guard_digits():
    first, second = 0.4207612, 0.4208433
    with noting_roundings() as rounded:
        text = rf"$10 \times ({dec(first)},\ {dec(second)}) \approx (4.2076,\ 4.2084)$"
    assert "(0.42076,\\ 0.42084)" in with_guard_digits(text, rounded)


def test_verify_finds_a_template_whose_arithmetic_is_wrong(school):
    school.run("new standardise")
    template = Path("standardise.md")
    template.write_text(template.read_text().replace("<< values|length >> - 1", "<< values|length >>"))
    assert "not the printed" in verify("standardise.py", 1).faults[0]
