"""One paper on two devices, with scripts and without."""

import re

import pytest

import examgen
from tests.school import REGRESSION
from tests.web.marking import Desk
from tests.web.sites import ESSAY, SVM, hidden_fields, scanned, typed_by


@pytest.fixture
def devices(school, serve):
    school.start(REGRESSION + SVM + ESSAY)
    site = serve()
    laptop, phone = site.student("s1"), site.student("s1")
    laptop.open()
    phone.page = phone.open()
    return laptop, phone


def submit(device, page, fields):
    """Send the plain form."""
    return device.client.post(device.base, data=hidden_fields(page) | fields, follow_redirects=True)


def test_each_device_changes_only_its_own_boxes_and_learns_the_others(school, devices):
    laptop, phone = devices
    laptop.type({"1a/0": "1", "1a/1": "2", "1a/2": "3", "2c/1": "1", "1c": "5"})
    reply = phone.type({"1a/3": "4", "2c/3": "3"}).json
    typed = typed_by(school, "s1")
    assert (typed["1a"], typed["2c"], typed["1c"]) == ("[[1, 2], [3, 4]]", "{1, 3}", "5")
    assert reply["read"]["1c"]["text"] == "Read as 5"
    assert laptop.type({}).json["read"]["1a"]["text"] == "Read as [[1, 2], [3, 4]]"
    assert laptop.type({}).json["parts"] == {}


def test_both_texts_of_a_box_are_kept_for_the_student_and_the_teacher(school, serve, devices):
    laptop, phone = devices
    laptop.type({"3": "A long essay."})
    phone.type({"3": "Another start"})
    assert typed_by(school, "s1")["3"] == "A long essay. | Another start"
    assert "Two devices differ" in laptop.client.get(f"{laptop.base}/hand-in").text.partition("<table")[2]
    assert "Another start" in serve().student("s1").open()
    assert "Another start" in examgen.history("out", "s1")[-1].detail


def test_a_box_whose_texts_the_student_never_chose_between_goes_to_review_with_both(school, serve, devices):
    laptop, phone = devices
    cells = re.findall(r"[^][, ]+", school.keys()["s1"]["1a"])
    laptop.save({"1a": ["9999", *cells[1:]]})
    phone.type({"1a/0": cells[0]})
    laptop.type({"1c": "5"})
    laptop.hand_in()
    assert school.grade()["s1"]["parts"][0]["review"]
    desk = Desk(serve()).open("/review?question=1a")
    offered = re.findall(r'name="reading" value="([^"]+)">', desk.said)
    assert sorted(re.findall(r"[^][, ]+", text) for text in offered) == sorted([cells, ["9999", *cells[1:]]])
    desk.post("/review", **desk.fields, reading=next(text for text in offered if "9999" not in text))
    mark = school.grade()["s1"]["parts"][0]
    assert (mark["verdict"], mark.get("review", False)) == ("right", False)


@pytest.mark.parametrize("choice", [0, 1])
def test_choosing_between_two_texts_that_came_on_time_is_not_late(school, serve, at, choice):
    school.start(ESSAY, "[late]\ndue = 2030-03-01T10:00:00Z\npenalty = 0.1")
    at(0)
    site, texts = serve(), ["One", "Other"]
    devices = [site.student("s1") for _ in texts]
    for device in devices:
        device.open()
    for device, text in zip(devices, texts, strict=True):
        device.type({"1": text})
    at(61)
    page = device.open()
    submit(device, page, {"keep": re.findall(r'name="keep" value="(.*?)"', page)[choice]})
    result = school.grade()["s1"]
    assert (result["parts"][0]["typed"], result["late_penalty"]) == (texts[choice], 0)


def test_the_plain_form_erases_nothing_that_it_did_not_show(school, devices):
    laptop, phone = devices
    laptop.type({"1a/0": "1", "1c": "5", "2c/1": "1", "3": "From the laptop"})
    form = {"1a": ["", "9/14", "", ""], "1c": "", "2c": ["", "3"], "3": "From the phone"}
    page = submit(phone, phone.page, form).text
    typed = typed_by(school, "s1")
    both = "From the laptop | From the phone"
    assert [typed[part] for part in form] == ["[[1, 9/14], [_, _]]", "5", "{1, 3}", both]
    second = re.findall(r'name="keep" value="(.*?)"', page)[1]
    page = submit(phone, page, {"1c": "", "3": "From the laptop", "keep": second}).text
    assert 'name="keep"' not in page
    assert [typed_by(school, "s1")[part] for part in ("1c", "3")] == ["", "From the phone"]
    assert submit(phone, page, {"check": ""}).request.path.endswith("/hand-in")


def test_a_plain_form_that_comes_too_late_shows_what_was_not_saved(devices):
    laptop, phone = devices
    laptop.hand_in()
    response = submit(phone, phone.page, {"1c": "4321"})
    assert response.status_code == 409
    assert "were not saved" in response.text and "1c: 4321" in response.text


def test_only_the_answers_of_the_last_look_are_handed_in(devices):
    laptop, phone = devices
    seen = hidden_fields(laptop.client.get(f"{laptop.base}/hand-in").text)
    phone.type({"1c": "5"})
    assert (
        "nothing was handed in"
        in laptop.client.post(f"{laptop.base}/hand-in", data=seen, follow_redirects=True).text
    )
    assert phone.saves({"1c": "6"})


def test_a_page_follows_when_the_teacher_takes_back_a_save(school, devices):
    laptop, _ = devices
    for text in ("1", "12", "123"):
        laptop.type({"1c": text})
    school.run(f"undo out {examgen.history('out', 's1')[-1].number}")
    assert laptop.type({}).json["read"]["1c"]["text"] == "Read as 12"


def test_one_cell_of_a_scanned_matrix_can_be_changed_once_it_is_reopened(school, serve):
    scanned(school.start()["s1"], {"1a": "[[1, 2], [3, 4]]", "1d": "5 6\n7 8"})
    site = serve()
    site.post("/student/clock", student="s1", reopen="")
    student = site.student("s1")
    assert 'value="5 6; 7 8"' in student.open()
    student.type({"1a/1": "9"})
    typed = typed_by(school, "s1")
    assert (typed["1a"], typed["1d"]) == ("[[1, 9], [3, 4]]", "5 6\n7 8")
