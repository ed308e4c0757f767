"""The manual's generated type whose choices vary, as an author would write it."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs/authoring-answers.md").read_text(encoding="utf-8")
OPENING = """
from examgen.authoring import TRUE_OR_FALSE, Given, Part, ProblemType

class Sizes(Given):
    sizes: list[int]

problem = ProblemType(Sizes)

@problem.sampler
def sample(rng, options):
    return Sizes(sizes=rng.sample(range(10, 99), 4))
"""
TEMPLATE = "# title\nSizes\n# question\nFour sizes.\n# choice largest(text)\n<< text >> cm\n" + "".join(
    f"# ask {name}\nWhich?\n# solve {name}\nLook.\n" for name in ("largest", "even", "is_sorted")
)


def test_answers_by_text_score_on_every_variant(school):
    example = re.search(r"## Choices that vary.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    Path("sizes.py").write_text(OPENING + example)
    Path("sizes.md").write_text(TEMPLATE)
    school.start('[[problem]]\ntype = "sizes.py"\n', ids=[f"s{n}" for n in range(30)])
    rows = []
    for paper in school.json("keys out"):
        sizes = paper["problems"][0]["given"]["sizes"]
        even = "; ".join(str(size) for size in sizes if size % 2 == 0) or "none"
        in_order = "√" if sizes == sorted(sizes) else "×"
        rows.append({"student": paper["student"], "1a": max(sizes), "1b": even, "1c": in_order})
    assert set(school.scores(rows).values()) == {10}
