"""Drives the real commands in the current folder, as a teacher would."""

import csv
import json
import shlex
from pathlib import Path

import pypdfium2
from click.testing import CliRunner

from examgen.cli import main

REGRESSION = '[[problem]]\ntype = "linear-regression"\n'
CHOICE = '[[problem]]\ntype = "fixed"\ntext = "Which is $x^2$?"\nchoices = ["one", "two"]\nanswer = "A"\npoints = 2\n'


def number_questions(*points):
    """Fixed questions whose key is their points."""
    return "".join(
        f'[[problem]]\ntype = "fixed"\ntext = "Write {n}."\nanswer = "{n}"\npoints = {n}\n' for n in points
    )


class School:
    def run(self, command, fails=False, input=None):
        result = CliRunner().invoke(main, shlex.split(command), input=input, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    def refusal(self, command):
        return self.run(command, fails=True).stderr

    def json(self, command):
        return json.loads(self.run(f"{command} --json").stdout)

    def exam(self, problems=REGRESSION, top="", name="exam.toml"):
        Path(name).write_text(
            f'title = "Sample exam"\nseed = "sample seed"\n{top}\n{problems}', encoding="utf-8"
        )

    def table(self, name, rows):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
            writer.writeheader()
            writer.writerows(rows)

    def roster(self, ids=("s1", "s2", "s3"), name="roster.csv"):
        self.table(name, [{"id": id, "name": f"Sample {id}"} for id in ids])

    def generate(self, options="--no-pdf", folder="out"):
        return self.run(f"generate exam.toml --roster roster.csv -o {folder} {options}")

    def start(self, problems=REGRESSION, top="", ids=("s1", "s2", "s3"), options="--no-pdf", folder="out"):
        """Returns each student's row of right answers."""
        self.exam(problems, top)
        self.roster(ids)
        self.generate(options, folder)
        return self.keys(folder)

    def resit(self, ids):
        self.roster(ids, "resit.csv")
        self.run("generate exam.toml --roster resit.csv --resit -o out --no-pdf")
        return self.keys()

    def keys(self, folder="out"):
        return {
            paper["student"]: {"student": paper["student"], "paper": paper["paper"]}
            | {
                part["id"]: part["key"]
                for problem in paper["problems"]
                for part in problem["parts"]
                if part["key"]
            }
            for paper in self.json(f"keys {folder}")
        }

    def grade(self, rows=None, folder="out", name="sheet.csv", options=""):
        if rows:
            self.table(name, rows)
        return {
            r["student"]: r for r in self.json(f"grade {folder} {name if rows else ''} --no-pdf {options}")
        }

    def scores(self, *arguments, **options):
        return {student: result["score"] for student, result in self.grade(*arguments, **options).items()}


def pages(path):
    with pypdfium2.PdfDocument(path if isinstance(path, bytes) else str(path)) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def text_of(path):
    return " ".join(pages(path))


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
