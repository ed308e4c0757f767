from itertools import combinations
from random import Random

import pytest

from examgen.exam.exam import exam_of
from examgen.exam.issuing import Taken, draw_distinct
from examgen.exam.paper import is_code, new_code


@pytest.mark.parametrize("points", [0.3, 1, 2.5, 7, 10, 33.33, 100])
def test_every_part_has_points_and_they_add_up(points):
    shares = [part.points for part in exam_of("linear-regression", {"points": points}).parts.values()]
    assert min(shares) > 0
    assert sum(shares) == pytest.approx(points, abs=1e-5)


def test_the_check_character_catches_any_slip_or_swap():
    rng = Random(0)
    for code in (new_code(rng) for _ in range(50)):
        assert is_code(code)
        mistyped = {
            code[:at] + other + code[at + 1 :]
            for at in range(5)
            for other in "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
        }
        for left, right in combinations(range(5), 2):
            swapped = list(code)
            swapped[left], swapped[right] = code[right], code[left]
            mistyped.add("".join(swapped))
        assert [typed for typed in mistyped if is_code(typed)] == [code]


def test_a_collision_is_drawn_again():
    exam, taken = exam_of("linear-regression"), Taken()
    first, second = (draw_distinct(exam, exam.problems[0], ("student", "s1"), taken) for _ in range(2))
    assert first.given != second.given
