"""Records as released versions wrote them. Never remake one: teachers hold their like.

`format-1` has all the types of its time and a fixed question, a released sitting with an override, and an unreleased
resit. The two `format-1-term` records hold every kind of hand-in and decision. Beside each is what that version said.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import examgen
from examgen.record import entries, kept_file, migration
from examgen.record.connection import Record
from examgen.record.database import FORMAT
from examgen.results import history, online
from examgen.results.ledger import Ledger
from tests.school import text_of

RECORDS = Path(__file__).parents[1] / "data" / "records"


def restore(name):
    Path("out").mkdir()
    shutil.copyfile(RECORDS / f"{name}.sqlite", "out/record.sqlite")
    return json.loads((RECORDS / f"{name}.json").read_bytes())


@pytest.fixture(params=["latest", "best"])
def term(request, school):
    return restore(f"format-1-term-{request.param}")


def change(statement):
    with closing(sqlite3.connect("out/record.sqlite")) as db, db:
        db.execute(statement)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def sittings():
    return [
        [
            r.student.id,
            r.sitting,
            r.paper,
            r.status,
            r.score,
            [[m.typed, m.verdict, m.points] for m in r.marks],
        ]
        for r in examgen.grade("out", pdf=False).sittings
    ]


def test_every_type_opens_whole_and_grades_the_same(school):
    stored = restore("format-1")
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


def test_a_term_is_migrated_whole(school, term):
    original = dump("out/record.sqlite")
    assert sittings() == term["sittings"]
    assert dump(f"out/{kept_file.KEPT}") == original
    assert school.keys() == term["keys"]
    assert examgen.links("out", url="https://exams.example.edu") == term["links"]
    with Record("out") as record:
        ledger = Ledger(record)
        for seat in ledger.seats:
            answers = {(a.part, a.typed, (a.crop or b"").hex()) for a in history.raw_answers(ledger, seat)}
            assert sorted(map(list, answers)) == term["answers"][f"{seat.student.id} {seat.sitting}"]
        decided = history.decisions(entries.all_but(record, ["reading", "extra"]))
        assert [[d.kind, d.holder, d.part, d.reason] for d in decided] == term["decisions"]
        clock = online.clock(ledger.dossier(ledger.seat("browser")), "browser")
        assert (clock.started < clock.finished, clock.extra) == (True, 7)
    notes = "\n".join(examgen.grade("out", pdf=False).notes)
    assert "unknown student 'nobody'" in notes
    assert "since the release" not in notes


def test_the_same_answers_count_when_a_migrated_term_is_marked_again(term):
    assert examgen.release("out", regrade_for="Upgraded.").moved == {}


def test_a_migrated_term_goes_on(school, term):
    scores = school.scores()
    assert school.scores(term["sheet"]) == scores
    school.run("override out scanned 1a 0 --reason copied")
    assert {id for id, score in school.scores().items() if score != scores[id]} == {"scanned"}
    school.run("erase out browser --yes")
    assert not [path for path in Path("out").glob("*.sqlite") if b"browser" in path.read_bytes()]


def test_a_migration_that_fails_changes_nothing(term, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    original = dump("out/record.sqlite")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(migration, "_written_files", fail)
        Record("out")
    assert dump("out/record.sqlite") == original
    assert sittings() == term["sittings"]


def test_a_later_format_is_refused(school):
    restore("format-1")
    change(f"PRAGMA user_version = {FORMAT + 1}")
    assert "upgrade" in school.refusal("grade out")
