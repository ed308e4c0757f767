import json
from fractions import Fraction
from pathlib import Path

import pytest

from examgen.api.drafting import solve
from examgen.errors import ExamgenError

CASES = sorted((Path(__file__).parents[1] / "data" / "cases").glob("*.json"))


def case_id(path):
    return f"{json.loads(path.read_bytes())['type']}/{path.stem}"


def assert_same(got, expected):
    if isinstance(expected, list):
        assert len(got) == len(expected)
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    elif got != expected:
        assert "." in expected, f"{got} should be exactly {expected}"
        assert float(Fraction(got)) == pytest.approx(float(expected), rel=1e-9, abs=0)


@pytest.mark.parametrize("path", CASES, ids=case_id)
def test_published_case(path):
    case = json.loads(path.read_bytes())
    if "refused" in case:
        with pytest.raises(ExamgenError, match=case["refused"].split()[-1]):
            solve(path)
        return
    solved = solve(path)
    for name, expected in case["expected"].items():
        assert_same(solved.steps[name], expected)
