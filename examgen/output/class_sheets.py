"""The spreadsheets that come with the papers."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

from examgen.files import write_whole
from examgen.record import papers
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.tables.writer import write_blank_sheet, write_table


def write_candidates(record: Record) -> list[Path]:
    """Who is who in an anonymous exam: for the exam office, not the markers."""
    if not record.exam.settings.anonymous:
        return []
    people = {number: unmasked(candidate) for number, candidate in papers.students(record).items()}
    path = record.folder / "candidates.csv"
    write_table(
        path, [("candidate", "id", "name"), *((number, who.id, who.name) for number, who in people.items())]
    )
    return [path]


def write_answer_sheet(record: Record) -> list[Path]:
    """A sheet that someone has typed in is never overwritten: papers that it lacks go in a further one."""
    parts = [part.id for part in record.exam.parts.values() if part.kind != "manual"]
    sheets: dict[str, tuple[str, list[str]]] = record.fact("answer sheets", {})
    heads = papers.issued(record)
    for number in range(1, len(heads) + 2):
        path = record.folder / ("answers.xlsx" if number == 1 else f"answers-{number}.xlsx")
        checksums, codes = sheets.get(path.name, ("", []))
        found = _checksum(path.read_bytes()) if path.exists() else ""
        if found in checksums:
            break
        for code in codes:
            heads.pop(code, None)
    if not heads or (found and checksums.endswith(found) and list(heads) == codes):
        return []
    rows = [[head.owner or "", head.code, *[""] * len(parts)] for head in heads.values()]
    with TemporaryDirectory() as scratch:
        write_blank_sheet(Path(scratch, path.name), [["student", "paper", *parts], *rows])
        content = Path(scratch, path.name).read_bytes()
    # Whichever of the two an interruption leaves is known to be blank.
    record.set_fact("answer sheets", sheets | {path.name: (f"{found} {_checksum(content)}", list(heads))})
    write_whole(path, content)
    return [path]


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
