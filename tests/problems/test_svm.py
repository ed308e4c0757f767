from random import Random

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.optimize import linprog
from sklearn.svm import SVC

from examgen import problems
from examgen.authoring import Refusal
from examgen.authoring.narration import Narration
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem

SVM = problems.load("svm")
SQUARE = {"points": [[1, 1], [-1, 1], [-1, -1], [1, -1]], "labels": [1, -1, -1, 1]}


def solved(**given):
    return SVM.solve(SVM.given.model_validate(given)).steps()


@pytest.mark.parametrize("difficulty", ["easy", "standard", "hard"])
def test_agrees_with_scikit_learn(solutions, difficulty):
    for solution in solutions("svm", difficulty=difficulty):
        model = SVC(kernel="linear", C=1e6, tol=1e-9).fit(
            np.array(solution["points"], float), solution["labels"]
        )
        assert np.array(solution["w"], float) == pytest.approx(model.coef_[0], abs=1e-4)
        assert solution["support_vectors"] == set(model.support_ + 1)
        alpha = np.array(solution["alpha"], float)
        assert alpha[model.support_] == pytest.approx(abs(model.dual_coef_[0]), abs=1e-4)
        score = model.decision_function(np.array([solution["query"]], float))[0]
        assert float(solution["score"]) == pytest.approx(score, abs=1e-3)


def test_any_data_are_solved_or_shown_inseparable():
    """A small grid is full of ties, repeated points and points that leave the working set."""
    rng, seen = Random(0), set()
    for _ in range(150):
        count, features = rng.randint(2, 8), rng.randint(1, 3)
        points = [[rng.randint(-2, 2) for _ in range(features)] for _ in range(count)]
        normal = [rng.randint(-2, 2) for _ in range(features)]
        labels = [1, -1, *(1 if np.dot(normal, point) > 0 else -1 for point in points[2:])]
        signed = np.c_[points, np.ones(count)] * np.array(labels)[:, None]
        if not linprog(np.zeros(features + 1), -signed, -np.ones(count), bounds=(None, None)).success:
            with pytest.raises(Refusal, match="not linearly separable"):
                solved(points=points, labels=labels)
            seen.add("inseparable")
            continue
        steps = solved(points=points, labels=labels)
        alpha, w = np.array(steps["alpha"], float), np.array(steps["w"], float)
        assert min(signed @ [*w, float(steps["b"])]) == pytest.approx(1)
        assert min(alpha) >= 0
        assert alpha @ signed == pytest.approx([*w, 0])
        assert alpha.sum() == pytest.approx(w @ w)
        optimal = {"A_eq": np.r_[signed.T, [np.ones(count)]], "b_eq": [*w, 0, w @ w]}
        probe = np.array([rng.random() for _ in points])
        extent = -linprog(-probe, **optimal).fun - linprog(probe, **optimal).fun
        assert steps["alpha_unique"] == (extent < 1e-9)
        seen.add("unique" if steps["alpha_unique"] else "not unique")
        if any(round_.leaving for round_ in steps["rounds"]):
            seen.add("dropped")
            for language in ("en", "zh"):
                narration = Narration(SVM, SVM.wording(language), {"points": points, "labels": labels})
                assert all(map(narration.working, narration.parts))
    assert seen == {"inseparable", "unique", "not unique", "dropped"}


def test_an_exam_can_be_pinned_to_data_whose_products_are_long():
    points = [["1/3", 0], [1, "2/3"], [2, 2], [3, "1/7"], [0, 1], [3, 3]]
    given = {"points": points, "labels": [1, 1, -1, -1, 1, -1]}
    keys = exam_of("svm", {"given": given}).problems[0].pinned.keys
    assert keys["w"].value == solved(**given)["w"]
    assert 0 < max(keys["w"].band) < 1e-3


@pytest.mark.parametrize(("language", "words"), [("en", "not unique"), ("zh", "不唯一")])
def test_alpha_with_several_answers_is_explained_and_not_asked(language, words):
    narration = Narration(SVM, SVM.wording(language), SQUARE)
    assert "alpha" not in narration.parts
    assert words in narration.working("w")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": [1, 1, 1, 1]}, "both classes"),
        ({"labels": [1, 0, 0, 1]}, "1 or -1"),
        ({"labels": [1, -1]}, "4 points but 2 labels"),
        ({"points": [[1], [1, 2], [3, 4], [5, 6]]}, "same number of coordinates"),
        ({"query": [1]}, "needs 2 coordinate"),
    ],
)
def test_malformed_givens_are_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        solved(**SQUARE | change)


def marks(given, typed):
    exam = exam_of("svm", {"given": given})
    problem = exam.problems[0]
    sheet = {part.id: typed.get(part.name, "") for part in problem.parts}
    found = zip(problem.parts, mark_problem(exam, problem, problem.pinned, sheet), strict=True)
    return {part.name: mark for part, mark in found}


def test_stopping_at_the_closest_pair_is_named_and_followed_through():
    given = {"points": [[-2, -2], [-1, -4], [-3, -2], [-4, -3]], "labels": [1, -1, 1, -1]}
    found = marks(given, {"alpha": "0, 0, 1, 1", "w": "1, 1", "b": "6", "margin": "1.4142"})
    assert found["alpha"].detail == "closest_pair_only"
    assert {found[name].verdict for name in ("w", "b", "margin")} == {"follow-through"}


def test_each_term_of_w_may_be_rounded():
    """The second entry is then 0.07692 - 0.1538, where the key is -1/13 = -0.07692."""
    given = {"points": [[3, 1], [-2, 2]], "labels": [1, -1]}
    assert marks(given, {"alpha": "0.07692, 0.07692", "w": "0.3846, -0.07688"})["w"].verdict == "right"
