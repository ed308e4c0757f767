"""A record of each format, kept as it was written. Never remake one: teachers hold their like.

Each has all the types of its time and a fixed question, a released sitting with an override, and an unreleased resit.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from examgen.record.connection import FORMAT
from tests.school import text_of

RECORDS = Path(__file__).parents[1] / "data" / "records"


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, school):
    Path("out").mkdir()
    shutil.copyfile(RECORDS / f"format-{request.param}.sqlite", "out/record.sqlite")
    return json.loads((RECORDS / f"format-{request.param}.json").read_bytes())


def change(statement):
    with closing(sqlite3.connect("out/record.sqlite")) as db, db:
        db.execute(statement)


def test_it_opens_whole_and_grades_the_same(school, stored):
    change("UPDATE facts SET value = replace(value, '[\"', '[\"other ') WHERE name = 'checked code'")
    found = {
        student: {
            "score": result["score"],
            "typed": [part["typed"] for part in result["parts"]],
            "verdicts": " ".join(part["verdict"] for part in result["parts"]),
        }
        for student, result in school.grade().items()
    }
    assert found == stored
    school.run("appeal out s1 -o appeal.pdf")
    assert "Clear working." in text_of("appeal.pdf")


def test_a_later_format_is_refused(school, stored):
    change(f"PRAGMA user_version = {FORMAT + 1}")
    assert "upgrade" in school.refusal("grade out")
