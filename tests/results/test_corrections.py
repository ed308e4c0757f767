"""Keys and rules that are changed after the exam, one change on top of another."""

from pathlib import Path

import pytest

import examgen
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from tests.school import CHOICE, number_questions, rows_of
from tests.web.sites import ESSAY

THREE_CHOICES = CHOICE.replace('"two"', '"two", "three"')
WORD = '[[problem]]\ntype = "fixed"\ntext = "The ____ rule."\nanswer = "chain"\npoints = 2\n'


def sit(school, question, texts):
    school.start(question, ids=texts)
    school.grade([{"student": text, "1": text.rstrip("2")} for text in texts])


def outcomes():
    """Each student's points, or ? while their answer awaits review."""
    with Record("out") as record:
        ledger = Ledger(record)
        marks = [ledger.result(seat).mark("1") for seat in ledger.seats]
    return "".join("?" if mark.review else f"{mark.points:g}" for mark in marks)


def test_a_new_key_for_a_choice_replaces_all_that_was_accepted(school):
    sit(school, THREE_CHOICES, ["A", "B", "C"])
    examgen.release("out")
    for answer, how, expected in (
        ("B", "also", "220"),
        ("C", "instead", "002"),
        ("A,B", "instead", "220"),
        ("C", "also", "222"),
    ):
        examgen.correct("out", "1", answer, "Misprint.", how)
        assert outcomes() == expected
    # The corrections that remain apply in turn, whichever is taken back.
    *_, only_c, a_or_b, also_c = (action.number for action in examgen.history("out"))
    for action, expected in ((a_or_b, "002"), (only_c, "222"), (also_c, "220")):
        examgen.undo("out", action)
        assert outcomes() == expected


def test_the_last_word_on_each_word_stands(school):
    sit(school, WORD, ["chain", "product", "sum"])
    for answer, how, expected in (
        ("product", "also", "22?"),
        ("sum", "wrong", "220"),
        ("sum", "instead", "?22"),
        ("product", "wrong", "?02"),
        ("chain", "wrong", "002"),
        ("chain", "also", "202"),
    ):
        examgen.correct("out", "1", answer, "Misprint.", how)
        assert outcomes() == expected


def test_a_word_is_decided_for_all_who_wrote_it_only_if_that_is_asked(school):
    sit(school, WORD, ["sum", "sum2", "product", "product2"])
    assert [(item.student, item.writers) for item in examgen.review("out")] == [("sum", 2), ("product", 2)]
    for student, points, for_class, expected in (
        ("sum", 0, True, "00??"),
        ("sum", 2, True, "22??"),
        ("sum2", 2, True, "22??"),
        ("product", 2, None, "222?"),
    ):
        options = {"for_class": True} if for_class else {}
        examgen.override("out", [examgen.Override(student, "1", points, "Decided.", **options)])
        assert outcomes() == expected
    # A word that is listed settles it for those who hand in later too.
    examgen.enter_answers("out", "product2", {"1": "sum"})
    assert outcomes() == "2222"


def test_points_for_any_other_answer_are_that_students_alone(school):
    sit(school, number_questions(2), ["7", "72", "what", "what2"])
    examgen.override(
        "out", [examgen.Override(id, "1", 2, "Decided.", for_class=True) for id in ("7", "what")]
    )
    assert outcomes() == "202?"


def test_an_essay_has_no_key_to_correct(school):
    school.start(ESSAY)
    assert "no key of yours" in school.refusal("correct out 1 anything --reason misprint")


@pytest.mark.parametrize("change", [("points = 2", "points = 4"), ("[[", "round_totals = 1\n[[")])
def test_only_a_regrade_reweighs_released_marks(school, change):
    sit(school, CHOICE, ["A"])
    examgen.release("out")
    school.exam(CHOICE.replace("Which", "What"))
    school.run("grade out --exam exam.toml --no-pdf")
    school.exam(CHOICE.replace(*change))
    assert "marks are released" in school.refusal("grade out --exam exam.toml --no-pdf")


def test_no_undo_brings_back_one_students_marks_of_the_old_points(school):
    sit(school, CHOICE, ["A", "B"])
    examgen.release("out")
    school.exam(CHOICE.replace("points = 2", "points = 4"))
    examgen.release("out", regrade_for="Reweighed.", exam_file="exam.toml")
    with pytest.raises(examgen.ExamgenError, match="before the points or rules were changed"):
        examgen.undo("out", examgen.history("out")[-1].number, student="B")
    assert outcomes() == "40"


def test_a_release_that_was_the_very_first_action_can_be_brought_back(school):
    school.start(CHOICE)
    examgen.release("out")
    for action in (1, 2):
        examgen.undo("out", action)
    examgen.enter_answers("out", "s1", {"1": "A"})
    school.exam(CHOICE.replace("points = 2", "points = 4"))
    examgen.release("out", regrade_for="Reweighed.", exam_file="exam.toml")
    with pytest.raises(examgen.ExamgenError, match="before the points or rules were changed"):
        examgen.undo("out", 6, student="s1")


@pytest.mark.parametrize("released", [[], ["s1"]])
def test_a_changed_solver_marks_no_one_while_any_paper_is_not_released(school, released):
    school.run("new mine")
    school.grade(list(school.start('[[problem]]\ntype = "mine.py"\n', ids=["s1", "s2"]).values()))
    for student in released:
        examgen.release("out", only=[student])
    solver = Path("mine.py")
    solver.write_text(solver.read_text("utf-8").replace("(len(squares) - 1)", "(len(squares) + 1)"), "utf-8")
    assert "no longer gives the key" in school.refusal("export out --to canvas-grades -o grades.csv")


def test_a_bank_is_taken_again_only_if_no_key_has_changed(school):
    def bank(text, key):
        Path("bank.gift").write_text(f"{text} {{#{key}}}\n", encoding="utf-8")
        return school.run("grade out --exam exam.toml --no-pdf").stdout if Path("out").exists() else ""

    bank("Wirte five.", 5)
    sit(school, '[[problem]]\ntype = "pool"\nfrom = "bank.gift"\ndraw = 1\npoints = 2\n', ["5", "3"])
    assert "more than its wording" not in bank("Write five.", 5)
    assert "more than its wording" in bank("Write three.", 3)
    assert school.json("keys out")[0]["problems"][0]["given"]["text"] == "Write five."
    assert outcomes() == "20"


def test_parts_that_are_all_put_back_after_the_release_are_marked_as_usual(school):
    right = school.start('[[problem]]\ntype = "svm"\n', ids=["s1"])["s1"]
    usual = school.grade([right | {"1a": ""}])
    parts = [part["id"] for part in usual["s1"]["parts"]]
    for part in parts:
        examgen.rule("out", part, "credited", "Misprint.")
    examgen.release("out")
    for part in parts:
        examgen.rule("out", part, None, "It was right after all.")
    assert school.grade() == usual


def test_dropping_a_question_leaves_a_concept_question_beside_it_alone(school):
    right = school.start(number_questions(7) + '[[problem]]\ntype = "concepts"\ncount = 1\n', ids=["s1"])[
        "s1"
    ]
    before = school.scores([right])["s1"]
    examgen.rule("out", "1", "dropped", "Misprint.")
    assert school.scores()["s1"] == before - 7


def test_a_correction_does_not_make_a_precision_that_was_only_tried_count_as_printed(school):
    questions = number_questions(2).replace('answer = "2"', 'answer = "100/7"') + CHOICE
    sit(school, questions, ["14.3"])
    strict = outcomes()
    for top in ("places = 1", ""):
        school.exam(questions, top)
        school.run("grade out --exam exam.toml --no-pdf")
        assert (outcomes() == "2") == bool(top)
        examgen.correct("out", "2", "B", "Both are right.", "also")
    assert outcomes() == strict


def test_a_copy_of_the_gradebook_pins_only_the_cells_that_were_changed(school):
    sit(school, THREE_CHOICES, ["A", "B", "C"])
    rows = rows_of("out/results/gradebook.csv")
    (column,) = (title for title in rows[0] if title.lstrip("Q").startswith("1"))
    school.table("copy.csv", [*rows[:2], rows[2] | {column: "1"}])
    school.run("override out --from copy.csv")
    assert "override --undo): C." in school.run("correct out 1 B --reason misprint").stdout
    assert outcomes() == "021"


def test_generate_and_release_say_whose_scores_new_points_move(school):
    sit(school, CHOICE, ["A", "B"])
    school.exam(CHOICE.replace("points = 2", "points = 4"))
    for said in (school.generate(), school.run("release out")):
        assert "since the last `grade`: A 2 → 4." in said.stdout


@pytest.mark.parametrize("top", ["", "anonymous = true"])
def test_a_new_name_is_listed_and_names_that_change_places_are_refused(school, top):
    def rename(*names):
        school.table("roster.csv", [{"id": f"s{at}", "name": name} for at, name in enumerate(names, 1)])

    school.grade(list(school.start(CHOICE, top, ["s1", "s2"]).values()))
    rename("Sample s2", "Sample s1")
    assert "gives a classmate's name" in school.refusal(
        "generate exam.toml --roster roster.csv -o out --no-pdf"
    )
    rename("Sample s2", "Sample s2")
    assert "Renamed: s1 Sample s1 → Sample s2." in school.generate().stdout
    rename("Sample s2", "Sample s1")
    assert "Renamed: s2 Sample s2 → Sample s1." in school.generate().stdout
