import pytest

from examgen.authoring.drawing import stream
from examgen.exam.exam import exam_of


@pytest.fixture
def solutions():
    """Solutions of generated variants, to set against an independent library."""

    def draw(name, count=10, **options):
        problem = exam_of(name, options).problems[0]
        for seed in range(count):
            yield problem.type.solve(problem.type.given.model_validate(problem.draw(stream(seed)).given))

    return draw
