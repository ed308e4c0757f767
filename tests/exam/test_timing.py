from random import Random

import pytest

from examgen.authoring.workload import PART, part_minutes
from examgen.exam.exam import exam_of
from examgen.exam.timing import problem_minutes
from solvers.graph import Graph, Solution


def minutes(type, **options):
    exam = exam_of(type, options)
    return problem_minutes(exam, exam.problems[0], exam.problems[0].draw(Random(0)))


@pytest.mark.parametrize(
    ("type", "guide"),
    [("knn", 6), ("linear-regression", 11), ("backprop", 18), ("decision-tree", 20), ("svm", 25)],
)
def test_estimates_are_near_the_model_estimated_guide(type, guide):
    assert guide / 1.5 < minutes(type) < guide * 1.5


def test_harder_problems_and_more_parts_take_longer():
    assert minutes("svm", difficulty="easy") < minutes("svm") < minutes("svm", difficulty="hard")
    assert minutes("svm", parts=["signed_gram"]) < minutes("svm") / 3


def test_the_teachers_own_estimate_stands():
    assert minutes("svm", minutes=7, working=2) == pytest.approx(7)


def test_a_written_answer_takes_time_by_its_points_and_a_choice_does_not():
    assert minutes("fixed", text="Why?", points=8) > 3 * minutes("fixed", text="Why?", points=2)
    assert minutes("fixed", text="Which?", choices=["x", "y"], answer="A", points=10) < 2


def test_a_step_counts_once_and_copying_is_free():
    graph = Graph()

    @graph.step
    def thirds(x):
        return [entry / 3 for entry in x]

    @graph.step
    def largest(thirds):
        return max(thirds)

    solution = Solution(graph, {"x": [2, 5, 7]})
    both = part_minutes(solution, ["thirds", "largest"])
    assert both["thirds"] > both["largest"] == PART
    assert part_minutes(solution, ["largest"]) == {"largest": both["thirds"]}
