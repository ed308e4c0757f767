"""Seeded checks that hold for all inputs."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examgen.answers import DOUBTS, Reading, from_grid, read, show, to_grid
from examgen.answers.plain import NUMBER, read_plain, read_plain_polynomial
from examgen.answers.reader import read_text
from examgen.answers.reading import MAX_LENGTH, Question
from solvers.formulas.comparison import same
from solvers.polynomial import Polynomial

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
KINDS = ["number", "vector", "matrix", "set", "label", "expression"]
PIECES = [
    *"0123456789.,; \n()[]{}+-*/^=≈~:%_|&'\"\\?xeT$²½√λ₁，。是或",
    *[
        "10",
        "1e9",
        "log",
        "log_",
        "ln",
        "sqrt",
        r"\frac",
        r"\text{",
        r"\begin{bmatrix}",
        r"\\",
        " or ",
        "w1=",
    ],
]
CASES = (Path(__file__).parents[1] / "data" / "answers" / "cases.jsonl").read_text(encoding="utf-8")

plain = st.from_regex(NUMBER, fullmatch=True, alphabet=st.characters())
fractions = st.builds(
    Fraction, st.integers(-(10**9), 10**9), st.sampled_from([1, 2, 3, 8, 14, 25, 10**4, 10**25])
)
cell_texts = (
    st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | plain | st.text(st.characters(), max_size=4)
)


def matrices(entries):
    return st.integers(1, 3).flatmap(
        lambda width: st.lists(st.lists(entries, min_size=width, max_size=width), min_size=1, max_size=3)
    )


@seeded
@given(matrices(plain), st.sampled_from([",", ", "]), st.sampled_from([None, ".", ","]))
def test_the_shortcut_agrees_with_the_grammar(rows, comma, decimal_mark):
    lists = [comma.join(row) for row in rows]
    for kind, typed in [
        ("number", rows[0][0]),
        ("vector", f"[{lists[0]}]"),
        ("vector", f"({lists[0]})"),
        ("matrix", f"[[{f']{comma}['.join(lists)}]]"),
        ("set", f"{{{comma.join(str(len(entry) ** 3) for entry in rows[0])}}}"),
    ]:
        question = Question(kind, decimal_mark=decimal_mark, evaluated=True)
        assert read_text(typed, question, {}) == Reading("read", read_plain(typed, kind))


@settings(seeded, max_examples=500)
@given(
    st.lists(st.sampled_from([*"[]()", "],[", "], [", ",", ", ", " ", "1", "-2.5", "3/4", "234"]), max_size=9)
)
def test_the_shortcut_takes_nothing_that_the_grammar_reads_otherwise(pieces):
    for kind, start, end in (("vector", "[", "]"), ("vector", "(", ")"), ("matrix", "[[", "]]")):
        typed = start + "".join(pieces) + end
        if (value := read_plain(typed, kind)) is not None:
            assert read_text(typed, Question(kind), {}) == Reading("read", value)


TERMS = [
    "x",
    "y",
    "x^2",
    "x*y",
    "3",
    "3/4",
    "0.25",
    "3/4*x",
    "12*y^2",
    "0*x",
    "1.5*x^2*y",
    "2x",
    "1/2x",
    "x^3",
    "3*",
    "",
]


@settings(seeded, max_examples=500)
@given(
    st.lists(
        st.tuples(st.sampled_from(["+", "-", " + ", " - ", "- "]), st.sampled_from(TERMS)),
        min_size=2,
        max_size=4,
    )
)
def test_the_shortcut_for_polynomials_agrees_with_the_grammar(terms):
    typed = "".join(sign + term for sign, term in terms).lstrip("+ ")
    if (plain := read_plain_polynomial(typed, ("x", "y"))) and len(plain.terms) > 1:
        assert read(typed, "expression", variables=("x", "y")).value.polynomial() == plain


def test_a_key_as_printed_takes_the_shortcut_for_polynomials():
    key = Polynomial(("x", "y"), {(2, 0): Fraction(-3, 4), (1, 1): Fraction(1), (0, 0): Fraction(-7)})
    assert read_plain_polynomial(str(key), key.variables) == key


@seeded
@given(matrices(fractions), st.frozensets(st.integers(0, 99), max_size=5))
def test_shown_values_read_back(rows, indices):
    for kind, value in [("number", rows[0][0]), ("vector", rows[0]), ("matrix", rows), ("set", indices)]:
        assert read(show(value), kind, evaluated=True) == Reading("read", value)


@seeded
@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), fractions, max_size=5))
def test_shown_polynomials_read_back(terms):
    polynomial = Polynomial(("lambda", "x2"), terms)
    expression = read(show(polynomial), "expression", variables=polynomial.variables).value
    assert expression.polynomial() == polynomial


def test_how_values_are_shown():
    numbers = ["9/14", "0.6429", "3.81", "1/2", "-5/8", "65.8", "0.1", "-0.05", "48163", "2.2e-30"]
    assert [show(Fraction(text)) for text in numbers] == numbers
    assert show([2**0.5, -0.0, None]) == "[1.41421356237, 0, _]"
    assert show(frozenset({10, 2})) == "{2, 10}"
    assert show(read("4λ - 1/2 λ²", "expression", variables=["lambda"]).value) == "4*lambda - (1/2)*lambda^2"
    assert show(read("1/1+e^-2", "expression").value) == "1/1 + exp(-2)"


@seeded
@given(matrices(cell_texts))
def test_each_cell_of_a_grid_is_read_on_its_own(cells):
    stripped = [[cell.strip() for cell in row] for row in cells]
    column = [row[:1] for row in stripped]
    assert to_grid(from_grid(column, "vector"), "vector", len(cells), 1) == column
    typed = from_grid(cells, "matrix")
    assert to_grid(typed, "matrix", len(cells), len(cells[0])) == stripped
    assert to_grid(typed, "matrix", len(cells) + 1, len(cells[0])) is None
    alone = [[read(cell, "number") for cell in row] for row in stripped]
    statuses = {reading.status for row in alone for reading in row}
    if "unreadable" in statuses or statuses == {"blank"}:
        assert read(typed, "matrix").status == max(statuses)
    else:
        assert read(typed, "matrix").value == [[reading.value for reading in row] for row in alone]


def test_cells_keep_their_commas_and_spaces():
    typed = from_grid([["1,5", "1 1/2", "", "1/3 = 0.3333"]], "vector")
    assert read(typed, "vector").value == [1.5, 1.5, None, Fraction("0.3333")]
    assert read(typed, "vector").earlier == ([1.5, 1.5, None, Fraction(1, 3)],)
    assert to_grid("", "matrix", 1, 2) == [["", ""]]
    assert to_grid("1 2", "vector", 1, 2) is None


def formula(rng, depth):
    """A random formula whose precedence Python shares."""
    if not depth:
        return rng.choice(["x", "2", "3", "7"])
    left, right = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    form = rng.choice(
        ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "-{}", "({})", "({})**2", "({})/({})", "2**-1*{}"]
    )
    return form.format(left, right)


def test_arithmetic_agrees_with_python():
    rng = random.Random(1)
    for _ in range(300):
        text = formula(rng, 4).replace("--", "- -")
        reading = read(text.replace("x", "(5/3)"), "number")
        try:
            expected = eval(text, {"x": 5 / 3})  # text made just above
        except ZeroDivisionError:
            assert reading.doubt == "not-finite"
            continue
        assert float(reading.value) == pytest.approx(expected, abs=1e-9), text


def assert_sound(typed, kind):
    options = {"variables": ["x", "lambda"], "choices": {"T": ["是"], "-1": []}}
    reading = read(typed, kind, **options)
    assert (reading.doubt in DOUBTS) == (reading.status == "unreadable"), typed
    if reading.status == "read" and len(show(reading.value)) < 500:
        again = read(show(reading.value), kind, **options)
        assert again.status == "read", typed
        assert same(reading.value, again.value) if kind == "expression" else again.earlier == (), typed


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_and_random_answers_never_crash(kind, rounds=2000):
    rng = random.Random(kind)
    answers = [json.loads(line)["typed"] for line in CASES.splitlines()]
    for _ in range(rounds):
        typed = rng.choice(answers)
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(typed))
            typed = typed[:at] + rng.choice(PIECES) + typed[at + rng.randint(0, 2) :]
        assert_sound(typed, kind)
        assert_sound("".join(rng.choices(PIECES, k=rng.randint(1, 7))), kind)


@seeded
@given(st.text(st.characters()), st.sampled_from(KINDS))
def test_any_text_gets_a_reading(typed, kind):
    assert_sound(typed, kind)


@pytest.mark.parametrize("kind", KINDS)
def test_the_longest_answers_get_a_reading(kind):
    for unit in [
        "9",
        "(",
        "-",
        "2^",
        "√",
        "1=",
        "x*",
        "(x+1)^9*",
        "1,",
        "9! ",
        r"\frac{",
        "1 ",
        "a",
        "9^99*",
    ]:
        assert_sound(unit * (MAX_LENGTH // len(unit) - 1) + "1", kind)
