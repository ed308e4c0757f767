import re
from pathlib import Path

import openpyxl
import pytest

import examgen
from examgen.answers import show
from examgen.exam import issuing
from tests.school import CHOICE, REGRESSION, pages, text_of

SVM = '[[problem]]\ntype = "svm"\n'


def givens(drawn):
    return [variant.given for _, variant in drawn]


def issued():
    return [problem["given"] for paper in examgen.keys("out", steps=False) for problem in paper["problems"]]


def test_the_command_in_a_booklet_makes_it_again(school):
    seed = re.search(r"seed (\d+)\.", school.run("practice -n 2 -o set.pdf").stdout)[1]
    text = text_of("set.pdf")
    assert text.index("Problem 2") < text.index("Answers") < text.index("Worked solutions")
    school.run(re.search(rf"examgen (practice .* --seed {seed})", text)[1] + " -o again.pdf")
    assert pages("again.pdf") == pages("set.pdf")


def test_problems_run_from_easy_to_hard_and_take_the_types_in_turn():
    chosen = examgen.practice(["knn", "linear-regression"], 6, seed=1)
    assert [p.options.difficulty for p, _ in chosen.drawn] == ["easy"] * 2 + ["standard"] * 2 + ["hard"] * 2
    assert [p.type.name for p, _ in chosen.drawn] == ["knn", "linear-regression"] * 3
    assert givens(chosen.drawn) != givens(examgen.practice(["knn", "linear-regression"], 6, seed=2).drawn)


def test_a_set_is_graded_from_its_seed(school):
    command = "practice linear-regression -n 2 --seed 5"
    school.run(f"{command} --sheet mine.xlsx")
    assert Path("practice-5.pdf").exists()
    drawn = examgen.practice("linear-regression", 2, seed=5).drawn
    keys = {
        part.id: show(variant.keys[part.name].value) for problem, variant in drawn for part in problem.parts
    }
    book = openpyxl.load_workbook("mine.xlsx")
    for part, answer in book.active.iter_rows(min_row=2):
        answer.value = keys[part.value]
    book.save("mine.xlsx")
    assert "new .xlsx" in school.refusal(f"{command} --sheet mine.xlsx")
    assert [result["score"] for result in school.json(f"{command} --grade mine.xlsx")] == [20]
    output = school.run(f"{command} -a '2a={keys['2a']}' -a 1b=0,0").stdout
    assert "Right." in output
    assert "Wrong." in output
    assert "1.5 of 20 points" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("smv", "Did you mean 'svm'"),
        ("fixed", "no variants"),
        ("-n 0", "1 to 100 problems"),
        ("svm -a 1a=2", "--seed"),
        ("knn -n 1 --seed 1 -a 2a=2", "no part '2a'"),
        ("svm --from .", "the exam decides"),
        ("svm --language xx", "no wording"),
    ],
)
def test_bad_requests_are_explained_and_write_nothing(school, arguments, cause):
    assert cause in school.refusal(f"practice {arguments}")
    assert not list(Path().iterdir())


def test_the_exams_own_seed_reproduces_none_of_its_variants(school):
    school.start(ids=["s1", "practice", "1"], options="--no-pdf --count 3")
    chosen = examgen.practice("linear-regression", 10, seed="sample seed", difficulty="standard")
    assert not any(given in issued() for given in givens(chosen.drawn))


def test_a_personal_set_asks_what_was_missed_with_what_it_rests_on(school):
    keys = school.start(REGRESSION + SVM + CHOICE)
    assert "no answers yet" in school.refusal("practice --from out")
    school.grade([keys["s1"] | {"1c": "", "3": "B"}, keys["s2"]])
    school.run("practice --from out")
    assert [path.name for path in Path("out/practice").iterdir()] == ["s1.pdf"]
    text = text_of("out/practice/s1.pdf")
    assert "Sample s1" in text
    assert "determinant" in text
    assert "Do not round in 1a, 1b." in text
    for absent in ("Support vector", "Predict", "Which is", "sample seed"):
        assert absent not in text


def test_a_personal_set_and_a_paper_never_share_a_variant(school, monkeypatch):
    # Every stream now starts with the same candidates, so only the record can keep them apart.
    draw = issuing.draw_variant
    monkeypatch.setattr(
        issuing, "draw_variant", lambda exam, problem, _, number=0: draw(exam, problem, (), number)
    )
    school.grade([school.start()["s1"] | {"1c": ""}])
    practised = givens(examgen.personal_practice("out", pdf=False).sets["s1"])
    school.roster(["s1", "s2", "s3", "s4", "s5"])
    school.generate()
    assert len(issued()) == 5
    assert practised[0] not in issued()
    assert givens(examgen.personal_practice("out", pdf=False).sets["s1"]) == practised


def test_the_teachers_own_data_is_practised_with_other_numbers(school):
    case = Path(__file__).parents[1] / "data/cases/notes-1-height-weight.json"
    keys = school.start(f"{REGRESSION}given = '{case}'\n")
    school.grade([keys["s1"] | {"1a": ""}])
    (given,) = givens(examgen.personal_practice("out").sets["s1"])
    assert given not in issued()


def test_a_types_tasks_take_turns_unless_one_is_named():
    def tasks(topic):
        return sorted(given["task"] for given in givens(examgen.practice(topic, 3, seed=1).drawn))

    assert tasks("reinforcement-learning") == ["planning", "q-learning", "sarsa"]
    assert tasks("reinforcement-learning:sarsa") == ["sarsa"] * 3
    with pytest.raises(examgen.ExamgenError, match="Did you mean 'sarsa'"):
        tasks("reinforcement-learning:sarza")


def test_the_parts_of_every_task_are_listed(school):
    lines = school.run("list relu-network").stdout.splitlines()
    assert any("pieces" in line and "sketch" in line for line in lines)
    assert any("collapse" in line and "second_sums" in line for line in lines)
