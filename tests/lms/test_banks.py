import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from examgen import ExamgenError, problems
from examgen.lms.moodle_bank import whole_weights
from examgen.precision import WORKING
from solvers.values import entries
from tests.lms.canvas_reader import read_package
from tests.lms.lms_exam import REGRESSION, LmsExam
from tests.lms.moodle_reader import filtered, plain

NOON = "2027-01-14 12:00"
AWKWARD = r"{1:SA:=x} {#1} a}b #c ~d &amp; <i> 晴天 \(e\) \ "

OWN_TYPE = f"""
from examgen.authoring import Given, Part, ProblemType
from fractions import Fraction

class Data(Given):
    n: int

problem = ProblemType(Data)

@problem.sampler
def sample(rng, options):
    return Data(n=3 * rng.randrange(11, 30) + 1)

@problem.step
def third(n):
    return Fraction(n, 3)

@problem.step
def small(third):
    return third / 10**7

@problem.step
def name(third):
    return {AWKWARD.strip()!r}

@problem.step
def members(third):
    return frozenset()

@problem.mistake("third")
def tripled(n):
    return Fraction(3 * n)

@problem.parts
def parts():
    choices = ["=a", "%50%b", {AWKWARD.strip()!r}]
    numbers = [Part("third", exact=True), Part("small")]
    return [*numbers, Part("name", choices=choices), Part("members", choices=["1", "2"])]
"""
OWN_WORDING = (
    r"""
# title
A/B
# question
<< n >> << TEXT >> $\text{<< TEXT >>}$
# mistake tripled
$\frac{n}{3} \in \{1\}$ << TEXT >>
""".replace("TEXT", repr(AWKWARD.strip()))
    + "".join(
        f"# {section} {part}\nText.\n"
        for part in ("third", "small", "name", "members")
        for section in ("ask", "solve")
    )
)


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN_TYPE, encoding="utf-8")
    (tmp_path / "own.md").write_text(OWN_WORDING, encoding="utf-8")
    return LmsExam(tmp_path, '[[problem]]\ntype = "own.py"\n')


def near_misses(number):
    """Further off than any rounding in the working can explain."""
    return [0, -number, number * 1.021, number * 0.979] if number else [0.002, -0.002]


def check_moodle(exam):
    (question,) = exam.moodle(1)
    _, problem, variant = exam.banked(question.code)
    assert question.mark(question.right_answers()) == 1
    gaps, typed = iter(question.gaps), []
    for part in problem.parts:
        key, own_gaps = variant.keys[part.name], []
        if key.kind in ("label", "set"):
            own_gaps = [next(gaps)]
            typed.append(own_gaps[0].right_answer())
            assert len(own_gaps[0].options) == len(key.choices) + (key.kind == "set")
        elif key.kind in ("formula", "truth", "selection", "matching"):
            own_gaps = [next(gaps) for _ in entries(key.value)]
            typed += [gap.right_answer() for gap in own_gaps]
        elif key.kind == "expression":
            count = len(key.value.variables)
            own_gaps = [next(gaps) for _ in range((count + 1) * (count + 2) // 2)]
            typed += [WORKING.text(float(gap.right_answer())) for gap in own_gaps]
        else:
            for number, band in zip(entries(key.value), key.band, strict=True):
                own_gaps.append(gap := next(gaps))
                typed.append(WORKING.text(number))
                assert gap.mark(f"{number + band:.12g}") == gap.mark(f"{number - band:.12g}") == 1
                assert not any(gap.mark(f"{miss:.12g}") for miss in near_misses(float(number)))
        share = sum(gap.weight for gap in own_gaps) / sum(gap.weight for gap in question.gaps)
        assert share == pytest.approx(part.points / problem.points, abs=1e-3)
    assert question.mark(typed) == 1
    assert len({gap.width for gap in question.gaps if gap.kind == "NUMERICAL"}) == 1
    for content in question.files.values():
        ElementTree.fromstring(content)
    assert not re.search("[\U000f0000-\U000f007f\ue000]|<svg|<math", question.text + question.solution)
    for markup in question.text, question.solution:
        formulas, words = filtered(markup)
        assert all(formula.count(r"\begin") == formula.count(r"\end") for formula in formulas)
        assert not re.search(r"\\[a-z]|\([hyn]\)", words)
    assert not any(re.search(r"\\[a-z]", option.feedback) for gap in question.gaps for option in gap.options)
    per_point = re.search(r"([\d.]+) (?:marks make one point|个单位)", question.text)
    shown = sum(gap.weight for gap in question.gaps) / (float(per_point[1]) if per_point else 1)
    assert shown == pytest.approx(problem.points, rel=1e-3)
    assert exam.grade([("s1", NOON, [(question, typed)])]).results[0].score == problem.points


def check_canvas(exam):
    exported = exam.export("qti", "quiz.zip", variants=1)
    _, (group,) = read_package(exported.path)
    (item,) = group.items
    _, problem, variant = exam.banked(item.code)
    assert (group.picked, group.points, item.kind) == (1, problem.points, "numerical_question")
    asked = re.search(r"it asks (\w+)", exported.notes[-1])[1]
    position = [part.id for part in problem.parts].index(asked)
    assert all(f"({part.id[1:]})" in item.text for part in problem.parts[: position + 1])
    value = variant.keys[problem.parts[position].name].value
    request = re.search(r"(?:Enter only|只需填写)([^\[<]*)", re.sub("</?span[^>]*>", "", item.text))
    for index in re.findall(r"\d+", request[1]) if request else ():
        value = value[int(index) - 1]
    power = re.search(r"(?:answer by|答案乘以) \\\(10\^\{(\d+)\}", item.text)
    (number,) = entries(value)
    scale = 10 ** int(power[1]) if power else 1
    assert item.accepts(float(number * scale))
    assert item.accepts(float(WORKING.rounded(number) * scale))
    assert not any(item.accepts(miss) for miss in near_misses(float(number * scale)))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", problems.built_in())
def test_keys_earn_full_marks_and_near_misses_none(tmp_path, name, language):
    exam = LmsExam(tmp_path, f'language = "{language}"\n[[problem]]\ntype = "{name}"\n', ["s1"])
    check_moodle(exam)
    check_canvas(exam)


def test_awkward_text_survives_in_moodle(own):
    (question,) = own.moodle(1)
    third, _, name, _ = question.gaps
    assert question.category == f"$course$/top/Exam [{question.code}]/Problem 1. A//B"
    assert AWKWARD.strip() in plain(question.text)
    assert r"\(e\)" not in question.text.partition(r"\text")[0]
    assert [plain(option.answer) for option in name.options] == ["=a", "%50%b", AWKWARD.strip()]
    assert [option.credit for option in name.options] == [0, 0, 1]
    mistaken = third.matched(str(3 * own.banked(question.code).variant.given["n"]))
    assert mistaken.credit == 0
    assert plain(mistaken.feedback).replace(" ", "") == ("n/3∈{1}" + AWKWARD).replace(" ", "")


def test_a_fraction_an_empty_set_and_an_awkward_label_come_back(own):
    check_moodle(own)
    (question,) = own.moodle(1)
    assert question.gaps[3].mark(["1", "2", "None of these"]) == 0
    fraction = f"{own.banked(question.code).variant.given['n']}/3"
    answers = [fraction, *question.right_answers()[1:]]
    assert question.mark(answers) < 1
    assert own.grade([("s2", NOON, [(question, answers)])], "later.csv").results[1].score == 10


def test_canvas_scales_a_small_key_and_asks_choices(own):
    check_canvas(own)
    for part, kind, right in (
        ("1c", "multiple_choice_question", AWKWARD.strip()),
        ("1d", "multiple_answers_question", "None of these"),
    ):
        settings, (group,) = read_package(own.export("qti", "quiz.zip", variants=2, ask=[part]).path)
        assert settings["hide_results"] == "always"
        for item in group.items:
            assert (item.kind, [text for text, good in item.choices.items() if good]) == (kind, [right])
            assert AWKWARD.strip() in plain(item.text)


def test_a_wide_tolerance_never_admits_zero(own):
    exam = LmsExam(
        own.root / "wide", f'absolute = 100\n[[problem]]\ntype = "{(own.root / "own.py").as_posix()}"\n'
    )
    assert [gap.mark("0") for gap in exam.moodle(1)[0].gaps[:2]] == [0, 0]
    assert not read_package(exam.export("qti", "quiz.zip", variants=1).path)[1][0].items[0].accepts(0)


def test_fixed_questions_and_hand_marking(tmp_path):
    fixed = '[[problem]]\ntype = "fixed"\ntext = "Why?"\npoints = 2\n'
    exam = LmsExam(tmp_path, f'{REGRESSION}working = 3\n{fixed}choices = ["x", "y"]\nanswer = "B"\n{fixed}')
    assert "maximum marks 7, 2, 2." in exam.export("moodle", "bank.xml", variants=2).notes[1]
    first, _, choice, essay = exam.moodle()
    assert (choice.right_answers(), essay.kind) == (["B"], "essay")
    answered = [(essay, "Step 1: think; Step 2: write"), (choice, ["B"]), (first, first.right_answers())]
    result = exam.grade([("s1", NOON, answered)]).results[0]
    assert result.score == 9
    assert [(m.part, m.typed) for m in result.marks if m.review] == [("1g", ""), ("3", answered[0][1])]
    _, groups = read_package(exam.export("qti", "quiz.zip", variants=2).path)
    kinds = [[item.kind.removesuffix("_question") for item in group.items] for group in groups]
    assert kinds == [["numerical"] * 2, ["multiple_choice"], ["essay"]]


def test_canvas_refuses_a_text_that_it_would_drop(tmp_path):
    exam = LmsExam(tmp_path, f'[[problem]]\ntype = "fixed"\nanswer = "2"\ntext = "{"word " * 3500}"\n')
    with pytest.raises(ExamgenError, match=r"problem 1.*Canvas takes 16,000"):
        exam.export("qti", "quiz.zip")
    assert not (tmp_path / "quiz.zip").exists()


def test_whole_weights():
    assert whole_weights([Fraction(3, 18), Fraction(1, 4), Fraction(0)], [9, 2, 1]) == [2, 3, 0]
    weights = whole_weights([Fraction(3_333_333, 7 * 10**6), Fraction(1, 10**6)], [7, 1])
    assert 7 * weights[0] < 100_000
    assert weights[1] == 1
