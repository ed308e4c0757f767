import subprocess
import sys
from fractions import Fraction

import pytest

from examgen.answers import DOUBTS, check, is_date_serial, links_agree, read
from examgen.answers.reading import MAX_BRACKETS, MAX_ENTRIES, MAX_LENGTH
from examgen.errors import ExamgenError

DOUBTFUL = [
    ("9/14)", "number", "syntax"),
    ("0.5 ± 0.1", "number", "hedge"),
    ("0.4, 0.5", "number", "hedge"),
    ("14-Sep", "number", "date"),
    ("2027-09-14T00:00:00", "vector", "date"),
    ("2月3日", "set", "date"),
    ("9/14/2027 0:00", "label", "date"),
    ("1,234", "number", "comma"),
    ("1/2x", "expression", "brackets"),
    ("e^2x", "expression", "brackets"),
    ("√2x", "expression", "brackets"),
    ("log(2)", "number", "log-base"),
    ("sum x", "expression", "limits"),
    ("9:14", "number", "ratio"),
    ("0.(3)", "number", "recurring"),
    ("0.333...", "number", "recurring"),
    ("one half", "number", "words"),
    ("二分之一", "number", "words"),
    ("1 2 3 4", "matrix", "rows"),
    ("w2 = 0.5, w1 = 0", "vector", "order"),
    ("1-3", "set", "indices"),
    ("Yse", "label", "label"),
    ("1/0", "number", "not-finite"),
    ("nan", "number", "not-finite"),
    ("1" * (MAX_LENGTH + 1), "number", "too-long"),
    ("(" * (MAX_BRACKETS + 1) + "1" + ")" * (MAX_BRACKETS + 1), "number", "too-deep"),
    ("1+" * 1000 + "1", "number", "too-deep"),
    ("[" + "1," * MAX_ENTRIES + "1]", "vector", "too-deep"),
    ("9^9^9^9", "number", "too-large"),
    ("1e301", "number", "too-large"),
    ("?? 0.5", "number", "illegible"),
    ("??Yes", "label", "illegible"),
    ('[1, "??2"]', "vector", "illegible"),
]


@pytest.mark.parametrize(("typed", "kind", "doubt"), DOUBTFUL, ids=lambda text: text[:20])
def test_the_doubt_is_named(typed, kind, doubt):
    assert read(typed, kind, variables=["x"], choices={"Yes": []}) == ("unreadable", None, (), doubt)


def test_every_doubt_has_a_sentence_in_both_languages():
    assert set(DOUBTS) == {doubt for _, _, doubt in DOUBTFUL} | {
        "chain",
        "conditions",
        "pieces",
        "relation",
        "domain",
        "letters",
        "percent",
        "unlisted",
        "unworked",
    }
    assert all(sentences["en"] and not sentences["zh"].isascii() for sentences in DOUBTS.values())


def test_the_question_settles_commas_and_logarithms():
    assert read("1,234", "number", decimal_mark=".").value == 1234
    assert read("1,234", "number", decimal_mark=",").value == Fraction("1.234")
    assert read("1.234", "number", decimal_mark=",").value == Fraction("1.234")
    assert read("1,5 2,5", "vector", decimal_mark=",").value == [1.5, 2.5]
    assert read("log(8)", "number", log_base=2).value == 3
    assert read("log(e)", "number", log_base="e").value == 1


def test_a_space_depends_on_the_kind():
    assert read("1 1/2", "number").value == 1.5
    assert read("1 1/2", "vector").value == [1, 0.5]
    assert read("48 163", "number").value == 48163
    assert read("48 163", "set").value == {48, 163}


def test_e_is_an_exponent_only_without_spaces_in_an_expression():
    assert read("2e-1", "expression").value.polynomial()([]) == Fraction(1, 5)
    assert str(read("2e - 1", "expression").value) == "2*e - 1"


@pytest.mark.parametrize(
    "typed", ["sqrt(9/4)", "8^(-2/3)", "log2(1/8)", "ln(1)", "exp(0)", "0.1 + 0.2", "1e-3"]
)
def test_rational_results_stay_exact(typed):
    assert type(read(typed, "number").value) is Fraction


@pytest.mark.parametrize(
    ("typed", "kind", "status"),
    [
        *[(t, "number", "read") for t in ("-9/14", r"-\frac{9}{14}", "6.8×10^-5", "1½", "5%", "2*3 = 6")],
        *[
            (t, "number", "unevaluated")
            for t in ("9/14*4/9", "6 = 2*3", "sqrt(2)", "1/2/3", "2^3", "0.3/0.7")
        ],
        ("(1/2, -3)^T", "vector", "read"),
        ("1/3*[1, 2]", "vector", "unevaluated"),
        ('[[1, "1+1"], [_, 4]]', "matrix", "unevaluated"),
        ("2*x + 1", "expression", "read"),
    ],
)
def test_evaluated_numbers_can_be_required(typed, kind, status):
    assert read(typed, kind, variables=["x"], evaluated=True).status == status
    assert read(typed, kind, variables=["x"]).status == "read"


def test_a_chain_keeps_its_links():
    reading = read("p = 1/2 = 0.5 ≈ 0.6", "number")
    assert (reading.earlier, reading.value) == ((0.5, 0.5), Fraction(3, 5))
    assert links_agree(reading, lambda value: value < 1)
    assert links_agree(reading, lambda value: value > 1)
    assert not links_agree(reading, lambda value: value == 0.5)
    assert check("1/2 = 0.6", "1/2").reading.doubt == "chain"


def test_a_date_serial_goes_to_review_only_where_a_small_fraction_was_due():
    assert check("46644", "9/14").reading.doubt == "date"
    assert check("46644", "48163").verdict == "wrong"


@pytest.mark.parametrize(("typed", "verdict"), [("0.00011", "right"), ("0.0002", "wrong"), ("0", "wrong")])
def test_a_small_key_is_compared_by_its_figures(typed, verdict):
    assert check(typed, "0.00011").verdict == verdict
    assert not is_date_serial([Fraction(46644)], [Fraction(9, 14)])


def test_a_key_may_be_a_value_and_must_be_readable():
    assert check("(0, 0.5)", [0, Fraction(1, 2)], "vector").verdict == "right"
    with pytest.raises(ExamgenError, match=r"'1/0' is not a readable number.*dividing by zero"):
        check("1", "1/0")


def test_polynomials_expand_exactly_and_within_bounds():
    def expanded(typed):
        return read(typed, "expression", variables=["x1", "x2"]).value.polynomial()

    assert str(expanded("1/2*x1^2 + x2^2 - x1*x2")) == "1/2*x1^2 - x1*x2 + x2^2"
    assert str(expanded("(x1 - x2)(x1 + x2)/sqrt(4) + 0.1")) == "1/2*x1^2 - 1/2*x2^2 + 1/10"
    for typed in ("1/x1", "sqrt(x1)", "2^x1", "pi*x1", "sqrt(2)*x1", "x1^65", "(x1 + x2 + 1)^60"):
        assert expanded(typed) is None


def test_plain_answers_do_not_load_the_parser():
    code = "import sys, examgen.answers as a; a.read('[1/2, 3]', 'vector'); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_check_is_true_only_if_the_answer_is_right():
    assert [bool(check(typed, "1/2")) for typed in ("0.5", "0.6", "", "1 or 2")] == [
        True,
        False,
        False,
        False,
    ]
