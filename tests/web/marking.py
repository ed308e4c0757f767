"""A marker at the marking screen, through Flask's test client."""

import html
import re
from io import BytesIO

from PIL import Image

import examgen
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.page_images import ScannedPage, add_images
from tests.web.sites import ESSAY

RUBRIC = """rubric = [
    { text = "Defines it", points = 1 },
    { text = "Gives a remedy", points = 3 },
    { text = "Confuses the two sets", points = -0.5 },
]
"""
QUESTIONS = ESSAY + RUBRIC + '[[problem]]\ntype = "linear-regression"\nworking = 2\n'


def sit(school, top="", ids=("s1", "s2", "s3"), essay="{} thinks so."):
    """Everyone has the 8 automatic points. Parts 1 and 2g await a person."""
    keys = school.start(QUESTIONS, top, ids)
    school.grade([row | {"1": essay.format(id)} for id, row in keys.items()])
    return keys


def scanned_page(student, problems=(2,), digest="sample", number=1):
    """A black page, so that whatever is drawn on it shows."""
    page, image = ScannedPage(number, digest, "sample.pdf", problems=problems), BytesIO()
    Image.new("L", (420, 594)).save(image, "JPEG", comment=f"page of {student}")
    with Record("out") as record, record.transaction():
        value = {"answers": {}, "sheets": [page]}
        entries.append(record, [Entry("scan", student, 1, value=value, source="scan")])
        add_images(record, [(page, image.getvalue())])


class Desk:
    """Without a name, the teacher's. It sends the forms of the page that it saw last."""

    def __init__(self, site, name="", questions=""):
        self.base, self.client = site.base, site.teacher
        if name:
            self.client = site.app.test_client()
            team = examgen.markers("out", {name: questions}, url="http://localhost")
            self.client.get(next(marker.link for marker in team if marker.name == name))
        self.open("/marking")
        self.token = self.fields["form_token"]

    def _see(self, response):
        self.status, self.said = response.status_code, html.unescape(response.text)
        if self.status == 200:
            self.text = response.text
        return self

    def open(self, path):
        return self._see(self.client.get(f"{self.base}{path}", follow_redirects=True))

    def post(self, path, **fields):
        data = {"form_token": self.token} | fields
        return self._see(self.client.post(f"{self.base}{path}", data=data, follow_redirects=True))

    @property
    def fields(self):
        found = dict(re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.text))
        return {name: html.unescape(value) for name, value in found.items() if name not in ("item", "back")}

    @property
    def student(self):
        return self.fields.get("student")

    @property
    def items(self):
        return re.findall(r'form="decision" name="item" value="(.+?)"', self.text)

    def give(self, *places, **fields):
        return self.post("/review", **self.fields | {"item": [self.items[at - 1] for at in places]} | fields)

    def edit(self, place, text, points, **fields):
        item = self.items[place - 1] if place else ""
        return self.post("/review/item", **self.fields, item=item, text=text, points=points, **fields)

    @property
    def action(self):
        return re.search(r'name="action" value="(\d+)"', self.text)[1]

    def undo(self, action=None):
        return self.post("/undo", action=action or self.action, back="teacher.review.queue")
