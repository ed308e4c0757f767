"""The spreadsheets that come with the papers."""

from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from examgen.output.folder import CANDIDATES
from examgen.record import own_files, papers
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.tables.writer import write_blank_sheet, write_table

LISTED = "papers in answer sheets"


def write_candidates(record: Record) -> list[Path]:
    """Write who is who in an anonymous exam: for the exam office, not the markers."""
    if not record.exam.settings.anonymous:
        return []
    people = {number: unmasked(candidate) for number, candidate in papers.students(record).items()}
    path = record.folder / CANDIDATES
    rows = [("candidate", "id", "name"), *((number, who.id, who.name) for number, who in people.items())]
    with own_files.rewriting(record, [path]):
        write_table(path, rows)
    return [path]


def write_answer_sheet(record: Record) -> list[Path]:
    """Write the blank sheet for typing answers. If one has been typed in, new papers go in a further one."""
    parts = [part.id for part in record.exam.parts.values() if not part.kind.by_hand]
    sheets: dict[str, list[str]] = record.fact(LISTED, {})
    heads = papers.issued(record)
    for number in count(1):
        path = record.folder / ("answers.xlsx" if number == 1 else f"answers-{number}.xlsx")
        if not path.exists() or own_files.is_own(record, path):
            break
        for code in sheets.get(path.name, ()):
            heads.pop(code, None)
    if not heads:
        own_files.remove(record, [path])
    if not heads or (path.exists() and list(heads) == sheets.get(path.name)):
        return []
    rows = [[head.owner or "", head.code, *[""] * len(parts)] for head in heads.values()]
    with TemporaryDirectory() as scratch:
        write_blank_sheet(Path(scratch, path.name), [["student", "paper", *parts], *rows])
        content = Path(scratch, path.name).read_bytes()
    own_files.write(record, path, content)
    record.set_fact(LISTED, sheets | {path.name: list(heads)})
    return [path]
