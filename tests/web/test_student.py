import json
import re
from pathlib import Path

import pytest

import examgen
from examgen import problems
from examgen.answers import to_grid
from examgen.record.connection import Record
from tests.school import REGRESSION
from tests.web.sites import MIXED, SVM, answers_in, scanned, typed_by, without_chance_digits

WINDOW = "[online]\nopens = 2030-03-01T09:00:00Z\ncloses = 2030-03-01T11:00:00Z\nextra_time = { s2 = 15 }\n"


def test_saved_answers_are_graded_and_shown_again(school, serve):
    keys = school.start(MIXED)
    student = serve().student("s1")
    assert student.saves(answers_in(keys["s1"]) | {"3": "Too <b>flexible</b>."})
    assert school.scores() == {"s1": 12, "s2": None, "s3": None}
    page = student.open()
    assert f'value="{keys["s1"]["1c"]}"' in page
    assert "Too &lt;b&gt;flexible&lt;/b&gt;." in page
    assert "<math" in page


def test_parts_left_out_are_blank_and_need_no_review(school, serve):
    school.start()
    serve().student("s1").save({"1c": "5"})
    assert [part["verdict"] for part in school.grade()["s1"]["parts"]].count("blank") == 5
    assert examgen.review("out") == []


def test_grids_and_ticks_become_text(school, serve):
    school.start(REGRESSION + SVM)
    student = serve().student("s1")
    read = student.save({"1a": ["1", "", "1,5", "2/4"], "2c": ["", "1", "3"], "1d": [""] * 4}).json["read"]
    assert read["1a"]["text"] == "Read as [[1, □], [1.5, 0.5]]"
    typed = typed_by(school, "s1")
    assert to_grid(typed["1a"], "matrix", 2, 2) == [["1", ""], ["1,5", "2/4"]]
    assert (typed["2c"], typed["1d"]) == ("{1, 3}", "")
    assert re.findall(r'name="2c" value="(\d)"[^>]* checked', student.open()) == ["1", "3"]
    assert student.type({"1a/4": "1"}).status_code == 400


def test_nothing_a_student_receives_depends_on_a_key(school, serve):
    right = answers_in(school.start(MIXED + SVM)["s1"])

    def all_responses():
        student = serve().student("s1")
        page = student.open()
        student.state["revision"] = "none"
        return [student.save({}).text, page, student.client.get(f"{student.base}/hand-in").text]

    unanswered = serve().student("s1").open()
    assert right["1c"] not in without_chance_digits(unanswered)
    serve().student("s1").save(right)
    before = all_responses()
    with Record("out") as record:
        rows = record.db.execute(
            "SELECT problem, keys FROM variants WHERE paper = ?", (school.keys()["s2"]["paper"],)
        )
        record.db.executemany("UPDATE variants SET keys = ?2 WHERE problem = ?1", rows.fetchall())
    assert school.keys()["s1"]["1c"] != right["1c"]
    assert all_responses() == before
    for secret in ("sample seed", "Sample s2", school.keys()["s2"]["paper"]):
        assert secret not in "".join(before)


def test_every_listed_way_of_typing_gets_a_reading(school, serve):
    school.start(REGRESSION + SVM)
    student = serve().student("s1")
    lines = (Path(__file__).parents[1] / "data/answers/cases.jsonl").read_text(encoding="utf-8").splitlines()
    for typed in [json.loads(line)["typed"] for line in lines] + ["1e299/3", "\0", "9" * 5000]:
        read = student.save(dict.fromkeys(["1a", "1b", "1c", "1f", "2c", "2h"], typed)).json["read"]
        assert all(bool(one["text"]) == (one["status"] != "blank") for one in read.values()), typed


def test_the_keys_of_every_type_typed_into_its_boxes_earn_full_marks(school, serve):
    every_type = "".join(f'[[problem]]\ntype = "{name}"\n' for name in problems.built_in())
    right = answers_in(school.start(every_type, 'language = "zh"', ids=["s1"])["s1"])
    student = serve().student("s1")
    page, form = student.open(), {}
    for part, key in right.items():
        boxes = re.findall(rf'<input (?:type="(\w+)" )?name="{part}" value="(.*?)"', page)
        kinds, offered = zip(*boxes, strict=True) if boxes else ([""], [])
        entries = re.findall(r"[^\[\]{}, ]+", key)
        if "checkbox" in kinds:
            form[part] = ["", *(entries or ["{}"])]
        else:
            is_list = key[0] == "[" or f'<select name="{part}"' in page
            form[part] = entries if is_list and f"{part}/0" in student.boxes else [key]
        assert not kinds[0] or set(form[part]) <= set(offered), part
    assert {one["status"] for one in student.save(form).json["read"].values()} == {"read"}
    assert {part["verdict"] for part in school.grade()["s1"]["parts"] if part["id"] in right} == {"right"}


def test_the_paper_stays_hidden_until_it_opens_and_is_started(school, serve, at):
    school.start(top=f"duration = 60\n{WINDOW}")
    student = serve().student("s1")
    at(-1)
    assert "<math" not in student.start()
    assert not student.saves({"1c": "1"})
    at(1)
    assert "<math" not in student.open()
    assert not student.saves({"1c": "1"})
    assert "<math" in student.start()
    assert student.save({"1c": "1"}).json["remaining"] == 3600


@pytest.mark.parametrize(
    ("id", "start", "end"), [("s1", 0, 60), ("s2", 0, 75), ("s1", 100, 120), ("s2", 100, 135)]
)
def test_time_ends_with_the_duration_or_at_closing(school, serve, at, id, start, end):
    school.start(top=f"duration = 60\n{WINDOW}")
    student = serve().student(id)
    at(start)
    student.start()
    at(end - 1)
    student.start()
    at(end + 0.1)
    assert student.saves({"1c": "in flight"})
    at(end + 0.2)
    assert student.save({"1c": "late"}).json["phase"] == "closed"
    assert student.open() and student.state["phase"] == "closed"
    assert typed_by(school, id)["1c"] == "in flight"


def test_handing_in_is_final_and_marks_wait_for_release(school, serve):
    keys = school.start()
    student = serve().student("s1")
    student.save({"1a": keys["s1"]["1a"]})
    student.hand_in()
    assert not student.saves({"1a": "0"})
    school.grade()
    assert keys["s1"]["1c"] not in without_chance_digits(student.open())
    school.run("release out")
    page = student.open()
    assert "<strong>2</strong> out of 10" in page
    assert keys["s1"]["1c"] in page
    assert "Worked solution" in page


def test_late_students_and_resits_join_while_served_and_are_not_released(school, serve):
    school.start()
    site = serve()
    first = site.student("s1")
    first.save({"1c": "1"})
    old_code = first.code
    school.run("release out --cut-off")
    school.roster(["s1", "s2", "s3", "s4"])
    school.generate()
    assert site.student("s4").saves({"1c": "4"})
    school.roster(["s1"])
    school.generate("--no-pdf --resit")
    assert not first.saves({"1c": "from the old tab"})
    assert "Worked solution" not in first.open()
    assert first.code != old_code
    assert first.saves({"1c": "2"})


def test_after_a_resit_the_page_says_which_mark_counts(school, serve):
    school.start(top="resit_cap = 1")
    site = serve()
    site.student("s1").save({"1c": "123456"})
    school.run("release out --cut-off")
    school.roster(["s1", "s2"])
    school.generate("--no-pdf --resit")
    resit = next(paper for paper in school.json("keys out") if paper["student"] == "s2")
    site.student("s2").save({part["id"]: part["key"] for part in resit["problems"][0]["parts"]})
    school.run("release out --cut-off")
    assert "counts is 1, from sitting 2" in site.student("s2").open()
    stayed_away = site.student("s1").open()
    assert "counts is 0, from sitting 1" in stayed_away
    assert "123456" in stayed_away


def test_a_changed_closing_time_takes_effect_while_served(school, serve, at):
    school.start(top=WINDOW)
    student = serve().student("s1")
    at(130)
    assert not student.saves({"1c": "1"})
    school.exam(top=WINDOW.replace("T11", "T12"))
    school.generate()
    student.open()
    assert student.save({"1c": "1"}).json["remaining"] == 50 * 60


def test_a_link_cannot_replace_answers_that_came_on_paper(school, serve):
    keys = school.start()
    site = serve()
    student = site.student("s1")
    student.open()
    scanned(keys["s1"], {})
    assert not student.saves({"1c": "1"})
    school.grade([dict.fromkeys(keys["s2"], "") | {"student": "s2"}])
    assert site.student("s2").saves({"1c": "1"})


def test_an_unnamed_paper_has_a_link_of_its_own(school, serve):
    school.exam()
    school.run("generate exam.toml --count 2 -o out --no-pdf")
    code, row = next(iter(school.keys().items()))
    student = serve().student(code)
    student.save(answers_in(row))
    assert school.scores() == {code: 10}
    assert student.saves({"1c": ""})
