"""Takes in sheets of answers, and marks the class."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from examgen.api.folder import held
from examgen.api.generating import take_exam_file
from examgen.api.progress import Progress, silent
from examgen.exam.integrity import require_same_keys
from examgen.exam.record import Record
from examgen.exam.settings import read_settings
from examgen.exam.submissions import seats
from examgen.exchange.intake import Intake, unsettled_strays
from examgen.exchange.sheets import read_sheet
from examgen.marking.grader import Grader, Result


@dataclass
class Graded:
    results: list[Result] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def grade(
    folder: Path | str,
    files: Sequence[Path | str] = (),
    *,
    exam_file: Path | str | None = None,
    pdf: bool = True,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Graded:
    """Store the answers in `files`, then mark all that the record holds. `exam_file` brings new points or tolerances."""
    graded = Graded()
    with Record(folder) as record, held(record.folder):
        with record.transaction():
            if exam_file:
                graded.notes += take_exam_file(
                    record, read_settings(Path(exam_file)), Path(exam_file), printed=False
                )
            graded.notes += require_same_keys(record)
            graded.notes += _take_in(record, [Path(file) for file in files])
        graded.notes += [f"Not marked: {message}" for message in unsettled_strays(record)]
        grader, class_seats = Grader(record), seats(record)
        for done, seat in enumerate(class_seats, 1):
            graded.results.append(grader.grade(seat))
            progress("Marking", done, len(class_seats))
    return graded


def _take_in(record: Record, files: Sequence[Path]) -> list[str]:
    intake = Intake(record)
    parts = [part.id for part in record.exam.parts.values() if part.kind != "manual"]
    notes = []
    for path in files:
        sheet = read_sheet(path, parts)
        notes += sheet.notes + intake.take(str(path.resolve()), sheet.submissions)
    return notes
