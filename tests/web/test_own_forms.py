"""Every form of a teacher's own question, on a shuffled paper in the browser and on the practice site."""

import re
import shutil
from pathlib import Path

EXAMS = Path(__file__).parents[1] / "data" / "exams"


def boxes_for(part):
    """Fill a part's boxes with its key, as the page posts them."""
    cells = re.findall(r"[^\[\], ]+", part["key"])
    if part["kind"] == "selection":
        return ["", *cells]
    return cells if part["kind"] in ("vector", "matrix", "matching", "ordering") else part["key"]


def test_each_student_s_boxes_take_their_own_paper_s_keys(school, serve):
    shutil.copy(EXAMS / "bank.toml", ".")
    problems = (EXAMS / "forms.toml").read_text(encoding="utf-8").partition('seed = "sample"')[2]
    school.start(problems, "shuffle = true", ("s1", "s2"))
    served = serve()
    for paper in school.json("keys out"):
        parts = [part for problem in paper["problems"] for part in problem["parts"] if part["key"]]
        browser = served.student(paper["student"])
        saved = browser.save({part["id"]: boxes_for(part) for part in parts})
        assert {reading["status"] for reading in saved.json["read"].values()} == {"read"}
        page = browser.open()
        for part in (part for part in parts if part["kind"] in ("matching", "ordering")):
            chosen = re.findall(rf'<select name="{part["id"]}".*?value="(\w)" selected', page)
            assert chosen == boxes_for(part)
    assert set(school.scores().values()) == {29}


def test_the_queue_asks_about_a_word_once(school, serve):
    school.start('[[problem]]\ntype = "fixed"\npoints = 2\ntext = "The ____ rule."\nanswer = "chain"\n')
    school.grade([{"student": id, "1": word} for id, word in (("s1", "Chaining"), ("s2", "chaining"))])
    served = serve()
    page = served.page("/review")
    assert "0 of 2 marked" in page and "2 students wrote this" in page
    served.post("/review", student="s1", part="1", sitting="1", writers="2", quick="2")
    assert school.scores([{"student": "s3", "1": "CHAINING"}], name="late.csv") == {"s1": 2, "s2": 2, "s3": 2}
