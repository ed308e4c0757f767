"""Folders that are shared, damaged or moved, and wrong paths."""

import os
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

import examgen
from examgen.api import deciding, finishing, grading
from examgen.files import file_stem
from examgen.output import folder
from examgen.record.connection import Record
from examgen.record.entries import Entry, append
from examgen.results import marked_attempts
from tests.school import CHOICE, REGRESSION

RECORD = Path("out/record.sqlite")


@pytest.mark.parametrize(
    ("owner", "slow", "command"),
    [
        (grading, "read_sheet", "grade out sheet.csv --no-pdf --exam exam.toml"),
        (marked_attempts, "mark_across", "release out --exam exam.toml"),
        (marked_attempts, "mark_across", "correct out 2 B --reason misprint"),
    ],
)
def test_students_can_save_during_slow_work(school, monkeypatch, owner, slow, command):
    school.grade(list(school.start(REGRESSION + CHOICE).values()))
    school.exam(REGRESSION + CHOICE, "follow_through = 0.5")
    work, calls = getattr(owner, slow), []

    def probing(*arguments):
        with closing(sqlite3.connect(RECORD, timeout=0)) as db:
            calls.append(db.execute("BEGIN IMMEDIATE"))
        return work(*arguments)

    monkeypatch.setattr(owner, slow, probing)
    school.run(command)
    assert calls


def test_an_answer_that_arrives_during_release_counts(school):
    keys = school.start()
    school.grade([keys["s1"] | {"1a": ""}])

    def progress(task, done, total):
        if done == total:
            deciding.enter_answers("out", "s1", {"1a": keys["s1"]["1a"]})

    finishing.release("out", progress=progress)
    assert school.scores()["s1"] == 10


def test_a_second_job_waits_its_turn(school, monkeypatch, caplog):
    school.start()
    monkeypatch.setattr(folder, "WAIT_SECONDS", 0)
    with folder.held(Path("out")):
        assert "in use by another" in school.refusal("grade out")
    assert "Waiting" in caplog.text


@pytest.mark.parametrize("kept", [0, 50, 5000, 40_000])
def test_a_truncated_record_is_named_and_can_be_replaced(school, kept):
    keys = school.start()
    os.truncate(RECORD, kept)
    for command in ("keys out", "grade out", "release out", "generate exam.toml --count 1 -o out"):
        assert "damaged" in school.refusal(command)
    school.generate("--no-pdf --replace")
    assert school.keys() == keys
    assert Path("out/replaced-1/record.sqlite").stat().st_size == kept


@pytest.mark.parametrize("column", ["given", "keys"])
def test_a_variant_that_is_cut_short_is_called_damage(school, column):
    school.start()
    with closing(sqlite3.connect(RECORD)) as db, db:
        db.execute(f"UPDATE variants SET {column} = substr({column}, 1, 5)")
    for command in ("keys out", "grade out"):
        assert "damaged" in school.refusal(command)


def test_papers_whose_record_is_lost_are_not_overwritten(school):
    school.start(ids=["s1"], options="")
    issued = Path("out/papers/s1.pdf").read_bytes()
    RECORD.unlink()
    assert "--replace" in school.refusal("generate exam.toml --roster roster.csv -o out")
    school.generate("--no-pdf --replace")
    assert Path("out/replaced-1/papers/s1.pdf").read_bytes() == issued


def test_a_sheet_read_again_after_a_move_undoes_no_correction(school, monkeypatch):
    Path("here").mkdir()
    monkeypatch.chdir("here")
    keys = school.start()
    school.grade([keys["s1"] | {"1a": "7"}])
    deciding.enter_answers("out", "s1", {"1a": keys["s1"]["1a"]})
    monkeypatch.chdir(Path("../here").resolve().replace(Path("../there").resolve()))
    assert examgen.grade("out", ["sheet.csv"], pdf=False).results[0].score == 10


def test_names_stay_apart_where_case_and_composition_do_not_count(school):
    school.exam(CHOICE, 'group_by = "room"')
    school.table("roster.csv", [{"id": "s1", "room": "a"}, {"id": "s2", "room": "A"}])
    school.generate("")
    assert [path.name for path in Path("out/bundles").glob("print*")] == ["print-a.pdf"]
    assert len({unicodedata.normalize("NFD", file_stem(id)) for id in ("\ud55c", "\u1112\u1161\u11ab")}) == 2


def test_wrong_kinds_of_path(school):
    keys = school.start()
    os.mkfifo("pipe.csv")
    assert "ordinary file" in school.refusal("grade out pipe.csv")
    assert "ordinary file" in school.refusal("combine out -o pipe.csv")
    assert "overwritten" in school.refusal("archive out -o out/record.sqlite")
    assert "overwritten" in school.refusal("preview exam.toml -o exam.toml")
    assert "Cannot write" in school.refusal("combine out -o exam.toml/course.csv")
    assert school.keys() == keys


def test_erasing_forgets_the_names_of_a_students_files(school):
    keys = school.start(ids=["erased-person", "s2"])
    row = keys["erased-person"]
    school.grade([row], name="erased-person.csv")
    with Record("out") as record:
        photo = Path("erased-person.jpg")
        record.note_sources([photo])
        value = {
            "answers": {"1a": "7"},
            "sheets": [[1, "digest", photo.name]],
            "file": record.source_name(photo),
        }
        append(record, [Entry("scan", row["paper"], 1, value=value, source="scan")])
    school.run("erase out erased-person --yes")
    assert b"erased-person" not in RECORD.read_bytes()
