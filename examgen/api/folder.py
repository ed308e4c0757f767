"""An exam's folder, held by one long job at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from examgen.errors import ExamgenError
from examgen.exam.record import RECORD, Record

WAIT_SECONDS = 900
RESULTS = "results"
OUTPUTS = (
    "papers",
    "solutions",
    "practice",
    RESULTS,
    "print*.pdf",
    "bundles",
    "candidates.csv",
    "marking-*.pdf",
    "answers*.xlsx",
    "links.csv",
)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Wait for any other job that writes files here. The server needs no turn: it writes only to the record."""
    try:
        with FileLock(folder / ".lock", timeout=WAIT_SECONDS):
            yield
    except Timeout:
        raise ExamgenError(
            f"{folder} is in use by another examgen command. Try again when it has ended."
        ) from None


def set_aside(folder: Path) -> Path:
    """Move an exam into a subfolder, where it can still be graded."""
    Record(folder).db.close()  # folds in the journal that a killed run may have left
    if (folder / f"{RECORD}-wal").exists():
        raise ExamgenError(f"{folder} is being served. Stop the server before replacing its exam.")
    number = 1
    while (folder / f"replaced-{number}" / RECORD).exists():
        number += 1
    target = folder / f"replaced-{number}"
    target.mkdir(exist_ok=True)
    # The record goes last, so that an interrupted move is finished by the next.
    for pattern in (*OUTPUTS, RECORD):
        for path in list(folder.glob(pattern)):
            path.replace(target / path.name)
    return target
