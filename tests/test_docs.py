"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import examgen
from examgen import problems
from examgen.cli import main
from examgen.exam.online_settings import OnlineSettings
from examgen.exam.settings import LateSettings, ProblemSettings, Settings
from tests.school import rows_of, text_of

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "README.zh.md", ROOT / "CHANGELOG.md", *MANUAL]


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
        r"(?:^|^\$ |`)examgen ([a-z]+)(?= [A-Z\-\[]|`| \S+[./]|$)([^`\n#]*)", read(page), re.MULTILINE
    ):
        options = {option for p in main.commands[name].params for option in (*p.opts, *p.secondary_opts)}
        given = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", rest))
        assert given <= {"--help", *options}, name
        required = [p.opts for p in main.commands[name].params if p.required and p.opts[0].startswith("-")]
        assert not rest.strip() or all(given.intersection(spellings) for spellings in required), name + rest


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", ["tutorial.md", pytest.param("tutorial.zh.md", marks=pytest.mark.cjk)])
def test_the_tutorial_leads_to_released_marks(school, monkeypatch, page):
    monkeypatch.setenv("COLUMNS", "200")
    files = iter(["exam.toml", "roster.csv", "answers.csv"])
    text = read(ROOT / "docs" / page)
    for language, block in re.findall(r"```(toml|csv|console)\n(.*?)```", text, re.DOTALL):
        if language != "console":
            Path(next(files)).write_text(block, encoding="utf-8")
        for command, shown in re.findall(r"^\$ examgen (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            printed = words(school.run(command).output)
            assert all(words(line) in printed for line in shown.splitlines()), printed
    assert all(Path(path).exists() for path in re.findall(r"`(out/[\w/.]+)`", text))
    assert [row["score"] for row in rows_of("out/exam/results/gradebook.csv")] == ["12", "11", "9.5"]
    verdicts = {part["id"]: part["verdict"] for part in school.grade(folder="out/exam")["s02"]["parts"]}
    assert [verdicts[part] for part in ("1c", "1e", "1f")] == ["wrong", "follow-through", "follow-through"]


@pytest.mark.parametrize("readme, other", [("README.md", "tutorial.zh.md"), ("README.zh.md", "tutorial.md")])
def test_the_readme_lists_every_page_and_counts_the_types(readme, other):
    text = read(ROOT / readme)
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in text] == [other]
    assert set(re.findall(r"(\d+) (?:problem types|types|种)", text)) == {str(len(problems.built_in()))}


def test_the_manual_shows_every_command_and_setting():
    shown = set(re.findall(r"examgen ([a-z]+)", "".join(map(read, MANUAL))))
    assert set(main.commands) <= shown
    tables = (Settings, ProblemSettings, OnlineSettings, LateSettings)
    kept_in_the_record = {"banks", "corrections", "own_options"}
    settings = {name for table in tables for name in table.model_fields} - kept_in_the_record
    assert settings <= set(re.findall(r"`\[*(\w+)", read(ROOT / "docs/exam-file.md")))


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
    Path("case.json").write_text(examples("own-data.md", "json")[0])
    assert school.json("solve case.json")["steps"]["b"] == "-2"
    tables = (
        examples("exam-file.md", "toml") + examples("own-data.md", "toml") + examples("rubrics.md", "toml")
    )
    Path("exam.toml").write_text("\n".join(tables), encoding="utf-8")
    school.run("generate exam.toml --count 1 --no-pdf -o out")
    issued = school.json("keys out")[0]["problems"]
    assert [sum(part["points"] for part in problem["parts"]) for problem in issued] == [12, 10, 10, 6, 14]


def test_the_rewording_example_is_printed(school):
    Path("wording/problems/svm").mkdir(parents=True)
    Path("wording/problems/svm/en.md").write_text(examples("translating.md", "markdown")[0])
    school.exam('[[problem]]\ntype = "svm"\n', top='templates = "wording"')
    school.run("preview exam.toml")
    assert "The widest margin" in text_of("preview.pdf")


@pytest.mark.parametrize("name", problems.built_in())
def test_the_catalogue_has_each_type_and_option(name):
    section = read(ROOT / "docs/catalogue.md").split(f"## {name}\n")[1].split("\n## ")[0]
    assert all(f"`{option}`" in section for option in problems.load(name).options.model_fields)
