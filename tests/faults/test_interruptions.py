"""A copy of the folder, taken while a command runs, is what a kill at that moment leaves."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from examgen.record import dealing
from examgen.tables.reader import read_table
from tests.school import CHOICE, pages

GENERATE = "generate exam.toml --roster roster.csv -o out -j 1"
GONE = "erased-person"
MOST_KILLS = 14


def state():
    """All that matters in the folder, apart from times."""
    found = {}
    for path in sorted(Path("out").rglob("*")):
        if path.suffix == ".sqlite":
            with closing(sqlite3.connect(path)) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                tables = (
                    "* FROM students",
                    "* FROM papers",
                    "* FROM variants",
                    "kind, holder, part, value FROM entries",
                )
                found[path] = [db.execute(f"SELECT {table}").fetchall() for table in tables]
        elif path.suffix == ".pdf":
            found[path] = pages(path)
        elif path.suffix in (".csv", ".xlsx"):
            found[path] = [row.cells for row in read_table(path).rows]
        elif path.is_file():
            found[path] = None
    return found


@pytest.fixture
def resumed(school, monkeypatch):
    """Runs a command whole, then again on what kills would have left, and demands the same outcome."""

    def resumed(command):
        moments = []
        replace, connect = Path.replace, sqlite3.connect

        def copy():
            moments.append(
                shutil.copytree("out", f"moments/{len(moments)}", ignore=shutil.ignore_patterns("*-shm"))
            )

        def replacing(path, target):
            copy()
            result = replace(path, target)
            copy()
            return result

        def connecting(*arguments, **options):
            db = connect(*arguments, **options)
            db.set_trace_callback(lambda sql: sql.startswith(("COMMIT", "VACUUM")) and copy())
            return db

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", replacing)
            patch.setattr(sqlite3, "connect", connecting)
            school.run(command)
        whole = state()
        assert moments
        for moment in Random(1).sample(moments, min(len(moments), MOST_KILLS)):
            shutil.rmtree("out")
            Path(moment).replace("out")
            school.run(command)
            assert state() == whole, moment

    return resumed


def test_generate(school, resumed):
    school.exam()
    school.roster(["s1", "s2"])
    resumed(GENERATE)


def test_a_type_that_runs_short_of_answers(school, resumed, monkeypatch):
    monkeypatch.setattr(dealing, "PAPERS_PER_COMMIT", 2)
    monkeypatch.setattr("examgen.exam.issuing.REDRAWS_FOR_NEW_ANSWERS", 1)
    school.exam('[[problem]]\ntype = "naive-bayes"\nparts = ["priors"]')
    school.roster([f"s{number}" for number in range(12)])
    resumed(f"{GENERATE} --no-pdf")


def test_a_late_student(school, resumed):
    school.start(ids=["s2"], options="")
    school.roster(["s1", "s2"])
    resumed(GENERATE)


def test_a_resit(school, resumed):
    school.start(ids=["s1"], options="")
    resumed(f"{GENERATE} --resit")


def test_replace(school, resumed):
    school.start(ids=["s1"], options="")
    school.exam(CHOICE)
    resumed(f"{GENERATE} --replace")


def test_grade(school, resumed):
    keys = school.start(ids=["s1", "s2"])
    school.table("sheet.csv", list(keys.values()))
    school.run("grade out sheet.csv -j 1")
    school.table("sheet.csv", [keys["s1"] | {"1a": "7"}, keys["s2"]])
    resumed("grade out sheet.csv -j 1")


def test_release(school, resumed):
    school.grade(list(school.start().values()))
    resumed("release out")


def test_erase(school, resumed):
    school.grade(list(school.start(ids=[GONE, "s2"], options="").values()))
    resumed(f"erase out {GONE} --yes -j 1")
    assert GONE.encode() not in Path("out/record.sqlite").read_bytes()
