"""The record as an SQLite file: its tables, its JSON and its copies."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from examgen.files import whole_file

FORMAT = 2


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def create_tables(db: sqlite3.Connection) -> None:
    """Run the schema inside the caller's transaction, which `executescript` would commit."""
    statement = ""
    for line in Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
    db.execute(f"PRAGMA user_version={FORMAT}")


def copy_database(source: Path, target: Path) -> None:
    """Write all that has been committed as one file, even while others are writing."""
    with (
        whole_file(target) as scratch,
        closing(sqlite3.connect(source)) as original,
        closing(sqlite3.connect(scratch)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
