"""An exam in a folder, and what its record says of a bank's variants."""

import csv

import examgen
from examgen.exam.student import Student
from examgen.record import bank
from examgen.record.connection import Record
from tests.lms.moodle_reader import read_bank, report_rows

REGRESSION = '[[problem]]\ntype = "linear-regression"\n'


class LmsExam:
    def __init__(self, root, toml=REGRESSION, students=("s1", "s2"), **options):
        root.mkdir(exist_ok=True)
        self.root, self.file, self.folder = root, root / "exam.toml", root / "exam"
        self.file.write_text(f'seed = "lms"\n{toml}', encoding="utf-8")
        roster = [Student(id, f"Sample Student {id}") for id in students]
        examgen.generate(self.file, roster, self.folder, pdf=False, **options)

    def export(self, to, name, **options):
        return examgen.export(self.folder, to, self.root / name, **options)

    def moodle(self, variants=2, **options):
        return read_bank(self.export("moodle", "bank.xml", variants=variants, **options).path)

    def banked(self, code):
        with Record(self.folder) as record:
            return bank.find(record, code)

    def save(self, rows, name="report.csv"):
        with (self.root / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return self.root / name

    def grade(self, attempts=(), name="report.csv", **options):
        return examgen.grade(
            self.folder, [self.save(report_rows(attempts), name)] if attempts else [], pdf=False, **options
        )
