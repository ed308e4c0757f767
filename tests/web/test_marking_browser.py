"""Two markers take a scanned class to its release, in Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import examgen
from benchmarks.scan_class import cells_of
from examgen.record import papers
from examgen.record.connection import Record
from examgen.scan import scan
from tests.scripts import right_answers, scanned_script
from tests.web.sites import mailed_links, running, teacher_link

pytestmark = [pytest.mark.browser, pytest.mark.cjk]

MOST_KEYSTROKES = 40
STUDENTS = ("s1", "s2")
WRITTEN = {"6": "AC", "7": "ABC", "12": "gain ratio", "13": "chain; minus", "15": "Pruning stops early."}

MEASURE = """box => {
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = getComputedStyle(box).font;
    return [box.clientWidth / 2, ruler.measureText("0").width];
}"""


class Marker:
    """Counts every key and every click."""

    def __init__(self, page, link):
        self.page, self.strokes = page, 0
        page.goto(link)

    def type(self, text):
        self.strokes += len(text)
        self.page.keyboard.type(text)

    def press(self, key):
        self.strokes += 1
        self.page.keyboard.press(key)

    def go(self, key):
        with self.page.expect_navigation():
            self.press(key)

    def click(self, target, **options):
        self.strokes += 1
        target.click(**options)

    def mend(self, box, written):
        read = box.input_value()
        if len(read) != len(written):
            self.click(box, position={"x": 5, "y": 10})
            return self.type(written)
        middle, step = box.evaluate(MEASURE)
        for at in (at for at, digit in enumerate(written) if digit != read[at]):
            self.click(box, position={"x": middle + step * (at + 0.5 - len(read) / 2), "y": 10})
            self.type(written[at])
        return None

    def check_boxes(self, truth):
        for card in self.page.locator(".boxes li").all():
            box, written = card.locator("input").first, truth[card.get_attribute("data-box")]
            self.mend(box, written)
            assert box.input_value() == written
        self.press("Escape")
        self.go("a")

    def mend_misread(self, truth, student):
        """The scanner now and then settles a box wrongly. Here that is one with a single number."""
        for row in self.page.locator(".automatic tr:has(.wrong) details").all():
            written, read = truth[f"{student} {row.get_attribute('data-part')} 0"], row.inner_text().strip()
            if read != written:
                self.click(row.locator("summary"))
                expect(row.locator("[name=text]")).to_be_focused()
                self.type(written)
                return self.go("Enter")
        return None

    def mark_working(self, part):
        """The second step is missing in each. The SVM has only the first, and gets a comment."""
        if part == "20i":
            self.type("1")
            self.click(self.page.locator(".sheet img").first)
            self.type("KKT")
            self.go("Enter")
            expect(self.page.locator("#total")).to_have_text("0.8")
        else:
            self.press("Shift+Digit2")
        self.go("Enter")

    def step(self, truth, marked):
        """Do one screen's work. Returns whether there was any."""
        page = self.page
        if page.locator(".boxes").count():
            self.check_boxes(truth)
        elif page.locator(".panes").count():
            script = page.locator(".panes").get_attribute("data-script")
            marked.append(script)
            expect(page.locator(".sheet img").first).not_to_have_js_property("naturalWidth", 0)
            self.mend_misread(truth, script.split()[0])
            if script.startswith("s2") and page.locator(".items li").count():
                self.mark_working(script.split()[-1])
            else:
                self.go("f")
        elif page.locator(".invitation").count():
            self.go("Enter")
        else:
            return False
        return True


def scanned_class():
    """Returns what stands in each box. The second student has 21c wrong."""
    truth, files = {}, []
    for seed, student in enumerate(STUDENTS):
        answers = right_answers("out", student) | WRITTEN | ({"21c": "987"} if seed else {})
        files.append(scanned_script("out", student, answers, Path(f"{student}.pdf"), seed=20 * seed))
        with Record("out") as record:
            code = next(code for code, head in papers.issued(record).items() if head.owner == student)
            for problem, variant in zip(record.exam.problems, papers.variants(record, code), strict=True):
                for part in (part for part in problem.parts if not part.kind.by_hand):
                    typed = answers[part.id]
                    cells = cells_of(typed, variant.keys[part.name]) if part.kind.numeric else [typed]
                    truth |= {f"{student} {part.id} {box}": cell for box, cell in enumerate(cells)}
    scan("out", files, jobs=1)
    return truth


def test_from_scanned_pages_to_the_release(device, school):
    shutil.copy(Path(__file__).parents[1] / "data/exams/final.toml", "exam.toml")
    school.roster(STUDENTS)
    school.generate("-j 1")
    truth, marked = scanned_class(), []
    with running("out") as server:
        team = examgen.markers("out", {"Sample A": "1-18", "Sample B": "15-21"}, url=server.url)
        markers = [Marker(device(1440), member.link) for member in team]
        while sum(marker.step(truth, marked) for marker in markers):
            pass
        teacher = device(1440)
        teacher.goto(teacher_link())
        teacher.get_by_role("link", name="发布").click()
        teacher.locator("main button.primary").click()
        expect(teacher.get_by_role("status")).to_contain_text("2")
        teacher.goto(mailed_links()["s2"])
        expect(teacher.locator(".returned li")).to_have_text("KKT")
    assert len(marked) == len(set(marked)) == 11 * len(STUDENTS)
    assert {action.author for action in examgen.history("out") if action.kind == "override"} == {
        "Sample A",
        "Sample B",
    }
    print(sum(marker.strokes for marker in markers) / len(STUDENTS), "keystrokes a script")
    assert sum(marker.strokes for marker in markers) <= MOST_KEYSTROKES * len(STUDENTS)
    results = school.grade()
    assert results["s1"]["score"] == 100
    lost = {part["id"]: part["points"] for part in results["s2"]["parts"] if part["verdict"] != "right"}
    assert lost == {"16g": 1.6, "17g": 1.2, "18g": 1.2, "19g": 2.6, "20i": 0.8, "21c": 0, "21i": 1.6}
