"""What a teacher learns or decides later: a swap after marking, a release taken back, a resit still to come."""

from datetime import UTC, datetime

import pytest

import examgen
from examgen.record.connection import Record
from examgen.results import online, uploads
from examgen.results.ledger import Ledger
from tests.school import CHOICE, REGRESSION, number_questions, rows_of, text_of
from tests.web.marking import scanned_page
from tests.web.sites import ESSAY, scanned


def undo_last(school, fails=False):
    return school.run(f"undo out {examgen.history('out')[-1].number}", fails=fails).output


def awaiting(school):
    return [(item["student"], item["part"]) for item in school.json("review out")]


def test_marks_given_on_scans_return_to_review_after_a_swap(school):
    keys = school.start(CHOICE + number_questions(3) + ESSAY)
    for student, choice, points in (("s1", "A", 4), ("s2", "B", 0)):
        scanned(keys[student], {"1": "?? ", "2": "", "3": "?? "})
        examgen.enter_answers("out", student, {"1": choice, "2": "3" if points else ""})
        school.run(f"override out {student} 3 {points} --reason read")
    before = school.grade()
    seen = examgen.grade("out", pdf=False).results[0].version("3")
    school.run(f"assign out s1 {keys['s2']['paper']}")
    school.run(f"assign out s2 {keys['s1']['paper']}")
    assert sorted(awaiting(school)) == [("s1", "1"), ("s1", "3"), ("s2", "1"), ("s2", "3")]
    assert school.grade()["s1"]["parts"][1]["verdict"] == "blank"
    with pytest.raises(examgen.ExamgenError, match="has changed since you saw it"):
        examgen.override("out", [examgen.Override("s1", "3", 3, "read", version=seen)])
    for action in examgen.history("out")[-2:]:
        examgen.undo("out", action.number)
    assert school.grade() == before


def test_points_given_against_the_wrong_paper_are_looked_at_again_but_a_typed_text_stays(school):
    spare = list(school.start(options="--no-pdf --count 1").values())[-1]
    school.grade([spare | {"student": "s1", "paper": "", "1c": "a blot"}])
    school.run(f"override out s1 1c --read-as {spare['1c']}")
    school.run("override out s1 1f 0.5 --reason method")
    school.run(f"assign out s1 {spare['paper']}")
    assert (school.scores()["s1"], awaiting(school)) == (9.5, [("s1", "1f")])
    school.run("override out s1 1f 0.5 --reason method")
    assert awaiting(school) == []


def test_a_release_that_is_brought_back_takes_in_the_decisions_since(school):
    school.grade([school.start(CHOICE + number_questions(3))["s1"] | {"1": "B", "2": "8"}])
    school.run("release out")
    undo_last(school)
    hiding = examgen.history("out")[-1].number
    school.run("correct out 1 B --reason misprint")
    school.run("override out s1 2 --read-as 3")
    school.run(f"undo out {hiding}")
    (result, *_) = examgen.grade("out", pdf=False).results
    assert (result.released, result.score) == (True, 5)


def test_no_undo_sets_marks_of_the_old_points_against_the_new_total(school):
    school.grade([school.start(CHOICE)["s1"]])
    school.run("release out")
    school.exam(CHOICE.replace("points = 2", "points = 5"))
    school.run("release out --regrade reweighed --exam exam.toml")
    assert "before the points or rules were changed" in undo_last(school, fails=True)
    school.exam(CHOICE.replace("points = 2", "points = 5"), "resit_cap = 1")
    school.run("release out --regrade again --exam exam.toml")
    undo_last(school)
    assert school.scores()["s1"] == 5


@pytest.mark.parametrize("options", ["", "--only s1", "--regrade appeal", "--regrade appeal --only s1"])
def test_a_release_leaves_open_a_resit_that_is_still_to_come(school, options):
    school.grade([school.start(CHOICE)["s1"] | {"1": "B"}])
    school.resit(["s1", "s2"])
    assert "Sitting 2 stays open" in school.run(f"release out {options}").stdout
    assert [result.released for result in examgen.grade("out", pdf=False).sittings[:2]] == [True, False]
    school.run("attendance out absent s2")
    assert "stays open" not in school.run("release out").stdout
    assert all(result.released for result in examgen.grade("out", pdf=False).sittings)


def test_marking_one_students_first_sitting_again_does_not_release_their_resit(school):
    school.grade([school.start(CHOICE)["s1"] | {"1": "B"}])
    school.run("release out")
    school.grade([school.resit(["s1"])["s1"]], name="again.csv")
    school.run("release out --regrade appeal --only s1")
    assert [result.released for result in examgen.grade("out", pdf=False).sittings[:2]] == [True, False]


def uploaded_page(student):
    with Record("out") as record, record.transaction():
        ledger = Ledger(record)
        desk = online.Desk(student, ledger.seat(student))
        uploads.add(record, ledger.dossier(desk.seat), desk, [b"a photo"], [], datetime.now(UTC))


@pytest.mark.parametrize("hand_in", [uploaded_page, lambda student: scanned_page(student, (1,), number=0)])
def test_working_without_a_final_answer_is_marked(school, hand_in):
    school.start(REGRESSION + "working = 2")
    hand_in("s1")
    assert ("s1", "1g") in awaiting(school)
    school.run("override out s1 1g 2 --reason method")
    assert "came after" not in school.run("release out --yes").stdout
    hand_in("s2")
    assert "`examgen release` marks them: s2." in school.run("grade out --no-pdf").stdout
    school.run("release out --yes")
    assert ("s2", "1g") in awaiting(school)


def export(keys, day, students=("s1", "s2"), **changes):
    return [keys[id] | {"paper": "", "time": f"2020-03-{day}T11:00:00Z"} | changes for id in students]


@pytest.mark.parametrize("wrong_first", [False, True])
def test_another_weeks_export_displaces_nothing_unasked(school, wrong_first):
    weeks = {"wrong.csv": export(school.start(top="date = 2020-03-08", folder="other"), "08")}
    weeks["right.csv"] = export(school.start(), "01")
    first, second = sorted(weeks, reverse=wrong_first)
    before = school.scores(weeks[first], name=first)
    school.table(second, weeks[second])
    assert f"{second} changes most answers of {first}" in school.refusal(f"grade out {second} --no-pdf")
    assert school.scores() == before
    if wrong_first:
        assert school.scores(options="right.csv --replaces wrong.csv") == {"s1": 10, "s2": 10, "s3": None}


def test_a_further_hand_in_that_is_plainly_this_exams_is_taken(school):
    keys = school.start(number_questions(2, 3))
    monday = export(keys, "01", **{"1": "0", "2": "0"})
    school.grade(monday)
    assert school.scores([*monday, *export(keys, "02", ["s1"])], name="whole-form.csv")["s1"] == 5
    assert school.scores(export(keys, "03", ["s2"], **{"2": "0"}), name="half-changed.csv")["s2"] == 2
    coded = export(keys, "04", ["s1"], **{"1": "7", "2": "7", "paper": keys["s1"]["paper"]})
    assert school.scores(coded, name="coded.csv")["s1"] == 0
    assert school.scores(export(keys, "05", ["s1"]), name="said.csv", options="--also")["s1"] == 5
    assert school.scores(options="said.csv")["s1"] == 5


def test_a_copied_exam_file_gives_its_common_versions_new_numbers(school):
    years = [school.start(top=f"versions = 2\ndate = {year}-06-01", folder=year) for year in ("2030", "2031")]
    assert years[0]["s1"]["1a"] != years[1]["s1"]["1a"]


def test_the_first_sittings_points_do_not_land_on_the_resit(school):
    school.grade([school.start(CHOICE + ESSAY)["s1"]])
    again = school.resit(["s1"])["s1"]
    school.table("by-question.csv", [{"student": "s1", "Q2": "3"}])
    school.table("by-row.csv", [{"student": "s1", "part": "2", "points": "4"}])
    school.run("override out --from by-question.csv")
    school.grade([again], name="again.csv")
    assert "does not say which sitting" in school.refusal("override out --from by-question.csv")
    school.run("override out --from by-row.csv --sitting 1")
    school.table("by-question.csv", [{"student": "s1", "Q2": "1"}])
    school.run("override out --from by-question.csv --sitting 2")
    assert [result.score for result in examgen.grade("out", pdf=False).sittings[:2]] == [6, 3]


def test_a_page_that_is_sent_again_changes_nothing_but_one_that_is_moved_or_removed_does(school):
    school.start(CHOICE + ESSAY, "[late]\ndue = 2020-03-01T12:00:00Z\npenalty = 0.1")
    with Record("out") as record, record.transaction():
        desk = online.Desk("s1", Ledger(record).seat("s1"))

        def own():
            return Ledger(record).dossier(desk.seat)

        for day, problems in ((1, [1]), (2, [1]), (2, [2])):
            uploads.add(record, own(), desk, [b"a photo"], problems, datetime(2020, 3, day, 11, tzinfo=UTC))
        (page,) = uploads.uploaded(own())
        assert (page.problems, uploads.count_ever(record, desk), own().result().penalty) == ([2], 2, 0)
        uploads.add(record, own(), desk, [b"another"], [2], datetime(2020, 3, 1, 11, tzinfo=UTC))
        uploads.remove(record, own(), desk, page.digest, datetime(2020, 3, 3, 11, tzinfo=UTC))
        assert (uploads.count_ever(record, desk), own().result().penalty) == (3, 0.2)
        uploads.remove(
            record, own(), desk, uploads.uploaded(own())[0].digest, datetime(2020, 3, 3, 11, tzinfo=UTC)
        )
        assert not own().has_written


def test_the_history_says_who_changed_which_setting_and_the_sheet_beside_it_can_be_undone(
    school, monkeypatch
):
    school.table("sheet.csv", [school.start(REGRESSION + CHOICE)["s1"]])
    school.generate()
    assert examgen.history("out") == []
    reworded = CHOICE.replace("points = 2", "points = 5").replace("Which", "What")
    top = 'submission = "best"\nlarge_print = ["s2"]\nonline.extra_time = { s2 = 10 }'
    school.exam(REGRESSION + "part.theta = { places = 2 }\n" + reworded, top)
    monkeypatch.setenv("EXAMGEN_AUTHOR", "second teacher")
    school.run("grade out sheet.csv --exam exam.toml --no-pdf")
    revision, sheet = examgen.history("out")
    assert (revision.author, revision.can_be_undone) == ("second teacher", False)
    assert set(revision.detail.split("; ")) == {
        "problem 1 part.theta.places: unset → 2",
        "problem 2 points: 2 → 5",
        "problem 2 text",
        "problem 2 read: Which is $x^2$? one two",
        "submission: latest → best",
        "large_print",
        "online.extra_time",
    }
    assert "Exam file changed" in school.run("history out").stdout
    assert "edit the file again" in school.refusal(f"undo out {revision.number}")
    school.run(f"undo out {sheet.number}")
    assert school.scores()["s1"] is None


def test_no_undo_sets_marks_of_an_old_tolerance_beside_late_scripts_of_the_new(school):
    school.grade([school.start(number_questions(3))["s1"] | {"1": "3.4"}])
    school.run("release out")
    school.exam(number_questions(3) + "absolute = 0.5")
    assert "leave out --only" in school.refusal("release out --regrade fairer --exam exam.toml --only s1")
    school.run("release out --regrade fairer --exam exam.toml")
    assert "before the points or rules were changed" in undo_last(school, fails=True)
    assert school.scores()["s1"] == 3


@pytest.mark.parametrize("top", ["", "shuffle = true"])
def test_a_choice_written_out_as_it_was_printed_keeps_its_mark_through_rewordings(school, top):
    rows = school.start(CHOICE, top)
    school.grade([rows["s1"] | {"1": "one"}, rows["s2"] | {"1": "two"}])
    for text in ("only one", "just one"):
        school.exam(CHOICE.replace('"one"', f'"{text}"'), top)
        school.generate()
    assert school.scores([rows["s3"] | {"1": "Only one"}], name="later.csv") == {"s1": 2, "s2": 0, "s3": 2}
    school.run("release out")
    school.run("correct out 1 B --also --reason ambiguous")
    assert school.scores() == {"s1": 2, "s2": 2, "s3": 2}


@pytest.mark.parametrize("released", [False, True])
def test_a_question_that_was_sat_can_be_mended_but_not_replaced_for_a_resit_or_after_the_release(
    school, released
):
    school.grade([school.start(CHOICE)["s1"]])
    if released:
        school.run("release out")
    school.exam(CHOICE.replace("Which is $x^2$?", "What comes first?"))
    again = "generate exam.toml --roster roster.csv -o out --no-pdf" + ("" if released else " --resit")
    assert "most of the words of problem 1" in school.refusal(again)
    school.exam(CHOICE.replace("Which is", "Which one is"))
    school.run(again)
    school.run("appeal out s1 -o appeal.pdf")
    assert "problem 1 read: Which is $x^2$? one two" in text_of("appeal.pdf")


def test_an_erased_row_stays_out_when_the_roster_brings_its_student_back(school):
    school.grade(list(school.start().values()))
    school.run("erase out s2 --yes")
    school.generate()
    school.table("sheet.csv", [row | {"paper": ""} for row in rows_of("sheet.csv")])
    assert "erased student's, so it was not stored" in school.run("grade out sheet.csv --no-pdf").stdout
    assert school.scores()["s2"] is None
    assert school.scores([school.keys()["s2"]], name="anew.csv")["s2"] == 10


def test_points_by_hand_on_a_credited_part_are_said_not_to_count(school):
    school.grade([school.start(CHOICE + CHOICE.replace("Which", "What"))["s1"]])
    assert "whole class" not in school.run("override out s1 1 1 --reason half").stdout
    school.run("drop out 2 --credit --reason misprint")
    assert (
        "Part 2 is credited for the whole class" in school.run("override out s1 2 0 --reason copied").stdout
    )
