"""Problems that were issued with other parts, weights and sizes than today's stay as they were."""

import json
import shutil
from pathlib import Path

import pytest

from examgen.exam.exam import exam_of

STORED = Path(__file__).parents[1] / "data/records/first-hard-defaults"


def test_a_late_student_gets_the_parts_and_points_that_the_others_had(school):
    Path("out").mkdir()
    shutil.copyfile(STORED.with_suffix(".sqlite"), "out/record.sqlite")
    shutil.copyfile(STORED.with_suffix(".toml"), "exam.toml")
    Path("roster.csv").write_text("id,name\ns1,Sample One\ns2,Sample Two\n")
    school.run("generate exam.toml --roster roster.csv --no-pdf --jobs 1 -o out")
    first, late = (
        [[part[k] for k in ("id", "name", "points", "key")] for p in paper["problems"] for part in p["parts"]]
        for paper in school.json("keys out")
    )
    assert first == json.loads(STORED.with_suffix(".json").read_bytes())
    assert [part[:3] for part in late] == [part[:3] for part in first]


@pytest.mark.parametrize(
    ("name", "options", "part"),
    [
        ("lagrange-dual", {}, "value"),
        ("tree-pruning", {}, "accuracy"),
        ("matrix-inverse", {"size": 2, "method": "undetermined-coefficients"}, "second_column"),
    ],
)
def test_a_part_that_is_not_asked_by_default_is_asked_when_named(name, options, part):
    def asked(**settings):
        return {p.name: p.points for p in exam_of(name, options | settings).problems[0].parts}

    assert part not in asked()
    assert asked(parts=[part]) == {part: 10}
    assert asked(part={part: {"points": 2}})[part] == 2


def test_a_shortened_tree_regains_its_third_node_when_the_exam_file_names_it():
    def asked(**settings):
        options = {"difficulty": "hard", "continuous": True, **settings}
        return [part.name for part in exam_of("decision-tree", options).problems[0].parts]

    assert "third_scores" not in asked()
    assert asked(parts=["third_scores"]) == ["third_scores"]
