"""The students' private links, as a sheet for mailing."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

from examgen.errors import ExamgenError, suggestion
from examgen.exam import papers
from examgen.exam.online_links import STUDENT_PATH, people, share_tokens
from examgen.exam.online_settings import base_url
from examgen.exam.record import Record
from examgen.exchange.headers import EMAIL, find_columns
from examgen.exchange.table_writer import write_table

LINKS = "links.csv"


def links(
    folders: Path | str | Sequence[Path | str],
    out: Path | str | None = None,
    *,
    url: str | None = None,
    renew: Collection[str] = (),
) -> dict[str, str]:
    """One link for each student of these exams, by id. Those in `renew` get a new one, and lose the old.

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
        write_table(Path(out), rows)
        Path(out).chmod(0o600)
    return {student.id: link for student, link in found}


def public_url(records: Sequence[Record], url: str | None) -> str | None:
    """The address given, or else the first that an exam file names."""
    try:
        return base_url(url) if url else next(filter(None, (r.settings.online.url for r in records)), None)
    except ValueError as error:
        raise ExamgenError(f"The address {url!r} {error}.") from None


def _require_known_students(record: Record) -> None:
    """A mistyped id would quietly cost a student their extra time."""
    known = [*(person.id for person in people(record).values()), *papers.issued(record)]
    for id in record.settings.online.extra_time.keys() - known:
        raise ExamgenError(
            f"{record.folder}: extra_time names {id!r}, who is not on the roster.{suggestion(id, known)} "
            "Correct the exam file and run `examgen generate` again."
        )
