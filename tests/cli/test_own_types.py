import re
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from tests.school import REGRESSION, text_of

GUIDE = Path(__file__).parents[2] / "docs" / "authoring.md"
OWN = '[[problem]]\ntype = "mine.py"\n'


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def test_the_guides_example_is_the_scaffold_and_goes_through_an_exam(school):
    school.run("new mine")
    blocks = dict(
        re.findall(r"```(python|markdown)\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[:2]
    )
    assert blocks == {"python": Path("mine.py").read_text(), "markdown": Path("mine.md").read_text()}
    assert len(blocks["python"].splitlines()) <= 50
    assert "No faults" in school.run("verify mine.py --seeds 30").stdout
    keys = school.start(OWN, options="")
    assert "Standardise the new value" in text_of("out/papers/s1.pdf")
    (given,) = [
        paper["problems"][0]["given"] for paper in school.json("keys out") if paper["student"] == "s2"
    ]
    z = (int(given["new"]) - float(Fraction(keys["s2"]["1a"]))) / 20
    results = school.grade([keys["s1"], keys["s2"] | {"1c": "400", "1d": f"{z:.5f}"}])
    assert results["s1"]["score"] == 10
    assert [part["verdict"] for part in results["s2"]["parts"]] == [
        "right",
        "right",
        "wrong",
        "follow-through",
    ]


def test_an_option_called_like_a_later_setting_stays_the_types_own(school):
    school.run("new mine")
    edit("mine.py", "Given, Part", "Given, Options, Part")
    edit(
        "mine.py",
        "problem = ProblemType(Sample)",
        'class Own(Options):\n    room: str = "easy"\n\n\nproblem = ProblemType(Sample, Own)',
    )
    edit("mine.py", "options.difficulty", "options.room")
    school.start(OWN + 'room = "hard"\nminutes = 5')
    assert len(school.json("keys out")[0]["problems"][0]["given"]["values"]) == 8


def test_a_changed_or_missing_type_is_never_marked_silently(school):
    school.run("new mine")
    school.table("sheet.csv", [school.start(OWN)["s1"]])
    edit("mine.py", "Standardise a", "Scale a")
    assert "has changed, but still gives the issued keys" in school.run("grade out sheet.csv --no-pdf").stdout
    edit("mine.py", "(len(squares) - 1)", "(len(squares) + 1)")
    assert "no longer gives the key of part 1c" in school.refusal("grade out --no-pdf")
    Path("mine.py").unlink()
    assert "mine.py is missing" in school.refusal("grade out --no-pdf")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("mine.py", "def mean(values):", "def mean(values)", r"mine.py, line 21: expected ':'"),
        ("mine.py", "sum(values) /", "total(values) /", r"mine.py, line 22: NameError"),
        (
            "mine.py",
            "def variance(squares)",
            "def variance(square)",
            r"mine.py, line 30: .*Did you mean 'squares'",
        ),
        ("mine.py", 'Part("z")', 'Part("zz")', r"mine.py: the part 'zz' is not a step"),
        ("mine.md", "<< new >>$.", "<< nwe >>$.", r"mine.md, line 17: .*'nwe' is undefined"),
        ("mine.md", "<< new >>$.", "<< z >>$.", r"mine.md, line 17: .*'z' is undefined"),
        ("mine.md", "values|point", "values|piont", r"mine.md, line 5: No filter named 'piont'"),
        ("mine.md", "# ask z", "# ask y", r"mine.md: the section '# ask z' is missing"),
    ],
)
def test_errors_point_at_the_authors_line(school, name, old, new, message):
    school.run("new mine")
    edit(name, old, new)
    assert re.search(message, school.refusal("preview mine.py"))


def test_giving_up_names_the_condition(school):
    school.run("new mine")
    edit(
        "mine.py",
        "@problem.parts",
        "@problem.requires\ndef mean_is_huge(mean):\n    return mean > 99\n\n\n@problem.parts",
    )
    assert "mean is huge (5000 times)" in school.refusal("preview mine.py")


def test_verify_finds_a_type_that_is_easy_to_copy(school):
    school.run("new mine")
    edit(
        "mine.py",
        "rng.sample(range(10, 60), count), new=rng.randint(61, 99)",
        "[2, 5, 7, 12], new=rng.randint(100, 999)",
    )
    assert "a copied sheet scores" in school.refusal("verify mine.py --seeds 20")


def test_an_installed_package_offers_a_type(school, monkeypatch):
    school.run("new offered_type")
    Path("offer-1.dist-info").mkdir()
    Path("offer-1.dist-info/METADATA").write_text("Name: offer\nVersion: 1\n")
    Path("offer-1.dist-info/entry_points.txt").write_text("[examgen.problems]\nz-score = offered_type\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert "z-score" in [entry["type"] for entry in school.json("list")]
    keys = school.start('[[problem]]\ntype = "z-score"\n')
    assert school.scores([keys["s1"]])["s1"] == 10
    del sys.modules["offered_type"]


def test_own_wording_and_pinned_data(school):
    Path("own/problems/linear-regression").mkdir(parents=True)
    Path("own/problems/linear-regression/en.md").write_text("# ask det\nOur way to ask it.\n")
    pinned = 'given = { data = { columns = ["x", "y_*"], rows = [[0, 6], [1, 0], [2, 0.5]] } }'
    keys = school.start(REGRESSION + pinned, 'templates = "own"', options="")
    assert {row["1b"] for row in keys.values()} == {"[6.5, 1]"}
    assert all(
        words in text_of("out/papers/s1.pdf") for words in ("Our way to ask it", "y_*", "Give the adjugate")
    )


def test_list_shows_every_type(school):
    assert {"svm", "knn", "attention"} <= {entry["type"] for entry in school.json("list")}
    assert "features" in school.run("list linear-regression").stdout
