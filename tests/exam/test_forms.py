"""A teacher's own questions in every form: what scores, what goes to a person, and what is refused."""

import shutil
from itertools import combinations, permutations
from pathlib import Path
from statistics import fmean

import pytest

from examgen.authoring.keys import Key
from examgen.errors import ExamgenError
from examgen.exam.exam import exam_of, new_exam
from examgen.exam.exam_file import read_settings
from examgen.marking.marker import mark_problem
from examgen.practice_sets.sets import practice

EXAMS = Path(__file__).parents[1] / "data" / "exams"
REVIEW = "review"
PENALTIES = ["ridge", "lasso", "least squares, plain", "OLS"]
CHOICE = {"choices": PENALTIES, "answer": "B"}
SEVERAL = {"choices": PENALTIES, "answer": ["A", "B", "C"]}
WORD = {"answer": "gain ratio", "accept": ["C4.5's ratio", "增益率"], "reject": ["gain"]}
MATCHING = {"items": ["x", "y", "z"], "choices": PENALTIES, "answer": ["B", "A", "D"]}
ORDER = {"form": "ordering", "choices": ["w", "x", "y", "z"], "answer": "C, A, D, B"}
FORMULA = {"answer": "x*exp(-x)", "variables": ["x"]}
RIDGE = {"answer": "(X^T X + lambda I)^-1 X^T y", "variables": ["X: matrix n x d", "y: vector n", "lambda"]}


def marker(question):
    exam = exam_of("fixed", {"text": "A question.", "points": 6, **question})
    (problem,) = exam.problems
    problem.pinned.keys |= {name: Key.from_json(key.to_json()) for name, key in problem.pinned.keys.items()}

    def points(typed):
        (mark,) = mark_problem(exam, problem, problem.pinned, {"1": typed})
        return REVIEW if mark.review else mark.points

    return points


@pytest.mark.parametrize(
    ("question", "earned"),
    [
        (CHOICE, {6: ["B", "b", "(B)", "Ｂ", "lasso", "B. lasso", "选B"], 0: ["A", "ridge", ""]}),
        (CHOICE, {REVIEW: ["A. lasso", "A or B", "E", "lasso or ridge", "?? B"]}),
        ({"choices": ["B", "A"], "answer": "A"}, {6: ["A", "a"], 0: ["B", "b"]}),
        ({"choices": ["4", "2", "1"], "answer": 2}, {6: ["B", "2"], 0: ["1"]}),
        ({"choices": ["对", "错"], "answer": "A"}, {6: ["A", "对", "√", "T"], 0: ["B", "错", "×", "x"]}),
        (CHOICE | {"accept": ["ridge"]}, {6: ["A", "B"], 0: ["C"]}),
        (
            {"answer": True},
            {6: ["True", "TRUE", "t", "对", "√", "✓", "正确"], 0: ["F", "错", "×", "X", "不对"]},
        ),
        ({"answer": "错"}, {6: ["False", "×"], 0: ["对"], REVIEW: ["true or false", "A", "not true"]}),
        (
            SEVERAL,
            {
                6: [
                    "ABC",
                    "cab",
                    "{A, B, C}",
                    "A、B、C",
                    "A and B and C",
                    "lasso, least squares, plain; ridge",
                ]
            },
        ),
        (SEVERAL, {2: ["AB", "a, c"], 1: ["ridge"], 0: ["ABCD", "AD", "{}", ""], REVIEW: ["A or B", "ABE"]}),
        (SEVERAL | {"partial": "1/3"}, {2: ["A", "AB"], 0: ["AD"]}),
        (SEVERAL | {"partial": 0}, {6: ["ABC"], 0: ["AB"]}),
        (WORD, {6: ["Gain Ratio.", "the gain-ratio", "C4.5’s ratio", " 增益率。"], 0: ["GAIN", "", "-"]}),
        (WORD, {REVIEW: ["gain ration", "not gain ratio", "C45's ratio", "?? gain ratio"]}),
        ({"answer": "L1"}, {6: ["l1", "L 1"], REVIEW: ["L2"]}),
        (
            MATCHING,
            {6: ["BAD", "b, a, d", "2-A 1-B 3-D", "1B2A3D", "lasso; ridge; OLS"], 4: ["B, _, D", "BAC"]},
        ),
        (MATCHING, {2: ["BBB", "1. B"], 0: ["ABC", "_, _, _"], REVIEW: ["BA", "1-B 1-A", "BADC"]}),
        (ORDER, {6: ["CADB", "C > A > D > B", "y → w → z → x"], 4: ["ACDB"], 0: ["BDAC", "CCCC"]}),
        ({"answer": [1, "1/2"]}, {6: ["(1, 0.5)"], 3: ["[1, 3]"]}),
        ({"answer": [[1, 2], [3, 4]]}, {6: ["[1 2; 3 4]"], 3: ["[[1, 3], [2, 4]]"]}),
        ({"answer": "sqrt(2)/2", "accept": ["-sqrt(2)/2"]}, {6: ["0.7071", "-0.7071"], 0: ["0.5"]}),
        (FORMULA, {6: ["x e^(-x)", "x/exp(x)"], 0: ["x*exp(x)"]}),
        (RIDGE, {6: ["(XTX+λI)-1XTy", "(XTX + λI) -1·XTy", "（XᵀX+λI）⁻¹Xᵀy"], 0: ["(XTX)-1XTy"]}),
        ({"answer": False}, {6: ["F (it overfits)", "错（会过拟合）"], REVIEW: ["F (✓)", "F (or true)"]}),
        ({"answer": "11/15"}, {6: ["33/45 = 0.73", "11/15 ≈ 73%"], 5.7: ["0.73", "0.733 = 0.73"]}),
        ({"answer": "11/15", "evaluated": True}, {5.7: ["11/3/5 = 0.73"]}),
        ({"answer": "(8, 3)"}, {6: ["[8, 3]"], 3: ["8 4"]}),
        ({"choices": PENALTIES, "answer": "ABC"}, {6: ["A, B, C"], 2: ["AB"], 0: ["D"]}),
        ({"choices": ["AB", "BA", "I"], "answer": "AB"}, {6: ["A"], 0: ["B"]}),
        *(
            ({"answer": word}, {6: [word]})
            for word in ("A*", "k-means++", "TF-IDF", "L1/L2", "bias + variance", "k-d tree", "Adam (2014)")
        ),
        ({"answer": "R^2", "form": "word"}, {6: ["r^2"]}),
        ({}, {REVIEW: ["Because it overfits."]}),
    ],
)
def test_what_an_answer_earns(question, earned):
    points = marker(question)
    assert {typed: points(typed) for texts in earned.values() for typed in texts} == {
        typed: wanted for wanted, texts in earned.items() for typed in texts
    }


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_blind_ticking_earns_no_more_than_guessing_one_of_five(size):
    """Even for a student who knows how many of the five choices are right."""
    points = marker({"choices": list("vwxyz"), "answer": list("ABCDE"[:size])})
    for ticks in range(1, 6):
        assert fmean(points("".join(letters)) for letters in combinations("ABCDE", ticks)) <= 6 / 5


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (["A. ridge", "B. lasso"], ["ridge", "lasso"]),
        (["(a) ridge", "(b) lasso"], ["ridge", "lasso"]),
        (["A、岭回归", "B.套索"], ["岭回归", "套索"]),
        (["A.T", "B.T"], ["A.T", "B.T"]),
        (["A. Turing", "J. Pearl"], ["A. Turing", "J. Pearl"]),
    ],
)
def test_choices_are_not_lettered_twice(written, printed):
    (problem,) = exam_of("fixed", {"text": "Which?", "choices": written, "answer": written[1]}).problems
    assert (problem.pinned.given["choices"], problem.pinned.given["answer"]) == (printed, "B")


def test_a_random_order_earns_little():
    points = marker(ORDER)
    assert fmean(points("".join(letters)) for letters in permutations("ABCD")) < 6 / 4


def test_pairs_and_orders_are_never_printed_in_the_order_of_their_answer():
    steps = ["first", "second", "third", "fourth"]
    keys = set()
    for seed in range(12):
        for question in {"order": steps}, {"match": {str(at): step for at, step in enumerate(steps)}}:
            (problem,) = exam_of("fixed", {"text": "?", **question}, seed=str(seed)).problems
            letters, printed = problem.pinned.keys["key"].value, problem.pinned.given["choices"]
            assert [printed["ABCD".index(letter)] for letter in letters] == steps != printed
            keys.add(tuple(letters))
    assert len(keys) > 4


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (CHOICE | {"answer": "E"}, "letter of a choice, A to D"),
        (CHOICE | {"answer": "CA"}, "letter of a choice"),
        (CHOICE | {"answer": "AC", "form": "choice"}, "letter of a choice"),
        *(
            ({"answer": answer}, "is a formula, so name its letters")
            for answer in ("x*exp(-x)", r"\sigma(z)(1-\sigma(z))", "2x+1", "1-p", "TP/(TP+FP)")
        ),
        ({"answer": "A deep tree can overfit, so its test error may rise."}, "Call it `solution`"),
        ({"answer": "树太深会过拟合训练数据，测试误差反而可能上升。"}, "Call it `solution`"),
        ({"marks": 2}, "Did you mean 'points'"),
        (CHOICE | {"answer": []}, "letter of a choice"),
        ({"choices": PENALTIES}, "letter of a choice"),
        ({"answer": "B"}, "needs `choices`"),
        ({"answer": "0,25"}, "not a number"),
        ({"answer": "1/0"}, "not a number"),
        ({"answer": ""}, "not a number"),
        ({"answer": ["ridge", "lasso"]}, "2 words, but the text has 0 blanks"),
        ({"text": "____ and ____", "answer": ["a", "b"], "accept": ["c"]}, "a list for each of the 2 blanks"),
        ({"answer": [1, 2], "accept": [[1, 2, 3]]}, "as many entries"),
        ({"answer": "x*y", "variables": ["x"]}, "none of its variables"),
        ({"answer": 1, "reject": ["2"]}, "`reject` is for the form word"),
        ({"order": ["a", "a"]}, "same text twice"),
        ({"order": ["a", "b"], "answer": "A"}, "hold their own answer"),
        (SEVERAL | {"partial": 1}, "share of the points"),
        ({"anwser": 1}, "Did you mean 'answer'"),
        ({"origin": "2"}, "unknown name"),
        ({"question": [{"text": "?", "answer": "B", "choices": ["x"]}]}, "its question 1: `answer` must be"),
        ({"points": 2, "question": [{"text": "?", "points": 3}]}, "add up to 3"),
    ],
)
def test_a_slip_in_a_question_is_refused_with_its_cause(question, cause):
    with pytest.raises(ExamgenError, match=f"problem 1: .*{cause}"):
        exam_of("fixed", {"text": "A question.", **question})


def test_blanks_and_questions_under_a_stem_are_parts():
    exam = new_exam(read_settings(EXAMS / "forms.toml"), EXAMS / "forms.toml")
    parts = {id: (part.kind, part.points) for id, part in exam.parts.items()}
    assert [parts[id] for id in ("10a", "10b", "11a", "11b")] == [
        ("word", 1),
        ("number", 1),
        ("truth", 1),
        ("manual", 3),
    ]
    generated = exam.problems[-1]
    assert generated.points == 8
    assert [(part.kind, part.points) for part in generated.parts[-2:]] == [("truth", 1), ("manual", 2)]


@pytest.mark.parametrize(
    ("name", "by_hand"), [("forms", ["key2", "extra2"]), ("final-in-every-form", ["key", *["working"] * 6])]
)
def test_every_paper_s_own_keys_leave_only_the_written_parts_to_a_person(school, name, by_hand):
    shutil.copytree(EXAMS, ".", dirs_exist_ok=True)
    Path("exam.toml").write_text(
        "shuffle = true\n" + Path(f"{name}.toml").read_text("utf-8").replace("shuffle = true", ""), "utf-8"
    )
    school.roster(("s1", "s2"))
    school.generate("--no-pdf --jobs 1")
    results = school.grade(list(school.keys().values()))
    for paper in school.json("keys out"):
        parts = [part for problem in paper["problems"] for part in problem["parts"]]
        assert [part["name"] for part in parts if part["key"] is None] == by_hand
        result = results[paper["student"]]
        assert result["score"] == pytest.approx(sum(part["points"] for part in parts if part["key"]))
        assert sum(bool(part.get("review")) for part in result["parts"]) == len(by_hand)


def test_a_bank_can_be_practised():
    chosen = practice(str(EXAMS / "bank.toml"), seed=1)
    assert len({variant.given["text"] for _, variant in chosen.drawn}) == chosen.count == 5
    keys = {problem.parts[0].id: variant.keys["key"].text for problem, variant in chosen.drawn}
    assert [mark.verdict for mark in chosen.mark(keys)] == ["right"] * 5


def test_a_word_may_repeat_the_words_beside_its_blank():
    points = marker({"text": "Backpropagation applies the ____ rule.", "answer": "chain", "reject": ["sum"]})
    typed = ["chain rule", "The chain-rule", "sum rule", "rule", "chain law"]
    assert list(map(points, typed)) == [6, 6, 0, REVIEW, REVIEW]
    assert marker({"text": "反向传播利用____法则。", "answer": "链式"})("链式法则") == 6


def test_an_unknown_type_is_named_without_a_place():
    with pytest.raises(ExamgenError) as refusal:
        exam_of("svn")
    assert "problem 1" not in str(refusal.value) and "svn" in str(refusal.value)
