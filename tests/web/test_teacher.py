import re

import examgen
from examgen.results import marked_attempts
from tests.web.sites import MIXED, answers_in, scanned, typed_by, without_chance_digits


def test_the_overview_shows_who_has_handed_in(school, serve):
    school.start()
    site = serve()
    site.student("s1").save({"1c": "1"})
    done = site.student("s2")
    done.open()
    done.hand_in()
    assert re.findall(r'class="tag (.+?)"', site.page("")) == ["open", "handed-in", "ready"]
    assert "1 / 6" in site.page("")


def test_the_queue_takes_readings_and_points_until_it_is_empty(school, serve):
    keys = school.start(MIXED)
    right = keys["s1"]["1c"]
    scanned(keys["s1"], {"1c": f"?? {right}"}, {"1c": b"\xff\xd8 sample"})
    site = serve()
    page = site.page("/review")
    assert "data:image/jpeg;base64," in page
    assert f'name="reading" value="{right}" data-key="a"' in page
    page = site.post("/review", student="s1", sitting=1, part="1c", reading=right).text
    assert "Explain overfitting" in page
    assert "0 to 4 points" in site.post("/review", student="s1", sitting=1, part="3", points="5").text
    assert "Nothing awaits" in site.post("/review", student="s1", sitting=1, part="3", points="2,5").text
    assert school.scores()["s1"] == 14.5


def test_handwriting_without_a_reading_cannot_be_accepted(school, serve):
    scanned(school.start()["s1"], {"1c": "??"})
    assert re.findall(r'data-key="([abe])"', serve().page("/review")) == ["b", "e"]


def test_only_what_has_changed_is_marked_again(school, serve, monkeypatch):
    keys = school.start(MIXED, ids=[f"s{number}" for number in range(12)])
    school.grade([row | {"1c": "1 or 2", "3": ""} for row in keys.values()])
    marked, mark = [], marked_attempts.mark_across
    monkeypatch.setattr(
        marked_attempts, "mark_across", lambda *given: marked.append(given[1].number) or mark(*given)
    )
    site = serve()
    site.page("")
    assert marked == []
    assert "0 of 12 marked" in site.page("/review")
    marked.clear()
    assert "1 of 12 marked" in site.post("/review", student="s0", sitting=1, part="1c", quick="0").text
    site.post("/review/item", student="s0", sitting=1, part="1c", text="Two answers", points="0")
    examgen.rule("out", "3", "credited", "Misprint.")
    site.page("/gradebook")
    assert set(marked) == {3}
    examgen.rule("out", "1c", "credited", "Misprint.")
    assert "Nothing awaits" in site.page("/review")


def test_a_paper_still_being_written_is_not_reviewed(school, serve):
    school.start(top="duration = 60")
    site = serve()
    student = site.student("s1")
    student.start()
    student.save({"1c": "1 or"})
    assert "Held back" in site.page("/review")
    student.hand_in()
    assert "1 or" in site.page("/review")


def test_an_override_can_be_made_and_withdrawn(school, serve):
    school.grade([school.start()["s1"] | {"1f": "0"}])
    site = serve()
    fields = {"student": "s1", "sitting": 1, "part": "1f", "points": "0.5", "reason": "<i>Method</i>"}
    assert "&lt;i&gt;Method" in site.post("/student/points", **fields).text
    assert school.scores()["s1"] == 9.5
    site.post("/student/points", withdraw="", **fields)
    assert school.scores()["s1"] == 9
    site.post("/student/attendance", student="s2", status="excused")
    assert school.grade()["s2"]["status"] == "excused"


def test_a_paper_is_found_by_its_code_and_typed_in(school, serve):
    row = school.start()["s2"]
    site = serve()
    assert "student=s2" in site.teacher.get(f"{site.base}/enter?find={row['paper'].lower()}").location
    assert "no student" in site.page("/enter?find=nobody")
    assert "Sample s2: 9 of 10" in site.post("/enter", student="s2", **answers_in(row) | {"1f": ""}).text
    assert examgen.review("out") == []


def test_entry_stores_only_what_the_teacher_changed(school, serve):
    school.grade([school.start()["s1"] | {"1a": "1 2\n3 4"}])
    site = serve()
    fields = dict(re.findall(r'name="((?:was )?1\w)" value="(.*?)"', site.page("/enter?student=s1")))
    site.post("/enter", student="s1", **fields | {"1c": "7"})
    typed = typed_by(school, "s1")
    assert (typed["1a"], typed["1c"]) == ("1 2\n3 4", "7")


def test_the_teacher_reopens_a_paper_and_grants_time(school, serve, at):
    school.start(top="duration = 30")
    site = serve()
    student = site.student("s1")
    at(0)
    student.start()
    student.hand_in()
    at(35)
    site.post("/student/clock", student="s1", reopen="")
    assert not student.saves({"1c": "1"})
    site.post("/student/clock", student="s1", extra="10")
    assert student.save({"1c": "1"}).json["remaining"] == 600


def test_release_asks_before_it_cuts_anyone_off(school, serve):
    keys = school.start()
    site = serve()
    student = site.student("s1")
    student.save(answers_in(keys["s1"]))
    assert "Linear regression" in site.page("/student?student=s1")
    assert "<table" in site.page("/report")
    assert 'name="cut_off"' in site.page("/release")
    assert site.post("/release").status_code == 422
    assert "Worked solution" not in student.open()
    assert "Papers released: 3" in site.post("/release", cut_off="on").text
    assert "<strong>10</strong>" in student.open()
    absentee = site.student("s2").open()
    assert "Absent" in absentee
    assert keys["s2"]["1c"] not in without_chance_digits(absentee)
