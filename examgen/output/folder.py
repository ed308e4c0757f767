"""An exam's folder, held by one long job at a time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from examgen.errors import ExamgenError
from examgen.files import SCRATCH
from examgen.record.connection import RECORD, Record
from examgen.record.entries import RESULTS
from examgen.record.kept_file import KEPT

WAIT_SECONDS = 900
MOVING = "being-replaced"
JOURNAL = f"{RECORD}-wal"
BUNDLES = "bundles"
LINKS, CANDIDATES = "links.csv", "candidates.csv"
OUTPUTS = (
    "papers",
    "solutions",
    "practice",
    RESULTS,
    "print*.pdf",
    BUNDLES,
    CANDIDATES,
    "marking-*.pdf",
    "answers*.xlsx",
    LINKS,
)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Wait for any other job that writes files here. The server needs no turn: it writes only to the record."""
    lock = FileLock(folder / ".lock")
    try:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            logging.getLogger("examgen").warning("Waiting for another examgen command in %s to end.", folder)
            lock.acquire(timeout=WAIT_SECONDS)
    except Timeout:
        raise ExamgenError(
            f"{folder} is in use by another examgen command. Try again when it has ended."
        ) from None
    try:
        _settle_move(folder)
        for pattern in (SCRATCH, *(f"{name}/**/{SCRATCH}" for name in OUTPUTS if "." not in name)):
            for path in list(folder.glob(pattern)):
                path.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


def has_exam(folder: Path) -> bool:
    """Say whether a folder has a record, or the papers of one that has been lost."""
    return any(any(folder.glob(pattern)) for pattern in (RECORD, JOURNAL, "print.pdf"))


def set_aside(folder: Path) -> Path:
    """Move an exam into a subfolder, where it can still be graded."""
    in_use = False
    with suppress(ExamgenError):  # a lost or damaged record is no reason to keep its papers here
        Record(folder).close()  # folds in the journal that a killed run may have left
        in_use = (folder / JOURNAL).exists()
    if in_use:
        raise ExamgenError(f"{folder} is being served or read. Stop the server before replacing its exam.")
    (folder / MOVING).mkdir()
    try:
        for pattern in (*OUTPUTS, KEPT, f"{RECORD}-*", RECORD):
            for path in list(folder.glob(pattern)):
                path.replace(folder / MOVING / path.name)
    except OSError:
        _settle_move(folder)
        raise
    return _keep(folder)


def _keep(folder: Path) -> Path:
    number = 1
    while (folder / f"replaced-{number}").exists():
        number += 1
    return (folder / MOVING).replace(folder / f"replaced-{number}")


def _settle_move(folder: Path) -> None:
    """Finish or take back an interrupted move. The record moves last, and the files belong where it is."""
    if (folder / MOVING / RECORD).exists():
        _keep(folder)
    elif (folder / MOVING).exists():
        for path in list((folder / MOVING).iterdir()):
            if not (folder / path.name).exists():
                path.replace(folder / path.name)
        if any((folder / MOVING).iterdir()):
            _keep(folder)
        else:
            (folder / MOVING).rmdir()
