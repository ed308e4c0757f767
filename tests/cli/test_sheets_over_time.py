"""Sheets that are corrected, copied, renamed and downloaded again."""

from pathlib import Path

import pytest

from tests.school import CHOICE, REGRESSION

LATE = "[late]\ndue = 2020-03-01T12:00:00Z\npenalty = 0.1"
EITHER_NAME = pytest.mark.parametrize("name", ["sheet.csv", "corrected.csv"])


@pytest.fixture
def keys(school):
    return school.start()


def uncoded(row, **changes):
    return {column: cell for column, cell in row.items() if column != "paper"} | changes


def at(row, day, **changes):
    return uncoded(row, Timestamp=f"2020-03-0{day}T11:00:00Z", **changes)


def output(school, rows=(), name="sheet.csv"):
    if rows:
        school.table(name, rows)
    return school.run(f"grade out {name if rows else ''} --no-pdf").stdout


def resit(school, student="s1"):
    school.roster([student], "resit.csv")
    school.run("generate exam.toml --roster resit.csv --resit -o out --no-pdf")
    return school.keys()[student]


@EITHER_NAME
def test_a_corrected_id_takes_its_answers_along(school, keys, name):
    misfiled = uncoded(keys["s2"], student="s1")
    for row in (misfiled | {"1f": ""}, misfiled):
        school.grade([row, uncoded(keys["s3"])])
    assert "s1 → s2" in output(school, [uncoded(keys["s2"]), uncoded(keys["s3"])], name)
    assert school.scores(options=f"sheet.csv {name}") == {"s1": None, "s2": 10, "s3": 10}


def test_a_renamed_file_takes_its_answers_along_but_a_copier_does_not(school, keys):
    school.grade([{"part": p, "answer": a} for p, a in keys["s2"].items() if p[0] == "1"], name="s1.csv")
    for old, new in (("s1.csv", "s2.csv"), ("s2.csv", "s3.csv")):
        Path(old).rename(new)
        scores = school.scores(options=new)
        assert (scores["s1"], scores["s2"]) == (None, 10)


def test_a_wrong_paper_code_can_be_taken_out(school, keys):
    assert school.scores([keys["s1"] | {"paper": keys["s2"]["paper"]}])["s1"] < 3
    assert school.scores([keys["s1"] | {"paper": ""}])["s1"] == 10


def test_a_spare_goes_to_the_corrected_id(school):
    spare = list(school.start(options="--no-pdf --count 1").values())[-1]
    school.grade([spare], name="script.csv")
    for student in ("s1", "s2"):
        scores = school.scores([{"student": student, "paper": spare["paper"]}])
    assert scores == {"s1": None, "s2": 10, "s3": None}


def test_a_file_name_can_be_used_for_another_room(school):
    school.start(CHOICE)
    for student in ("s1", "s2"):
        scores = school.scores([{"student": student, "1": "A"}])
    assert scores == {"s1": 2, "s2": 2, "s3": None}


def test_a_corrected_copy_brings_only_its_changes(school, keys):
    first = keys["s1"] | {"1c": "5"}
    school.grade([first, keys["s2"] | {"student": "s22"}])
    assert "latest count: s1." in output(school, [keys["s1"]], "later.csv")
    assert "Not marked" not in output(school, [first, keys["s2"]], "corrected.csv")
    assert school.scores() == {"s1": 10, "s2": 10, "s3": None}


def test_a_deleted_row_is_reported(school, keys):
    school.grade([keys["s1"], keys["s2"]])
    assert "still count for: s2." in output(school, [keys["s1"]])


@EITHER_NAME
def test_a_new_download_keeps_what_was_corrected_in_the_last(school, name):
    keys = school.start(top='submission = "first"')
    download = [at(keys["s1"], 1, **{"1c": "5"}), at(keys["s2"], 1, student="s3"), at(keys["s1"], 2)]
    school.grade(download)
    assert school.scores([at(keys["s1"], 1), at(keys["s2"], 1), download[2]], name=name)["s1"] == 10
    assert school.scores([*download, at(keys["s3"], 3)], name="again.csv") == {"s1": 10, "s2": 10, "s3": 10}


def test_a_blank_sheet_does_not_undo_a_swap_noted_in_a_form(school, keys):
    school.run("grade out out/answers.xlsx --no-pdf")
    assert school.scores([at(keys["s2"], 1, student="s1", paper=keys["s2"]["paper"])])["s1"] == 10


def test_a_correction_without_times_leaves_late_work_late(school):
    right = school.start(top=LATE)["s1"]
    school.grade([at(right, 2, **{"1c": "5"})])
    assert "fix.csv" in output(school, [{"student": "s1", "1c": right["1c"]}], "fix.csv").split("penalty")[1]
    assert school.scores()["s1"] == 9


def test_rows_without_a_paper_find_their_sitting(school):
    first = uncoded(school.start(top='resit = "latest"')["s1"], **{"1c": "5", "1f": "5"})
    school.grade([first])
    second = uncoded(resit(school))
    for row, expected in ((first, (1, 8)), (first | {"1f": ""}, (1, 8)), (second, (2, 10))):
        result = school.grade([row])["s1"]
        assert (result["sitting"], result["score"]) == expected


def test_decisions_on_the_first_sitting_while_a_resit_is_to_come(school):
    right = school.start(top="resit_cap = 5")["s1"]
    school.grade([right | {"1c": "a blot"}])
    second = resit(school)
    assert "s1: 10 out of 10" in school.run(f"override out s1 1c --read-as {right['1c']}").stdout
    school.run("attendance out excused s1 --sitting 1")
    assert "answers do not count: s1." in output(school, [second], "resit-answers.csv")
    assert school.scores()["s1"] == 10


def test_a_late_sheet_of_an_absentee_waits_for_the_next_release(school, keys):
    school.grade([keys["s1"] | {"1c": "5"}])
    school.run("release out")
    assert "`examgen release` marks them: s2." in output(school, [keys["s1"], keys["s2"]], "late.csv")
    assert "s2: no score → 10" in school.run("release out").stdout
    assert school.scores() == {"s1": 9, "s2": 10, "s3": None}


def test_a_row_that_is_left_out_is_blank_and_erases_nothing(school, keys):
    def rows(student, parts):
        return [{"student": student, "part": part, "answer": keys[student][part]} for part in parts.split()]

    school.grade(rows("s1", "1a 1b 1c 1d 1e") + rows("s2", "1b 1c 1d 1e 1f"))
    assert school.json("review out") == []
    assert school.scores(rows("s1", "1f") + rows("s2", "1a"), name="rest.csv") == {
        "s1": 10,
        "s2": 10,
        "s3": None,
    }


def test_text_for_a_hand_marked_part_is_shown_and_its_mark_follows_the_points(school):
    school.grade([school.start(REGRESSION + "working = 2", ids=["007"])["007"] | {"1g": "see overleaf"}])
    assert [item["typed"] for item in school.json("review out")] == ["see overleaf"]
    school.run("override out 7 1g 1 --reason half")
    school.exam(REGRESSION + "working = 4\npoints = 20")
    assert school.scores(options="--exam exam.toml") == {"007": 18}


def test_without_a_roster_a_row_must_name_its_paper(school):
    school.exam()
    school.run("generate exam.toml --count 1 -o out --no-pdf")
    (right,) = school.keys().values()
    for student in ("mistyped", "s1"):
        scores = school.scores([right | {"student": student}])
    assert scores == {"s1": 10}
    assert "which paper" in output(school, [uncoded(right, student="mistyped")], "later.csv")
