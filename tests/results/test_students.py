"""Who is the same student, what is issued to them, and their erasure."""

from pathlib import Path

import openpyxl
import pytest

from tests.school import CHOICE, REGRESSION, rows_of, text_of

GONE = "erased-person"


@pytest.mark.parametrize("top", ["", "anonymous = true"])
def test_ids_that_lost_their_zeros_or_case_get_no_second_paper(school, top):
    before = school.start(top=top, ids=["0071", "0072", "S3"])
    school.table("roster.csv", [{"id": id} for id in ("71", "72", "s3", "74")])
    school.generate()
    after = school.keys()
    assert len(after) == 4
    assert before.items() <= after.items()


def test_combine_knows_one_student_under_two_spellings_or_names(school):
    school.exam(CHOICE)
    for folder, people in (
        ("a", {"007": "Sample One", "S2": "Sample Two"}),
        ("b", {"7": "Sample One", "s2": "Sample Wed"}),
    ):
        school.table("roster.csv", [{"id": id, "name": name} for id, name in people.items()])
        school.generate(folder=folder)
        school.grade([{"student": id, "1": "A"} for id in people], folder)
    assert "--same s2" in school.refusal("combine a b -o course.csv")
    school.run("combine a b -o course.csv --same s2")
    assert [(row["name"], row["total (%)"]) for row in rows_of("course.csv")] == [
        ("Sample One", "100"),
        ("Sample Wed", "100"),
    ]


def test_missing_the_resit_of_an_excused_exam_is_an_absence(school):
    school.start(CHOICE, folder="homework")
    school.grade([{"student": "s1", "1": "A"}], "homework")
    school.start(CHOICE)
    school.run("attendance out excused s1")
    school.resit(["s1"])
    school.run("combine homework=30 out=70 -o course.csv")
    assert rows_of("course.csv")[0]["total (%)"] == "30"


def test_wording_is_mended_after_issue_but_choices_keep_their_letters(school):
    keys = school.start(CHOICE.replace("Which", "Whihc"), ids=["s1"], options="")
    school.exam(CHOICE.replace('"two"', '"too"'))
    school.generate("")
    assert all("Which is" in text_of(f"out/{name}.pdf") for name in ("papers/s1", "print"))
    assert school.keys() == keys
    school.exam(CHOICE.replace('"one", "two"', '"too", "one"'))
    assert "another order" in school.refusal("generate exam.toml --roster roster.csv -o out")


def test_a_copied_exam_file_gives_new_numbers_or_names_the_reuse(school):
    first = school.start(folder="2030/out/final")
    assert "2030/out/final" in school.generate(folder="2031/out/final").stdout.replace("\\", "/")
    school.exam(top="date = 2031-06-01")
    assert "same numbers" not in school.generate(folder="2031/out/other").stdout
    assert school.keys("2031/out/other")["s1"]["1a"] != first["s1"]["1a"]


def test_the_links_of_an_anonymous_exam_do_not_give_the_candidates_order(school):
    ids = [f"s{number}" for number in range(9)]
    school.start(CHOICE, "anonymous = true", ids)
    school.run("links out --url https://exams.example.edu")
    assert [row["id"] for row in rows_of("out/candidates.csv")] != ids
    assert [row["id"] for row in rows_of("out/links.csv")] == ids


def test_a_result_file_that_the_teacher_edited_is_kept(school):
    school.table("sheet.csv", [school.start(ids=["s1"])["s1"]])
    school.run("grade out sheet.csv")
    for name in ("gradebook.csv", "feedback/s1.pdf"):
        with Path("out/results", name).open("ab") as file:
            file.write(b"my own notes")
    school.run("override out s1 1f 0 --reason copied")
    school.run("grade out")
    for name in ("gradebook-edited-1.csv", "feedback/s1-edited-1.pdf"):
        assert Path("out/results", name).read_bytes().endswith(b"my own notes")
    assert rows_of("out/results/gradebook.csv")[0]["score"] == "9"


def test_erasure_touches_nothing_of_the_teachers_and_lists_what_names_the_student(school):
    keys = school.start(ids=[GONE, "s2"])
    book = openpyxl.load_workbook("out/answers.xlsx")
    book.create_sheet("Room 2").append(["not yet graded"])
    book.save("out/answers.xlsx")
    rows = [{"name": "Sample", **keys[GONE], "1f": "telltale"}, {"name": "Sample", **keys["s2"]}]
    school.grade([*rows, {"student": f"{GONE}@example.edu", "1a": "telltale"}], name="out/by-name.csv")
    school.run("review out -o out/pending.csv")
    Path("out/results/moderation.csv").write_text("student,note\ns2,checked\n")
    theirs = {
        name: Path("out", name).read_bytes()
        for name in ("answers.xlsx", "by-name.csv", "pending.csv", "results/moderation.csv")
    }

    said = school.run(f"erase out {GONE} --yes").stdout
    assert {name: Path("out", name).read_bytes() for name in theirs} == theirs
    assert [name for name in theirs if Path(name).name in said] == [
        "answers.xlsx",
        "by-name.csv",
        "pending.csv",
    ]
    assert school.run("grade out out/by-name.csv --no-pdf").stdout.count("an erased student's") == 2
    assert school.scores() == {"s2": 10}
    assert not [
        trace for trace in (GONE, "telltale") if trace.encode() in Path("out/record.sqlite").read_bytes()
    ]


def test_erasing_leaves_no_trace(school):
    school.start(ids=[GONE, "s2"], options="--count 1")
    keys = school.start(REGRESSION + "features = 2", ids=[GONE, "s2"], options="--replace")
    school.table(
        "sheet.csv", [keys["s2"] | {"student": GONE, "1f": "telltale"}, keys[GONE] | {"student": "s2"}]
    )
    school.run("grade out sheet.csv")
    school.run(f"override out {GONE} 1f 1 --reason private-matter")
    school.run("release out")
    school.run("links out --url https://exams.example.edu")
    school.run(f"erase out {GONE}", fails=True, input="n\n")
    assert school.keys()[GONE]
    assert "sheet.csv" in school.run(f"erase out {GONE}", input="y\n").stdout
    for path in (path for path in Path("out").rglob("*") if path.is_file()):
        content = path.read_bytes().decode(errors="ignore")
        if path.suffix == ".pdf":
            content += text_of(path)
        elif path.suffix == ".xlsx":
            content += str(list(openpyxl.load_workbook(path).active.values))
        assert not [
            trace for trace in (GONE, "telltale", "private-matter") if trace in f"{path} {content}"
        ], path
    assert school.scores() == {"s2": 10}
    assert "Sample s2" in text_of("out/print.pdf")
