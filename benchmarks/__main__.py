"""Every ratio, from one run, on exams with new random seeds.

pip install ".[benchmark]"
python -m benchmarks [NAME ...] [--students 200] [--against OTHER/bin/examgen [--graded 500 10000]]
"""

import argparse
import logging
import statistics
import sys
import time
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.comparing import compare
from benchmarks.features import features
from benchmarks.measuring import CORE_TYPES, EXAMGEN, Class, measure, report
from examgen.exam.exam import exam_of
from examgen.exam.issuing import first_draws

BASELINE_STUDENTS = 20


class Benchmarks:
    def __init__(self, folder, students):
        self.folder = folder
        self.small, self.large, self.huge = students, 10 * students, 50 * students

    def generated(self, students, *options, **exam):
        group = Class(self.folder, students, **exam)
        return group, group.generate(*options)

    @cached_property
    def typst(self):
        return self.generated(self.small)

    @cached_property
    def typst_large(self):
        return self.generated(self.large)

    def against_pdflatex(self, name, types, typst):
        group, latex = self.generated(self.small, "--engine", "latex", types=types)
        sources = [
            p
            for kind in ("papers", "solutions")
            for p in sorted((group.out / kind).glob("*.tex"))[:BASELINE_STUDENTS]
        ]
        runs = [
            measure(
                "pdflatex", "-interaction=batchmode", "-output-directory", self.folder, p.name, cwd=p.parent
            )
            for p in sources
        ]
        each = sum(run.wall for run in runs) / min(self.small, BASELINE_STUDENTS)
        for engine, cost, goal in (("Typst", typst, "8×"), ("LaTeX", latex, "4×")):
            detail = f"{cost.wall:.1f} s; pdflatex takes {each:.2f} s a student"
            report(
                f"{self.small} students, {name}, {engine}",
                f"{each * self.small / cost.wall:.1f}× pdflatex",
                goal,
                detail,
            )

    def printing(self):
        self.against_pdflatex("eleven types", CORE_TYPES, self.typst[1])
        three = ["linear-regression", "naive-bayes", "svm"]
        self.against_pdflatex("three types", three, self.generated(self.small, types=three)[1])
        chinese = self.generated(self.small, language="zh")[1]
        report(
            "The eleven in Chinese",
            f"{chinese.wall / self.typst[1].wall:.2f}× English",
            "≤ 1.5×",
            f"{chinese.wall:.1f} s",
        )

    def scaling(self):
        large = self.typst_large[1]
        detail = f"{large.wall:.0f} s, {large.megabytes:.0f} MB"
        report(
            f"{self.large} students",
            f"{large.wall / self.typst[1].wall:.1f}× {self.small}",
            "≤ 11×, 1 GB",
            detail,
        )
        bare = self.generated(self.large, "--no-pdf")[1]
        report(
            "The same with `--no-pdf`",
            f"{bare.wall / large.wall:.2f}× with PDFs",
            "≤ 0.25×",
            f"{bare.wall:.1f} s",
        )

    def changes(self):
        groups = self.generated(20)[0], self.typst_large[0]
        late, overrides = [], []
        for group in groups:
            group.students += 1
            late.append(group.generate().wall)
            group.sit()
            group.run("grade", "out", "sheet.csv", "--no-pdf")
            overrides.append(group.run("override", "out", "s00003", "1a", "1", "--reason", "benchmark").wall)
        for work, (few, many) in (("One late student", late), ("One override", overrides)):
            report(f"{work} in {self.large}", f"{many / few:.2f}× in 20", "< 2×", f"{many:.2f} s")

    def marking(self):
        from math_verify import parse, verify

        logging.disable()
        group = self.generated(self.huge, "--no-pdf")[0]
        sample = group.sit()
        cost = group.run("grade", "out", "sheet.csv", "--no-pdf")
        verify(parse("$1/2$"), parse("$0.5$"))
        start = time.process_time()
        for key, typed in sample:
            verify(parse(f"${key}$"), parse(f"${typed}$"))
        theirs, ours = len(sample) / (time.process_time() - start), group.answers / cost.cpu
        detail = f"{ours:,.0f} against {theirs:.0f} answers per CPU-second; {cost.wall:.0f} s, {cost.megabytes:.0f} MB"
        report(f"Grading {self.huge} students", f"{ours / theirs:.0f}× math-verify", "50×, 1 GB", detail)

    def start(self):
        def typical(*command):
            return statistics.median(measure(*command).wall for _ in range(15))

        click = typical(sys.executable, "-c", "import click")
        for argument in ("--help", "list"):
            wall = typical(EXAMGEN, argument)
            report(
                f"`examgen {argument}`",
                f"{wall / click:.1f}× `import click`",
                "< 3×",
                f"{1000 * wall:.0f} ms",
            )

    def outputs(self):
        """In units of the time that a student's paper and solution take."""
        group, cost = self.typst
        group.sit()
        group.run("grade", "out", "sheet.csv", "--no-pdf")
        size = str(self.small)
        for work, arguments in {
            f"Feedback for {size}": ("grade", "out"),
            f"Archive of {size}": ("archive", "out", "-o", "archive.zip"),
            "Moodle bank, 50 variants of each": (
                "export",
                "out",
                "--to",
                "moodle",
                "--variants",
                "50",
                "-o",
                "bank.xml",
            ),
            "Canvas bank, 50 variants of each": (
                "export",
                "out",
                "--to",
                "qti",
                "--variants",
                "50",
                "-o",
                "bank.zip",
            ),
            "Practice booklet of 5": ("practice", "-n", "5", "-o", "few.pdf"),
            "Practice booklet of 100": ("practice", "-n", "100", "-o", "many.pdf"),
        }.items():
            run = group.run(*arguments)
            report(
                work,
                f"{run.wall / cost.wall:.2f}× generating {size}",
                "",
                f"{run.wall:.1f} s, {run.megabytes:.0f} MB",
            )

    def features(self):
        features(self.folder, max(1, self.small // 20))

    def drawing(self):
        for name in CORE_TYPES:
            exam = exam_of(name, seed=str(time.time()))
            start = time.process_time()
            for number in range(self.small):
                first_draws(exam, ("student", number))
            cpu = time.process_time() - start
            report(
                f"Drawing `{name}`",
                f"{cpu / self.typst[1].cpu:.3f}× the PDF run",
                "",
                f"{1000 * cpu / self.small:.1f} ms of CPU each",
            )


NAMES = ("start", "printing", "drawing", "outputs", "features", "scaling", "changes", "marking")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--students", type=int, default=200, help="the usual class; others are in proportion")
    parser.add_argument(
        "--against", type=Path, help="another examgen command; then only the NAMEs given follow"
    )
    parser.add_argument(
        "--graded", type=int, nargs="+", default=[500], help="with --against: the classes that both grade"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {min(unknown)}")
    print("| Work | Ratio | Goal | Measured |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(Path(scratch), arguments.students)
        if arguments.against:
            compare(Path(scratch), arguments.against.absolute(), arguments.students, arguments.graded)
        for name in arguments.names or (() if arguments.against else NAMES):
            getattr(benchmarks, name)()
