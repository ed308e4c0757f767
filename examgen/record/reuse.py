"""Keeps an exam file that is copied for another week or year from giving students the numbers they had before."""

import glob
import json
import sqlite3
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from examgen.errors import naming
from examgen.exam.settings import Settings
from examgen.record.connection import RECORD, Record

OCCASION = "occasion"
"""A fact that seeds each paper along with `seed`. It is fixed when the record is made."""
MOST_LOOKED_AT = 200


def occasion(settings: Settings) -> list[str]:
    """List what tells this exam from a copy of its file for another day."""
    return [settings.title, settings.course, str(settings.date), *map(str, settings.times)]


def reuse_notes(record: Record) -> list[str]:
    """Name the exams beside this one, or in the same place of a neighbouring folder, that have the same numbers."""
    folder = record.folder.resolve()
    patterns = ("*", "*/*", f"*/{glob.escape(folder.parent.name)}/*")
    own = record.settings.seed, record.fact(OCCASION)
    twins: dict[str, None] = {}
    for above, pattern in zip(folder.parents, patterns, strict=False):
        with suppress(OSError):  # other people's folders may be closed, or vanish meanwhile
            for path in islice(above.glob(f"{pattern}/{RECORD}"), MOST_LOOKED_AT):
                if folder not in path.parents and _seeding(path) == own:
                    twins[str(path.parent)] = None
    notes = naming("The same seed gives the same ids the same numbers as in", twins, 3)
    return [f"{note} For new numbers, change `seed` and add --replace." for note in notes]


def _seeding(path: Path) -> object:
    with (
        suppress(sqlite3.Error, KeyError),
        closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db,
    ):
        facts = dict(db.execute("SELECT * FROM facts WHERE name IN ('settings', ?)", (OCCASION,)))
        settings = json.loads(facts["settings"])
        return settings["seed"], json.loads(facts.get(OCCASION, "null"))
    return None
