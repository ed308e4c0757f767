"""The rules from hand-in to final score, as one table: submission × lateness × decision × resit × release.

The exam has questions of 2, 3 and 5 points. Each student hands in three times:

    first     ✓ ✓ ✗    5 points, before the due time
    second    ✗ ✓ ✓    8 points
    third     ✓ ✗ ✓    7 points, an hour after the second
"""

from itertools import product

import pytest

import examgen
from tests.school import number_questions

ATTEMPTS = (["2", "3", "0"], ["0", "3", "5"], ["2", "0", "5"])
TIMES = {"early": "2030-02-20", "two days late": "2030-03-03", "nine days late": "2030-03-10"}
LATE = "[late]\ndue = 2030-03-01T12:00:00Z\npenalty = 0.25"

# The first sitting's score when the later two are early, two days late (half off) and nine days late (all off).
FIRST_SITTING = {
    ("first", "none"): (5, 5, 5),
    ("latest", "none"): (7, 3.5, 0),
    ("best", "none"): (8, 5, 5),
    ("first", "waiver"): (5, 5, 5),
    ("latest", "waiver"): (7, 7, 7),
    ("best", "waiver"): (8, 8, 8),
    # Question 3 is set to 1 point, in the attempt that counted. Under `best`, another may then be better.
    ("first", "override"): (6, 6, 6),
    ("latest", "override"): (3, 1.5, 0),
    ("best", "override"): (5, 6, 6),
    # Question 2 is read as the right answer.
    ("first", "reading"): (5, 5, 5),
    ("latest", "reading"): (10, 5, 0),
    ("best", "reading"): (8, 5, 5),
    ("first", "absent"): (None, None, None),
    ("latest", "absent"): (None, None, None),
    ("best", "absent"): (None, None, None),
    ("first", "excused"): (None, None, None),
    ("latest", "excused"): (None, None, None),
    ("best", "excused"): (None, None, None),
}
# Then question 2 is dropped for the class.
AFTER_DROP = {"first": (2, 2, 2), "latest": (7, 3.5, 0), "best": (7, 3.5, 2)}
RESITS = {"none": None, "weak": ["2", "0", "0"], "strong": ["2", "3", "5"], "missed": None}
RESIT_SCORES = {"weak": 2, "strong": 10}
DECISIONS = list(dict.fromkeys(decision for _, decision in FIRST_SITTING))
CLASS = {f"s{number}": case for number, case in enumerate(product(TIMES, DECISIONS, RESITS))}


def row(student, answers, time, paper=""):
    return {"student": student, "paper": paper, "time": time, **dict(zip("123", answers, strict=True))}


def decide(student, decision):
    if decision == "waiver":
        examgen.waive_lateness("out", student, "Ill.")
    elif decision == "override":
        examgen.override("out", [examgen.Override(student, "3", 1, "Method.", sitting=1)])
    elif decision == "reading":
        examgen.enter_answers("out", student, {"2": "3"}, 1)
    elif decision != "none":
        examgen.set_attendance("out", [student], decision, sitting=1)


def final(first, decision, resit, rule, cap):
    second = RESIT_SCORES.get(resit)
    if second and cap and decision != "excused":
        second = min(second, cap)
    sat = [score for score in (first, second) if score is not None]
    return None if not sat else sat[-1] if rule == "latest" else max(sat)


@pytest.mark.parametrize("submission", ["first", "latest", "best"])
@pytest.mark.parametrize(
    ("resit_rule", "cap", "release"),
    [
        ("best", None, "never"),
        ("latest", None, "before decisions"),
        ("best", 6, "before decisions"),
        ("latest", 6, "last"),
    ],
)
def test_the_score_that_counts(school, submission, resit_rule, cap, release):
    settings = f'submission = "{submission}"\nresit = "{resit_rule}"\n' + (
        f"resit_cap = {cap}\n" if cap else ""
    )
    school.start(number_questions(2, 3, 5), settings + LATE, CLASS)
    rows = [
        row(student, answers, time)
        for student, (lateness, _, _) in CLASS.items()
        for answers, time in zip(
            ATTEMPTS,
            ("2030-02-01T10:00:00Z", f"{TIMES[lateness]}T10:00:00Z", f"{TIMES[lateness]}T11:00:00Z"),
            strict=True,
        )
    ]
    school.grade(rows)
    keys = school.resit([student for student, (_, _, resit) in CLASS.items() if resit != "none"])
    # A resit is months after the due time, and bears no penalty.
    resits = [
        row(student, RESITS[resit], "2030-09-01T10:00:00Z", keys[student]["paper"])
        for student, (_, _, resit) in CLASS.items()
        if RESITS[resit]
    ]
    school.grade(resits, name="resit.csv")
    if release == "before decisions":
        examgen.release("out")
    for student, (_, decision, _) in CLASS.items():
        decide(student, decision)
    if release == "last":
        examgen.release("out")

    expected = {}
    for student, (lateness, decision, resit) in CLASS.items():
        first = FIRST_SITTING[submission, decision][list(TIMES).index(lateness)]
        expected[student] = final(first, decision, resit, resit_rule, cap)
    assert school.scores() == expected

    examgen.rule("out", "2", "dropped", "Misprint.")
    scores = school.scores()
    plain = [student for student, (_, decision, resit) in CLASS.items() if decision == resit == "none"]
    assert tuple(map(scores.get, plain)) == AFTER_DROP[submission]


@pytest.mark.parametrize(("step", "scores"), [(0.5, [2.5, 3, 10]), (1, [2, 3, 10])])
def test_totals_can_be_rounded(school, step, scores):
    school.start(number_questions(2, 3, 5), f"round_totals = {step}")
    school.grade(
        [
            row(student, ["2", "3", "5"] if student == "s3" else ["2", "0", "0"], "")
            for student in ("s1", "s2", "s3")
        ]
    )
    examgen.override(
        "out", [examgen.Override("s1", "2", 0.25, "Method."), examgen.Override("s2", "2", 0.75, "Method.")]
    )
    assert list(school.scores().values()) == scores
