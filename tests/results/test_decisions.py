"""Decisions, their undoing, and what moves after the release."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import examgen
from tests.school import CHOICE, REGRESSION, rows_of, text_of
from tests.web.sites import scanned

SVM = '[[problem]]\ntype = "svm"\n'


@pytest.fixture
def keys(school):
    return school.start()


def undo_last(school, options=""):
    return school.run(f"undo out {examgen.history('out')[-1].number} {options}").stdout


def test_a_correction_outlasts_other_edits_but_not_a_change_of_its_own_cell(school, keys):
    right = keys["s1"]
    school.grade([right | {"1c": "a blot", "1f": ""}])
    school.run(f"override out s1 1c --read-as {right['1c']}")
    assert school.scores([right | {"1c": "a blot"}])["s1"] == 10
    assert school.scores([right | {"1c": "5"}])["s1"] == 9


def test_a_changed_answer_sends_its_override_back_to_review(school, keys):
    school.grade([keys["s1"] | {"1f": "5"}])
    school.run("override out s1 1f 0.5 --reason method")
    assert school.json("review out") == []
    assert school.scores([keys["s1"] | {"1f": "6"}])["s1"] == 9.5
    assert [item["typed"] for item in school.json("review out")] == ["6"]


def test_after_the_release_a_correction_changes_only_its_part(school, keys):
    right = keys["s1"]
    school.grade([right | {"1a": "", "1f": "5"}])
    school.run("release out")
    released = school.scores()["s1"]
    school.grade([right], name="later.csv", options="--also")
    school.run(f"override out s1 1c --read-as {right['1c']}")
    assert school.scores()["s1"] == released
    school.run(f"override out s1 1f --read-as {right['1f']}")
    assert school.scores()["s1"] == released + 1
    undo_last(school)
    assert school.scores()["s1"] == released


def test_a_stale_row_of_the_review_sheet_is_refused(school, keys):
    school.grade([keys["s1"] | {"1c": "what?"}, keys["s2"] | {"1c": "what?"}])
    school.run("review out -o p.csv")
    school.table("p.csv", [row | {"points": "0"} for row in rows_of("p.csv")])
    school.grade([keys["s1"], keys["s2"] | {"1c": "what?"}])
    assert "p.csv, row 2: s1's part 1c has changed since you saw it" in school.refusal(
        "override out --from p.csv"
    )
    assert school.scores()["s1"] == 10
    school.table("p.csv", rows_of("p.csv")[1:])
    for _ in range(2):
        school.run("override out --from p.csv")
    assert school.json("review out") == []


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("option", ["", "--credit"])
def test_a_part_that_is_set_aside_does_not_cost_the_conclusions(school, option, released):
    right = school.start(SVM)["s1"]
    result = school.grade([right | {"1a": ""}])["s1"]
    assert "unsupported" in [part.get("reason") for part in result["parts"]]
    if released:
        school.run("release out --yes")
    school.run(f"drop out 1a {option} --reason misprint")
    after = school.grade()["s1"]
    assert after["score"] == after["out_of"]
    undo_last(school)
    assert school.grade()["s1"] == result


def test_answers_that_come_after_the_release_are_named_until_settled(school, keys):
    school.grade([keys["s1"] | {"1f": ""}, keys["s3"] | {"1f": ""}])
    school.run("release out")
    school.grade(list(keys.values()), name="late.csv")
    assert "`examgen release` marks them: s2." in school.run("grade out --no-pdf").stdout
    assert "s2: no score → 10" in school.run("release out").stdout
    for command in ("grade out --no-pdf", "release out", "export out --to canvas-grades -o grades.csv"):
        assert "undo the change): s1, s3." in school.run(command).stdout
    assert "undo the change): s3." in school.run("release out --regrade 'a page was missed' --only s1").stdout
    assert "since the release" in school.run("withdraw out late.csv").stdout
    assert school.scores() == {"s1": 10, "s2": 10, "s3": 9}


def test_a_paper_typed_in_for_someone_released_as_absent_is_marked(school, keys):
    school.run("release out")
    answers = {part: text for part, text in keys["s1"].items() if part[0] == "1"}
    assert examgen.enter_answers("out", "s1", answers).score == 10


def test_a_release_asks_first_if_parts_await_review(school, keys):
    school.grade([keys["s1"] | {"1c": "what?"}])
    assert "Awaiting review: 1" in school.run("release out", fails=True).stdout
    assert not examgen.grade("out", pdf=False).results[0].released
    school.run("release out", input="y\n")
    school.run("grade out")
    assert "not yet marked" in text_of("out/results/feedback/s1.pdf").lower()


def test_an_absence_that_answers_contradict_is_named(school, keys):
    school.run("attendance out absent s1")
    school.grade([keys["s1"]])
    assert "examgen attendance out present ID): s1." in school.run("release out").stdout
    school.run("attendance out present s1")
    assert school.scores()["s1"] == 10


def test_decisions_on_the_first_sitting_while_a_resit_is_to_come(school):
    right = school.start(top="resit_cap = 5")["s1"]
    school.grade([right | {"1c": "a blot"}])
    second = school.resit(["s1"])["s1"]
    assert "s1: 10 out of 10" in school.run(f"override out s1 1c --read-as {right['1c']}").stdout
    school.run("attendance out excused s1 --sitting 1")
    assert school.scores([second], name="resit-answers.csv")["s1"] == 10


def test_points_for_a_doubtful_scan_let_later_parts_follow_through(school, keys):
    right = keys["s1"]
    intercept, slope = map(Fraction, right["1e"].strip("[]").split(","))
    slipped = f"[{intercept + 3}, {slope}]"
    scanned(right, {"1e": f"?? {slipped}", "1f": str(Fraction(right["1f"].strip("[]")) + 3)})
    school.run("override out s1 1e 1 --reason 'one slip'")
    parts = {part["id"]: part for part in school.grade()["s1"]["parts"]}
    assert (parts["1e"]["typed"], parts["1f"]["verdict"]) == (slipped, "follow-through")


def test_a_scan_and_a_sheet_that_differ_go_to_review(school, keys):
    scanned(keys["s1"], {"1c": "?? 5", "1f": "7"})
    school.grade([keys["s1"]])
    (item,) = school.json("review out")
    assert (item["part"], sorted(item["typed"].split(" | "))) == ("1f", sorted(["7", keys["s1"]["1f"]]))


@pytest.mark.parametrize(
    "command",
    [
        "override out s1 1f 1 --reason method",
        "override out s1 2 --read-as A",
        "override out s3 2 --read-as A",
        "drop out 1a --reason misprint",
        "correct out 2 B --reason misprint",
        "attendance out excused s1 s2",
        "waive out s1 --reason ill",
        "withdraw out sheet.csv",
        "grade out edited.csv --replaces sheet.csv --no-pdf",
    ],
)
@pytest.mark.parametrize("released", [False, True])
def test_every_action_has_an_author_and_can_be_undone_and_redone(school, monkeypatch, command, released):
    keys = school.start(REGRESSION + CHOICE, "[late]\ndue = 2020-03-01T12:00:00Z\npenalty = 0.5")
    rows = [keys[id] | {"1f": "5", "2": "B", "time": "2020-03-02T11:00:00Z"} for id in ("s1", "s2")]
    school.table("edited.csv", [row | {"2": "A"} for row in rows])
    school.grade(rows)
    if released:
        school.run("release out")
    before = school.grade()
    monkeypatch.setenv("EXAMGEN_AUTHOR", "sample marker")
    school.run(command)
    after = school.grade()
    assert (after == before) == (released and ".csv" in command)
    assert "sample marker" in school.run("history out").stdout.splitlines()[-1]
    undo_last(school)
    assert school.grade() == before
    undo_last(school)
    assert school.grade() == after


def test_an_undo_can_be_for_one_student_and_is_refused_when_overtaken(school, keys):
    school.grade([keys["s1"], keys["s2"]])
    assert "s1: 10 → no score" in undo_last(school, "--student s1")
    assert "already taken back in action 2" in school.refusal("undo out 1 --student s1")
    for text in ("5", "6"):
        school.grade([keys["s2"] | {"1f": text}, keys["s3"] | {"1f": "5"}])
    assert "Undo action 4 first" in school.refusal("undo out 3")
    assert "no action 9" in school.refusal("undo out 9")


def test_a_release_can_be_undone(school, keys):
    school.grade([keys["s1"] | {"1f": ""}])
    school.run("release out")
    release = examgen.history("out")[-1].number
    assert school.scores([keys["s1"]])["s1"] == 9
    school.run(f"undo out {release}")
    assert school.scores()["s1"] == 10


def test_results_say_when_they_are_out_of_date(school, keys):
    notice = Path("out/results/OUT-OF-DATE.txt")
    school.grade([keys["s1"]])
    assert not notice.exists()
    school.run("override out s1 1f 0 --reason copied")
    assert notice.exists()
    school.run("release out")
    assert (notice.exists(), rows_of("out/results/gradebook.csv")[0]["score"]) == (False, "9")


def test_a_backup_is_an_exam_again(school, keys):
    school.grade([keys["s1"]])
    school.run("backup out -o copy.sqlite")
    assert "exists" in school.refusal("backup out -o copy.sqlite")
    shutil.rmtree("out")
    Path("out").mkdir()
    Path("copy.sqlite").rename("out/record.sqlite")
    assert school.scores()["s1"] == 10
