"""Runs whole commands, and measures them with all their worker processes."""

import secrets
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

from examgen.exam.settings import read_settings
from examgen.marking.simulation import Simulator
from examgen.record import papers
from examgen.record.connection import Record
from examgen.tables.writer import write_table

EXAMGEN = str(Path(sys.executable).with_name("examgen"))
CORE_TYPES = [
    problem.type
    for problem in read_settings(Path(__file__).parents[1] / "tests/data/exams/core.toml").problem
]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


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
    """An exam with a new random seed, and its roster."""

    def __init__(self, folder, students, types=CORE_TYPES, language="en"):
        self.students = students
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.out = self.folder / "out"
        problems = "".join(f'[[problem]]\ntype = "{name}"\n' for name in types)
        head = f'seed = "{secrets.token_hex(8)}"\nlanguage = "{language}"\n'
        (self.folder / "exam.toml").write_text(head + problems, encoding="utf-8")

    def run(self, *arguments):
        return measure(EXAMGEN, *arguments, cwd=self.folder)

    def generate(self, *options):
        rows = [(f"s{n:05}", f"Sample Student {n}") for n in range(self.students)]
        write_table(self.folder / "roster.csv", [("id", "name"), *rows])
        return self.run("generate", "exam.toml", "--roster", "roster.csv", "-o", "out", *options)

    def sit(self):
        """Writes sheet.csv, in which a third of the answers are wrong. Returns a sample of (key, answer)."""
        rng, rows, sample = Random(), [], []
        with Record(self.out) as record:
            exam = record.exam
            for code, head in papers.issued(record).items():
                sheet = {}
                for problem, variant in zip(exam.problems, papers.variants(record, code), strict=True):
                    student = Simulator(problem, variant, rng)
                    answers = student.rounding()
                    for part in problem.parts:
                        if rng.random() < 1 / 3:
                            answers[part.id] = student.slipped_text(part)
                    if len(sample) < 3000:
                        sample += zip(student.exact().values(), answers.values(), strict=True)
                    sheet |= answers
                rows.append([head.owner, *sheet.values()])
        write_table(self.folder / "sheet.csv", [["student", *exam.parts], *rows])
        self.answers = len(rows) * len(exam.parts)
        return sample
