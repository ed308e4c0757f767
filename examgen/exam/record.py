"""record.sqlite: what each student was given and what they handed in. Marks are derived from it."""

import json
import os
import sqlite3
from collections.abc import Iterator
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

RECORD = "record.sqlite"
FORMAT = 1
BUSY_SECONDS = 120


def timestamp(time: datetime | None = None) -> str:
    """Text that sorts as the times do."""
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Record:
    """An open record, for one thread. The modules beside this one read and write its tables through `db`."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / RECORD
        if not self.path.is_file():
            raise ExamgenError(
                f"{self.folder} has no {RECORD}. Name the folder that `examgen generate` wrote."
            )
        self.db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
            if version != FORMAT:
                cause = (
                    "a later examgen made it; upgrade" if version > FORMAT else "it is not examgen's record"
                )
                raise ExamgenError(f"{self.path}: {cause}.")
            self.db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")
        except Exception as error:
            self.__exit__(type(error), error, None)
            raise

    @classmethod
    def create(cls, folder: Path, exam: Exam) -> Self:
        with whole_file(folder / RECORD) as scratch:
            blank = cls.__new__(cls)
            blank.folder, blank.path = folder, folder / RECORD
            blank.db = sqlite3.connect(scratch, isolation_level=None)
            with blank:
                schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                blank.db.executescript(f"BEGIN; {schema} PRAGMA user_version={FORMAT}; COMMIT")
                blank.store_exam(exam)
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.db.close()
        if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
            raise ExamgenError(f"{self.path}: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes, or none. Blocks may nest."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def fact(self, name: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set_fact(self, name: str, value: Any) -> None:
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, to_json(value)))

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self.fact("settings"))

    @cached_property
    def exam(self) -> Exam:
        # The two folders may have moved together, or the record alone.
        near, absolute = self.fact("exam folder")
        settings = self.settings
        own = [entry.type for entry in settings.problem if entry.type.endswith(".py")] + [
            settings.templates or ""
        ]
        folder = self.folder / near
        if not all((folder / name).exists() for name in own):
            folder = Path(absolute)
        return self.revised(settings, folder, str(self.path))

    def revised(self, settings: Settings, folder: Path, source: str) -> Exam:
        """The exam that these settings describe, bound by what has been issued."""
        standards = [
            Standard(
                tuple(Slot(name, kind, tuple(shape), weight) for name, kind, shape, weight in slots), *rest
            )
            for slots, *rest in self.fact("standards")
        ]
        printed = {
            part: [Rounding(*r) for r in roundings] for part, roundings in self.fact("printed").items()
        }
        return Exam(settings, folder, standards, printed, source)

    def store_exam(self, exam: Exam, *, printed: bool = True) -> None:
        """`printed`: papers will ask for this exam's rounding, so it must be accepted from now on."""
        same_drive = exam.folder.drive == self.folder.resolve().drive
        near = os.path.relpath(exam.folder, self.folder.resolve()) if same_drive else exam.folder
        with self.transaction():
            self.set_fact("settings", exam.settings.model_dump(mode="json"))
            self.set_fact("exam folder", [Path(near).as_posix(), str(exam.folder)])
            self.set_fact("standards", [problem.standard for problem in exam.problems])
            if printed:
                self.set_fact("printed", {part.id: part.precision.printed for part in exam.parts.values()})
        self.exam = exam
