"""Shuffled papers and pools. Keys are checked against the texts that each paper prints."""

import json
from collections import Counter
from pathlib import Path

import pytest

from examgen.errors import ExamgenError
from examgen.exam.exam import new_exam
from examgen.exam.exam_file import read_settings
from examgen.exam.issuing import first_draws

STUDENTS = [("student", f"s{number}", 1) for number in range(60)]


def table(**values):
    return "[[problem]]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in values.items())


def question(name, **more):
    choices = [f"wrong {name}", f"right {name}", f"false {name}", f"untrue {name}"]
    return table(**{"type": "fixed", "points": 1, "text": name, "choices": choices, "answer": "B"} | more)


@pytest.fixture
def exam_from(tmp_path):
    def make(problems, top="shuffle = true", bank=""):
        (tmp_path / "bank.toml").write_text(bank, encoding="utf-8")
        path = tmp_path / "exam.toml"
        path.write_text(f'seed = "sample"\n{top}\n{problems}', encoding="utf-8")
        return new_exam(read_settings(path), path)

    return make


def stems(exam, recipient):
    return tuple(variant.given["text"] for variant in first_draws(exam, recipient))


def test_the_key_follows_its_text_and_is_as_likely_at_each_letter(exam_from):
    exam = exam_from("".join(question(name, accept=["D"]) for name in "pqr"))
    letters = Counter()
    for student in STUDENTS:
        for problem, variant in zip(exam.problems, first_draws(exam, student), strict=True):
            name, key = variant.given["text"], variant.keys["key"]
            printed = exam.narrate(problem, variant).choices("key")
            assert (printed[key.value], printed[key.leeway.accepted[0]]) == (
                f"right {name}",
                f"untrue {name}",
            )
            assert problem.question_id(problem.parts[0], variant) == str("pqr".index(name) + 1)
            assert problem.revised(variant) == variant
            letters[key.value] += 1
    assert all(30 <= letters[letter] <= 60 for letter in "ABCD")
    assert {"".join(stems(exam, student)) for student in STUDENTS} == {
        "pqr",
        "prq",
        "qpr",
        "qrp",
        "rpq",
        "rqp",
    }


def test_nothing_is_shuffled_unless_the_exam_says_so(exam_from):
    exam = exam_from(question("p") + question("q"), top="")
    assert all(first_draws(exam, student) == [p.pinned for p in exam.problems] for student in STUDENTS)


def test_questions_trade_places_only_in_their_section_and_for_equal_points(exam_from):
    exam = exam_from(
        question("p")
        + question("q", points=2)
        + table(type="fixed", points=1, text="r", answer=True)
        + question("s", shuffle=False)
        + table(type="fixed", points=1, text="essay")
        + question("t", section="Second")
        + question("u")
        + question("v", section="Third")
        + question("As in the previous question")
    )
    at_each = [set(column) for column in zip(*(stems(exam, student) for student in STUDENTS), strict=True)]
    assert at_each[:8] == [{"p", "r"}, {"q"}, {"p", "r"}, {"s"}, {"essay"}, {"t", "u"}, {"t", "u"}, {"v"}]


@pytest.mark.parametrize(
    ("settings", "fixed_places"),
    [
        ({"choices": ["p", "q", "r", "None of the above"]}, [3]),
        ({"choices": ["p", "q", "All of these.", "None of them"]}, [2, 3]),
        ({"choices": ["甲", "乙", "丙", "以上都不对"]}, [3]),
        ({"choices": ["p", "q", "r", "以上说法均正确"]}, [3]),
        ({"choices": ["p", "q", "r", "*None of the above* is true"]}, [3]),
        ({"choices": ["A kernel", "All weights shrink", "$A$ is singular", "C4.5"]}, []),
        ({"choices": ["p", "q", "r", "Both A and C"]}, [0, 1, 2, 3]),
        ({"choices": ["p", "q", "r", "A和B"]}, [0, 1, 2, 3]),
        ({"choices": ["p", "q", "r", "(a) and (b)"]}, [0, 1, 2, 3]),
        ({"choices": ["A", "B", "C"]}, [0, 1, 2]),
        ({"choices": ["对", "错"]}, [0, 1]),
        ({"solution": "B, since it is convex."}, [0, 1, 2, 3]),
        ({"solution": "A is not convex."}, [0, 1, 2, 3]),
        ({"solution": "The second option is convex."}, [0, 1, 2, 3]),
        ({"solution": "A norm is convex."}, []),
    ],
)
def test_choices_stay_where_a_text_depends_on_their_place(exam_from, settings, fixed_places):
    exam = exam_from(question("p", **settings))
    printed = zip(*(first_draws(exam, student)[0].given["choices"] for student in STUDENTS[:20]), strict=True)
    assert [place for place, texts in enumerate(printed) if len(set(texts)) == 1] == fixed_places


@pytest.mark.parametrize(
    "recipients",
    [[("version", letter, 1) for letter in "ABCD"], [("student", "s1", sitting) for sitting in (1, 2, 3, 4)]],
)
def test_versions_and_resits_differ_at_every_number_and_in_every_key(exam_from, recipients):
    exam = exam_from("".join(map(question, "pqrs")), "shuffle = true\nversions = 4")
    variants = [(at, variant) for one in recipients for at, variant in enumerate(first_draws(exam, one))]
    assert len({(at, variant.given["text"]) for at, variant in variants}) == 16
    assert len({(variant.given["text"], variant.keys["key"].value) for _, variant in variants}) == 16


POOL = '[[problem]]\ntype = "pool"\nfrom = "bank.toml"\n'


def test_a_pool_repeats_no_question_on_a_paper_or_in_its_resit(exam_from):
    exam = exam_from(f"{POOL}draw = 2\npoints = 3\n{POOL}points = 3\n", "", "".join(map(question, "pqrstu")))
    assert [problem.points for problem in exam.problems] == [3, 3, 3]
    assert list(exam.questions) == [f"1.{number}" for number in range(1, 7)]
    for _, id, _ in STUDENTS:
        assert sorted(stems(exam, ("student", id, 1)) + stems(exam, ("student", id, 2))) == list("pqrstu")
    assert len({stems(exam, student) for student in STUDENTS}) > 30


def test_every_paper_draws_as_many_written_questions(exam_from):
    essays = table(text="essay 1") + table(text="essay 2")
    exam = exam_from(f"{POOL}draw = 3\n", "", "".join(map(question, "pqrs")) + essays)
    assert {sum("essay" in stem for stem in stems(exam, student)) for student in STUDENTS} == {1}


@pytest.mark.parametrize(
    ("pool", "bank", "cause"),
    [
        ("draw = 2", question("p"), "bank.toml: it has 1 questions, too few to draw 2"),
        ("", question("p") + question("q", points=2), "question 2 is worth 2 and question 1 1"),
        ("", question("p") + question("q", answer="F"), "bank.toml: question 2: .*letter of a choice"),
        ("", question("p") + table(text="essay"), "questions 1 and 2 differ"),
        ("", 'title = "Empty"', r"\[\[problem\]\] tables"),
        ("draw = 0", question("p"), "problem 1: draw"),
        ("drwa = 2", question("p"), "unknown name 'drwa'"),
    ],
)
def test_a_slip_in_a_pool_is_refused_with_its_cause(exam_from, pool, bank, cause):
    with pytest.raises(ExamgenError, match=cause):
        exam_from(POOL + pool, bank=bank)


def test_a_typo_in_the_bank_is_mended_on_the_papers_that_drew_it(school):
    Path("bank.toml").write_text("".join(map(question, "pq")))
    right = school.start(f"{POOL}draw = 2\n", "shuffle = true")
    for names, printed in (("qp", "pq"), ("px", "px")):
        Path("bank.toml").write_text("".join(map(question, names)))
        school.generate()
        assert school.keys() == right
        assert {q["given"]["text"] for paper in school.json("keys out") for q in paper["problems"]} == set(
            printed
        )


def test_editing_the_bank_moves_nothing(school):
    Path("bank.toml").write_text("".join(map(question, "pqrs")))
    right = school.start(f"{POOL}draw = 2\n", "shuffle = true")
    before = school.json("keys out")
    Path("bank.toml").write_text("".join(question(name, answer="A") for name in "wxyz"))
    assert school.scores(list(right.values())) == {"s1": 2, "s2": 2, "s3": 2}
    school.roster(("s1", "s2", "s3", "s4"))
    school.generate()
    *after, late = school.json("keys out")
    assert after == before
    assert all(problem["given"]["text"] in "pqrs" for problem in late["problems"])
