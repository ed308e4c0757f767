"""The teacher's pages with a resit, a second marker, and a wrong key pressed."""

import html
import re
import shutil
import time
from pathlib import Path

import pytest

import examgen
from tests.school import rows_of
from tests.web.sites import answers_in, scanned, typed_by


def fields_of(page):
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page)
    }


def offered_undo(page):
    return re.search(r'name="action" value="(\d+)"', page)[1]


@pytest.fixture
def resit(school):
    school.grade([school.start()["s1"] | {"1f": "5"}])
    school.run("release out")
    return school.resit(["s1"])["s1"]


def test_a_resits_code_opens_the_resit(school, serve, resit):
    site = serve()
    assert resit["paper"] in site.page("/enter?find=s1")
    page = site.teacher.get(f"{site.base}/enter?find={resit['paper']}", follow_redirects=True).text
    site.post("/enter", **fields_of(page) | answers_in(resit))
    assert [r.score for r in examgen.grade("out", pdf=False).sittings[:2]] == [9, 10]


def test_a_resitters_page_is_their_resit_and_links_to_each_sitting(school, serve, resit):
    site = serve()
    page = site.page("/student?student=s1")
    assert f"Paper {resit['paper']}" in page
    assert 'name="extra"' in page
    assert "Sitting 1: 9" in page
    site.post("/student/attendance", student="s1", sitting=2, status="excused")
    assert [r.status for r in examgen.grade("out", pdf=False).sittings[:2]] == ["marked", "excused"]


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
def test_a_reopened_paper_changes_only_in_the_box_typed_in(school, serve, rule):
    right = school.start(top=f'submission = "{rule}"')["s1"]
    scanned(right, {"1f": "5"})
    site = serve()
    site.post("/student/clock", student="s1", reopen="")
    student = site.student("s1")
    assert f'value="{right["1c"]}"' in student.open()
    student.save({"1f": right["1f"]})
    assert school.scores()["s1"] == 10


def test_a_wrong_key_in_review_is_undone_and_stays_in_the_history(school, serve):
    school.grade([school.start()["s1"] | {"1c": "a blot"}])
    site = serve()
    page = site.post("/review", **fields_of(site.page("/review")), reading="").text
    assert typed_by(school, "s1")["1c"] == ""
    assert "a blot" in site.page("/student?student=s1")
    assert "a blot" in site.post("/undo", action=offered_undo(page), back="teacher.review.queue").text
    assert "Answer corrected (taken back in action" in site.page("/history")


@pytest.mark.parametrize("decision", [{"quick": "0"}, {"reading": ""}])
def test_a_decision_on_an_older_sight_is_refused(school, serve, decision):
    school.start()
    site = serve()
    student = site.student("s1")
    student.save({"1c": "1 or 2"})
    seen = fields_of(site.page("/review"))
    student.save({"1c": "3 or 4"})
    refused = site.post("/review", **seen | decision)
    assert (refused.status_code, "3 or 4" in refused.text) == (409, True)
    seen = fields_of(site.page("/review"))
    assert site.post("/review", **seen, quick="1").status_code == 200
    assert "has given it 1" in site.post("/review", **seen | decision).text


def test_an_absence_that_a_hand_in_contradicts_is_on_every_page(school, serve):
    school.start()
    site = serve()
    site.post("/student/attendance", student="s1", status="absent")
    site.student("s1").save({"1c": "1"})
    for path in ("", "/release", "/review", "/student?student=s1"):
        assert "so their answers do not count" in site.page(path)


def test_a_paper_entered_under_the_wrong_student_is_taken_back(school, serve):
    keys = school.start(options="--no-pdf --count 1")
    site = serve()
    form = fields_of(site.page("/enter?student=s1"))
    assert "nothing was stored" in site.post("/enter", **form).text
    site.post("/undo", action=offered_undo(site.post("/enter", **form | answers_in(keys["s2"])).text))
    assert school.scores()["s1"] is None
    spare = list(keys.values())[-1]
    site.post("/enter", **fields_of(site.page(f"/enter?student={spare['paper']}")) | answers_in(spare))
    assert "No student is named" in site.page("")
    site.post("/student/assign", student="s3", paper=spare["paper"])
    assert school.scores() == {"s1": None, "s2": None, "s3": 10}


def test_results_are_current_or_say_that_they_are_not(school, serve):
    school.grade([school.start()["s1"]])
    site = serve()
    assert "out of date" in site.post("/student/points", student="s1", part="1f", points="0").text
    assert "out of date" not in site.post("/results").text
    assert rows_of("out/results/gradebook.csv")[0]["score"] == "9"


def test_a_plain_copy_of_the_record_holds_what_was_saved(school, serve):
    keys = school.start()
    serve().student("s1").save(answers_in(keys["s1"]))
    for attempt in range(100):
        Path(f"copy{attempt}").mkdir()
        shutil.copyfile("out/record.sqlite", f"copy{attempt}/record.sqlite")
        if keys["s1"]["1a"].encode() in Path(f"copy{attempt}/record.sqlite").read_bytes():
            break
        time.sleep(0.2)
    assert school.scores(folder=f"copy{attempt}")["s1"] == 10
