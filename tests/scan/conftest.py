import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import examgen
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record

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
    with Image.open(Path(__file__).parents[1] / "data/scan/digits.png") as picture:
        return np.array(picture).reshape(10, 28, -1, 28).swapaxes(1, 2).copy()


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
