"""Sheets that are shared between typists, corrected, copied, renamed and taken back."""

from itertools import permutations
from pathlib import Path

import openpyxl
import pytest

import examgen
from tests.school import CHOICE, REGRESSION
from tests.web.sites import scanned

LATE = "[late]\ndue = 2020-03-01T12:00:00Z\npenalty = 0.1"
FIRST_HALF, SECOND_HALF = ("1a", "1b", "1c"), ("1d", "1e", "1f")
FULL = {"s1": 10, "s2": 10, "s3": 10}


@pytest.fixture
def keys(school):
    return school.start()


def uncoded(row, **changes):
    return {column: cell for column, cell in row.items() if column != "paper"} | changes


def without(row, parts):
    return row | dict.fromkeys(parts, "")


def at(row, day, **changes):
    return uncoded(row, Timestamp=f"2020-03-0{day}T11:00:00Z", **changes)


def output(school, rows=(), name="sheet.csv", options=""):
    if rows:
        school.table(name, rows)
    return school.run(f"grade out {name if rows else ''} --no-pdf {options}").stdout


def refusal(school, rows, name="sheet.csv", options=""):
    """Also checks that nothing was stored."""
    before = examgen.history("out")
    school.table(name, rows)
    message = school.refusal(f"grade out {name} --no-pdf {options}")
    assert examgen.history("out") == before
    return message


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_typists_add_up_in_any_order(school, rule, order):
    keys = school.start(top=f'submission = "{rule}"')
    sheets = [
        [without(keys["s1"], FIRST_HALF), without(keys["s2"], SECOND_HALF), without(keys["s3"], FIRST_HALF)],
        [without(keys["s1"], SECOND_HALF), without(keys["s2"], FIRST_HALF)],
        [without(keys["s3"], ("1d", "1e"))],
    ]
    for number in order:
        scores = school.scores(sheets[number], name=f"{number}.csv")
    assert scores == FULL
    assert "attempts" not in output(school)


def test_typists_on_the_tabs_of_one_workbook_add_up(school, keys, saved):
    tabs = {
        half[0]: [list(keys["s1"]), list(without(keys["s1"], half).values())]
        for half in (FIRST_HALF, SECOND_HALF)
    }
    assert school.scores(options=saved(tabs, "tabs.xlsx").name)["s1"] == 10


def test_a_second_typists_sheet_under_the_first_ones_name_asks(school, keys):
    school.grade([without(keys["s1"], FIRST_HALF)])
    second = [without(keys["s1"], SECOND_HALF)]
    assert "has lost answers" in refusal(school, second)
    assert school.scores(second, options="--also")["s1"] == 10
    assert school.scores(second)["s1"] == 10


def test_the_wrong_file_is_refused(school, keys):
    school.grade(list(keys.values()))
    assert "is a gradebook" in school.refusal("grade out out/results/gradebook.xlsx")
    message = refusal(school, [uncoded(keys["s2"], student="s1")], "last-week.csv")
    assert "last-week.csv disagrees with sheet.csv: s1 1a" in message
    assert "--replaces sheet.csv" in message
    assert school.scores() == FULL


def test_a_file_can_be_withdrawn_and_brought_back(school, keys):
    school.grade([keys["s1"]])
    school.grade([uncoded(keys["s3"], student="s2"), keys["s3"] | {"student": "nobody"}], name="wrong.csv")
    Path("wrong.csv").unlink()
    assert "Not marked" not in school.run("withdraw out wrong.csv").stdout
    assert school.scores() == {"s1": 10, "s2": None, "s3": None}
    assert "Those that do: sheet.csv" in school.refusal("withdraw out wrong.xlsx.bak")
    school.run("withdraw out sheet.csv")
    assert school.scores()["s1"] is None
    assert school.scores(options="sheet.csv")["s1"] == 10


def test_versions_under_their_own_names_replace_each_other(school, keys):
    swapped = [uncoded(keys["s1"], student="s2"), uncoded(keys["s2"], student="s1")]
    school.grade([*swapped, keys["s3"] | {"1f": "5"}], name="v1.csv")
    assert "s3 1f '5' →" in refusal(school, [*swapped, keys["s3"]], "v2.csv")
    school.grade([*swapped, keys["s3"]], name="v2.csv", options="--replaces v1.csv")
    mended = list(map(uncoded, keys.values()))
    assert "No answers from v1.csv count" in refusal(school, mended, "v3.csv", "--replaces v1.csv")
    assert school.scores(mended, name="v3.csv", options="--replaces v2.csv") == FULL


def test_a_terminal_asks(school, keys, monkeypatch):
    school.grade([keys["s1"] | {"1f": "5"}])
    school.table("v2.csv", [keys["s1"]])
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda self: self.name == "<stdin>")
    school.run("grade out v2.csv --no-pdf", input="\n", fails=True)
    assert school.scores()["s1"] == 9
    school.run("grade out v2.csv --no-pdf", input="replace\n")
    assert school.scores()["s1"] == 10


def test_another_rooms_sheet_under_the_same_name_keeps_both(school, keys):
    school.grade([uncoded(keys["s1"])])
    room = [uncoded(keys["s1"], student="s2"), keys["s3"]]
    assert "those of s1" in refusal(school, room)
    scores = school.scores(room, options="--also")
    assert (scores["s1"], scores["s3"]) == (10, 10)
    assert school.scores(room) == scores
    school.run("withdraw out 'sheet.csv (1)'")
    assert school.scores()["s1"] is None


def test_the_marks_follow_an_edited_sheet(school, keys):
    school.grade([keys["s1"], without(keys["s2"], ["1f"])])
    cleared = [without(row, ["1f"]) for row in (keys["s1"], keys["s2"])]
    assert f"s1 1f {keys['s1']['1f']!r} → ''" in output(school, cleared)
    assert school.scores()["s1"] == 9
    moved = [cleared[0], uncoded(keys["s3"])]
    assert "those of s2" in refusal(school, moved)
    assert school.scores(moved, options="--replaces sheet.csv") == {"s1": 9, "s2": None, "s3": 10}


@pytest.mark.parametrize(("rule", "score"), [("latest", 10), ("first", 9), ("best", 10)])
def test_a_row_that_comes_as_well_is_a_further_attempt(school, rule, score):
    right = school.start(top=f'submission = "{rule}"')["s1"]
    school.grade([right | {"1f": "5"}])
    further = [{"student": "s1", "1f": right["1f"]}]
    assert f"the {rule} counts: s1" in output(school, further, "more.csv", "--also")
    assert school.scores(options="sheet.csv more.csv")["s1"] == score


def test_a_wrong_paper_code_can_be_taken_out(school, keys):
    assert school.scores([keys["s1"] | {"paper": keys["s2"]["paper"]}])["s1"] < 3
    assert school.scores([keys["s1"] | {"paper": ""}])["s1"] == 10


def test_a_spare_goes_to_whoever_is_said_to_have_sat_it(school):
    spare = list(school.start(options="--no-pdf --count 1").values())[-1]
    assert f"No student is named for these papers (examgen assign out ID CODE): {spare['paper']}" in output(
        school, [spare], "script.csv"
    )
    assert school.scores([{"student": "s1", "paper": spare["paper"]}])["s1"] == 10
    assert school.scores([{"student": "s2", "paper": spare["paper"]}]) == {"s1": None, "s2": 10, "s3": None}
    school.run("withdraw out sheet.csv")
    school.run(f"assign out s3 {spare['paper'].lower()}")
    assert school.scores() == {"s1": None, "s2": None, "s3": 10}


def test_a_scan_goes_to_whoever_sat_the_paper_and_not_to_its_owner(school, keys):
    scanned(keys["s2"], {})
    assert school.scores([{"student": "s1", "paper": keys["s2"]["paper"]}]) == {
        "s1": 10,
        "s2": None,
        "s3": None,
    }


def test_a_blank_sheet_does_not_undo_a_swap(school, keys):
    school.grade([at(keys["s2"], 1, student="s1", paper=keys["s2"]["paper"])])
    assert school.scores(options="out/answers.xlsx")["s1"] == 10


def test_a_new_download_adds_only_its_new_rows(school, keys):
    download = [at(keys["s1"], 1), at(keys["s2"], 1)]
    school.grade(download)
    resubmitted = [*download, without(at(keys["s1"], 2), ["1f"]), at(keys["s3"], 2)]
    assert "the latest counts: s1." in output(school, resubmitted, "again.csv")
    assert school.scores() == {"s1": 9, "s2": 10, "s3": 10}


@pytest.mark.parametrize("rule", ["first", "latest", "best"])
def test_late_answers_bear_the_penalty(school, rule):
    right = school.start(top=f'submission = "{rule}"\n{LATE}')["s1"]
    school.grade([at({"student": "s1", "1a": right["1a"]}, 1)])
    assert school.scores([at(right, 2)], name="late.csv")["s1"] == 9


@pytest.mark.parametrize("rule", ["first", "latest", "best"])
def test_a_copy_without_times_leaves_late_work_late(school, rule):
    right = school.start(top=f'submission = "{rule}"\n{LATE}')["s1"]
    school.grade([at(right, 2)])
    assert school.scores([right], name="copy.csv")["s1"] == 9


def test_a_correction_without_times_leaves_late_work_late(school):
    right = school.start(top=LATE)["s1"]
    school.grade([at(right, 2, **{"1c": "5"})])
    assert "disagrees" in refusal(school, [right], "fix.csv")
    assert school.scores([right], name="fix.csv", options="--also")["s1"] == 9


def test_a_resit_row_needs_its_sitting_and_leaves_the_first_alone(school):
    keys = school.start()
    school.grade([uncoded(keys["s1"], **{"1f": "5"}), uncoded(keys["s2"])])
    weak = uncoded(without(school.resit(["s1"])["s1"], [*FIRST_HALF, "1e", "1f"]))
    assert school.scores(options="sheet.csv")["s1"] == 9
    rows = [weak, uncoded(keys["s2"])]
    assert "row 2: s1 has had a resit" in refusal(school, rows)
    school.grade(rows, options="--sitting 2")
    school.grade([weak | {"1a": "7"}, rows[1]])
    graded = examgen.grade("out", pdf=False)
    assert [(r.sitting, r.status) for r in graded.sittings[:2]] == [(1, "marked"), (2, "marked")]
    assert [result.score for result in graded.results] == [9, 10, None]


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


def test_an_unmatched_row_does_not_vanish_unasked(school, keys):
    school.grade([keys["s1"], keys["s2"] | {"student": "s22"}])
    assert "those of s22" in refusal(school, [keys["s1"]])
    assert "Not marked" not in output(school, [keys["s1"], keys["s2"]])


def test_an_empty_cell_does_not_mark_an_essay_that_is_on_paper(school):
    school.start(CHOICE + '[[problem]]\ntype = "fixed"\ntext = "Explain."\n')
    school.grade([{"student": "s1", "1": "A", "2": ""}])
    assert [item["part"] for item in school.json("review out")] == ["2"]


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
    school.grade([right | {"student": "mistyped"}])
    assert school.scores([right | {"student": "s1"}], options="--replaces sheet.csv") == {"s1": 10}
    assert "which paper" in output(school, [uncoded(right, student="mistyped")], "later.csv")


def test_a_sheet_that_was_typed_in_is_never_overwritten(school, keys):
    book = openpyxl.load_workbook("out/answers.xlsx")
    book.active["C2"] = "typed"
    book.save("out/answers.xlsx")
    typed = Path("out/answers.xlsx").read_bytes()
    school.roster(["s1", "s2", "s3", "s4"])
    school.generate()
    assert Path("out/answers.xlsx").read_bytes() == typed
    assert [row[0] for row in openpyxl.load_workbook("out/answers-2.xlsx").active.values] == ["student", "s4"]


@pytest.mark.parametrize(("rule", "score"), [("latest", 9), ("first", 10)])
@pytest.mark.parametrize(
    "time", [{}, {"Timestamp": "2020-03-03T11:00:00Z"}], ids=["without a time", "with a later time"]
)
def test_a_row_that_comes_as_well_comes_last(school, rule, score, time):
    right = school.start(top=f'submission = "{rule}"')["s1"]
    school.grade([at(right, 2)])
    further = [right | {"1f": "5"} | time]
    assert school.scores(further, name="more.csv", options="--also")["s1"] == score


def test_a_time_puts_a_row_before_one_that_was_graded_earlier(school):
    right = school.start(top=f'submission = "first"\n{LATE}')["s1"]
    school.grade([at(right, 2, **{"1f": "5"})])
    assert "comes last unless it has a time" in refusal(school, [right], "paper.csv")
    assert school.scores([at(right, 1)], name="paper.csv")["s1"] == 10


def test_the_question_says_what_a_replacement_would_lose(school, keys):
    school.grade([keys["s1"] | {"1f": "5"}, keys["s2"]])
    one_cell = [{"student": "s1", "1f": keys["s1"]["1f"]}]
    assert "Replacing sheet.csv would lose answers that the new file lacks: those of s1, s2." in refusal(
        school, one_cell, "fix.csv"
    )
    assert "Replacing" not in refusal(school, [keys["s1"], keys["s2"]], "v2.csv")


def test_a_resit_row_does_not_hide_that_a_replacement_would_lose_the_first_sitting(school, keys):
    school.grade([keys["s1"], keys["s2"] | {"1f": "5"}])
    resit = school.resit(["s1"])["s1"]
    assert "the new file lacks: those of s1." in refusal(school, [resit, keys["s2"]], "v2.csv")
    assert "Replacing" not in refusal(school, [keys["s1"], resit, keys["s2"]], "v2.csv")


def test_withdrawing_a_replacement_names_the_file_that_it_replaced(school, keys):
    school.grade([keys["s1"]])
    school.grade([keys["s1"] | {"1f": "5"}], name="wrong.csv", options="--replaces sheet.csv")
    assert "Sheet sheet.csv (taken back in action 2)" in school.run("history out").stdout
    assert "taken back in action 2" in school.refusal("undo out 1")
    assert "grade them again: sheet.csv" in school.run("withdraw out wrong.csv").stdout
    assert school.scores(options="sheet.csv")["s1"] == 10
    school.grade([keys["s2"]], name="other.csv")
    assert "grade them again" not in school.run("withdraw out other.csv").stdout


def test_withdrawing_twice_does_not_suggest_another_file(school, keys):
    school.grade([keys["s1"]], name="room1.csv")
    school.grade([keys["s2"]], name="room2.csv")
    school.run("withdraw out room2.csv")
    said = school.refusal("withdraw out room2.csv")
    assert "No answers from room2.csv count in out. Those that do: room1.csv." in said


def test_an_unmatched_row_is_not_shown_as_a_classmates(school, keys):
    school.grade([{"student": "s1", "1a": "41"}, {"student": "s22", "1a": "40"}])
    [action] = examgen.history("out")
    assert (action.kind, action.students, action.detail) == ("row", ["s1"], "1a: 41")


def test_a_sitting_that_takes_no_row_is_said_to(school, keys):
    school.grade([uncoded(keys["s1"])])
    resit = [uncoded(school.resit(["s1"])["s1"])]
    assert "No row" not in output(school, resit, "resit.csv", "--sitting 1 --also")
    assert "No row of resit.csv is in sitting 2" in output(school, resit, "resit.csv", "--sitting 2")


@pytest.mark.parametrize("again", ["the correction", "the text that it corrected"])
def test_answers_typed_over_a_withdrawn_sheet_are_listed_and_can_be_typed_again(school, again):
    school.start(CHOICE)
    school.grade([{"student": "s1", "1": "B"}])
    examgen.enter_answers("out", "s1", {"1": "A"})
    assert "do not count" not in output(school)
    assert "so the corrections do not count" in school.run("withdraw out sheet.csv").stdout
    text, score = ("A", 2) if again == "the correction" else ("B", 0)
    assert examgen.enter_answers("out", "s1", {"1": text}).score == score
    assert "do not count" not in output(school)
