import re
import shutil

import pypdfium2
import pytest
import zxingcpp

import examgen
from tests.school import CHOICE, rows_of
from tests.web.sites import typed_by

URL = "https://exams.example.edu"


def test_the_sheet_has_a_lasting_link_and_the_email_of_each_student(school):
    school.exam()
    school.table(
        "roster.csv", [{"id": id, "name": f"Sample {id}", "E-mail": f"{id}@example.edu"} for id in "ab"]
    )
    school.generate()
    assert "--url" in school.refusal("links out")
    school.run(f"links out --url {URL}/")
    rows = rows_of("out/links.csv")
    assert [row["email"] for row in rows] == ["a@example.edu", "b@example.edu"]
    assert all(re.fullmatch(rf"{URL}/s/[0-9a-f]{{32}}", row["link"]) for row in rows)
    assert examgen.links("out", url=URL) == {row["id"]: row["link"] for row in rows}
    school.generate(folder="twin")
    assert examgen.links("twin", url=URL)["a"] != rows[0]["link"], "the seed must not give the links away"


def test_one_link_opens_all_of_a_students_exams_and_outlives_the_first(school, serve):
    school.start(folder="week1")
    mailed = examgen.links("week1", url="http://localhost")["s1"]
    school.start(CHOICE, "anonymous = true", ids=["s1", "s4"], folder="week2")
    site = serve("week1", "week2")
    both = site.student("s1", 2)
    assert both.link == mailed
    assert both.client.get(mailed).text.count('class="card"') == 2
    both.save({"1": "A"})
    assert sorted(school.scores(folder="week2").values(), key=str) == [2, None]
    assert site.student("s2").client.get(site.student("s2", 2).base).status_code == 404
    assert "Which is" in serve("week2").app.test_client().get(mailed).text


def test_an_exam_keeps_its_address_whatever_else_is_served(school, serve):
    school.start(folder="week1")
    school.start(CHOICE, folder="week2")
    typing = serve("week1", "week2").student("s1", 2)
    typing.open()
    shutil.copytree("week2", "copy")
    for folders in (["copy", "week2", "week1"], ["week2"]):
        site = serve(*folders)
        assert len(set(site.numbers)) == len(folders)
        assert site.student("s1", folders.index("week2") + 1).base == typing.base
    typing.client = site.app.test_client()
    typing.save({"1": "B"})
    assert typed_by(school, "s1", "week2") == {"1": "B"}
    by_place = typing.client.get(f"{typing.link}/1")
    assert by_place.status_code == 404
    assert "Which is" not in by_place.text
    assert site.teacher.get("/teacher/1").status_code == 404


def test_someone_added_to_a_second_exam_keeps_their_link(school, serve):
    school.start(folder="week1")
    school.start(CHOICE, ids=["s2"], folder="week2")
    student = serve("week1", "week2").student("s1", 2)
    school.roster(["s1", "s2"])
    school.generate(folder="week2")
    student.save({"1": "B"})
    assert typed_by(school, "s1", "week2") == {"1": "B"}


def test_two_classes_with_the_same_ids_are_refused(school):
    school.start(folder="one")
    school.table("roster.csv", [{"id": "s1", "name": "Sample Other"}])
    school.generate(folder="two")
    assert "'s1' is Sample s1 in one but Sample Other in two" in school.refusal(f"links one two --url {URL}")


def test_a_renewed_link_stops_working_at_once_in_every_exam(school, serve):
    school.start(folder="week1")
    school.generate(folder="week2")
    site = serve("week1", "week2")
    old = site.student("s1", 2)
    old.save({"1c": "7"})
    school.run(f"links week1 --url {URL} --renew s1")
    assert old.save({"1c": "8"}).status_code == 404
    assert 'value="7"' in site.student("s1", 2).open()
    assert "Did you mean" in school.refusal(f"links week1 --url {URL} --renew ss1")


def test_the_qr_code_on_a_paper_is_its_students_link(school):
    school.start(CHOICE, f'[online]\nurl = "{URL}"\nqr = true', options="")
    with pypdfium2.PdfDocument("out/papers/s2.pdf") as pdf:
        codes = zxingcpp.read_barcodes(pdf[0].render(scale=3).to_pil())
    assert [code.text for code in codes if "/" in code.text] == [examgen.links("out")["s2"]]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("qr = true", "`qr` needs `url`"),
        ('url = "exams.example.edu"', "should be an address"),
        ("opens = 2030-03-02\ncloses = 2030-03-01", "must come after"),
        ("close = 2030-03-01", "Did you mean 'closes'"),
    ],
)
def test_a_bad_online_table_is_explained(school, table, cause):
    school.exam(top=f"[online]\n{table}")
    assert cause in school.refusal("generate exam.toml --count 1 --no-pdf")


def test_extra_time_for_an_unknown_student_is_refused(school):
    school.start(top="[online]\nextra_time = { ss1 = 10 }")
    assert "'ss1', who is not on the roster. Did you mean 's1'?" in school.refusal(f"links out --url {URL}")
