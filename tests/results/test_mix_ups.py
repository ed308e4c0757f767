"""What a teacher is told after an everyday mix-up of files, ids or sittings."""

import re
from pathlib import Path

import pytest

import examgen
from tests.school import REGRESSION, text_of

LATE = "[late]\ndue = 2020-03-01T12:00:00Z\npenalty = 0.1"
ESSAY = '[[problem]]\ntype = "fixed"\ntext = "Explain."\npoints = 4\n'


@pytest.fixture
def rooms(school):
    """Two typists' sheets of one name. Returns the keys."""
    keys = school.start()
    for room, student in (("east", "s1"), ("west", "s2")):
        Path(room).mkdir()
        school.grade([keys[student]], name=f"{room}/answers.csv")
    return keys


def test_the_advice_works_when_two_files_have_one_name(school, rooms):
    school.table("v2.csv", [rooms["s1"] | {"1c": "1"}])
    advice = re.search(r"add (--replaces \S+)\.", school.refusal("grade out v2.csv --no-pdf"))[1]
    assert advice == "--replaces east/answers.csv"
    assert school.scores(options=f"v2.csv {advice}") == {"s1": 9, "s2": 10, "s3": None}


def test_namesakes_are_told_apart_by_their_folders_wherever_they_now_lie(school, rooms, monkeypatch):
    assert [action.source for action in examgen.history("out")] == ["east/answers.csv", "west/answers.csv"]
    assert "east/answers.csv, west/answers.csv" in school.refusal("withdraw out answers.csv")
    monkeypatch.chdir("out")
    school.run("withdraw . west/answers.csv")
    assert school.scores(folder=".") == {"s1": 10, "s2": None, "s3": None}


def test_the_history_names_what_an_undo_took_back_or_brought_back(school):
    keys = school.start()
    school.grade([keys["s1"]], name="v1.csv")
    school.grade([keys["s1"] | {"1c": "1"}], name="v2.csv", options="--replaces v1.csv")
    assert "Undid action 2 (Sheet v2.csv)." in school.run("undo out 2").stdout
    school.run("withdraw out v1.csv")
    school.run("undo out 4")
    assert re.findall(r"(\w+) back: Sheet (\S+)", school.run("history out").stdout) == [
        ("Took", "v2.csv"),
        ("Took", "v1.csv"),
        ("Brought", "v1.csv"),
    ]


@pytest.mark.parametrize("layout", ["", "--by-question"])
def test_a_sheet_of_points_is_not_taken_for_answers(school, layout):
    keys = school.start(REGRESSION + ESSAY)
    school.grade([keys["s1"] | {"1c": "unclear"}])
    school.run(f"review out -o points.xlsx {layout}")
    assert "override DIR --from" in school.refusal("grade out points.xlsx --no-pdf")
    assert len(examgen.history("out")) == 1


def test_a_row_with_a_classmates_paper_is_named_but_one_with_a_spare_is_not(school):
    keys = school.start(options="--no-pdf --count 1")
    (spare,) = (
        paper["paper"] for paper in school.json("keys out") if paper["student"] not in ("s1", "s2", "s3")
    )
    school.table("sheet.csv", [keys["s1"] | {"student": "s2"}, keys["s3"] | {"paper": spare}])
    assert (
        "mend the row): s2 on s1's (sheet.csv, row 2).\n" in school.run("grade out sheet.csv --no-pdf").stdout
    )


def test_the_scores_that_moved_are_those_that_count(school):
    keys = school.start()
    school.grade([keys["s1"] | {"1c": "1"}, keys["s2"]])
    again = school.resit(["s1", "s2"])
    school.table("resit.csv", [again["s1"], again["s2"] | {"1c": "1"}])
    assert examgen.grade("out", ["resit.csv"], pdf=False).moved == {"s1": (9, 10)}
    assert examgen.withdraw("out", "resit.csv").moved == {"s1": (10, 9)}


def test_an_appeal_reads_plainly(school):
    keys = school.start(REGRESSION + ESSAY)
    school.grade([keys["s1"]], name="first.csv")
    school.grade([keys["s1"] | {"1c": "1"}], name="second.csv", options="--replaces first.csv")
    school.grade([{"student": "s1", "1a": ""}], name="empty.csv")
    school.table("points.csv", [{"student": "s1", "Q2": "3"}])
    school.run("override out --from points.csv")
    school.run("appeal out s1 -o appeal.pdf")
    text = text_of("appeal.pdf")
    assert "first.csv (taken back)" in text and "empty.csv" not in text
    assert "Marked by the teacher." in text and "Marked by the teacher:" not in text


def test_erasure_knows_an_id_without_its_zeros_and_finds_sheets_that_have_moved(school, monkeypatch):
    term, elsewhere = Path("term").resolve(), Path("elsewhere").resolve()
    term.mkdir()
    monkeypatch.chdir(term)
    school.grade(list(school.start(ids=("007", "008")).values()))
    monkeypatch.chdir(term.parent)
    term.rename(elsewhere)
    assert f"yours to clear: {elsewhere / 'sheet.csv'}\n" in school.run("erase elsewhere/out 7 --yes").stdout
    assert school.scores(folder="elsewhere/out") == {"008": 10}


def handed_in(row, time, **changes):
    return row | {"time": f"2020-03-{time}Z"} | changes


def test_a_late_second_hand_in_never_lowers_the_first_that_counts(school):
    keys = school.start(top=f'submission = "first"\n{LATE}')
    gaps = {"s1": {"1f": ""}, "s2": dict.fromkeys(("1c", "1d", "1e", "1f"), "")}
    on_time = [handed_in(keys[id], "01T11:00:00", **gaps[id]) for id in gaps]
    assert school.scores(on_time) == {"s1": 9, "s2": 4, "s3": None}
    school.table("late.csv", [handed_in(keys[id], "03T11:00:00") for id in gaps])
    assert "of which the first counts: s1." in school.run("grade out late.csv --no-pdf").stdout
    assert school.scores() == {"s1": 9, "s2": 8, "s3": None}


@pytest.mark.parametrize(("name", "options"), [("sheet.csv", ""), ("mended.csv", "--replaces sheet.csv")])
def test_a_form_saved_without_its_seconds_holds_the_same_attempts(school, name, options):
    keys = school.start(top=LATE)
    school.grade([handed_in(keys["s1"], "01T11:00:31", **{"1c": "1"}), handed_in(keys["s2"], "01T12:00:31")])
    mended = [handed_in(keys["s1"], "01T11:00:00"), handed_in(keys["s2"], "01T12:00:00")]
    assert school.scores(mended, name=name, options=options) == {"s1": 10, "s2": 9, "s3": None}


def test_a_correction_without_seconds_is_not_passed_over_as_an_earlier_attempt(school):
    keys = school.start()
    school.grade([handed_in(keys["s1"], "01T11:00:31", **{"1c": "1"})])
    school.table("mended.csv", [handed_in(keys["s1"], "01T11:00:00")])
    assert "mended.csv disagrees with sheet.csv" in school.refusal("grade out mended.csv --no-pdf")


def test_generate_says_that_a_mended_typo_rewrote_the_papers(school):
    options = "--no-solutions -j 1"
    school.start(ESSAY.replace("Explain", "Expalin"), ids=["s1"], options=options)
    school.exam(ESSAY)
    assert "written again, with the same numbers: 1." in school.generate(options).stdout
    assert "written again" not in school.generate(options).stdout
