"""Exams served to Flask's test client, and by the real command."""

import json
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import examgen
from examgen.record.addresses import exam_numbers
from examgen.record.connection import Record
from examgen.record.entries import Entry, append
from examgen.web.app import exam_app
from examgen.web.teacher_link import TeacherKey
from tests.school import CHOICE, REGRESSION, rows_of

SECRET = "0123456789abcdef" * 2
JSON = {"Accept": "application/json"}
ESSAY = '[[problem]]\ntype = "fixed"\ntext = "Explain overfitting."\npoints = 4\n'
SVM = '[[problem]]\ntype = "svm"\n'
MIXED = REGRESSION + CHOICE + ESSAY


class Site:
    def __init__(self, course):
        self.folders = [served.folder for served in course.exams]
        self.numbers = [served.number for served in course.exams]
        self.base = f"/teacher/{self.numbers[0]}"
        self.app = exam_app(course, TeacherKey(SECRET), "http://localhost")
        self.teacher = self.app.test_client()
        self.teacher.get(f"/teacher/key/{SECRET}")

    def student(self, id, place=1):
        link = examgen.links(self.folders, url="http://localhost")[id]
        return Browser(self.app.test_client(), link, self.numbers[place - 1])

    def page(self, path):
        response = self.teacher.get(f"{self.base}{path}", follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, path, **fields):
        token = re.search(r'name="form_token" value="(.+?)"', self.page(""))[1]
        return self.teacher.post(
            f"{self.base}{path}", data={"form_token": token, **fields}, follow_redirects=True
        )


class Browser:
    """Sends what a page's script would."""

    def __init__(self, client, link, number):
        self.client, self.link, self.base = client, link, f"{link}/{number}"
        self.code = None

    def open(self):
        text = self.client.get(self.base).text
        self.state = json.loads(re.search(r"data-state='(.*?)'", text)[1])
        self.code, self.writer, self.count = self.state["paper"], secrets.token_hex(4), 0
        self.boxes = list(dict.fromkeys(re.findall(r'data-box="(.*?)"', text)))
        return text

    def start(self):
        self.client.post(f"{self.base}/start")
        return self.open()

    def type(self, texts, **options):
        """Write to boxes, by name."""
        if not self.code:
            self.open()
        writes = []
        for box, text in texts.items():
            self.count += 1
            held = self.state["parts"].get(box.partition("/")[0], {}).get(box, {"versions": []})
            saw = {writer: count for writer, count, _ in held["versions"][:1]}
            writes.append({"box": box, "text": text, "writer": self.writer, "count": self.count, "saw": saw})
        body = {"paper": self.code, "since": self.state["revision"], "writes": writes}
        response = self.client.post(f"{self.base}/save", json=body, **{"headers": JSON} | options)
        if "parts" in (response.json or ()):
            self.state["parts"] |= response.json["parts"]
            self.state["revision"] = response.json["revision"]
        return response

    def save(self, answers, **options):
        """Write whole parts: a text as one line, or a list of cells, or "" and the choices to tick."""
        if not self.code:
            self.open()
        texts = {}
        for part, answer in answers.items():
            own = [box for box in self.boxes if box.startswith(f"{part}/")]
            if not isinstance(answer, list):
                texts |= dict.fromkeys(own, "") | {part: answer}
            elif f"{part}/{{}}" in own:
                texts |= dict.fromkeys(own, "") | {f"{part}/{tick}": tick for tick in answer if tick}
            else:
                texts |= dict(zip(own or [part], answer, strict=True))
        return self.type(texts, **options)

    def saves(self, answers):
        """Say whether the server took them."""
        reply = self.save(answers).json
        return (reply["phase"], reply["paper"]) == ("open", self.code)

    def hand_in(self):
        fields = hidden_fields(self.client.get(f"{self.base}/hand-in").text)
        return self.client.post(f"{self.base}/hand-in", data=fields, follow_redirects=True).text


def hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(paper|version)" value="(.*?)"', page))


def without_chance_digits(page):
    """A link's random token and a time's microseconds can hold a short key by accident."""
    return re.sub(r"/s/[0-9a-f]{32}|:\d\d\.\d{6}\+00:00", "", page)


def answers_in(row):
    return {part: typed for part, typed in row.items() if part not in ("student", "paper")}


def scanned(row, changes, crops=None):
    with Record("out") as record:
        answers = answers_in(row) | changes
        append(
            record,
            [Entry("scan", row["paper"], 1, value={"answers": answers, "sheets": []}, source="scan")],
            crops,
        )


def typed_by(school, student, folder="out"):
    return {part["id"]: part["typed"] for part in school.grade(folder=folder)[student]["parts"]}


@contextmanager
def running(*arguments, port=0, before="pass"):
    """`examgen serve` on a loopback port. `before` is Python to run first. Its messages are in `server.log`."""
    command = [
        sys.executable,
        "-c",
        f"{before}; from examgen.cli import main; main()",
        "serve",
        *arguments,
        "--port",
        str(port),
    ]
    with (
        Path("server.log").open("ab") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8") as process,
    ):
        try:
            process.said = ""
            while "Ctrl+C" not in process.said:
                line = process.stdout.readline()
                assert line, Path("server.log").read_text(encoding="utf-8")
                process.said += line
            process.url, process.port = re.search(r"(http://127.0.0.1:(\d+))", process.said).groups()
            yield process
        finally:
            process.kill()


def mailed_links(folder="out"):
    return {row["id"]: row["link"] for row in rows_of(f"{folder}/links.csv")}


def number_of(folder="out"):
    with Record(folder) as record:
        return exam_numbers([record])[0]


def teacher_link(folder="out"):
    return Path(folder, "teacher-link.txt").read_text(encoding="utf-8").strip()
