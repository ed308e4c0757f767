from fractions import Fraction
from random import Random

import pytest

import examgen
from examgen import ExamgenError
from examgen.authoring.keys import Key
from examgen.authoring.kinds import KINDS
from examgen.exam.problem import ExamPart
from examgen.exam.student import Student
from examgen.lms.gaps import answer_from
from examgen.marking.simulation import Simulator
from examgen.precision import Precision
from solvers.polynomial import Polynomial
from tests.lms.lms_exam import REGRESSION, LmsExam


def at(hour):
    return f"2027-01-14 {hour}:00"


def right(question):
    return [(question, question.right_answers())]


def only(question, gaps):
    """Right in these gaps, and blank in the others."""
    answers = question.right_answers()
    return [
        (question, [text if index in range(len(answers))[gaps] else "" for index, text in enumerate(answers)])
    ]


def verdicts(result):
    return [mark.verdict for mark in result.marks]


@pytest.fixture
def exam(tmp_path):
    return LmsExam(tmp_path)


def test_a_slip_is_followed_through(exam):
    question = exam.moodle()[1]
    _, problem, variant = exam.banked(question.code)
    sheet = Simulator(problem, variant, Random(1)).slipping(problem.parts[1])
    answers = [cell.strip("[] ") for text in sheet.values() for cell in text.split(",")]
    result = exam.grade([("s1", at(10), [(question, answers)])]).results[0]
    assert verdicts(result) == ["right", "partial", "right", "right", "follow-through", "follow-through"]
    assert result.score > 10 * question.mark(answers) + 2


@pytest.mark.parametrize(("rule", "counting"), [("first", 0), ("best", 1), ("latest", 2)])
def test_attempts_are_never_merged(tmp_path, rule, counting):
    exam = LmsExam(tmp_path, f'submission = "{rule}"\n{REGRESSION}')
    one, two, three = exam.moodle(3)
    work = [only(one, slice(1)), only(two, slice(-1)), only(three, slice(-1, None)), [(one, None)]]
    alone = exam.grade([("s2", at(10), work[counting])]).results[1]
    graded = exam.grade([("s1", at(10 + n), work[n]) for n in (2, 0, 3, 1)], "later.csv")
    assert (graded.results[0].marks, graded.results[0].paper) == (alone.marks, alone.paper)
    assert f"the {rule} counts: s1" in graded.notes[0]


def test_a_printed_paper_and_an_attempt_stay_apart(exam):
    question = exam.moodle()[0]
    keys = next(examgen.keys(exam.folder))
    parts = {part["id"]: part["key"] for part in keys["problems"][0]["parts"]}
    sheet = exam.save([["student", "time", *parts], ["s1", at(11), *parts.values()]], "sheet.csv")
    exam.grade([("s1", at(10), only(question, slice(1)))])
    result = examgen.grade(exam.folder, [sheet], pdf=False).results[0]
    assert (result.paper, result.score) == (keys["paper"], 10)
    assert exam.grade([("s1", at(12), only(question, slice(-1, None)))], "later.csv").results[0].score == 1


def test_a_correction_stays_with_the_attempt_that_it_was_made_for(exam):
    one, two = exam.moodle()
    first = ("s1", at(10), only(one, slice(-1)))
    exam.grade([first])
    assert examgen.enter_answers(exam.folder, "s1", {"1f": one.right_answers()[-1]}).score == 10
    assert exam.grade([first], "again.csv").results[0].score == 10
    assert exam.grade([first, ("s1", at(11), right(two))]).results[0].score == 10


def test_the_same_variant_is_not_copying_but_another_ones_answers_are(tmp_path):
    exam = LmsExam(tmp_path, "places = 6\n" + REGRESSION * 2, ["s1", "s2", "s3", "s4"])
    one, _, three, four, five, six = exam.moodle(3)
    nearly = [(one, [f"{float(text) + 1e-4:.5f}" for text in one.right_answers()])]
    work = [right(one) + right(four), right(one) + right(four), nearly + right(five)]
    work.append([(three, one.right_answers()), (six, six.right_answers())])
    results = exam.grade([(f"s{n}", at(10), answers) for n, answers in enumerate(work, 1)]).results
    assert [result.flags for result in results[:3]] == [[], [], []]
    assert {flag.kind for flag in results[3].flags} == {"copy"}


def test_the_bank_is_no_paper_and_outlives_later_exports(exam):
    before = list(examgen.keys(exam.folder))
    first = exam.moodle(2)
    assert [q.text for q in exam.moodle(3)[:2]] == [q.text for q in first]
    fresh = exam.moodle(2, fresh=True)
    exam.moodle(1)
    results = exam.grade([("s1", at(10), right(first[1])), ("s2", at(10), right(fresh[1]))]).results
    assert [result.score for result in results] == [10, 10]
    assert list(examgen.keys(exam.folder)) == before
    assert examgen.generate(exam.file, [Student("late")], exam.folder, pdf=False).papers == 3
    givens = [paper["problems"][0]["given"] for paper in examgen.keys(exam.folder)]
    givens += [exam.banked(question.code).variant.given for question in first + fresh]
    assert len(set(map(str, givens))) == 7


def test_attempts_that_cannot_be_marked_are_named(exam):
    one, two = exam.moodle()
    foreign = LmsExam(exam.root / "other", 'language = "zh"\n' + REGRESSION).moodle(1)[0]
    with pytest.raises(ExamgenError, match="was not exported from"):
        exam.grade([("s1", at(10), right(foreign))])
    attempts = [
        ("s1", "-", right(one)),
        ("s9", at(10), right(one)),
        ("s1", at(10), right(foreign)),
        ("s2", at(10), [(one, ["1", "2"])]),
    ]
    graded = exam.grade(attempts)
    assert [result.status for result in graded.results] == ["absent", "marked"]
    for cause in ("Not finished", "unknown student 's9'", "not in this exam's bank", "do not fit"):
        assert any(cause in note for note in graded.notes)
    assert (
        "two variants of problem 1"
        in exam.grade([("s1", at(10), right(one) + right(two))], "other.csv").notes[-2]
    )


def test_a_student_added_to_the_roster_is_marked_from_the_next_download(exam):
    attempts = [("s9", at(10), right(exam.moodle(1)[0]))]
    assert "unknown student" in exam.grade(attempts).notes[0]
    examgen.generate(exam.file, [Student("s9")], exam.folder, pdf=False)
    graded = exam.grade(attempts, "report (1).csv")
    assert (graded.results[-1].score, graded.notes) == (10, [])


def test_a_report_in_another_time_zone_brings_no_further_attempts(exam):
    one, two = exam.moodle()
    exam.grade([("s1", at(10), only(one, slice(1))), ("s1", at(11), right(two))])
    history = examgen.history(exam.folder)
    exam.grade([("s1", at(18), only(one, slice(1))), ("s1", at(19), right(two))])
    assert examgen.history(exam.folder) == history


def test_a_resit_in_moodle_leaves_the_first_attempt_alone(exam):
    first = ("s1", at(10), only(exam.moodle(1)[0], slice(-1)))
    exam.grade([first])
    examgen.generate(exam.file, [Student("s1")], exam.folder, pdf=False, resit=True)
    graded = exam.grade([first, ("s1", at(11), right(exam.moodle(1, fresh=True)[0]))], "later.csv", sitting=2)
    assert [(result.sitting, result.score) for result in graded.sittings[:2]] == [(1, 9), (2, 10)]


def test_a_problem_that_the_quiz_left_out_awaits_review(tmp_path):
    exam = LmsExam(tmp_path, REGRESSION * 2)
    graded = exam.grade([("s1", at(10), right(exam.moodle(1)[1]))])
    assert [mark.review for mark in graded.results[0].marks] == [True] * 6 + [False] * 6
    assert "did not ask" in graded.notes[0]


@pytest.mark.parametrize(
    ("settings", "options"), [("anonymous = true\n", {}), ("", {"students": (), "count": 1})]
)
def test_candidates_and_students_without_a_roster(tmp_path, settings, options):
    exam = LmsExam(tmp_path, settings + REGRESSION, **options)
    one, two = exam.moodle()
    exam.grade([("s1", at(10), only(one, slice(1))), ("s1", at(11), right(two))])
    grades = exam.export("moodle-grades", "grades.csv").path.read_text(encoding="utf-8-sig")
    assert [line.split(",")[-1] for line in grades.splitlines() if line.startswith("s1,")] == ["10"]


def test_lateness_goes_by_moodles_time(tmp_path):
    exam = LmsExam(tmp_path, f"late = {{due = 2027-01-14T10:30:00, penalty = 0.2}}\n{REGRESSION}")
    work = right(exam.moodle(1)[0])
    assert [r.score for r in exam.grade([("s1", at(10), work), ("s2", at(11), work)]).results] == [10, 8]


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (["-0.009901", "2", "0"], "(-1/101)*x^2 + (2)*x"),
        (["-0.1667", "", "0.1234"], "(-1/6)*x^2 + (0.1234)"),
        (["-0.01", "0", "0"], "(-0.01)*x^2"),
        (["0", "0", "0"], "0"),
    ],
)
def test_rounded_coefficients_stand_for_fractions(cells, text):
    key = Key(KINDS["expression"], Polynomial(("x",), {(2,): Fraction(-1, 101), (1,): Fraction(2)}), [0.0])
    assert answer_from(ExamPart("1a", "g", "expression", (), 1, Precision()), key, cells, "") == text
