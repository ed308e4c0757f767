"""Marking as a team: the markers' links, and a sheet for points."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from examgen.api.setting import public_url
from examgen.errors import ExamgenError
from examgen.record import markers as stored
from examgen.record.connection import Record
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.tables.writer import write_table
from examgen.team.markers import appoint, dismiss
from examgen.team.points_sheet import blank_rows

LOCAL_URL = "http://127.0.0.1:8000"


class MarkerLink(NamedTuple):
    name: str
    questions: list[int]
    link: str


def markers(
    folder: Path | str,
    add: Mapping[str, str] | None = None,
    *,
    withdraw: Iterable[str] = (),
    url: str | None = None,
) -> list[MarkerLink]:
    """List the markers with their links, after withdrawing and adding some.

    `add` gives questions by name, such as "6, 16-18", or "" for all. One who is withdrawn and added gets a new link.
    """
    with Record(folder) as record, record.transaction():
        start = (public_url([record], url) or LOCAL_URL) + stored.KEY_PATH
        for name in [withdraw] if isinstance(withdraw, str) else withdraw:
            dismiss(record, name)
        for name, questions in (add or {}).items():
            appoint(record, name, questions)
        return [MarkerLink(m.name, m.problems, start + m.token) for m in stored.markers(record).values()]


def points_sheet(folder: Path | str, out: Path | str) -> None:
    """Write a sheet with a row per student, and an empty column for each part that is marked by hand."""
    if Path(out).exists():
        raise ExamgenError(f"{out} exists, and may hold your points. Name another file.")
    with Record(folder) as record:
        write_table(Path(out), blank_rows(record.exam, mark_class(Ledger(record))))
