"""record.sqlite: what each student was given and what they handed in. Marks are derived from it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from examgen.authoring.drawing import Slot, Standard
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.settings import Settings
from examgen.files import whole_file
from examgen.precision import Rounding
from examgen.record.database import FORMAT, copy_database, create_tables, to_json
from examgen.record.migration import migrate_format_1

RECORD = "record.sqlite"
BUSY_SECONDS = 120


def timestamp(time: datetime | None = None) -> str:
    """Write a time, or now, as text that sorts as the times do."""
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


class Record:
    """An open record, for one thread. The modules beside this one read and write its tables through `db`."""

    action = 0
    """The number that this transaction's entries share, once there are any."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / RECORD
        if not self.path.is_file():
            raise ExamgenError(
                f"{self.folder} has no {RECORD}. Name the folder that `examgen generate` wrote."
            )
        if not (os.access(self.folder, os.W_OK) and os.access(self.path, os.W_OK)):
            raise ExamgenError(
                f"{self.path} or its folder is read-only. Work on a copy that you can write to."
            )
        self.db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
            if version == 1:
                migrate_format_1(self.db, self.path)
            elif version != FORMAT:
                cause = (
                    "a later examgen made it; upgrade"
                    if version > FORMAT
                    else "it is damaged, or not examgen's record"
                )
                raise ExamgenError(f"{self.path}: {cause}.")
            # Without fullfsync, macOS may leave a commit in the drive's cache.
            self.db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA foreign_keys=ON"
            )
        except Exception as error:
            self.__exit__(type(error), error, None)
            raise

    @classmethod
    def create(cls, folder: Path, exam: Exam, facts: Mapping[str, Any]) -> Self:
        with whole_file(folder / RECORD) as scratch:
            blank = cls.__new__(cls)
            blank.folder, blank.path = folder, folder / RECORD
            blank.db = sqlite3.connect(scratch, isolation_level=None)
            with blank:
                with blank.transaction():
                    create_tables(blank.db)
                blank.store_exam(exam)
                for name, value in facts.items():
                    blank.set_fact(name, value)
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
        if type(error) in (sqlite3.DatabaseError, json.JSONDecodeError):
            raise ExamgenError(f"{self.path} is damaged ({error}). Restore it from a backup.") from error
        if isinstance(error, sqlite3.OperationalError):
            raise ExamgenError(f"{self.path}: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store all of the block's changes, or none. Blocks may nest."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        self.action = 0
        with self.db:
            yield

    def close(self) -> None:
        self.db.close()

    def outside_writes(self) -> int:
        """Give a number that moves whenever another connection writes."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])

    def fold_journal(self) -> None:
        """Move what has been committed into record.sqlite itself, so that a plain copy of that file holds it."""
        self.db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def back_up(self, target: Path) -> None:
        copy_database(self.path, target)

    def fact(self, name: str, default: Any = None) -> Any:
        """Read a named value that is kept beside the ledger."""
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set_fact(self, name: str, value: Any) -> None:
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, to_json(value)))

    def source_name(self, path: Path) -> str:
        """Give the name that a file of answers is stored under. It stays when the file moves with this folder."""
        name: str = self.fact("sources", {}).get(self._relative(path.resolve()), str(path.resolve()))
        return name

    def source_path(self, name: str) -> str:
        """Give where a stored file lies now, if it has moved along with this folder."""
        places = (self.folder / near for near, source in self.fact("sources", {}).items() if source == name)
        return next((str(place.resolve()) for place in places if place.exists()), name)

    def note_sources(self, paths: Iterable[Path]) -> None:
        named = {self._relative(path): str(path) for path in map(Path.resolve, paths)}
        known = self.fact("sources", {})
        self.set_fact("sources", known | {near: name for near, name in named.items() if near not in known})

    def _relative(self, path: Path) -> str:
        folder = self.folder.resolve()
        return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self.fact("settings"))

    @cached_property
    def exam(self) -> Exam:
        # The two folders may have moved together, or the record alone. A replaced exam lies one level down.
        near, absolute = self.fact("exam folder")
        settings = self.settings
        own = [entry.type for entry in settings.problem if entry.type.endswith(".py")] + [
            settings.templates or "",
            settings.preamble or "",
        ]
        places = self.folder / near, Path(absolute), self.folder / ".." / near
        folder = next((place for place in places if all((place / name).exists() for name in own)), places[0])
        return self.revised(settings, folder, str(self.path))

    def revised(self, settings: Settings, folder: Path, source: str) -> Exam:
        """Build the exam that these settings describe, bound by what has been issued."""
        standards = [
            Standard(
                tuple(Slot(name, kind, tuple(shape), weight) for name, kind, shape, weight in slots), *rest
            )
            for slots, *rest in self.fact("standards")
        ]
        printed = {
            part: [Rounding(*r) for r in roundings] for part, roundings in self.fact("printed").items()
        }
        pictures = dict(self.db.execute("SELECT name, content FROM pictures"))
        return Exam(settings, folder, standards, printed, source, pictures)

    def store_exam(self, exam: Exam, *, printed: bool = True) -> None:
        """Make this the record's exam. If papers are `printed` from it, its rounding is accepted from now on."""
        with self.transaction():
            self.set_fact("settings", exam.settings.model_dump(mode="json"))
            self.db.executemany("INSERT OR IGNORE INTO pictures VALUES (?, ?)", exam.pictures.items())
            self.set_fact("exam folder", [self._relative(exam.folder), str(exam.folder)])
            self.set_fact("standards", [problem.standard for problem in exam.problems])
            if printed:
                self.set_fact("printed", {part.id: part.precision.printed for part in exam.parts.values()})
        self.exam = exam
