import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from examgen.authoring.drawing import stream
from examgen.exam.exam import exam_of
from examgen.marking.marker import mark_problem
from examgen.precision import WORKING
from tests.problems.own_data import table, worked

DATA = table(["a", "p", "+"], ["a", "q", "-"], ["b", "q", "-"], ["b", "p", "-"])


def gain(cells, labels):
    known = cells != "?"
    return known.mean() * mutual_info_score(cells[known], labels[known]) / math.log(2)


@pytest.mark.parametrize("missing", [False, True])
def test_gains_and_ratios_agree_with_scikit_learn(solutions, missing):
    for solution in solutions("decision-tree", 6, criterion="gain-ratio-above-average", missing=missing):
        *columns, labels = np.array(solution["data"].rows).T
        gains = np.array([gain(cells, labels) for cells in columns])
        infos = [entropy(np.unique(cells[cells != "?"], return_counts=True)[1], base=2) for cells in columns]
        assert solution["gain"] == pytest.approx(gains)
        assert solution["gain_ratio"] == pytest.approx(gains / infos)
        assert solution["root"] == solution["data"].columns[np.argmax(gains / infos)]


def test_lower_nodes_are_taken_from_left_to_right(solutions):
    for solution in solutions("decision-tree", 6, difficulty="hard"):
        rows = np.array(solution["data"].rows)
        cells = rows[:, solution["data"].columns.index(solution["root"])]
        branches = [rows[cells == value] for value in dict.fromkeys(cells)]
        mixed = [branch for branch in branches if len(set(branch[:, -1])) > 1]
        for name, branch in zip(("second_scores", "third_scores"), mixed, strict=True):
            expected = [gain(column, branch[:, -1]) for column in branch.T[:-1]]
            assert np.array(solution[name], float) == pytest.approx(expected)


@pytest.mark.parametrize("difficulty", ["standard", "hard"])
def test_cart_agrees_with_scikit_learn(solutions, difficulty):
    for solution in solutions(
        "decision-tree", 6, criterion="gini-binary", continuous=True, difficulty=difficulty
    ):
        data = solution["data"]
        *discrete, numbers = np.array([*(row[:-1] for row in data.rows), *solution["query"].rows]).T
        features = np.array([numbers.astype(float), *(c == v for c in discrete for v in np.unique(c))]).T
        model = DecisionTreeClassifier(random_state=0).fit(features[:-1], data.column(data.columns[-1]))
        nodes = model.tree_
        sides = [nodes.children_left[0], nodes.children_right[0]]
        index = nodes.impurity[sides] @ nodes.n_node_samples[sides] / len(data.rows)
        assert float(min(solution["gini_index"])) == pytest.approx(index)
        assert nodes.n_leaves == len(solution["tree"].leaves)
        assert solution["prediction"] == model.predict(features[-1:])[0]


def test_a_student_who_rounds_every_share_logarithm_and_product_gets_full_marks():
    def short(number):
        return float(WORKING.rounded(number))

    def rounded_entropy(labels):
        shares = [short(count / len(labels)) for count in Counter(labels).values()]
        return sum(short(-share * short(math.log2(share))) for share in shares)

    exam = exam_of("decision-tree", {"parts": ["impurity", "scores"]})
    problem = exam.problems[0]
    for seed in range(60):
        variant = problem.draw(stream(seed))
        *columns, labels = np.array(variant.given["data"]["rows"]).T
        whole = rounded_entropy(labels)
        gains = [
            whole - sum(short(short((c == v).mean()) * rounded_entropy(labels[c == v])) for v in set(c))
            for c in columns
        ]
        typed = {"1a": WORKING.text(whole), "1b": ", ".join(map(WORKING.text, gains))}
        assert [mark.verdict for mark in mark_problem(exam, problem, variant, typed)] == ["right"] * 2


def test_measurements_and_gaps_are_recognised_unasked():
    data = table(["0.5", "a", "+"], ["1.5", "?", "+"], ["2.5", "b", "-"], ["3.5", "b", "-"])
    steps = worked("decision-tree", data=data, query=table(["2", "b"]), criterion="gini")
    assert steps["tree"].plain() == ["c0", [["<=2", "+"], [">2", "-"]]]
    assert steps["prediction"] == "+"


def test_rows_that_cannot_be_told_apart_take_the_majority():
    data = table(["a", "+"], ["a", "-"], ["a", "-"], ["b", "+"])
    assert worked("decision-tree", data=data)["tree"].plain() == ["c0", [["a", "-"], ["b", "+"]]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"data": table(["a", "+"], ["a", "-"])}, "no attribute takes two values"),
        ({"data": table(*([row, row % 2] for row in range(100)))}, "over 40 inner nodes"),
        ({"continuous": ["c0"]}, "'c0' is continuous, but 'a' is not a number"),
        ({"attribute_order": ["c2"]}, "attribute_order names 'c2'"),
        ({"class_order": ["+", "+"]}, "twice"),
        ({"query": table(["c", "p"])}, "no row of the data has"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(ValueError, match=message):
        worked("decision-tree", **{"data": DATA, **given})


@pytest.mark.parametrize("typed", ["0.9801", "0.9800"], ids=["ln 2 = 0.6931", "lg 2 = 0.3010"])
def test_a_change_of_base_with_a_rounded_logarithm_keeps_the_mark(typed):
    data = table(*[["a", "+"]] * 5, *[["b", "-"]] * 7)
    exam = exam_of("decision-tree", {"given": {"data": data}})
    problem = exam.problems[0]
    assert mark_problem(exam, problem, problem.pinned, {"1a": typed})[0].verdict == "right"
