import pytest

from examgen.lms.linear_math import linear_math


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (r"\frac{a+1}{2b}", "(a + 1)/(2b)"),
        (r"\frac{1}{2} \|w\|^2", "(1/2)‖w‖<sup>2</sup>"),
        (r"\sqrt{d_k} < \sqrt{a-b}", "√d<sub>k</sub> &lt; √(a − b)"),
        (r"w = \sum_i \alpha_i \mathbf{x}_i", "w = ∑<sub>i</sub>α<sub>i</sub>x<sub>i</sub>"),
        (r"\begin{pmatrix} 1 & -2 \\ 3 & 4 \end{pmatrix}", "(1, −2; 3, 4)"),
    ],
)
def test_a_formula_reads_rightly_without_typesetting(source, line):
    assert linear_math(source) == line
