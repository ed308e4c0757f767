"""A student is told their true time, what lateness costs, and why they have no mark."""

import pytest

import examgen
from tests.school import rows_of
from tests.web.sites import MIXED

LATE = "[late]\ndue = 2030-03-01T10:00:00Z\npenalty = 0.1\n"
DAY = 24 * 60


def test_the_cost_of_lateness_is_shown_before_a_change_and_after_it(school, serve, at):
    right = school.start(top=LATE)["s1"]
    site = serve()
    student = site.student("s1")
    at(0)
    reply = student.save({"1c": right["1c"]}).json
    assert (reply["lateness"], reply["turn"]) == ("", 3600)
    on_time = school.scores()["s1"]
    at(61)
    assert "on time. If you change any answer now, you lose 10%." in student.open()
    assert "If you answer now, you lose 10%" in site.student("s2").open()
    assert "is late, which costs 10%" in student.save({"1c": right["1c"] + "1"}).json["lateness"]
    assert "are on time" in student.save({"1c": right["1c"]}).json["lateness"]
    assert school.scores()["s1"] == on_time
    student.save({"1f": "1"})
    at(DAY + 61)
    assert "costs 10% of your score. If you change any answer now, you lose 20%" in student.open()
    assert "is late, which costs 10%" in student.hand_in()
    school.run('waive out s1 --reason "ill"')
    assert student.save({}).json["lateness"] == ""


@pytest.mark.parametrize("has_handed_in", [False, True])
def test_minutes_granted_after_the_end_count_from_then(school, serve, at, has_handed_in):
    school.start(top="duration = 60")
    site = serve()
    student = site.student("s1")
    at(0)
    student.start()
    if has_handed_in:
        student.hand_in()
    at(100)
    assert "has run out" in site.post("/student/clock", student="s1", extra="0", reopen="").text
    site.post("/student/clock", student="s1", extra="10", **{"reopen": ""} if has_handed_in else {})
    assert student.save({"1c": "1"}).json["remaining"] == 600
    at(105)
    site.post("/student/clock", student="s1", extra="12")
    assert student.save({}).json["remaining"] == 420
    at(113)
    assert not student.saves({"1c": "2"})


def test_the_start_page_gives_the_time_that_is_really_left(school, serve, at):
    school.start(top="duration = 90\n[online]\ncloses = 2030-03-01T11:00:00Z")
    student = serve().student("s1")
    at(0)
    assert 'data-under="5400" hidden' in student.open()
    at(119.5)
    assert 'data-under="5400">The exam closes before' in student.open()
    assert student.state["remaining"] == 30


def test_someone_without_a_mark_is_told_why_and_sees_the_solution_if_they_saw_the_paper(school, serve):
    school.start()
    site = serve()
    opened, handed_in, away = map(site.student, ("s1", "s2", "s3"))
    opened.open()
    handed_in.hand_in()
    school.run("release out --cut-off")
    for student, cause in ((opened, "No answer of yours"), (handed_in, "Every box was empty")):
        page = student.open()
        assert cause in page and "Worked solution" in page
    page = away.open()
    assert "No answer of yours" in page and "<math" not in page


def test_answers_and_the_score_are_shown_as_they_were_written_and_counted(school, serve):
    right = school.start(MIXED.replace("points = 2", "points = 0.625"))["s1"]
    site = serve()
    student, essay = site.student("s1"), "A long answer. " * 30 + "The end."
    student.save({"1a": ["1,5", "", "2*3", "4"], "2": right["2"], "3": essay})
    assert essay in student.client.get(f"{student.base}/hand-in").text.partition("<table")[2]
    student.save({"3": ""})
    assert examgen.review("out") == []
    school.run("release out --cut-off")
    page = student.open()
    assert "[[1,5; □]; [2*3; 4]]" in page
    assert "<strong>0.63</strong>" in page
    school.grade()
    assert "0.63" in rows_of("out/results/gradebook.csv")[0].values()
