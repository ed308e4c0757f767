from pathlib import Path

import pytest

import examgen

CODE = """
from examgen.authoring import Given, Part, ProblemType

class Side(Given):
    side: int

problem = ProblemType(Side)

@problem.sampler
def sample(rng, options):
    return Side(side=rng.randrange(40, 70))

@problem.step
def area(side):
    return side * side

@problem.parts
def parts():
    return [Part("area")]
"""


def test_a_type_with_too_few_variants_says_how_many_it_has(school):
    Path("square.py").write_text(CODE)
    Path("square.md").write_text("# title\nT\n# question\n<< side >>\n# ask area\nArea?\n# solve area\nSo.\n")
    result = examgen.verify("square.py", 50)
    assert (result.seeds, result.is_exhausted) == (30, True)
    with pytest.raises(AssertionError, match="square gives only 30 different variants"):
        school.start('[[problem]]\ntype = "square.py"\n', ids=[f"s{n}" for n in range(31)])
