import shutil

import pytest

import examgen
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record
from tests.scripts import sample_digits

EXAM = """
seed = "scan tests"
answer_sheets = true
[[problem]]
type = "linear-regression"
[[problem]]
type = "svm"
"""


@pytest.fixture(scope="session")
def digits():
    return sample_digits()


@pytest.fixture(scope="session")
def issue(tmp_path_factory):
    def issue(text=EXAM, **options):
        folder = tmp_path_factory.mktemp("issued")
        (folder / "exam.toml").write_text(text, encoding="utf-8")
        roster = [Student(f"s{number}", f"Sample Student 0{number}") for number in (1, 2)]
        examgen.generate(folder / "exam.toml", roster, folder, **{"jobs": 1, **options})
        with Record(folder) as record:
            return folder, record.exam, [papers.paper(record, code) for code in papers.issued(record)]

    return issue


@pytest.fixture(scope="session")
def issued(issue):
    return issue()


@pytest.fixture
def folder(issued, tmp_path):
    return shutil.copytree(issued[0], tmp_path / "exam")
