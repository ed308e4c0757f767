import re
from pathlib import Path

import openpyxl
import pytest

from examgen import generate
from examgen.exam.paper import is_code
from examgen.record import dealing
from tests.school import REGRESSION, pages, rows_of, text_of

THREE_TYPES = REGRESSION + '[[problem]]\ntype = "naive-bayes"\n[[problem]]\ntype = "svm"\n'


def snapshot(pattern):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path("out").glob(pattern)}


def test_init_gives_an_exam_that_generates(school):
    school.run("init")
    school.run("preview exam.toml")
    assert "Answer" in text_of("preview.pdf")
    assert not Path("out").exists()
    assert "3 papers" in school.run("generate exam.toml --roster roster.csv --no-pdf").stdout
    assert "exists" in school.refusal("init")


def test_variants_depend_on_neither_order_nor_workers(school, monkeypatch):
    ids = [f"s{number}" for number in range(12)]
    first = school.start(THREE_TYPES, ids=ids, options="--no-pdf --jobs 1")
    monkeypatch.setattr(dealing, "VARIANTS_WORTH_WORKERS", 6)
    assert school.start(THREE_TYPES, ids=ids[::-1], options="--no-pdf --jobs 2", folder="again") == first
    assert len({row["1b"] for row in first.values()}) == len(ids)


def test_a_late_student_leaves_the_others_alone(school):
    before = school.start(options="--count 1")
    files = snapshot("*/*.pdf")
    school.roster(["s0", "s1", "s2", "s3"])
    assert "1 of them new" in school.generate("--count 1").stdout
    after = school.keys()
    assert before.items() < after.items()
    assert files.items() < snapshot("*/*.pdf").items()
    printed = pages("out/print.pdf")
    starts = [number for number, page in enumerate(printed) if "Page 1 of" in page]
    assert len(starts) == 5
    assert all(number % 2 == 0 for number in starts)
    order = [re.search(r"Paper (\w{5})", printed[number])[1] for number in starts]
    assert [re.search(r"Paper (\w{5})", page)[1] for page in pages("out/marking-key.pdf")] == order
    assert set(re.findall(r"Paper (\w{5})", text_of("out/print-added.pdf"))) == {after["s0"]["paper"]}


def test_handed_out_files_hold_no_key_or_seed(school):
    keys = school.start(options="")
    for path in ("out/papers/s1.pdf", "out/print.pdf"):
        assert b"sample seed" not in Path(path).read_bytes()
        for secret in ("sample seed", *re.findall(r"\d{4,}", keys["s1"]["1b"])):
            assert secret not in text_of(path)
    assert re.findall(r"\d{4,}", keys["s1"]["1b"])[0] in text_of("out/solutions/s1.pdf")


def test_missing_files_are_made_again(school):
    school.start(options="")
    Path("out/solutions/s2.pdf").unlink()
    untouched = snapshot("*/s1.pdf")
    school.generate("")
    assert Path("out/solutions/s2.pdf").exists()
    assert snapshot("*/s1.pdf") == untouched


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("sample seed", "other"), "the seed"),
        (("linear-regression", "svm"), "the type of problem 1"),
        (('regression"', 'regression"\ndifficulty = "hard"'), "the options of problem 1"),
        (('regression"', 'regression"\nparts = ["theta"]'), "the parts of problem 1"),
    ],
)
def test_changed_questions_are_refused_unless_replaced(school, change, named):
    before = school.start()
    Path("exam.toml").write_text(Path("exam.toml").read_text().replace(*change))
    refusal = school.refusal("generate exam.toml --roster roster.csv -o out --no-pdf")
    assert all(words in refusal for words in (named, "preview", "--replace"))
    assert school.keys() == before
    school.generate("--no-pdf --replace")
    assert school.keys("out/replaced-1") == before
    assert school.keys()["s1"]["paper"] != before["s1"]["paper"]


def test_a_new_title_and_points_are_taken(school):
    before = school.start(options="")
    Path("exam.toml").write_text(
        Path("exam.toml").read_text().replace("Sample exam", "Renamed") + "points = 20\n"
    )
    school.generate("")
    assert "Renamed" in pages("out/print.pdf")[0]
    assert school.scores([before["s1"]])["s1"] == 20


def test_an_exam_without_a_seed_keeps_a_random_one(school):
    Path("exam.toml").write_text(REGRESSION)
    school.roster()
    for folder in ("out", "out", "other"):
        school.generate(folder=folder)
    assert school.keys()["s1"]["1b"] != school.keys("other")["s1"]["1b"]


def test_ids_and_names_stay_text_and_inside_the_folder(school):
    ids = ["007", "../../up", "a/b", "CON", "#set page(x) $"]
    school.exam()
    school.table("roster.csv", [{"id": id, "name": r"\input{x} #emph[y] $z *w*"} for id in ids])
    school.generate("")
    assert list(school.keys()) == ids
    assert sorted(path.name for path in Path().iterdir()) == ["exam.toml", "out", "roster.csv"]
    assert len(list(Path("out/papers").glob("*.pdf"))) == len(ids)
    assert r"\input{x} #emph[y] $z *w*" in text_of("out/papers/007.pdf")


def test_unnamed_papers_are_bound_by_the_sheet(school):
    school.exam()
    school.run("generate exam.toml --count 3 -o out --no-pdf")
    first, second, _ = school.keys().values()
    assert is_code(first["paper"])
    assert school.scores([first | {"student": "u7"}, second | {"student": ""}]) == {
        "u7": 10,
        second["paper"]: 10,
    }


def test_a_sheet_that_was_typed_in_is_never_overwritten(school):
    school.start()
    book = openpyxl.load_workbook("out/answers.xlsx")
    book.active["C2"] = "9/14"
    book.save("out/answers.xlsx")
    typed = Path("out/answers.xlsx").read_bytes()
    school.roster(["s4"])
    school.generate()
    assert Path("out/answers.xlsx").read_bytes() == typed
    assert [row[0] for row in openpyxl.load_workbook("out/answers-2.xlsx").active.values] == ["student", "s4"]


def test_common_versions_and_their_marking_scheme(school):
    keys = school.start(top="versions = 2", ids=["s1", "s2", "s3"], options="")
    school.roster(["s4"])
    school.generate("")
    answers = [row["1b"] for row in school.keys().values()]
    assert answers[0] != answers[1]
    assert answers[2:] == answers[:2]
    scheme = text_of("out/marking-scheme.pdf")
    assert all(re.findall(r"\d+", answer)[1] in scheme for answer in answers)
    assert "Sample s1" not in scheme
    assert not any(result["flags"] for result in school.grade(list(keys.values())).values())


def test_bundles_and_report_by_room(school):
    school.exam(top='group_by = "room"\norder_by = "seat"')
    seats = [("s1", "East", 10), ("s2", "West", 1), ("s3", "East", 2)]
    school.table(
        "roster.csv", [{"id": id, "name": "Sample", "Room": room, "Seat": seat} for id, room, seat in seats]
    )
    school.generate("")
    assert list(dict.fromkeys(re.findall(r"ID: (s\d)", text_of("out/bundles/print-East.pdf")))) == [
        "s3",
        "s1",
    ]
    school.grade(list(school.keys().values()))
    assert "West" in Path("out/results/report.html").read_text(encoding="utf-8")
    assert "Did you mean 'Room'" in school.refusal("grade out --by rooms")


def test_anonymous_papers_and_marks_name_no_one(school):
    keys = school.start(top="anonymous = true\ncover = true", ids=["first-id", "second-id"], options="")
    who = {row["id"]: row["candidate"] for row in rows_of("out/candidates.csv")}
    assert set(keys) == set(who.values())
    school.table("sheet.csv", [keys[who["second-id"]]])
    school.run("grade out sheet.csv")
    seen = [text_of(path) + path.name for path in Path("out").rglob("*.pdf")]
    seen += [
        Path("out/results", name).read_text(encoding="utf-8") for name in ("gradebook.csv", "report.html")
    ]
    assert not any("second-id" in text for text in seen)
    school.run("combine out -o course.csv")
    assert {row["student"]: row["total (%)"] for row in rows_of("course.csv")} == {
        "first-id": "",
        "second-id": "100",
    }


def test_solutions_in_another_language(school):
    Path("own/problems/linear-regression").mkdir(parents=True)
    Path("own/problems/linear-regression/de.md").write_text("# title\nLineare Regression\n")
    school.start(top='solution_language = "de"\ntemplates = "own"', options="")
    assert "Lineare Regression" in text_of("out/solutions/s1.pdf")
    assert "Lineare Regression" not in text_of("out/papers/s1.pdf")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "exam.toml: not valid TOML"),
        ('title = "x"', "'problem' is missing"),
        ('langauge = "en"\n' + REGRESSION, "Did you mean 'language'"),
        ('language = "fr"\n' + REGRESSION, "no wording in the language 'fr'"),
        ('[[problem]]\ntype = "svn"', "problem 1: unknown problem type 'svn'. Did you mean 'svm'"),
        (REGRESSION + "featurs = 2", "Did you mean 'features'"),
        (REGRESSION + "ponts = 2", "Did you mean 'points'"),
        (REGRESSION + 'difficulty = "herd"', "Did you mean 'hard'"),
        (REGRESSION + 'parts = ["teta"]', "Did you mean 'theta'"),
        (REGRESSION + "points = -1", "problem 1 points"),
        (REGRESSION + "points = 3\npart.theta.points = 5", "does not fit"),
        ('[[problem]]\ntype = "fixed"\ntext = "?"\nchoices = ["a"]\nanswer = "C"', "letter of a choice"),
    ],
)
def test_a_bad_exam_file_is_explained_and_nothing_is_written(school, text, message):
    Path("exam.toml").write_text(text)
    assert message in school.refusal("generate exam.toml --count 2 -o out")
    assert not Path("out").exists()


def test_papers_are_ready_before_the_solutions_are_begun(school):
    school.exam()
    school.roster()
    seen = set()
    generate(
        "exam.toml", "roster.csv", "out", ready=lambda _: seen.update(p.name for p in Path("out").iterdir())
    )
    assert {"papers", "print.pdf", "marking-key.pdf"} <= seen
    assert "solutions" not in seen
    assert len(snapshot("solutions/*.pdf")) == 3


@pytest.mark.parametrize(
    "demand", ["generate exam.toml --roster roster.csv -o out", "archive out -o all.zip"]
)
def test_solutions_are_written_on_demand(school, demand):
    school.exam()
    school.roster()
    assert "ready to print" in school.generate("--no-solutions").stdout
    assert not snapshot("solutions/*")
    handed_out = snapshot("papers/*") | snapshot("print.pdf")
    school.run(demand)
    assert len(snapshot("solutions/*.pdf")) == 3
    assert snapshot("papers/*") | snapshot("print.pdf") == handed_out


def test_no_outdated_solution_is_left(school):
    school.start(options="")
    school.exam(top='course = "Another course"')
    school.generate("--no-solutions")
    assert not snapshot("solutions/*")


@pytest.mark.parametrize(
    "command", ["generate exam.toml --roster roster.csv -o out", "grade out --exam exam.toml"]
)
@pytest.mark.parametrize("settings", [("", "part.X = { points = 1 }"), ("part.X = {}", "")])
def test_an_offered_part_cannot_be_switched_on_or_off_once_issued(school, command, settings):
    issued, edited = (f'{REGRESSION}basis = "quadratic"\n{line}\n' for line in settings)
    keys = school.start(issued)
    school.exam(edited)
    assert "changes the parts of problem 1" in school.refusal(f"{command} --no-pdf")
    assert school.keys() == keys
