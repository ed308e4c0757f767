from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

from examgen.authoring.drawing import stream
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from examgen.precision import WORKING
from tests.problems.own_data import table, worked

DATA = table(["a", "p", "+"], ["a", "q", "+"], ["b", "q", "-"], ["b", "r", "-"], ["a", "r", "-"])


@pytest.mark.parametrize("smoothing", ["laplace", "none", "repair"])
@pytest.mark.parametrize("log_scores", [False, True])
def test_agrees_with_scikit_learn(solutions, smoothing, log_scores):
    options = {"smoothing": smoothing, "log_scores": log_scores, "smooth_prior": False}
    for solution in solutions("naive-bayes", 5, **options):
        rows = np.array(solution["data"].rows)
        encoder = OrdinalEncoder().fit(rows[:, :-1])
        model = CategoricalNB(alpha=float(solution["smoothing"]) or 1e-10)
        model.fit(encoder.transform(rows[:, :-1]), rows[:, -1])
        query = encoder.transform(np.array(solution["query"].rows))
        logs = model.predict_joint_log_proba(query)[0, ::-1]
        assert np.array(solution["scores"], float) == pytest.approx(logs if log_scores else np.exp(logs))
        assert np.array(solution["posteriors"], float) == pytest.approx(model.predict_proba(query)[0, ::-1])
        assert solution["label"] == model.predict(query)[0]


def test_repair_has_one_zero_count_and_smoothing_removes_it(solutions):
    for solution in solutions("naive-bayes", smoothing="repair"):
        assert solution["unsmoothed_scores"].count(0) == 1
        assert min(solution["scores"]) > 0


def test_without_a_query_the_first_row_is_classified():
    assert worked("naive-bayes", data=DATA)["scores"] == [Fraction(1, 5), 0]


def test_a_new_value_counts_among_the_attributes_values():
    steps = worked("naive-bayes", data=DATA, query=table([" a", "s"]), smoothing="1/2")
    assert steps["likelihoods"] == [[Fraction(5, 6), Fraction(1, 8)], [Fraction(3, 8), Fraction(1, 10)]]


def test_a_tie_goes_to_the_class_listed_first():
    data = table(["a", "x"], ["a", "y"], ["b", "z"])
    assert worked("naive-bayes", data=data, classes=["y"])["label"] == "y"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"query": table(["b", "p"])}, "all scores are zero"),
        ({"log_scores": True}, "has no logarithm"),
        ({"query": table(["A", "p"])}, "both 'a' and 'A'"),
        ({"query": table(["a"])}, "no value for 'c1'"),
        ({"query": table(["a", "p"], ["b", "q"])}, "exactly one row"),
        ({"classes": ["yes"]}, "classes names 'yes'"),
        ({"smoothing": -1}, "between 0 and"),
        ({"repair": True}, "repair needs smoothing"),
        ({"data": table(["a", "+"], ["b", "+"])}, "2 to 10 different classes"),
        ({"data": table(["a", "+"], ["", "-"])}, "row 2 has no value for 'c0'"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(ValueError, match=message):
        worked("naive-bayes", **{"data": DATA, **given})


@pytest.mark.parametrize("order", [1, -1])
def test_a_student_who_rounds_after_every_multiplication_gets_full_marks(order):
    exam = exam_of("naive-bayes", {"parts": ["scores", "posteriors"]})
    problem, short = exam.problems[0], WORKING.rounded
    for seed in range(100):
        variant = problem.draw(stream(seed))
        rows = zip(variant.keys["priors"].value, variant.keys["likelihoods"].value, strict=True)
        scores = [reduce(lambda a, b: short(a * b), map(short, [p, *row][::order])) for p, row in rows]
        posteriors = [score / short(sum(scores)) for score in scores]
        typed = {"1a": ", ".join(map(WORKING.text, scores)), "1b": ", ".join(map(WORKING.text, posteriors))}
        assert [mark.verdict for mark in mark_problem(exam, problem, variant, typed)] == ["right"] * 2
