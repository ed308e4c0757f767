"""The files that examgen wrote in an exam's folder. It rewrites or deletes no others, and none that were changed."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from examgen.files import write_whole
from examgen.record.connection import Record


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _name(record: Record, path: Path) -> str:
    return path.relative_to(record.folder).as_posix()


def is_own(record: Record, path: Path) -> bool:
    """Say whether examgen wrote this file, and no one has changed it."""
    row = record.db.execute("SELECT checksum FROM files WHERE path = ?", (_name(record, path),)).fetchone()
    return bool(row) and path.is_file() and (not row[0] or checksum(path) in row[0].split())


@contextmanager
def rewriting(record: Record, paths: Iterable[Path]) -> Iterator[None]:
    """Let the block write or delete these files. One that someone has changed is first kept under another name."""
    paths = list(paths)
    for path in paths:
        if path.is_file() and not is_own(record, path):
            _keep(path)
    with record.transaction():
        record.db.executemany("REPLACE INTO files VALUES (?, '')", [(_name(record, p),) for p in paths])
    try:
        yield
    finally:
        written = [(checksum(path), _name(record, path)) for path in paths if path.is_file()]
        with record.transaction():
            record.db.executemany("UPDATE files SET checksum = ? WHERE path = ?", written)
            gone = [(_name(record, path),) for path in paths if not path.is_file()]
            record.db.executemany("DELETE FROM files WHERE path = ?", gone)


def write(record: Record, path: Path, content: bytes) -> None:
    """Write a file that people type in. Even if this is interrupted, no edit can be taken for examgen's own."""
    either = f"{checksum(path) if path.exists() else ''} {hashlib.sha256(content).hexdigest()}"
    record.db.execute("REPLACE INTO files VALUES (?, ?)", (_name(record, path), either))
    write_whole(path, content)


def remove(record: Record, paths: Iterable[Path]) -> None:
    paths = list(paths)
    with rewriting(record, paths):
        for path in paths:
            path.unlink(missing_ok=True)


def _keep(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    logging.getLogger("examgen").warning("%s had been changed, so it is kept as %s.", path, kept.name)
