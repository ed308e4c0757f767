"""Writes an exam to a ZIP that can be read without examgen."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from examgen.exam.paper import stem_of
from examgen.files import whole_file
from examgen.output.folder import held
from examgen.output.gradebook import mark_rows
from examgen.output.printing import print_papers, print_solutions
from examgen.pages.graded.marked_pages import handed_back
from examgen.progress import Progress, silent
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.entries import file_name
from examgen.results.classroom import mark_class
from examgen.results.history import decisions, raw_answers, summary
from examgen.results.ledger import Ledger
from examgen.results.result import counted
from examgen.sections import BUILT_IN
from examgen.tables.writer import Cell, write_table
from examgen.typeset.model import Image

CsvLine = Sequence[Cell]


def archive(
    folder: Path | str, out: Path | str, *, jobs: int | None = None, progress: Progress = silent
) -> int:
    """Write the papers, keys, answers, marks and history to a ZIP. Returns how many files it holds."""
    sums = []
    with Record(folder) as record, held(record.folder):
        print_papers(record, record.fact("engine", "typst"), jobs, progress, only_missing=True)
        print_solutions(record, jobs, progress)
        with whole_file(Path(out)) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            for name, content in _files(record, jobs):
                zipped.writestr(name, content)
                sums.append(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
            zipped.writestr("SHA256SUMS", "".join(sums))
    return len(sums) + 1


def _files(record: Record, jobs: int | None) -> Iterator[tuple[str, bytes]]:
    exam, heads, roster = record.exam, papers.issued(record), papers.students(record).values()
    yield "README.txt", (BUILT_IN / "start" / "archive.txt").read_bytes()
    yield (
        "exam.json",
        json.dumps(exam.settings.model_dump(mode="json"), ensure_ascii=False, indent=1).encode(),
    )
    for head in heads.values():
        for folder in ("papers", "solutions"):
            name = f"{folder}/{head.stem}.pdf"
            yield name, (record.folder / name).read_bytes()
    ledger = Ledger(record)
    answers: list[CsvLine] = [("student", "sitting", "time", "source", "part", "typed", "crop", "taken_back")]
    for seat in ledger.seats:
        for time, source, part, typed, stands, crop in raw_answers(ledger, seat):
            name = f"crops/{len(answers)}.{Image(crop, 0).format}" if crop else ""
            if crop:
                yield name, crop
            answers.append((*seat.place, time, source, part, typed, name, None if stands else "yes"))
    for stray in ledger.strays:
        source = f"{file_name(stray.source)} (unmatched)"
        answers += [
            (stray.value["who"], None, None, source, *pair) for pair in stray.value["answers"].items()
        ]
    sittings = mark_class(ledger, jobs)
    comments: list[CsvLine] = [("student", "sitting", "page", "number", "comment")]
    for seat, result in zip(ledger.seats, sittings, strict=True):
        pages = handed_back(record, ledger.dossier(seat), result).pages if result.handed_back else ()
        for at, (image, texts) in enumerate(pages, 1):
            name = f"pages/{stem_of(*seat.place)}/{at:02}.jpg"
            yield name, image
            comments += [(*seat.place, name, *numbered) for numbered in enumerate(texts, 1)]
    columns = list(dict.fromkeys(column for student in roster for column in student.columns))
    tables: dict[str, Sequence[CsvLine]] = {
        "students": [
            ("id", "name", *columns),
            *((s.id, s.name, *map(s.columns.get, columns)) for s in roster),
        ],
        "papers": [
            ("paper", "printed_for", "sitting", "version"),
            *((h.code, h.owner, h.sitting, h.version) for h in heads.values()),
        ],
        "keys": [
            ("paper", "part", "name", "points", "key"),
            *_keys(record, {*heads, *(r.paper for r in sittings)}),
        ],
        "answers": answers,
        "comments": comments,
        "marks": [
            ("student", "sitting", "part", "typed", "verdict", "points", "reason", "detail"),
            *(
                (r.student.id, r.sitting, m.part, m.typed, m.verdict, m.points, m.reason, m.detail)
                for r in sittings
                for m in r.marks
            ),
        ],
        "gradebook": mark_rows(exam, counted(exam, sittings)),
        "sittings": mark_rows(exam, sittings),
        "history": list(_history(record)),
    }
    with TemporaryDirectory() as scratch:
        for name, rows in tables.items():
            path = Path(scratch, f"{name}.csv")
            write_table(path, rows)
            yield path.name, path.read_bytes()


def _history(record: Record) -> Iterator[CsvLine]:
    yield (
        "time",
        "decision",
        "student",
        "sitting",
        "part",
        "value",
        "reason",
        "in_full",
        "author",
        "entry",
        "undoes",
    )
    for entry in decisions(entries.all_but(record, (*entries.ANSWERS, "marks", "amendment"))):
        subject = entry.kind, entry.holder, entry.sitting or None, entry.part
        in_full = json.dumps(entry.value, ensure_ascii=False)
        yield (
            entry.time,
            *subject,
            summary(entry),
            entry.reason,
            in_full,
            entry.author,
            entry.id,
            entry.undoes or None,
        )


def _keys(record: Record, codes: set[str]) -> Iterator[CsvLine]:
    for code in sorted(codes):
        for problem, variant in zip(record.exam.problems, papers.variants(record, code), strict=True):
            for part in problem.parts:
                key = None if part.kind.by_hand else variant.keys[part.name].text
                yield code, part.id, part.name, part.points, key
