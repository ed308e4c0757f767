"""Markers' links, and what two markers see of each other."""

import re
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import examgen
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from examgen.team.board import Board
from tests.web.marking import QUESTIONS, Desk, scanned_page, sit


@pytest.fixture
def site(school, serve):
    sit(school)
    return serve()


def test_two_are_never_handed_the_same_script_until_it_is_left_open_too_long(site, at):
    at(0)
    one, two, three = (Desk(site, f"Sample {name}", "1").open("/review?question=1") for name in "ABC")
    assert [desk.student for desk in (one, two, three)] == ["s1", "s2", "s3"]
    assert one.give(1).student is None
    assert one.open("/review?student=s2&sitting=1&part=1").student is None
    at(11)
    assert one.open("/review?question=1").student == "s2"
    one.give(2)
    assert (two.give(1).status, "Sample A has given it 3" in two.said) == (409, True)


def test_the_teacher_sees_each_markers_mean_and_a_marker_only_their_own(site):
    one = Desk(site, "Sample A").open("/review?question=1").give(1).give(2).open("/marking")
    Desk(site, "Sample B").open("/review?question=1").give(quick="4")
    means = r"<strong>([\d.]+)</strong> <small>\((\d)\)"
    assert re.findall(means, site.page("/marking")) == [("2", "2"), ("4", "1")]
    assert re.findall(means, one.open("/marking").text) == [("2", "2")]
    assert [action.author for action in examgen.history("out")[1:]] == ["Sample A", "Sample A", "Sample B"]


def test_a_marker_has_none_of_the_teachers_pages(site):
    marker = Desk(site, "Sample A")
    theirs = set()
    for rule in site.app.url_map.iter_rules():
        path, method = (
            rule.rule.replace("<int:number>", str(site.numbers[0])),
            max(rule.methods - {"OPTIONS"}),
        )
        if rule.endpoint.startswith("teacher.") and rule.endpoint != "teacher.sign_out":
            response = marker.client.open(path, method=method, data={"form_token": marker.token})
            theirs |= {rule.rule.split("/")[3]} if response.status_code != 403 else set()
    assert theirs == {"review", "marking", "doubts", "undo"}


def test_a_marker_is_kept_to_their_questions(school, site):
    scanned_page("s1")
    marker, other = Desk(site, "Sample A", "1"), "student=s1&sitting=1&part=2g"
    assert "2g" not in re.findall(r'<th scope="row">(\w+)', marker.text)
    for path in (f"/review?{other}", "/review?question=2g", f"/review/page?{other}&digest=sample"):
        assert marker.open(path).status == 403
    assert marker.client.get(f"{site.base}/review/page?student=s1&part=1&digest=sample").status_code == 404
    for path in ("/review", "/review/item", "/review/pin"):
        assert marker.post(path, student="s1", part="2g", quick="2", text="x", points="1").status == 403
    assert marker.post("/review", student="s1", part="2a", quick="0").status == 409
    assert school.scores()["s1"] == 8


def test_a_marker_mends_a_misread_part_of_their_problem_until_the_release(school, site):
    scanned_page("s1")
    marker = Desk(site, "Sample A", "2").open("/review?question=2g")
    form = marker.fields | {"text": "7"}
    assert marker.post("/review/reading", **form | {"other": "1"}).status == 400
    assert marker.post("/review/reading", **form).student == "s1"
    assert marker.post("/review/reading", **form).status == 409
    school.run("release out --yes --cut-off")
    assert marker.post("/review/reading", **marker.fields, text="8").status == 403
    assert school.grade()["s1"]["parts"][6]["typed"] == "7"


def test_a_marker_changes_and_undoes_only_their_own_work_and_only_until_the_release(school, site):
    one = Desk(site, "Sample A").open("/review?question=1").edit(0, "Neat", "1")
    added = examgen.history("out")[-1].number
    first = one.give(1).action
    two = Desk(site, "Sample B").open("/review?question=1").give(4)
    assert two.undo(first).status == two.undo(1).status == one.undo(added).status == 403
    assert two.post("/review", student="s1", part="1", quick="0").status == 403
    assert one.open("/review?student=s1&sitting=1&part=1").edit(4, "", "0", remove="").status == 403
    second = one.give(2).action
    school.run("release out --yes --cut-off")
    assert one.undo(second).status == one.post("/review", student="s1", part="1", quick="0").status == 403
    assert school.scores() == {"s1": 11, "s2": 8, "s3": 9}


def test_links_are_made_and_withdrawn_on_the_page_and_by_the_command(school, site):
    site.post("/team", name="Sample A", questions="2")
    (listed,) = school.json("markers out --url http://localhost")
    assert (listed["questions"], listed["link"] in site.page("/team")) == ([2], True)
    marker = Desk(site, "Sample A", "1，2")
    school.run("markers out --withdraw 'sample a' --add 'Sample A'")
    assert marker.open("/marking").status == 403
    assert marker.client.get(listed["link"]).status_code == 404
    assert "from 1 to 2" in school.refusal("markers out --add 'Sample B' --questions 1-3")
    assert "other than" in school.refusal("markers out --add Teacher")


def test_a_markers_link_ends_the_teachers_session_in_that_browser(site):
    site.teacher.get(examgen.markers("out", {"Sample A": ""}, url="http://localhost")[0].link)
    assert site.teacher.get(f"{site.base}/release").status_code == 403


def test_in_an_anonymous_exam_a_marker_sees_no_name(school, serve):
    school.start(QUESTIONS, "anonymous = true", ["alpha7"])
    ((candidate, row),) = school.keys().items()
    school.grade([row | {"1": "So."}])
    scanned_page(candidate)
    site = serve()
    marker = Desk(site, "Sample A").open("/review?question=2g")
    assert (
        "alpha7" not in marker.text + marker.give(1).text + marker.open("/marking/scripts?question=2g").text
    )
    address = f"{site.base}/review/page?student={candidate}&part=2g&digest=sample"
    masked, whole = (Image.open(BytesIO(who.get(address).data)) for who in (marker.client, site.teacher))
    assert [masked.getpixel((200, 25)) > 150, masked.getpixel((200, 300)), whole.getpixel((200, 25))] == [
        True,
        0,
        0,
    ]


def test_the_gradebook_is_shown_and_downloaded(site):
    Desk(site).open("/review?question=1").give(2)
    page = site.page("/gradebook?find=sample s1")
    assert ("<strong>11</strong>" in page, "s2" in re.findall(r"student=(\w+)", page)) == (True, False)
    assert ",11," in site.page("/gradebook/download?name=gradebook.csv")
    assert "--roster" in site.teacher.get(f"{site.base}/gradebook/download?name=blackboard-grades.csv").text
    assert site.teacher.get(f"{site.base}/gradebook/download?name=record.sqlite").status_code == 404


def test_the_board_always_agrees_with_marking_everything_afresh(school, serve, monkeypatch):
    word = '[[problem]]\ntype = "fixed"\ntext = "It is ____."\nanswer = "gain"\n'
    keys = school.start(QUESTIONS + word)
    school.grade([row | {"1": id, "3": f"gain {id}"} for id, row in keys.items()])
    site, rng = serve(), Random(0)
    with monkeypatch.context() as large_class:
        large_class.setattr("examgen.team.board._SEATS_A_BATCH", 1)
        desk, (served,) = Desk(site), site.app.extensions["course"].exams

    def on_essay():
        return desk.open(f"/review?student={rng.choice(list(keys))}&sitting=1&part=1")

    steps = [
        lambda: on_essay().give(rng.randint(1, 3)),
        lambda: on_essay().edit(rng.randint(1, 3), "Edited", str(rng.randint(-2, 3)), reason="Why not"),
        lambda: desk.undo(rng.choice(examgen.history("out")[1:]).number),
        lambda: examgen.enter_answers("out", rng.choice(list(keys)), {rng.choice(["2a", "2c"]): "7"}),
        lambda: examgen.rule("out", "2c", rng.choice(["dropped", "credited", None]), "Misprint."),
        lambda: examgen.correct("out", "3", f"gain {rng.choice(list(keys))}", "Fair.", "also"),
        lambda: examgen.release("out", only=["s1"]),
    ]
    for step in [*steps[:2], *rng.choices(steps, k=25)]:
        step()
        desk.open("/marking")
        with Record("out") as record:
            ledger, fresh = Ledger(record), Board()
            fresh.follow(record, None)
            assert [m.result for m in served.board.marked(record)] == list(map(ledger.result, ledger.seats))
            assert served.board.tasks(record) == fresh.tasks(record)
            assert served.board.summaries(record) == fresh.summaries(record)


def test_a_pools_questions_are_marked_one_by_one_wherever_they_stand(school, serve):
    essays = (
        f'[[problem]]\ntext = "Explain {name}."\nrubric = [{{ text = "On {name}", points = 1 }}]\n'
        for name in "xy"
    )
    Path("bank.toml").write_text("".join(essays), encoding="utf-8")
    ids = [f"s{number}" for number in range(6)]
    school.start('[[problem]]\ntype = "pool"\nfrom = "bank.toml"\ndraw = 2\n', ids=ids)
    school.grade([{"student": id, "1": f"{id} first", "2": f"{id} second"} for id in ids])
    marker, places = Desk(serve(), "Sample A", "1").open("/review?question=1.2"), set()
    for _ in ids:
        assert ("Explain y" in marker.text, "On y" in marker.text, "On x" in marker.text) == (
            True,
            True,
            False,
        )
        places.add(marker.fields["part"])
        marker.give(1)
    assert (places, marker.fields["question"]) == ({"1", "2"}, "1.1")
    marker.open("/review?student=s0&sitting=1&part=1")
    marker.open(f"/review?student=s0&sitting=1&part={1 if marker.fields['question'] == '1.2' else 2}")
    marker.edit(1, "On y", "0.5")
    assert set(school.scores().values()) == {0.5}
