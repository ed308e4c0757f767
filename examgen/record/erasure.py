"""Removes a student from the record, leaving no trace in its file."""

import hashlib
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from examgen.errors import ExamgenError
from examgen.exam.paper import stem_of
from examgen.exam.student import id_key
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.database import to_json
from examgen.record.entries import Entry
from examgen.record.kept_file import erase_from_kept
from examgen.record.papers import is_from_bank

UNFINISHED = "erasing"
"""A fact that names the student until the files are rebuilt too, so that an interrupted erasure can be repeated."""
ERASED = "erased"


class Traces(NamedTuple):
    """All by which a student can be found."""

    id: str
    sittings: Collection[int]
    names: Collection[str]
    """Their ids, logins and addresses."""
    codes: Collection[str]
    """Of the papers that they sat."""


def fingerprint(seed: str, name: str) -> str:
    """Hash an erased student's id, so that a sheet which still has their row cannot bring them back."""
    return hashlib.sha256(f"{seed} {id_key(name)}".encode()).hexdigest()[:16]


def row_name(answers: Mapping[str, str]) -> str:
    """Name a row by its answers, to know it again if its student is erased and then enrolled anew."""
    return to_json(sorted((part, text) for part, text in answers.items() if text))


def erase_student(record: Record, traces: Traces, strays: Collection[Entry]) -> None:
    """Delete a student's entries, papers and links. `strays` are the unmatched rows that were theirs."""
    execute, id = record.db.execute, traces.id
    erase_from_kept(record.folder, [*traces.names, *(stray.value["who"] for stray in strays)], traces.codes)
    execute("PRAGMA secure_delete=ON")
    with record.transaction():
        named = {entry.paper for entry in entries.of_holder(record, id)}
        own = (entry for holder in (id, *traces.codes) for entry in entries.of_holder(record, holder))
        rows = [row_name(e.answers) for e in own if e.kind == "row" and e.value and any(e.answers.values())]
        for holder in (id, *traces.codes):
            execute("DELETE FROM entries WHERE holder = ?", (holder,))
        for stray in strays:
            execute("DELETE FROM entries WHERE id = ?1 OR undoes = ?1", (stray.id,))
        execute("DELETE FROM links WHERE holder = ?", (id,))
        owned = [code for (code,) in execute("SELECT code FROM papers WHERE owner = ?", (id,))]
        for code in [*owned, *filter(is_from_bank, named)]:
            _remove_paper(record, code)
        execute("DELETE FROM students WHERE id = ?", (id,))
        _remove_mentions(record, traces)
        seed = record.settings.seed
        known_as = [*traces.names, *traces.codes, *(stray.value["who"] for stray in strays), *rows]
        record.set_fact(
            ERASED, sorted({*record.fact(ERASED, ()), *(fingerprint(seed, n) for n in known_as if n)})
        )
        record.set_fact(UNFINISHED, [*record.fact(UNFINISHED, ()), list(traces.names)])
        entries.append(record, [Entry("erasure", value=True)])


def _remove_paper(record: Record, code: str) -> None:
    execute = record.db.execute
    if execute("SELECT 1 FROM entries WHERE ? IN (paper, holder)", (code,)).fetchone():
        # A classmate sat it, so it stays, as a spare.
        execute("UPDATE papers SET owner = NULL, number = -number, rendered = NULL WHERE code = ?", (code,))
    else:
        execute("DELETE FROM variants WHERE paper = ?", (code,))
        execute("DELETE FROM papers WHERE code = ?", (code,))


def _remove_mentions(record: Record, traces: Traces) -> None:
    for entry in entries.of_kinds(record, ("stray", "release")):
        if entry.value and entry.kind == "stray":
            entry.value["cause"] = entry.value["cause"].replace(f" Did you mean {traces.id!r}?", "")
        elif entry.value:
            _strike_off(entry.value["settings"], traces.names)
        record.db.execute("UPDATE entries SET value = ? WHERE id = ?", (to_json(entry.value), entry.id))
    settings = record.fact("settings")
    _strike_off(settings, traces.names)
    record.set_fact("settings", settings)
    in_use = {source for (source,) in record.db.execute("SELECT DISTINCT source FROM entries")}
    sources = record.fact("sources", {})
    record.set_fact("sources", {near: name for near, name in sources.items() if name in in_use})
    stems = {stem_of(traces.id, sitting) for sitting in traces.sittings}
    for fact in ("scores", "feedback"):
        record.set_fact(
            fact, {stem: value for stem, value in record.fact(fact, {}).items() if stem not in stems}
        )


def _strike_off(settings: dict[str, Any], names: Collection[str]) -> None:
    """Take these names out of the settings that list students."""
    for name in names:
        settings["online"]["extra_time"].pop(name, None)
    settings["large_print"] = [id for id in settings.get("large_print", ()) if id not in names]


def finish_erasure(record: Record) -> None:
    """Rebuild the file and empty its journal, so that nothing deleted can be read from them."""
    execute = record.db.execute
    execute("PRAGMA secure_delete=ON")
    execute("VACUUM")
    _empty_journal(record)
    execute("DELETE FROM facts WHERE name = ?", (UNFINISHED,))
    _empty_journal(record)


def _empty_journal(record: Record) -> None:
    if record.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise ExamgenError(
            f"{record.path} is in use, so its journal may still hold erased data. Stop the server, and erase again."
        )
