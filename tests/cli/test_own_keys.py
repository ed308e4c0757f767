"""Decisions on the whole class follow a question to wherever each paper holds it."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

import examgen
from examgen.pages.graded.report import report_document
from examgen.record.connection import Record
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.typeset.model import Table
from tests.school import rows_of

STUDENTS = [f"s{number}" for number in range(1, 7)]
FIXED = '[[problem]]\ntype = "fixed"\npoints = 2\n'
PENALTY = FIXED + 'text = "Penalty?"\nchoices = ["ridge", "lasso", "OLS"]\nanswer = "A"\n'
WORD = FIXED + 'text = "The ____ rule."\nanswer = "chain"\n'
TRUTH = FIXED + 'text = "True?"\nanswer = true\n'
PENALTIES = ["ridge", "lasso", "OLS", "lasso", "lasso", "ridge"]
WORDS = ["chain", "Chaining", "chaining.", "product", "Product", "sum"]


def sit(school):
    """Everyone gets the third question wrong. Each writes the letter and number that their paper prints."""
    school.start(PENALTY + WORD + TRUTH, "shuffle = true", STUDENTS)
    rows = []
    for paper, penalty, word in zip(school.json("keys out"), PENALTIES, WORDS, strict=True):
        row = {"student": paper["student"]}
        for number, problem in enumerate(paper["problems"], 1):
            text, choices = problem["given"]["text"], problem["given"]["choices"]
            row[str(number)] = "ABC"[choices.index(penalty)] if choices else "×" if text == "True?" else word
        rows.append(row)
    assert len({row["1"] for row in rows}) > 3
    assert list(school.scores(rows).values()) == [4, 0, 0, 0, 0, 2]


def scores(school):
    return list(school.scores().values())


def last_action():
    return examgen.history("out")[-1].number


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("change", ["A,B", "lasso --also"])
def test_a_second_choice_is_accepted_and_taken_back(school, change, released):
    sit(school)
    if released:
        school.run("release out --yes")
    assert (
        "Penalty? Key: A (ridge) or B (lasso)" in school.run(f"correct out 1 {change} --reason both").stdout
    )
    action = last_action()
    school.generate()
    assert scores(school) == [4, 2, 0, 2, 2, 2]
    school.run("correct out 1 C --also --reason all")
    examgen.undo("out", action)
    assert scores(school) == [4, 0, 2, 0, 0, 2]


def test_a_replaced_key_must_reach_the_exam_file_and_can_still_be_undone(school):
    sit(school)
    school.run("correct out 3 错 --reason mistyped")
    action = last_action()
    assert "examgen correct" in school.refusal("generate exam.toml --roster roster.csv -o out --no-pdf")
    school.exam(PENALTY + WORD + TRUTH.replace("true", "false"), "shuffle = true")
    school.generate()
    assert scores(school) == [6, 2, 2, 2, 2, 4]
    examgen.undo("out", action)
    assert scores(school) == [4, 0, 0, 0, 0, 2]


def test_a_refused_correction_leaves_nothing(school):
    sit(school)
    before = last_action()
    for change, cause in (
        ("1 D", "letter of a choice"),
        ("1 B --wrong", "Only a word"),
        ("2 Chain --wrong", "is the key"),
    ):
        assert cause in school.refusal(f"correct out {change} --reason slip")
    assert last_action() == before


@pytest.mark.parametrize("released", [False, True])
def test_an_unlisted_word_is_decided_once(school, released):
    sit(school)
    if released:
        school.run("release out --yes")
    listed = [(item["typed"], item["question"], item["writers"]) for item in school.json("review out")]
    assert listed == [("Chaining", "2", 2), ("product", "2", 2), ("sum", "2", 1)]
    school.run("review out -o review.csv")
    rows = rows_of("review.csv")
    school.table("review.csv", [rows[0] | {"points": 2}, rows[1] | {"points": 0.5}, rows[2]])
    school.run("override out --from review.csv")
    school.run("correct out 2 SUM --wrong --reason 'another rule'")
    assert school.json("review out") == []
    assert scores(school) == [4, 2, 2, 0.5, 0.5, 2]


def test_a_ruling_follows_the_question(school):
    sit(school)
    school.run("drop out 1 --reason ambiguous")
    school.run("drop out 3 --credit --reason misprint")
    assert scores(school) == [4, 2, 2, 2, 2, 2]


def test_the_report_counts_each_question_and_choice_wherever_it_stood(school):
    sit(school)
    with Record("out") as record:
        blocks = report_document(record, mark_class(Ledger(record))).blocks
    tables = [[["".join(cell) for cell in row] for row in b.rows] for b in blocks if isinstance(b, Table)]
    items, choices = (rows for header, *rows in tables if header[1] in ("Asks for", "Choice"))
    assert [(row[0], row[1], row[3]) for row in items] == [
        ("1", "Penalty?", "33%"),
        ("2", "The ____ rule.", "17%"),
        ("3", "True?", "0%"),
    ]
    assert {row[1][3:]: int(row[3]) for row in choices} == Counter(PENALTIES)


def test_a_pool_s_question_is_named_by_its_place_in_the_bank(school):
    shutil.copy(Path(__file__).parents[1] / "data/exams/bank.toml", ".")
    school.start('[[problem]]\ntype = "pool"\nfrom = "bank.toml"\ndraw = 2\n', ids=STUDENTS)
    drew = [
        any("Bagging" in p["given"]["text"] for p in paper["problems"]) for paper in school.json("keys out")
    ]
    assert 0 < sum(drew) < len(drew)
    school.grade([{"student": id, "1": "false", "2": "false"} for id in STUDENTS])
    assert "1.1 to 1.5" in school.refusal("correct out 2 false --reason mistyped")
    assert "--credit" in school.refusal("drop out 1.2 --reason vague")
    school.run("correct out 1.2 false --reason mistyped")
    school.generate()
    assert scores(school) == drew


def test_a_part_added_to_a_generated_problem_can_be_corrected(school):
    right = school.start(
        '[[problem]]\ntype = "knn"\n[[problem.question]]\ntext = "?"\nanswer = 2\npoints = 1\n'
    )
    part = list(right["s1"])[-1]
    assert school.scores([right["s1"] | {part: "3"}])["s1"] == 9
    school.run(f"correct out {part} 3 --also --reason either")
    assert school.scores()["s1"] == 10


def test_rewording_keeps_each_paper_s_order(school):
    sit(school)
    before = school.run("keys out").stdout
    school.exam(
        PENALTY.replace("OLS", "least squares").replace("Penalty?", "Which?") + WORD + TRUTH, "shuffle = true"
    )
    school.generate()
    assert school.run("keys out").stdout == before
    assert len(re.findall("least squares", school.run("keys out --json").stdout)) == len(STUDENTS)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("shuffle = true", "", "changes `shuffle`"),
        ('"lasso", "OLS"', '"OLS", "lasso"', "another order"),
        ('answer = "A"', 'answer = "A"\nsolution = "B is sparse."', "by its letter"),
        ('answer = "A"', 'answer = ["A"]', "changes the form"),
        ('answer = "chain"', 'answer = "chain"\naccept = ["sum"]', "examgen correct"),
        ('2\ntext = "True?"', '3\ntext = "True?"', "equal points"),
    ],
)
def test_a_change_that_would_move_a_mark_is_refused(school, old, new, cause):
    school.start(PENALTY + WORD + TRUTH, "shuffle = true")
    Path("exam.toml").write_text(Path("exam.toml").read_text().replace(old, new))
    assert cause in school.refusal("generate exam.toml --roster roster.csv -o out --no-pdf")


def test_a_corrected_key_is_echoed_in_words_and_a_problem_s_parts_are_named(school):
    blanks = FIXED + 'text = "____ and ____"\nanswer = ["bias", "variance"]\n'
    school.start(PENALTY.replace('"A"', '["A", "B"]') + blanks, "shuffle = true")
    assert "Key: A (ridge), C (OLS)" in school.run("correct out 1 AC --reason typo").stdout
    assert "Name one of 2a, 2b." in school.refusal("correct out 2 noise --reason typo")


def test_problems_that_attainment_leaves_out_are_named(school):
    school.exam(PENALTY + 'section = "Concepts"\noutcome = "LO1"\n' + WORD + TRUTH)
    for command in ("preview exam.toml", "generate exam.toml --count 1 --no-pdf"):
        assert "4 of 6 points, since these problems have no `outcome`: 2, 3." in school.run(command).output


def choice(text, choices=("More features", "Regularisation", "Less data"), table="problem"):
    kind = 'type = "fixed"\n' if table == "problem" else ""
    return f'[[{table}]]\n{kind}text = "{text}"\nchoices = {list(choices)}\nanswer = "B"\n'


OVERFITTING, VARIANCE = "Which reduces overfitting?", "What lowers the variance of a fit?"
UNDER = [choice(text, table="problem.question") for text in (OVERFITTING, VARIANCE)]
STEM = '[[problem]]\ntype = "fixed"\ntext = "On models."\n'
SUMS = (
    '[[problem]]\ntype = "calculated"\ntext = "Take << a >>."\ndraw = { a = "2..90" }\n'
    'steps = { b = "2*a", c = "3*a" }\nask = { b = "%s", c = "%s" }\n'
)


@pytest.mark.parametrize(
    ("issued", "edited", "cause"),
    [
        (choice(OVERFITTING) + choice(VARIANCE), choice(VARIANCE) + choice(OVERFITTING), "problem 2 to"),
        (
            choice(OVERFITTING) + choice(VARIANCE),
            choice("What lowers the variance of the fit?") + choice("Which one reduces overfitting?"),
            "problem 2 to",
        ),
        (STEM + "".join(UNDER), STEM + "".join(UNDER[::-1]), "question 2 of problem 1 to"),
        (
            '[[problem]]\ntype = "knn"\n' + "".join(UNDER),
            '[[problem]]\ntype = "knn"\n' + "".join(UNDER[::-1]),
            "question 2 of",
        ),
        (SUMS % ("Double it.", "Treble it."), SUMS % ("Treble it.", "Double it."), "`c` of problem 1 to"),
        (
            choice(OVERFITTING),
            choice(OVERFITTING, ["Regularization", "More input features", "Less data"]),
            "in another order",
        ),
        (choice(OVERFITTING), choice(OVERFITTING, ["More features"] * 2 + ["Less data"]), "in another order"),
    ],
)
def test_questions_and_choices_keep_their_places_even_if_their_keys_are_alike(school, issued, edited, cause):
    school.start(issued)
    school.exam(edited)
    assert cause in school.refusal("grade out --exam exam.toml --no-pdf")


def test_every_question_and_choice_can_be_reworded_at_once(school):
    school.table("sheet.csv", school.start(choice(OVERFITTING) + choice(VARIANCE)).values())
    choices = ["Adding features", "Regularization", "Using less data"]
    school.exam(
        choice("Which of these curbs overfitting?", choices) + choice("What lowers variance?", choices)
    )
    assert "out of" in school.run("grade out sheet.csv --exam exam.toml --no-pdf").stdout
    assert "curbs" in str(school.json("keys out"))
