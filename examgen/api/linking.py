"""The private links of students and markers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError, suggestion
from examgen.exam.online_settings import base_url
from examgen.output.folder import LINKS
from examgen.record import markers as stored
from examgen.record import own_files, papers
from examgen.record.connection import Record
from examgen.record.links import STUDENT_PATH, people, share_tokens
from examgen.tables.headers import EMAIL, find_columns
from examgen.tables.writer import write_table
from examgen.team.markers import appoint, dismiss

LOCAL_URL = "http://127.0.0.1:8000"


def links(
    folders: Path | str | Sequence[Path | str],
    out: Path | str | None = None,
    *,
    url: str | None = None,
    renew: Collection[str] = (),
) -> dict[str, str]:
    """Give one link for each student of these exams, by id. Those in `renew` get a new one, and lose the old.

    `out` is a .csv or .xlsx file to write. `url` takes the place of the one in the exam files.
    """
    with ExitStack() as stack:
        folders = [folders] if isinstance(folders, Path | str) else folders
        records = [stack.enter_context(Record(folder)) for folder in folders]
        base = public_url(records, url)
        if not base:
            raise ExamgenError(
                "Give the address under which students reach the server: --url, or `url` under [online]."
            )
        for record in records:
            _require_known_students(record)
        found = [
            (bearer.student, f"{base}{STUDENT_PATH}{bearer.token}") for bearer in share_tokens(records, renew)
        ]
    if out:
        rows = [["id", "name", "email", "link"]]
        for student, link in found:
            cells = list(student.columns.values())
            email = next((cells[column] for column in find_columns(list(student.columns), EMAIL)), "")
            rows.append([student.id, student.name, email, link])
        _write_links(Path(folders[0]), Path(out), rows)
        Path(out).chmod(0o600)
    return {student.id: link for student, link in found}


def _write_links(folder: Path, out: Path, rows: list[list[str]]) -> None:
    """Write the links. In the exam's folder, links.csv is examgen's own: erasure takes a student out of it."""
    with Record(folder) as record:
        is_usual = out.resolve() == (folder / LINKS).resolve()
        with own_files.rewriting(record, [folder / LINKS] if is_usual else []):
            write_table(out, rows)


def public_url(records: Sequence[Record], url: str | None) -> str | None:
    """Give the address that was named, or else the first that an exam file has."""
    try:
        return base_url(url) if url else next(filter(None, (r.settings.online.url for r in records)), None)
    except ValueError as error:
        raise ExamgenError(f"The address {url!r} {error}.") from None


def _require_known_students(record: Record) -> None:
    """Refuse a mistyped id, which would quietly cost a student their extra time."""
    known = [*(person.id for person in people(record).values()), *papers.issued(record)]
    for id in record.settings.online.extra_time:
        if id not in known:
            raise ExamgenError(
                f"{record.folder}: extra_time names {id!r}, who is not on the roster.{suggestion(id, known)} "
                "Correct the exam file and run `examgen generate` again."
            )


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
