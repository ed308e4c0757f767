"""The edges of the pipeline, on entries made by hand. The questions' keys are their points: 2, 3 and 5."""

import json
from dataclasses import replace

import pytest

from examgen.exam.student import Student
from examgen.record.entries import Entry
from examgen.record.papers import Issued
from examgen.results.decisions import transcribing
from examgen.results.dossier import Remembered
from examgen.results.marked_attempts import MarkedAttempt
from examgen.results.result import counted
from examgen.results.seating import seats_of
from tests.results.dossiers import (
    EARLY,
    ESSAY,
    LATE,
    LATER,
    dossier,
    exam,
    override,
    page,
    reading,
    released,
    row,
    save,
    scan,
)


@pytest.mark.parametrize(
    ("rule", "entries", "score"),
    [
        # Attempts in an LMS are never mixed, even on the same variants. Nor are two printed papers.
        ("latest", [row("23_", time=EARLY, paper="EG-A"), row("__5", "b.csv", EARLY, 1, "EG-A")], 5),
        ("latest", [row("23_", time=EARLY, paper="OTHER"), row("__5", "b.csv", EARLY, 1)], 5),
        # One source's empty cell stands, but its missing column does not.
        ("latest", [row("235"), row("2_-", turn=1)], 7),
        ("first", [row("2_-"), row("235", turn=1)], 7),
        # The nearest attempt fills a gap.
        ("latest", [row("2--"), row("0--", "b.csv", turn=1), row("_3_", "c.csv", turn=2)], 3),
        ("first", [row("_3_"), row("2--", "b.csv", turn=1), row("0--", "c.csv", turn=2)], 5),
        # Taking an empty cell makes nothing late, and an empty attempt never counts.
        ("first", [row("23-", time=EARLY), row("0__", "b.csv", LATE)], 5),
        ("latest", [row("235", time=EARLY), row("___", time=LATE)], 10),
        # The paper is as late as an attempt that it repeats, but not one that it contradicts or only adds to.
        ("first", [row("235"), row("23_", "b.csv", LATE)], 9),
        ("first", [row("235"), row("20_", "b.csv", LATE)], 10),
        ("best", [row("-35"), row("0--", "b.csv", LATE)], 8),
        # A correction of the browser's answers comes after them, and is as late.
        ("latest", [row("2--", time=LATE), save("035", LATE)], 9),
        # A late change that is put back costs nothing; one that stays costs the days until it was made.
        ("latest", [save("235"), save("0--", LATE), save("2--", LATER)], 10),
        ("latest", [save("035"), save("2--", LATE), save("0--", LATER), save("2--", LATER)], 9),
        # A sure transcription settles a doubtful one.
        ("latest", [scan({"1": "?? 7", "2": "3"}), row("2__")], 5),
        # Reopening lets the browser count under `first` only if the student then used it.
        ("first", [row("035"), row("2--", turn=1), Entry("reopen", value=True)], 8),
        ("first", [row("035"), save("2__")], 8),
        ("best", [row("235"), Entry("reopen", value=True), save("0__")], 10),
    ],
)
def test_which_answers_count(rule, entries, score):
    assert dossier(*entries, rule=rule).result().score == score


def test_the_earliest_of_equally_good_attempts_counts():
    assert dossier(row("230"), row("005", turn=1), rule="best").result().mark("1").typed == "2"


def test_only_a_row_with_a_time_chooses_its_own_paper():
    papers = [dossier(row("2__", time=time, paper="OTHER")).result().paper for time in ("", EARLY)]
    assert papers == ["OWN", "OTHER"]


@pytest.mark.parametrize(
    ("entries", "awaits"),
    [
        ([save("235_")], False),
        ([row("235_")], True),
        ([row("2___"), save("_35_")], True),
        ([row("235_", paper="EG-A")], False),
    ],
)
def test_an_empty_essay_awaits_a_person_only_if_it_may_be_on_paper(entries, awaits):
    assert dossier(*entries, more=ESSAY).result().mark("4").review == awaits


@pytest.mark.parametrize(
    ("entries", "status"),
    [
        ([], "absent"),
        ([row("___")], "blank"),
        ([row("___"), override(1, "")], "marked"),
        ([row("___", paper="EG-A")], "marked"),
        ([row("2__"), reading("1", "", "2")], "marked"),
        ([row("___"), reading("1", "2", "")], "marked"),
    ],
)
def test_who_has_a_mark(entries, status):
    assert dossier(*entries).result().status == status


@pytest.mark.parametrize(("points", "verdict"), [(0, "wrong"), (1, "partial"), (2, "right")])
def test_an_override_sets_the_verdict(points, verdict):
    assert dossier(row("7__"), override(points, "7")).result().mark("1").verdict == verdict


@pytest.mark.parametrize(("seen", "points", "set_aside"), [("7", 1, ["1"]), ("7", 0, []), ("8", 1, [])])
def test_points_settle_only_the_doubtful_text_that_was_seen(seen, points, set_aside):
    script = dossier(scan({"1": "?? 7"}), override(points, seen)).counting
    assert script.fair_copy == ({"1": "7" if seen == "7" else "?? 7"}, set_aside)


@pytest.mark.parametrize(
    ("entries", "kind"),
    [
        ([], "typed"),
        ([row("_3_")], "typed"),
        ([row("73_")], "reading"),
        ([row("_3_", time=EARLY)], "reading"),
        ([row("_3_", paper="EG-A")], "reading"),
        ([row("_3_"), row("_0_", turn=1)], "reading"),
        ([row("_3_"), reading("1", "7", "")], "reading"),
    ],
)
def test_typing_transcribes_an_empty_cell_of_the_one_paper_and_otherwise_corrects(entries, kind):
    before = dossier(*entries)
    (entry,) = transcribing(before, {"1": "2"}, {})
    assert (entry.kind, before.after([entry]).result().mark("1").points) == (kind, 2)


def test_a_correction_of_an_lms_attempt_stays_with_its_paper():
    first = dossier(row("_3_", time=EARLY, paper="EG-A"))
    corrected = first.after(transcribing(first, {"1": "2"}, {}))
    assert corrected.after([row("_3_", time=EARLY, turn=1, paper="EG-B")]).result().score == 3


@pytest.mark.parametrize(
    ("rule", "before", "after", "uncounted"),
    [
        ("latest", [row("23_"), row("23_", turn=1)], None, []),
        ("latest", [row("2__"), row("_3_", "b.csv", turn=1)], None, []),
        ("latest", [row("23_"), row("20_", turn=1)], None, ["other-attempts"]),
        ("best", [row("20_"), row("23_", turn=1)], None, ["other-attempts"]),
        ("best", [row("2__"), row("23_", turn=1)], None, []),
        ("latest", [row("23_"), row("20_", turn=1)], [], []),
        ("latest", [row("23_")], [row("23_", "b.csv")], []),
        ("latest", [row("23_")], [row("__5", "b.csv")], ["since-release"]),
        ("best", [row("23_")], [row("005", turn=1)], ["since-release"]),
        ("latest", [row("23_", time=EARLY)], [row("23_", time=LATE)], ["since-release"]),
        ("latest", [row("___")], [row("2__", "b.csv")], ["after-release"]),
        ("latest", [], [row("___")], []),
        ("latest", [row("___"), Entry("attendance", value="absent")], None, []),
    ],
)
def test_what_is_named_as_not_counting(rule, before, after, uncounted):
    own = dossier(*before, rule=rule)
    assert (own if after is None else released(own).after(after)).uncounted() == uncounted


def test_an_amendment_leaves_alone_the_marks_that_todays_rules_would_change():
    own = dossier(row("205"))
    script = own.counting._replace(marks=[*own.counting.marks[:2], replace(own.counting.marks[2], points=4)])
    own = own.after([Entry("marks", value={"keys": {}, "scripts": [script.to_json()]}, id=100)])
    assert own.amending() is None
    for decision in (reading("2", "3", "0"), Entry("ruling", part="1", value="credited")):
        own = own.after([decision])
        own = own.after([own.amending()])
        assert (own.result().score, own.amending()) == (9, None)


def test_who_sat_which_paper():
    roster = {id: Student(id) for id in ("s1", "s2", "s3")}
    owners = {"A": "s1", "B": "s2", "C": "s3", "SPARE": None, "UNUSED": None}
    papers = {code: Issued(code, 1, owner, 1, "", None) for code, owner in owners.items()}

    def seated(*claims, answered=()):
        entries = [Entry(kind, student, 1, paper=paper) for kind, student, paper in claims]
        return [(s.student.id, s.paper, s.has_paper) for s in seats_of(roster, papers, entries, answered)]

    assert seated(("row", "s1", "B"))[:2] == [("s1", "B", True), ("s2", "B", False)]
    assert seated(("row", "s3", "B"))[1:] == [("s2", "B", False), ("s3", "B", True)]
    claims = ("seating", "s1", "SPARE"), ("row", "s1", "B"), ("row", "s2", "EG-X")
    assert seated(*claims)[:2] == [("s1", "SPARE", True), ("s2", "B", True)]
    assert seated(answered={"SPARE", "A"})[3:] == [("SPARE", "SPARE", True)]


@pytest.mark.parametrize(
    ("scanned", "checked", "sheet", "marked"),
    [
        ("?? 7", "2", "7", "2 | 7"),
        ("", "2", "7", "2 | 7"),
        ("?? 7", "2", "2", "2"),
        ("?? 7", "2", "_", "2"),
        ("?? 7", "", "7", "7"),
        ("7", "2", "7", "2"),
    ],
)
def test_a_sheet_does_not_replace_a_checked_box_unseen(scanned, checked, sheet, marked):
    mark = dossier(scan({"1": scanned}), reading("1", checked, scanned), row(sheet)).result().mark("1")
    assert (mark.typed, mark.review) == (marked, "|" in marked)


def whole(entry):
    """From Moodle's HTML download."""
    return entry._replace(value=entry.value | {"whole": True})


def ruling(part, value):
    return Entry("ruling", part=part, value=value)


REOPEN, WAIVER = Entry("reopen", value=True), Entry("waiver", value=True)
MONTH_LATE = "2030-04-01T11:00:00.000000+00:00"


@pytest.mark.parametrize(
    ("rule", "entries", "score"),
    [
        # Moodle's whole text overrules a download that cut it, whichever comes first.
        ("latest", [row("275", time=EARLY), whole(row("235", "b.html", EARLY))], 10),
        # Under `first`, late answers fill gaps only if that raises the score.
        ("first", [row("_35", time=EARLY), row("2--", "b.csv", LATER)], 8),
        ("first", [row("_35", time=EARLY), row("7--", "b.csv", LATE)], 8),
        ("first", [row("_35", time=EARLY), row("2--", "b.csv", LATE)], 9),
        ("first", [row("035"), REOPEN, save("2__")], 10),
        # The latest counts even if it is worse, and the best is chosen after the penalty or its waiver.
        ("latest", [row("235"), row("005", turn=1)], 5),
        ("best", [row("035", time=EARLY), row("235", time="2030-03-04T11:00:00+00:00")], 8),
        ("best", [row("035", time=EARLY), row("235", time="2030-03-04T11:00:00+00:00"), WAIVER], 10),
        ("latest", [row("235", time=MONTH_LATE)], 0),
        ("latest", [row("235", time=MONTH_LATE), WAIVER], 10),
        # Points belong to the attempt that has the answer for which they were given.
        ("best", [row("730"), row("805", turn=1), override(1, "7")], 5),
        ("latest", [row("835"), override(1, "7")], 9),
        ("latest", [Entry("attendance", value="present"), override(1, "")], 1),
        ("latest", [row("235"), Entry("attendance", value="present")], 10),
        ("latest", [row("235"), Entry("attendance", value="excused")], None),
    ],
)
def test_the_score(rule, entries, score):
    assert dossier(*entries, rule=rule).result().score == score


def test_a_resit_is_never_late():
    assert dossier(row("235", time=LATER), sitting=2).result().score == 10


@pytest.mark.parametrize(
    ("value", "score", "out_of"), [("dropped", 8, 8), ("credited", 10, 10), (None, 8, 10)]
)
def test_a_ruling_settles_its_part(value, score, out_of):
    result = dossier(scan({"1": "?? 7", "2": "3", "3": "5"}), ruling("1", value)).result()
    assert (result.score, result.out_of, len(result.pending)) == (score, out_of, value is None)


@pytest.mark.parametrize(
    ("entries", "status", "awaiting"),
    [
        ([row("___")], "blank", ""),
        ([scan({"1": ""})], "blank", ""),
        ([scan({"1": "", "2": "", "3": "", "4": ""}, page(1))], "marked", "4"),
        ([scan({"1": ""}, page(1))], "marked", "234"),
        ([scan({}, page(0))], "marked", "1234"),
        ([row("2-5-")], "marked", "24"),
        ([row("2_5_")], "marked", "4"),
        ([row("___", paper="EG-A"), row("___", time=EARLY)], "blank", ""),
    ],
)
def test_what_is_unseen_awaits_a_person_unless_all_may_be_blank(entries, status, awaiting):
    result = dossier(*entries, more=ESSAY).result()
    assert (result.status, "".join(mark.part for mark in result.pending)) == (status, awaiting)


@pytest.mark.parametrize(
    ("rule", "before", "after", "is_due"),
    [
        ("latest", [], [scan({}, page(0))], True),
        ("latest", [scan({}, page(0))], [], False),
        ("latest", [row("___")], [row("2__", turn=1)], True),
        ("latest", [row("2__")], [row("_3_", "b.csv")], False),
    ],
)
def test_the_next_release_marks_only_those_who_had_nothing(rule, before, after, is_due):
    assert released(dossier(*before, rule=rule)).after(after).came_after_release == is_due


def test_released_marks_keep_the_texts_as_written_and_as_corrected():
    marked = dossier(scan({"1": "?? 7", "2": "8"}), reading("2", "3", "8")).counting
    assert MarkedAttempt.from_json(json.loads(json.dumps(marked.to_json()))) == marked


def test_what_is_remembered_gives_way_to_a_changed_answer():
    before = dossier(row("230"))
    after = before.after([row("--5")])
    after.remembered = Remembered(before.marked_attempts, before.keys)
    assert (before.result().score, after.result().score) == (5, 10)


def test_typing_beside_a_timed_hand_in_does_not_make_a_paper_copy():
    own = dossier(row("___"), row("_35", "b.csv", LATE), rule="best")
    assert own.after(transcribing(own, {"1": "2"}, {})).result().score == 9


@pytest.mark.parametrize(("entry", "paper"), [(scan({"1": "7"}), "OWN"), (row("7__"), "")])
def test_only_what_is_read_on_a_scan_is_tied_to_its_paper(entry, paper):
    assert [made.paper for made in transcribing(dossier(entry), {"1": "2"}, {})] == [paper]


ABSENT, EXCUSED = (Entry("attendance", value=status) for status in ("absent", "excused"))


@pytest.mark.parametrize(
    ("top", "sittings", "sitting", "score"),
    [
        ("", [row("235"), row("200")], 1, 10),
        ("", [row("200"), row("235")], 2, 10),
        ("", [row("000"), row("200")], 2, 2),
        ("resit_cap = 0.5", [row("000"), row("200")], 2, 0.5),
        ('resit = "latest"', [row("235"), row("200")], 2, 2),
        ('resit = "latest"', [row("235"), row("200"), ABSENT], 2, 2),
        ('resit = "latest"', [row("235"), row("___")], 1, 10),
        ("resit_cap = 6", [row("200"), row("235")], 2, 6),
        ("resit_cap = 6", [row("200"), row("230")], 2, 5),
        ("resit_cap = 6", [row("035"), row("235")], 1, 8),
        ("resit_cap = 6", [ABSENT, row("235")], 2, 6),
        ("resit_cap = 6", [EXCUSED, row("235")], 2, 10),
        ("", [EXCUSED, ABSENT], 2, None),
        ("", [EXCUSED, EXCUSED], 1, None),
    ],
)
def test_which_sitting_counts(top, sittings, sitting, score):
    results = [dossier(entry, top=top, sitting=at).result() for at, entry in enumerate(sittings, 1)]
    (result,) = counted(exam(top=top), results)
    assert (result.sitting, result.score) == (sitting, score)


def test_a_save_settles_only_the_rival_texts_of_the_parts_that_it_touches():
    def saving(texts, **more):
        return save(texts)._replace(value=save(texts).value | more)

    disputed = saving("235", rivals={"1": ["7"], "2": ["8"]})
    result = dossier(disputed, saving("2--", boxes={"1": {}})).result()
    assert [mark.typed for mark in result.pending] == ["3 | 8"]


def test_a_gap_is_filled_from_however_far_back():
    assert dossier(row("2--"), row("-3-", "b.csv", turn=1), row("--5", "c.csv", turn=2)).result().score == 10


@pytest.mark.parametrize("papers", ["AB", "BA"])
def test_the_order_of_two_files_does_not_decide_the_paper(papers):
    assert dossier(*(row("2__", f"{code}.csv", EARLY, paper=code) for code in papers)).result().paper == "A"


def test_what_is_remembered_of_another_paper_is_not_used():
    own = dossier(row("235"))
    other = own.counting._replace(paper="OTHER", marks=dossier(row("000")).counting.marks)
    own = own.after([])
    own.remembered = Remembered([other], {})
    assert own.result().score == 10


def test_a_corrected_key_is_marked_again_once_and_not_at_each_later_decision():
    own = released(dossier(row("235"), Entry("correction", part="1", value={"change": {}})))
    assert own.after([WAIVER._replace(id=101)]).amending() is None
