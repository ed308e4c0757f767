"""Photos and PDFs of a student's working."""

import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from PIL import ExifTags, Image

import examgen
from examgen.record.connection import Record
from examgen.record.page_images import page_image
from examgen.results.ledger import Ledger
from examgen.results.scanned import pages_of
from tests.web.sites import JSON, MIXED


def picture(kind="JPEG", shade=200, size=(400, 300), mode="L", **options):
    file = BytesIO()
    Image.new(mode, size, shade).save(file, kind, **options)
    return file.getvalue()


def pdf(pages):
    more = [Image.new("L", (210, 297), 10 * page) for page in range(1, pages)]
    return picture("PDF", 0, (210, 297), save_all=True, append_images=more)


def send(student, *files, **fields):
    student.open()
    data = {"paper": student.code, "files": [(BytesIO(file), "mine.jpg") for file in files], **fields}
    return student.client.post(f"{student.base}/working", data=data, headers=JSON)


def stored(problem=None):
    with Record("out") as record:
        ledger = Ledger(record)
        return {
            page.digest: page_image(record, page)
            for page in pages_of(ledger.dossier(ledger.seat("s1")), problem)
        }


@pytest.fixture
def site(school, serve, at):
    school.start(MIXED, "[late]\ndue = 2030-03-01T10:00:00Z\npenalty = 0.1")
    at(0)
    return serve()


def test_a_photo_is_kept_upright_and_without_its_place_until_the_student_is_erased(school, site):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Sample camera"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    student = site.student("s1")
    assert send(student, picture(exif=exif, comment="Sample street"), problem="3").status_code == 303
    ((digest, image),) = stored(3).items()
    assert not stored(1)
    kept = Image.open(BytesIO(image))
    assert (kept.size, dict(kept.getexif())) == ((300, 400), {})
    assert b"Sample" not in image
    assert student.client.get(f"{student.base}/working/{digest}").data == image
    assert student.client.get(f"{site.student('s2').base}/working/{digest}").status_code == 404
    assert [part["id"] for part in school.grade()["s1"]["parts"] if part.get("review")] == ["3"]
    assert student.saves({"1c": "1"})
    examgen.erase("out", "s1")
    with closing(sqlite3.connect("out/record.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM page_images").fetchone() == (0,)


def test_pages_are_added_and_removed_while_the_paper_is_open_and_late_ones_are_late(site, at):
    student = site.student("s1")
    send(student, pdf(2), picture("PNG", (0, 0, 0, 0), mode="RGBA"))
    assert [Image.open(BytesIO(image)).getpixel((50, 50)) // 10 for image in stored().values()][::2] == [
        0,
        25,
    ]
    at(61)
    assert "are on time" in student.save({}).json["lateness"]
    send(student, remove=next(iter(stored())))
    assert len(stored()) == 2
    assert "is late" in student.save({}).json["lateness"]
    student.hand_in()
    assert "no longer open" in send(student, picture()).json["error"]
    assert len(stored()) == 2


def test_what_is_past_a_limit_or_unreadable_is_refused_whole(site, monkeypatch):
    student = site.student("s1")
    for files, cause in [
        ([picture(), b"not a picture"], "mine.jpg is not a JPEG"),
        ([pdf(21)], "more than 20 pages"),
        ([picture("PNG", 1, (11_000, 11_000), "1")], "more than 110 megapixels"),
        ([], "Choose a file"),
    ]:
        assert cause in send(student, *files).json["error"]
    monkeypatch.setattr("examgen.web.working.LARGEST_UPLOAD", 10_000)
    assert "MB" in send(student, bytes(20_000)).json["error"]
    assert not stored()
    monkeypatch.setattr("examgen.results.uploads.MOST_PAGES", 1)
    send(student, picture())
    assert "more than 1 pages" in send(student, picture(shade=9)).json["error"]
    assert len(stored()) == 1
