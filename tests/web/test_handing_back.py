"""Marked pages and second looks, from the marker to the student."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pikepdf
import pytest
from PIL import Image

import examgen
from examgen.web import returned
from tests.school import text_of
from tests.web.marking import Desk, scanned_page, sit

COMMENT = "The sign is *lost* here"


@pytest.fixture
def site(school, serve):
    sit(school, ids=["s1", "s2"])
    scanned_page("s1")
    site = serve()
    pin(Desk(site, "Sample A").open("/review?question=2g")).give(1)
    return site


def pin(desk, text=COMMENT, **fields):
    return desk.post(
        "/review/pin", **desk.fields | {"digest": "sample", "across": 0.5, "down": 0.5} | fields, text=text
    )


def has_pin(image):
    red, green, _ = Image.open(BytesIO(image)).convert("RGB").resize((42, 59)).getpixel((21, 29))
    return red > green + 20


def pictures_in(path):
    with pikepdf.open(path) as pdf:
        return [image.read_raw_bytes() for page in pdf.pages for image in page.get_images().values()]


def test_feedback_the_appeal_and_the_archive_hold_the_marked_page_until_erasure(school, site):
    school.run("grade out -j 1")
    school.run("appeal out s1 -o appeal.pdf")
    for path in ("out/results/feedback/s1.pdf", "appeal.pdf"):
        assert f"1. {COMMENT}" in text_of(path)
        assert list(map(has_pin, pictures_in(path))) == [True]
    school.run("archive out -o all.zip -j 1")
    with ZipFile("all.zip") as archive:
        assert has_pin(archive.read("pages/s1/01.jpg"))
        assert COMMENT in archive.read("comments.csv").decode()
    pin(Desk(site).open("/review?student=s1&sitting=1&part=2g"), "And here")
    school.run("grade out -j 1")
    assert "And here" in text_of("out/results/feedback/s1.pdf")
    assert b"page of s1" in Path("out/record.sqlite").read_bytes()
    examgen.erase("out", "s1", jobs=1)
    left = b"".join(path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    assert (b"page of s1" in left, COMMENT.encode() in left) == (False, False)
    assert "s1" not in re.findall(r"student=(\w+)", site.page("/gradebook"))


def test_a_pin_needs_the_page_that_was_seen_and_is_removed_only_by_its_author_or_the_teacher(site):
    teacher = Desk(site).open("/review?student=s1&sitting=1&part=2g")
    assert (pin(teacher, digest="older").status, pin(teacher, down=2).status) == (409, 422)
    first, second = re.findall(r'name="remove" value="(\d+)"', pin(teacher, "Mine").text)
    marker = Desk(site, "Sample A").open("/review?student=s1&sitting=1&part=2g")
    assert marker.post("/review/pin", **marker.fields, remove=second).status == 403
    assert COMMENT not in marker.post("/review/pin", **marker.fields, remove=first).said


def test_a_student_sees_only_their_own_pages_and_only_once_released(school, site):
    owner, other = site.student("s1"), site.student("s2")
    assert owner.client.get(f"{owner.base}/marked-page?digest=sample").status_code == 404
    school.run("release out --yes --cut-off")
    assert COMMENT in owner.open()
    assert has_pin(owner.client.get(f"{owner.base}/marked-page?digest=sample").data)
    assert other.client.get(f"{other.base}/marked-page?digest=sample").status_code == 404


def test_a_sheet_that_format_1_kept_no_picture_of_is_not_offered(school, serve):
    Path("out").mkdir()
    shutil.copy(Path(__file__).parents[1] / "data/records/format-1-term-best.sqlite", "out/record.sqlite")
    page = serve().page("/student?student=scanned")
    assert ("data:image" in page, "/student/page" in page) == (True, False)


def ask(student, part="2g", text="See <line> two."):
    return student.client.post(f"{student.base}/second-look", data={"part": part, "text": text}).status_code


def test_a_student_asks_once_within_the_period_and_sees_the_reply(school, site, monkeypatch):
    student = site.student("s1")
    assert ask(student) == 404
    school.run("release out --yes --cut-off")
    assert (ask(student), "second look" in student.open()) == (409, False)
    school.run("release out --relook-days 7")
    assert "Ask for a second look at 2g" in student.open()
    assert [ask(student), ask(student), ask(student, text="Again."), ask(student, "9")] == [
        303,
        303,
        409,
        409,
    ]
    teacher = Desk(site).open("/requests")
    assert "See &lt;line&gt; two." in teacher.text
    form, before = teacher.fields, school.scores()["s1"]
    assert teacher.post("/requests", **form, text="So it is.", points="9").status == 422
    given = school.grade()["s1"]["parts"][-1]["detail"]
    teacher.post("/requests", **form, text="So it is.", points="2")
    assert school.grade()["s1"]["parts"][-1]["detail"] == f"{given}; So it is."
    assert teacher.post("/requests", **form, text="No.").status == 409
    assert ("So it is." in student.open(), school.scores()["s1"]) == (True, 10)
    school.run("appeal out s1 -o appeal.pdf")
    assert "Reply: So it is." in text_of("appeal.pdf")
    teacher.undo()
    assert ("Not answered yet" in student.open(), school.scores()["s1"]) == (True, before)
    monkeypatch.setattr(returned, "now", lambda: datetime.now(UTC) + timedelta(days=7, minutes=1))
    assert ask(student, "1") == 409
