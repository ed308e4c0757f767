"""Questions whose ranges, formulas and wording stand in the exam file."""

from fractions import Fraction
from pathlib import Path

import pytest

from examgen import practice
from tests.school import text_of

BAYES = """
[[problem]]
type = "calculated"
text = 'A test has sensitivity << s >> and false-positive rate << f >>. The prevalence is << p >>.'
draw = { s = "0.80..0.99", f = "0.02..0.15", p = "0.01..0.10" }
steps = { evidence = "s*p + f*(1 - p)", posterior = "s*p/evidence" }
ask = { evidence = "Find P(positive).", posterior = "Find P(ill | positive)." }
"""
SMALL = """
[[problem]]
type = "calculated"
text = 'Let $f(x) = << a >> x^<< n >> + << b >>x$. <% never run %> << r|percent >>'
variables = ["x"]
draw = { a = "2..6 step 2", b = [-3], n = "10..11", r = 0.25 }
require = "a != 4"
steps = { slope = "a*n*x^(n - 1) + b", third = "a*x/7" }
ask = { slope = "Find $f'(x)$.", third = "Find $<< a >>x/7$." }
"""


def givens(school):
    return {
        paper["student"]: [Fraction(paper["problems"][0]["given"][name]) for name in "sfp"]
        for paper in school.json("keys out")
    }


def test_it_is_issued_by_workers_worked_and_followed_through_from_the_record_alone(school):
    ids = [f"s{number}" for number in range(1, 7)]
    keys = school.start(BAYES, ids=ids, options="--jobs 2")
    Path("exam.toml").unlink()
    drawn = givens(school)
    assert len(set(map(tuple, drawn.values()))) == len(ids)
    for student, (s, f, p) in drawn.items():
        assert Fraction(keys[student]["1b"]) == s * p / (s * p + f * (1 - p))
    s, f, p = map(float, drawn["s2"])
    assert f"sensitivity {s} and" in text_of("out/papers/s2.pdf")
    assert f"{s}×{p}+{f}×(1−{p})" in text_of("out/solutions/s2.pdf").replace(" ", "")
    slipped = s * p + 1.5 * f
    results = school.grade(
        [keys["s1"], keys["s2"] | {"1a": f"{slipped:.6f}", "1b": f"{s * p / slipped:.6f}"}]
    )
    assert results["s1"]["score"] == 10
    assert [part["verdict"] for part in results["s2"]["parts"]] == ["wrong", "follow-through"]


def test_every_variant_can_be_used_and_too_few_are_counted(school):
    keys = school.start(SMALL * 2, ids=["s1", "s2"])
    assert all(row["1a"].endswith(" - 3") for row in keys.values())
    school.exam(SMALL)
    school.roster(["s1", "s2", "s3", "s4"])
    school.generate(folder="four")
    assert {row["1a"] for row in school.keys("four").values()} == {
        f"{a * n}*x^{n - 1} - 3" for a in (2, 6) for n in (10, 11)
    }
    assert "only 4 variants" in school.run("verify exam.toml").stdout
    school.roster(["s1", "s2", "s3", "s4", "s5"])
    refusal = school.refusal("generate exam.toml --roster roster.csv -o five --no-pdf")
    assert "exam.toml, problem 1: its `draw` gives only 4 different variants" in refusal


def test_it_can_be_verified_and_practised(school):
    school.exam(BAYES)
    assert "No faults" in school.run("verify exam.toml --seeds 20").stdout
    school.exam(SMALL)
    chosen = practice("exam.toml", 1, seed=1)
    ((problem, variant),) = chosen.drawn
    a, n = (int(variant.given[name]) for name in "an")
    assert (
        chosen.exam.narrate(problem, variant).question()
        == f"Let $f(x) = {a} x^{{{n}}} - 3x$. <% never run %> 25%"
    )
    for decimals, verdict in ((4, "right"), (2, "imprecise")):
        marks = chosen.mark({"1a": f"-3 + {a * n}x^{n}/x", "1b": f"{a / 7:.{decimals}f}x"})
        assert [mark.verdict for mark in marks] == ["right", verdict]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "s*p/evidence",
            "s*p/evidnce",
            "steps.posterior: 'evidnce' is not drawn, not a step",
        ),
        ("s*p/evidence", "sp/evidence", "Write a product with *"),
        ("s*p/evidence", "__import__('os')", "steps.posterior"),
        ("s*p/evidence", "log(p)", "Write ln, log2 or log10"),
        ("s*p/evidence", "1/2p", "Add brackets"),
        ("s*p/evidence", "s/(p - p)", "steps.posterior has no value"),
        ("s*p/evidence", "9^9^9^9", "steps.posterior is too large"),
        ("f*(1 - p)", "posterior", "need each other in a circle"),
        ("0.80..0.99", "0.99..0.80", "draw.s: '0.99..0.80' must run from"),
        ("0.80..0.99", "0.80-0.99", "draw.s: '0.80-0.99' is not a number. Write a range"),
        ("<< s >>", "<< evidence >>", "would give away an answer"),
        ("<< s >>", "<< s.__class__ >>", "is neither drawn nor a step"),
        ("<< s >>", "<< s >", "is not closed"),
        ("<< s >>", "high", "needs s, which students never see"),
        ('{ evidence = "Find', '{ evidense = "Find', "Did you mean 'evidence'?"),
        ("steps =", "stepz =", "'steps' is missing"),
        ("ask =", 'require = "s < f"\nask =', "require s < f"),
    ],
)
def test_a_fault_names_the_file_the_problem_and_the_cause(school, monkeypatch, old, new, cause):
    monkeypatch.setattr("examgen.authoring.drawing.MOST_TRIES", 50)
    school.exam(BAYES.replace(old, new))
    school.roster()
    refusal = " ".join(school.refusal("generate exam.toml --roster roster.csv -o out").split())
    assert "exam.toml, problem 1" in refusal
    assert cause in refusal
    assert not Path("out/record.sqlite").exists()
