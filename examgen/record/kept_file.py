"""The record of format 1 that the migration keeps beside the new one."""

import json
import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

KEPT = "record-format-1.sqlite"


def erase_from_kept(folder: Path, names: Collection[str], codes: Collection[str]) -> None:
    """Remove a student from the kept file too. `names` are all that they go by, and `codes` the papers they sat."""
    if not (folder / KEPT).exists():
        return
    with closing(sqlite3.connect(folder / KEPT)) as db:
        db.execute("PRAGMA secure_delete=ON")
        with db:
            for name in (*names, *codes):
                own = "SELECT id FROM submissions WHERE coalesce(student, paper) = ?"
                for table, column in (
                    ("answers", "submission"),
                    ("sheet_rows", "submission"),
                    ("submissions", "id"),
                ):
                    db.execute(f"DELETE FROM {table} WHERE {column} IN ({own})", (name,))
                for table in ("decisions", "released", "strays"):
                    db.execute(f"DELETE FROM {table} WHERE student = ?", (name,))
                for table in ("links", "clocks"):
                    db.execute(f"DELETE FROM {table} WHERE holder = ?", (name,))
                db.execute("DELETE FROM students WHERE id = ?", (name,))
                db.execute("UPDATE papers SET owner = NULL, number = -number WHERE owner = ?", (name,))
                db.execute(
                    "UPDATE strays SET message = replace(message, ?, '')", (f" Did you mean {name!r}?",)
                )
                times = f"$.online.extra_time.{json.dumps(name)}"
                db.execute("UPDATE facts SET value = json_remove(value, ?) WHERE name = 'settings'", (times,))
                logged = times.replace("$", "$.settings", 1)
                db.execute(
                    "UPDATE decisions SET value = json_remove(value, ?) WHERE kind = 'release'", (logged,)
                )
            db.execute("DELETE FROM facts WHERE name IN ('scores', 'feedback', 'sources')")
        db.execute("VACUUM")
