"""A whole term through the commands."""

import hashlib
import zipfile
from pathlib import Path

from tests.school import CHOICE, REGRESSION, rows_of, text_of

CLASS = ("s1", "s2", "s3", "s4")


def test_a_term(school):
    late = "[late]\ndue = 2030-03-01T12:00:00Z\npenalty = 0.1"
    first = school.start(top=late, ids=CLASS, folder="hw1")
    times = {"s1": "2030-03-01T11:59:00Z", "s2": "2030-03-02T12:01:00Z", "s3": "2030-03-01T13:00:00Z"}
    handed_in = [first[id] | {"Timestamp": time} for id, time in times.items()]
    assert school.scores(handed_in, "hw1") == {"s1": 10, "s2": 8, "s3": 9, "s4": None}
    school.run("waive hw1 s3 --reason 'the network was down'")
    assert school.scores(folder="hw1")["s3"] == 10

    second = school.start('[[problem]]\ntype = "svm"\n', ids=CLASS, folder="hw2")
    assert school.scores([second["s2"], second["s3"], second["s4"]], "hw2") == {
        "s1": None,
        "s2": 10,
        "s3": 10,
        "s4": 10,
    }

    # In the final, s1 and s2 swap papers, s3 gets only the choice wrong by its faulty key, and s4 is absent.
    final = school.start(REGRESSION + CHOICE, "resit_cap = 6", CLASS, options="", folder="final")
    sheet = [
        final["s2"] | {"student": "s1"},
        final["s1"] | {"student": "s2", "1f": "a blot"},
        final["s3"] | {"2": "B"},
    ]
    assert school.scores(sheet, "final") == {"s1": 12, "s2": 11, "s3": 10, "s4": None}
    assert [(item["student"], item["part"]) for item in school.json("review final")] == [("s2", "1f")]
    school.run("release final --yes")

    # Nothing moves now, unless the teacher asks.
    assert school.scores([final["s3"]], "final", "late.csv", "--also")["s3"] == 10
    school.run("override final s2 1f 0.5 --reason 'legible on the script'")
    assert "s3: 10 → 12" in school.run("correct final 2 B --reason 'the key was mistyped'").stdout
    assert school.scores(folder="final") == {"s1": 10, "s2": 9.5, "s3": 12, "s4": None}
    school.run("appeal final s2 -o appeal.pdf")
    appeal = text_of("appeal.pdf")
    for fact in ("a blot", "legible on the script", "the key was mistyped", final["s1"]["paper"], "Fit"):
        assert fact in appeal
    assert "Sample s1" not in appeal

    assert "examgen correct" in school.refusal("generate exam.toml --roster roster.csv -o final")
    school.exam(REGRESSION + CHOICE.replace('"A"', '"B"'), "resit_cap = 6")
    school.roster(["s4"], "resit.csv")
    for _ in range(2):
        school.run("generate exam.toml --roster resit.csv --resit -o final")
    resit = school.keys("final")["s4"]
    assert resit["1a"] != final["s4"]["1a"]
    assert resit["paper"] in text_of("final/print-sitting-2.pdf")
    assert not Path("final/papers/sitting-3").exists()
    assert school.scores([resit], "final", "resit-answers.csv")["s4"] == 6
    sittings = [(r["sitting"], r["status"], r["score"]) for r in rows_of("final/results/sittings.csv")[-2:]]
    assert sittings == [("1", "absent", ""), ("2", "marked", "12")]
    school.run("release final")

    school.run("attendance hw2 excused s1 --reason ill")
    school.run("combine hw1,hw2=40 final=60 --drop-lowest 1 -o course.csv")
    course = {row["student"]: row for row in rows_of("course.csv")}
    assert {id: row["total (%)"] for id, row in course.items()} == {
        "s1": "90",
        "s2": "87.5",
        "s3": "100",
        "s4": "70",
    }
    assert (course["s1"]["hw2 (%)"], course["s4"]["hw1 (%)"], course["s4"]["dropped"]) == (
        "excused",
        "absent",
        "hw1",
    )

    school.run("archive final -o final.zip")
    with zipfile.ZipFile("final.zip") as archive:
        archive.extractall("archive")
        sums = dict(line.split("  ")[::-1] for line in archive.read("SHA256SUMS").decode().splitlines())
        assert sums == {
            n: hashlib.sha256(archive.read(n)).hexdigest() for n in archive.namelist() if n != "SHA256SUMS"
        }
    assert {"papers/s4.pdf", "papers/sitting-2/s4.pdf", "solutions/s1.pdf", "keys.csv"} <= sums.keys()
    assert [row["score"] for row in rows_of("archive/gradebook.csv")] == ["10", "9.5", "12", "6"]
    assert [
        row["typed"] for row in rows_of("archive/answers.csv") if (row["student"], row["part"]) == ("s3", "2")
    ] == ["B", "A"]
    history = [row["decision"] for row in rows_of("archive/history.csv")]
    assert history == ["release", "override", "correction", *["regrade"] * 3, "revision", "release"]


def test_the_course_gradebook_says_when_it_is_not_final(school):
    school.start()
    assert "has no answers yet" in school.run("combine out -o course.csv").stdout
    school.run("override out s1 1c --read-as '1 or 2'")
    school.run("review out -o pending.xlsx")
    assert "nothing changed" in school.run("override out --from pending.xlsx").stdout
    assert "Not final" in school.run("combine out -o course.csv").stdout
