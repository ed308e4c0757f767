"""Markers work through a large class on the real server, while other students save. All on loopback.

python -m benchmarks.marking [--students 2000] [--scripts 60] [--keep FOLDER]
"""

import argparse
import html
import json
import re
import shutil
import statistics
import subprocess
import time
from collections import defaultdict
from io import BytesIO
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event, Thread
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
from PIL import Image

import examgen
from benchmarks.measuring import EXAMGEN
from examgen.exam.student import Student
from examgen.record import entries
from examgen.record.addresses import exam_numbers
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.page_images import ScannedPage, add_images
from examgen.tables.writer import write_table

TYPES = ("linear-regression", "logistic-regression", "naive-bayes", "decision-tree", "svm")
ESSAYS = 10
LATE = "late"
"""The student who is still online."""
TARGET_SECONDS = 0.2
PAGES = ("", "/marking", "/gradebook", "/history", "/requests", "/release")


def make_class(folder, students, scanned):
    """Each has 15 parts to mark, and a fifth of their numbers wrong. The first `scanned` have a page."""
    problems = [f'type = "{name}"\nworking = 2' for name in TYPES]
    problems += [f'type = "fixed"\ntext = "Explain idea {number}."' for number in range(ESSAYS)]
    (folder / "exam.toml").write_text("".join(f"[[problem]]\n{p}\n" for p in problems), encoding="utf-8")
    roster = [Student(f"s{number}", f"Sample Student {number}") for number in range(students)]
    examgen.generate(folder / "exam.toml", [*roster, Student(LATE)], folder, pdf=False, jobs=1)
    rng, rows = Random(0), []
    for paper in examgen.keys(folder, steps=False):
        keys = {part["id"]: part["key"] for p in paper["problems"] for part in p["parts"] if part["key"]}
        texts = (key.replace("1", "2") if rng.random() < 0.2 else key for key in keys.values())
        rows += [[paper["student"], *texts]] * (paper["student"] != LATE)
    write_table(folder / "sheet.csv", [["student", *keys], *rows])
    examgen.grade(folder, [folder / "sheet.csv"], pdf=False, jobs=1)
    picture, page = BytesIO(), ScannedPage(1, "sample", "", problems=list(range(1, len(TYPES) + 1)))
    Image.effect_noise((1260, 1782), 6).save(picture, "JPEG", quality=60)
    with Record(folder) as record, record.transaction():
        for student in roster[:scanned]:
            entries.append(record, [Entry("scan", student.id, 1, value={"answers": {}, "sheets": [page]})])
            add_images(record, [(page, picture.getvalue())])


class Visitor:
    def __init__(self, link):
        self.opener, self.link = build_opener(ProxyHandler({}), HTTPCookieProcessor()), link
        self.open(link)

    def fetch(self, address, body=None, **headers):
        with self.opener.open(Request(urljoin(self.link, address), body, headers)) as response:
            return response.read()

    def open(self, address, fields=None):
        """With the pictures of the student's pages."""
        self.page = self.fetch(address, fields and urlencode(fields).encode()).decode()
        for picture in re.findall(r'<img src="(/.+?)"', self.page):
            self.fetch(html.unescape(picture))

    def form(self, **fields):
        shown = dict(re.findall(r'<input type="hidden" name="(\w+)" value="(.*?)"', self.page))
        return shown | {"item": re.search(r'name="item" value="(.+?)"', self.page)[1]} | fields


def keep_saving(link, base, note, stop):
    student = Visitor(link)
    state = json.loads(re.search(r"data-state='(.*?)'", student.page)[1])
    for number in count(1):
        write = {"box": "15", "text": str(number), "writer": "a1b2c3d4", "count": number, "saw": {}}
        body = json.dumps({"paper": state["paper"], "since": state["revision"], "writes": [write]}).encode()
        start = time.perf_counter()
        student.fetch(base, body, **{"Content-Type": "application/json", "Accept": "application/json"})
        note(time.perf_counter() - start)
        if stop.wait(0.15):
            return


def measure(folder, server, url, scripts):
    waits, costs, phase, stop = defaultdict(list), defaultdict(list), ["nothing else"], Event()
    with Record(folder) as record:
        (number,) = exam_numbers([record])
    base, late = f"/teacher/{number}", examgen.links(folder, url=url)[LATE]

    def timed(name, job, *arguments):
        cpu, start = sum(server.cpu_times()[:2]), time.perf_counter()
        outcome = job(*arguments)
        waits[name].append(time.perf_counter() - start)
        costs[name].append(sum(server.cpu_times()[:2]) - cpu)
        return outcome

    def note(seconds):
        waits[f"a student's save, with {phase[0]}"].append(seconds)

    links = [member.link for member in examgen.markers(folder, {"Sample A": "", "Sample B": ""}, url=url)]
    saver = Thread(target=keep_saving, args=(late, f"{late}/{number}/save", note, stop))
    saver.start()
    try:
        time.sleep(5)
        phase[0] = "the class being marked"
        teacher = timed(
            "first overview", Visitor, (folder / "teacher-link.txt").read_text(encoding="utf-8").strip()
        )
        timed("first list of questions", teacher.open, f"{base}/marking")
        phase[0] = "markers at work"
        markers = list(map(Visitor, links))
        for marker in markers:
            marker.open(f"{base}/review?question=5i")
        for turn in range(scripts):
            marker = markers[turn % 2]
            timed("mark, and the next script", marker.open, f"{base}/review", marker.form())
        timed("edit an item", marker.open, f"{base}/review/item", marker.form(text="Edited", points="0.5"))
        for page in PAGES * 3:
            timed(f"teacher's {page[1:] or 'overview'}", teacher.open, base + page)
    finally:
        stop.set()
        saver.join()
    return waits, costs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--scripts", type=int, default=60, help="How many to mark.")
    parser.add_argument("--keep", type=Path, help="Make the class here, or take it from here.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        made, folder = options.keep or Path(scratch, "class"), Path(scratch, "served")
        if not made.exists():
            made.mkdir()
            make_class(made, options.students, options.scripts + 2)
        shutil.copytree(made, folder)
        with psutil.Popen(
            [EXAMGEN, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = re.search(r"http://127.0.0.1:\d+", server.stdout.readline())[0]
                waits, costs = measure(folder, server, url, options.scripts)
            finally:
                server.kill()
    print(f"{'':48}{'times':>6}{'median ms':>11}{'95th ms':>9}{'median / target':>17}{'server CPU ms':>15}")
    for name, own in waits.items():
        median, high = statistics.median(own), sorted(own)[int(0.95 * len(own))]
        cpu = f"{1000 * statistics.fmean(costs[name]):.0f}" if name in costs else ""
        print(
            f"{name:48}{len(own):6}{1000 * median:11.0f}{1000 * high:9.0f}{median / TARGET_SECONDS:17.2f}{cpu:>15}"
        )
    print(f"Load {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores.")


if __name__ == "__main__":
    main()
