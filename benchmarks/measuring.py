"""Runs whole commands, and measures them with all their worker processes."""

import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil

from examgen.exam.exam_file import read_settings
from examgen.marking.simulation import Simulator
from examgen.record import papers
from examgen.record.connection import RECORD, Record
from examgen.tables.writer import write_table

EXAMGEN = str(Path(sys.executable).with_name("examgen"))
EXAMS = Path(__file__).parents[1] / "tests/data/exams"
CORE_TYPES = [problem.type for problem in read_settings(EXAMS / "core.toml").problem]


def report(work, ratio, goal, detail):
    print(f"| {work} | {ratio} | {goal} | {detail} |", flush=True)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    print_file: float = 0
    """The seconds until print.pdf was whole."""


def measure(*command, cwd=None):
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)))

    def children_cpu():
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    watcher = threading.Thread(target=watch)
    watcher.start()
    cpu, start = children_cpu(), time.perf_counter()
    with tempfile.TemporaryFile() as output:
        code = subprocess.call(list(map(str, command)), cwd=cwd, stdout=output, stderr=output)
        wall = time.perf_counter() - start
        ended.set()
        watcher.join()
        if code:
            output.seek(0)
            raise SystemExit(output.read().decode()[-2000:])
    return Cost(wall, children_cpu() - cpu, peak / 2**20)


class Class:
    """An exam with a new random seed, or else the text of an `exam` file, and its roster."""

    def __init__(self, folder, students, types=CORE_TYPES, language="en", exam="", program=EXAMGEN, seed=""):
        self.students, self.program = students, program
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.out = self.folder / "out"
        problems = "".join(f'[[problem]]\ntype = "{name}"\n' for name in types)
        text = re.sub(r"(?m)^seed = .*\n", "", exam) or f'language = "{language}"\n{problems}'
        head = f'seed = "{seed or secrets.token_hex(8)}"\n'
        (self.folder / "exam.toml").write_text(head + text, encoding="utf-8")

    def run(self, *arguments):
        return measure(self.program, *arguments, cwd=self.folder)

    def generate(self, *options):
        rows = [(f"s{n:05}", f"Sample Student {n}") for n in range(self.students)]
        write_table(self.folder / "roster.csv", [("id", "name"), *rows])
        start, print_file = time.time(), self.out / "print.pdf"
        cost = self.run("generate", "exam.toml", "--roster", "roster.csv", "-o", "out", *options)
        return cost._replace(print_file=print_file.stat().st_mtime - start) if print_file.exists() else cost

    def sit(self):
        """Writes sheet.csv, in which a third of the answers are wrong. Returns a sample of (key, answer)."""
        rng, rows, sample = Random(0), [], []
        copy = Path(tempfile.mkdtemp(dir=self.folder))  # Opening an older version's record would upgrade it.
        shutil.copy(self.out / RECORD, copy)
        with Record(copy) as record:
            exam = record.exam
            for code, head in papers.issued(record).items():
                sheet = {}
                for problem, variant in zip(exam.problems, papers.variants(record, code), strict=True):
                    student = Simulator(problem, variant, rng)
                    answers = student.rounding()
                    for part in problem.on(variant).parts:
                        if part.id in answers and rng.random() < 1 / 3:
                            answers[part.id] = student.slipped_text(part)
                    if len(sample) < 3000:
                        sample += zip(student.exact().values(), answers.values(), strict=True)
                    sheet |= answers
                rows.append([head.owner, *(sheet.get(id, "") for id in exam.parts)])
        write_table(self.folder / "sheet.csv", [["student", *exam.parts], *rows])
        self.answers = len(rows) * len(exam.parts)
        return sample
