"""What a student reads about their marks."""

from fractions import Fraction

import pytest

from examgen.answers import formula
from examgen.authoring.keys import Key
from examgen.authoring.kinds import KINDS
from examgen.pages.graded.shown_answers import as_written_and_read
from examgen.scores import rounded_score, score_text
from examgen.typeset.model import Math
from tests.school import REGRESSION, pages, rows_of

ESSAY = '[[problem]]\ntype = "fixed"\ntext = "Why?"\npoints = 4\n'


@pytest.mark.parametrize(
    ("points", "text"),
    [(0, "0"), (10, "10"), (0.5, "0.5"), (0.125, "0.13"), (1.005, "1.01"), (7.3333, "7.33")],
)
def test_scores_are_rounded_half_up_to_two_decimals(points, text):
    assert (score_text(points), rounded_score(points)) == (text, float(text))


def test_a_matrix_is_typeset_as_written_with_its_wrong_entries_boxed():
    value = [[Fraction(1, 2), Fraction(3)], [Fraction(-1, 2), Fraction(4)]]
    key = Key(KINDS["matrix"], value, [0.0] * 4)
    assert as_written_and_read(key, "[0.50 3; -2/4 4]", value, [1], str) == [
        [Math(r"\begin{bmatrix}0.50 & \boxed{3} \\ -\frac{2}{4} & 4\end{bmatrix}")]
    ]


def test_the_reading_is_shown_where_it_differs():
    key = Key(KINDS["number"], Fraction(1, 2), [0.0])
    assert as_written_and_read(key, "50%", key.value, [], str) == [["50%"], [Math("0.5")]]


def test_a_formula_is_typeset_as_it_was_read():
    key = Key(KINDS["formula"], formula("sqrt(x)", ["x"]), [0.0])
    assert as_written_and_read(key, "√x", key.value, [], str) == [["√x"], [Math(r"\sqrt{x}")]]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            [
                "Right.",
                "Some entries are right.",
                "Wrong entries are boxed.",
                "not yet marked",
                "too few digits",
            ],
        ),
        pytest.param("zh", ["待评阅"], marks=pytest.mark.cjk),
    ],
    ids=["en", "zh"],
)
def test_feedback_gives_a_verdict_and_points_beside_each_part(school, language, expected):
    row = school.start(REGRESSION + ESSAY, top=f'language = "{language}"', ids=["s1"])["s1"]
    theta = [f"{float(Fraction(entry)):.1f}" for entry in row["1e"].strip("[]").split(", ")]
    school.table("sheet.csv", [row | {"1b": "[1, " + row["1b"].split(", ")[1], "1e": ", ".join(theta)}])
    school.run("grade out sheet.csv --jobs 1")
    text = pages("out/results/feedback/s1.pdf")[0]
    assert [words for words in expected if words not in text] == []
    assert rows_of("out/results/gradebook.csv")[0]["score"] in text
    assert not any(unwanted in text for unwanted in ("[[", "Read as", "识别结果"))
