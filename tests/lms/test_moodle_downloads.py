"""What a running Moodle 4.3 wrote must read alike in every language."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from examgen.tables.hints import Hints
from examgen.tables.moodle_responses import read_attempts
from examgen.tables.reader import read_tables
from examgen.tables.roster import read_roster

DATA = Path(__file__).parents[1] / "data" / "moodle"
ZONE = ZoneInfo("Asia/Shanghai")

every_language = pytest.mark.parametrize("language", ["en", "de", "zh_cn"])


def attempts(path):
    found = read_attempts(read_tables(path, Hints(zone=ZONE))[0], [])
    return [replace(attempt, place="") for attempt in found]


@every_language
def test_class_lists(language):
    grades, participants, worksheet = (
        read_roster(DATA / f"{name}.{language}.csv")
        for name in ("grades-export", "participants", "worksheet")
    )
    assert [(student.id, student.name) for student in grades.students[::7]] == [
        ("2027007", "Abe Absent"),
        ("2027004", "王小明"),
    ]
    assert grades.students[1].id == "s5@example.com"
    assert not any("Final" in title for title in grades.students[0].columns)
    assert {student.id for student in worksheet.students} == {f"s{n}@example.com" for n in range(1, 9)}
    assert len(participants.students) == 9
    assert ["teachers" in " ".join(each.notes) for each in (grades, participants, worksheet)] == [
        False,
        True,
        False,
    ]


@every_language
def test_the_report(language):
    found = attempts(DATA / f"responses.{language}.csv")
    assert found == attempts(DATA / "responses.en.csv")
    assert [attempt.time for attempt in found] == [datetime(2027, 1, 4, 13, 45, tzinfo=ZONE)] * 7 + [None] * 2
    assert [attempt.email for attempt in found if not attempt.finished] == [
        "s6@example.com",
        "s1@example.com",
    ]


@pytest.mark.parametrize(
    ("titles", "time"),
    [
        (
            "Nom de famille,Prénom,Adresse de courriel,État,Commencé le,Terminé,Temps utilisé",
            "4 janvier 2027  13:45",
        ),
        (
            "Apellido(s),Nombre,Dirección de correo,Estado,Comenzado el,Finalizado,Tiempo",
            "4 de enero de 2027  13:45",
        ),
    ],
)
def test_the_report_under_other_headers(saved, titles, time):
    header, rows = (DATA / "responses.de.csv").read_text(encoding="utf-8-sig").split("\n", 1)
    text = f"{titles},{header.split(',', 7)[7]}\n{rows.replace('4. Januar 2027  13:45', time)}"
    assert attempts(saved(text)) == attempts(DATA / "responses.en.csv")
