from random import Random

import pytest

from benchmarks.scan_class import cells_of
from examgen.marking.simulation import Simulator
from examgen.scan.handwriting import BLANK, Recognition
from examgen.scan.settling import settle


@pytest.fixture
def problem(issued):
    """Settles a problem whose boxes all read clearly, but for the changes."""
    _, exam, (paper, _) = issued

    class Problem:
        def __init__(self, index):
            self.problem, self.variant = exam.problems[index], paper.variants[index]
            self.student = Simulator(self.problem, self.variant, Random(0))
            self.write(self.student.rounding(0))

        def write(self, typed):
            self.boxes = {
                part.id: [
                    Recognition({cell: 1.0})
                    for cell in cells_of(typed[part.id], self.variant.keys[part.name])
                ]
                for part in self.problem.parts
            }

        def settle(self, changes=()):
            return settle(exam, self.problem, self.variant, self.boxes | dict(changes))

    return Problem


def test_clear_right_answers_are_settled(problem):
    assert not any(answer.doubtful for index in (0, 1) for answer in problem(index).settle().values())


def test_a_near_miss_is_never_stored_as_the_key(problem):
    regression = problem(0)
    key = regression.boxes["1c"][0].text
    miss = str(int(key) + 1)
    assert regression.settle({"1c": [Recognition({miss: 0.51, key: 0.49})]})["1c"].typed == f"?? {miss}"
    assert regression.settle({"1c": [Recognition({miss: 0.999, key: 0.001})]})["1c"].typed == f"?? {miss}"
    assert regression.settle({"1c": [Recognition({key: 0.55, miss: 0.45})]})["1c"].typed == f"?? {key}"


def test_doubt_between_two_wrong_readings_matters_only_if_later_work_follows_one(problem):
    regression = problem(0)
    assert regression.settle({"1f": [Recognition({"7777": 0.6, "1777": 0.4})]})["1f"].typed == "[7777]"
    regression.write(regression.student.slipping(regression.problem.parts[2]))
    slip = regression.boxes["1c"][0].text
    assert regression.settle()["1c"].typed == slip
    assert regression.settle({"1c": [Recognition({f"7{slip}": 0.999, slip: 0.001})]})["1c"].doubtful == {0}


def test_only_the_doubtful_box_of_a_matrix_is_framed(problem):
    regression = problem(0)
    boxes = regression.boxes["1a"]
    boxes[2] = Recognition({"7": 0.9, boxes[2].text: 0.1})
    assert regression.settle()["1a"].doubtful == {2}


def test_a_wrong_answer_waits_if_a_sheet_that_it_bears_on_is_absent(problem):
    regression = problem(0)
    del regression.boxes["1e"]
    answers = regression.settle({"1c": [Recognition({"7777": 1.0})]})
    assert [id for id, answer in answers.items() if answer.doubtful] == ["1c"]
    assert "1e" not in answers


def test_unclear_bubbles_go_to_a_person(problem):
    svm, filled = problem(1), Recognition({"filled": 1.0})
    ids = {part.kind: part.id for part in svm.problem.parts}
    count = len(svm.boxes[ids["set"]])

    def typed(kind, boxes):
        return svm.settle({ids[kind]: boxes})[ids[kind]].typed

    assert typed("label", [filled, filled]) == typed("label", [BLANK, BLANK]) == "??"
    assert typed("set", [filled, filled, *[BLANK] * (count - 2)]) == "{1, 2}"
    assert typed("set", [*[BLANK] * (count - 1), filled]) == "{}"
    assert typed("set", [filled, *[BLANK] * (count - 2), filled]) == "??"


@pytest.mark.parametrize(
    ("empty", "absent", "asked"),
    [("c", "", "c"), ("a", "", "a"), ("f", "", ""), ("ef", "", ""), ("abcdef", "", ""), ("e", "f", "e")],
)
def test_an_empty_part_waits_only_if_one_that_rests_on_it_may_be_answered(problem, empty, absent, asked):
    regression = problem(0)
    regression.boxes.pop(f"1{absent}", None)
    answers = regression.settle({f"1{at}": [BLANK] * len(regression.boxes[f"1{at}"]) for at in empty})
    assert {at: answers[f"1{at}"].typed for at in empty} == {at: "??" * (at in asked) for at in empty}


def test_a_box_that_may_be_the_key_is_framed_even_if_its_neighbour_is_wrong_too(problem):
    regression = problem(0)
    boxes = regression.boxes["1e"]
    keys = [box.text for box in boxes]
    boxes[:] = [Recognition({"7777": 0.999, key: 0.001}) for key in keys]
    assert regression.settle()["1e"].doubtful == set(range(len(keys)))
