"""Erases a student from an exam's folder, and finds the teacher's own files that still name them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from examgen.errors import ExamgenError, suggestion
from examgen.exam.paper import stem_of
from examgen.exam.student import Student, id_key
from examgen.output.class_sheets import write_answer_sheet, write_candidates
from examgen.output.folder import BUNDLES, CANDIDATES, LINKS, held
from examgen.output.printing import print_papers
from examgen.output.result_files import write_tables
from examgen.progress import Progress, silent
from examgen.record import entries, own_files, papers
from examgen.record.candidates import unmasked
from examgen.record.connection import RECORD, Record
from examgen.record.entries import RESULTS, Entry
from examgen.record.erasure import UNFINISHED, Traces, erase_student, finish_erasure
from examgen.results.classroom import mark_class
from examgen.results.ledger import Ledger
from examgen.tables.reader import read_table, read_tables
from examgen.tables.roster import identities
from examgen.tables.writer import write_table

SHARED_FILES = (
    "print*.pdf",
    "marking-key*.pdf",
    f"{BUNDLES}/*",
    f"{RESULTS}/*.*",
    "answers*.xlsx",
    CANDIDATES,
)
OWN_FOLDERS = ("papers", "solutions", "practice", f"{RESULTS}/feedback")
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".html")


def find_student(folder: Path | str, id: str) -> dict[Path, Student]:
    """Find who would be erased, by folder: the exam's own, and those of the exams that it replaced."""
    found: dict[Path, Student] = {}
    known: list[str] = []
    for place in (Path(folder), *(path.parent for path in sorted(Path(folder).glob(f"replaced-*/{RECORD}")))):
        with Record(place) as record:
            for name in chain(*record.fact(UNFINISHED, ())):
                if id_key(name) == id_key(id):
                    found[place] = Student(name)
            ids = {s.id: (s, {s.id, unmasked(s).id}) for s in papers.students(record).values()}
            known += ids
            matches = [student for student, own in ids.values() if id in own] or [
                student for student, own in ids.values() if id_key(id) in map(id_key, own)
            ]
            if len(matches) > 1:
                raise ExamgenError(f"{id!r} could be {' or '.join(student.id for student in matches)}.")
            if matches:
                found[place] = matches[0]
    if not found:
        raise ExamgenError(f"{folder} has no student {id!r}.{suggestion(id, known)}")
    return found


def erase(folder: Path | str, id: str, *, jobs: int | None = None, progress: Progress = silent) -> list[str]:
    """Remove a student's name, answers and crops for good. Returns the teacher's own files that still hold them."""
    to_clear: set[str] = set()
    for place, student in find_student(folder, id).items():
        with Record(place) as record, held(place):
            was_printed, was_graded = (place / "papers").exists(), (place / RESULTS).exists()
            traces = _traces(Ledger(record), student)
            if student.id in papers.students(record):
                strays = [e for e in entries.of_kinds(record, ["stray"]) if _is_theirs(e, student, traces)]
                own = [e for holder in (student.id, *traces.codes) for e in entries.of_holder(record, holder)]
                to_clear |= {
                    record.source_path(re.sub(r" \(\w+\)$", "", e.source))
                    for e in own + strays
                    if e.kind in ("row", "stray")
                }
                # Files go first: if this is interrupted, the record still says which they are.
                _remove_files(record, traces)
                erase_student(record, traces, strays)
            write_answer_sheet(record)
            write_candidates(record)
            if was_printed and papers.issued(record):
                print_papers(record, record.fact("engine", "typst"), jobs, progress, only_missing=True)
            if was_graded:
                ledger = Ledger(record)
                write_tables(ledger, mark_class(ledger, jobs))
            to_clear |= {str(path.resolve()) for path in _foreign_files(record, student, traces)}
            to_clear -= {
                str(path.resolve()) for path in place.glob("answers*.xlsx") if own_files.is_own(record, path)
            }
            finish_erasure(record)
    return sorted(to_clear)


def _traces(ledger: Ledger, student: Student) -> Traces:
    seats = [seat for seat in ledger.seats if seat.student.id == student.id]
    names = dict.fromkeys([student.id, *identities(unmasked(student))])
    codes = [seat.paper for seat in seats if seat.has_paper and not papers.is_from_bank(seat.paper)]
    return Traces(student.id, [seat.sitting for seat in seats] or [1], list(names), codes)


def _is_theirs(stray: Entry, student: Student, traces: Traces) -> bool:
    if not stray.value:
        return False
    who, keys = stray.value["who"], set(map(id_key, traces.names))
    return (
        id_key(who) in keys
        or id_key(who.partition("@")[0]) in keys
        or bool(who and who == unmasked(student).name)
    )


def _personal_files(record: Record, traces: Traces, ending: str) -> Iterator[Path]:
    for folder in OWN_FOLDERS:
        for sitting in traces.sittings:
            yield from (record.folder / folder).glob(f"{stem_of(traces.id, sitting)}{ending}")


def _remove_files(record: Record, traces: Traces) -> None:
    shared = [path for pattern in SHARED_FILES for path in record.folder.glob(pattern)]
    files = [*_personal_files(record, traces, ".pdf"), *_personal_files(record, traces, ".tex"), *shared]
    own_files.remove(record, [path for path in files if own_files.is_own(record, path)])
    links = record.folder / LINKS
    if own_files.is_own(record, links):
        kept = [row.cells for row in read_table(links).rows if row.cells[0] not in traces.names]
        with own_files.rewriting(record, [links]):
            write_table(links, kept)
        links.chmod(0o600)


def _foreign_files(record: Record, student: Student, traces: Traces) -> Iterator[Path]:
    """Find the files in the folder that examgen may not touch and that concern the student."""
    yield from _personal_files(record, traces, ".pdf")
    yield from _personal_files(record, traces, "-edited-*")
    wanted = {id_key(name) for name in (*traces.names, unmasked(student).name) if name}
    for path in sorted(record.folder.rglob("*")):
        is_table = path.suffix.lower() in TABLES
        if (
            not (is_table or "-edited-" in path.name)
            or _is_anothers(record, path)
            or own_files.is_own(record, path)
        ):
            continue
        if path.is_file() and (not is_table or _mentions(path, wanted)):
            yield path


def _is_anothers(record: Record, path: Path) -> bool:
    """Say whether a file is a replaced exam's, or one classmate's alone. Those are not searched."""
    place = path.relative_to(record.folder).as_posix()
    return place.startswith(("replaced-", *(f"{folder}/" for folder in OWN_FOLDERS)))


def _mentions(path: Path, wanted: Collection[str]) -> bool:
    with suppress(ExamgenError):
        cells = (cell for table in read_tables(path) for row in table.rows for cell in row.cells if cell)
        return any(id_key(cell) in wanted or id_key(cell.partition("@")[0]) in wanted for cell in cells)
    return True  # what cannot be read may name them
