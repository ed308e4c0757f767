"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import examgen
from examgen import problems
from examgen.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", read(ROOT / "docs" / name), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_and_commands_exist(page):
    prose = re.sub(r"```.*?```|`.*?`", "", read(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
    for name, rest in re.findall(
        r"(?:^|`)examgen ([a-z]+)(?= [A-Z\-\[]|`| \S+[./]|$)([^`\n#]*)", read(page), re.MULTILINE
    ):
        options = {option for p in main.commands[name].params for option in (*p.opts, *p.secondary_opts)}
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", rest)) <= {"--help", *options}, name


def test_the_help_lists_every_command(school):
    listed = re.findall(r"^  ([a-z]+)  ", school.run("--help").output, re.MULTILINE)
    assert sorted(listed) == sorted(main.commands)


def test_the_python_example_runs(school, capsys):
    exec(examples("python.md", "python")[0], {})
    assert "s01 marked 2" in capsys.readouterr().out


def test_the_api_page_names_real_functions():
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", read(ROOT / "docs/python.md"), re.MULTILINE)
    assert {name for commands, _ in rows for name in re.findall(r"`(\w+)`", commands)} == set(main.commands)
    for commands, functions in rows:
        for name in re.findall(r"`(\w+)`", commands if "the same names" in functions else functions):
            assert callable(getattr(examgen, name))


def test_the_exam_file_examples_generate(school):
    Path("exam.toml").write_text("\n".join(examples("exam-file.md", "toml")), encoding="utf-8")
    school.run("generate exam.toml --count 1 --no-pdf -o out")
    assert [sum(part["points"] for part in p["parts"]) for p in school.json("keys out")[0]["problems"]] == [
        12,
        10,
        2,
    ]
    Path("case.json").write_text(examples("exam-file.md", "json")[0])
    assert school.json("solve case.json")["steps"]["b"] == "-2"


@pytest.mark.parametrize("name", problems.built_in())
def test_the_catalogue_has_each_type_and_option(name):
    section = read(ROOT / "docs/catalogue.md").split(f"## {name}\n")[1].split("\n## ")[0]
    assert all(f"`{option}`" in section for option in problems.load(name).options.model_fields)
