"""Erases a student from an exam's folder."""

import shutil
from pathlib import Path

from examgen.api.grading import grade
from examgen.errors import ExamgenError, suggestion
from examgen.exam.paper import stem_of
from examgen.exam.student import Student
from examgen.output.folder import RESULTS, held
from examgen.output.print_files import BUNDLES
from examgen.output.printing import print_papers
from examgen.progress import Progress, silent
from examgen.record import papers
from examgen.record.candidates import unmasked
from examgen.record.connection import RECORD, Record
from examgen.record.erasure import UNFINISHED, erase_student, finish_erasure
from examgen.record.submissions import seats
from examgen.tables.reader import read_table
from examgen.tables.writer import write_blank_sheet, write_table

SHARED_FILES = ("print*.pdf", "marking-key*.pdf", f"{RESULTS}/*.*")
SHEETS = ("answers*.xlsx", "links.csv", "candidates.csv")


def find_student(folder: Path | str, id: str) -> dict[Path, Student]:
    """Who would be erased, by folder: the exam's own, and those of the exams that it replaced."""
    found, known = {}, []
    for place in (Path(folder), *(path.parent for path in sorted(Path(folder).glob(f"replaced-*/{RECORD}")))):
        with Record(place) as record:
            if any(id in names for names in record.fact(UNFINISHED, ())):
                found[place] = Student(id)
            for student in papers.students(record).values():
                known.append(student.id)
                if id in (student.id, unmasked(student).id):
                    found[place] = student
    if not found:
        raise ExamgenError(f"{folder} has no student {id!r}.{suggestion(id, known)}")
    return found


def erase(folder: Path | str, id: str, *, jobs: int | None = None, progress: Progress = silent) -> list[str]:
    """Remove a student's name, answers and crops for good. Returns the teacher's own files that held their answers."""
    own_files: set[str] = set()
    for place, student in find_student(folder, id).items():
        with Record(place) as record, held(place):
            was_printed, was_graded = (place / "papers").exists(), (place / RESULTS).exists()
            if student.id in papers.students(record):
                own = [seat for seat in seats(record) if seat.student.id == student.id]
                own_files |= {s.source for seat in own for s in seat.submissions if s.digest is not None}
                # Files go first: if this is interrupted, the record still says which they are.
                _remove_files(place, [stem_of(student.id, seat.sitting) for seat in own])
                for path in (path for pattern in SHEETS for path in place.glob(pattern)):
                    _remove_rows(path, {student.id, unmasked(student).id}, {seat.paper for seat in own})
                    own_files.discard(str(path.resolve()))
                erase_student(record, student)
            if was_printed and papers.issued(record):
                print_papers(record, record.fact("engine", "typst"), jobs, progress, only_missing=True)
        if was_graded:
            grade(place, pdf=False, jobs=jobs, progress=progress)
        with Record(place) as record:
            finish_erasure(record)
    return sorted(own_files)


def _remove_files(folder: Path, stems: list[str]) -> None:
    for kind in ("papers", "solutions", "practice", f"{RESULTS}/feedback"):
        for name in (stem + suffix for stem in stems for suffix in (".pdf", ".tex")):
            (folder / kind / name).unlink(missing_ok=True)
    for path in [path for pattern in SHARED_FILES for path in folder.glob(pattern)]:
        path.unlink(missing_ok=True)
    if (folder / BUNDLES).exists():
        shutil.rmtree(folder / BUNDLES)


def _remove_rows(path: Path, ids: set[str], codes: set[str]) -> None:
    """In these sheets the first cell says whose row it is; a spare's row has only its code."""
    rows = [row.cells for row in read_table(path).rows]
    kept = [row for row in rows if row[0] not in ids and (row[0] or row[1] not in codes)]
    if len(kept) < len(rows):
        (write_blank_sheet if path.suffix == ".xlsx" else write_table)(path, kept)
