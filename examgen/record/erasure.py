"""Removes a student from the record, leaving no trace in its file."""

from examgen.errors import ExamgenError
from examgen.exam.paper import stem_of
from examgen.exam.student import Student
from examgen.record.candidates import unmasked
from examgen.record.connection import Record
from examgen.record.decisions import Decision, decide
from examgen.record.papers import is_from_bank
from examgen.record.submissions import seats

UNFINISHED = "erasing"
"""A fact that names the student until the files are rebuilt too, so that an interrupted erasure can be repeated."""


def erase_student(record: Record, student: Student) -> None:
    execute, id = record.db.execute, student.id
    execute("PRAGMA secure_delete=ON")
    with record.transaction():
        every_seat = seats(record)
        handed_in = {s.id for seat in every_seat if seat.student.id == id for s in seat.submissions}
        handed_in |= {row[0] for row in execute("SELECT id FROM submissions WHERE student = ?", (id,))}
        own = [s for seat in every_seat if seat.student.id == id for s in seat.submissions]
        for submission in handed_in:
            execute("DELETE FROM answers WHERE submission = ?", (submission,))
            execute("DELETE FROM submissions WHERE id = ?", (submission,))
        for code in {s.paper for s in own}:
            if not execute("SELECT 1 FROM submissions WHERE paper = ?", (code,)).fetchone():
                execute("DELETE FROM facts WHERE name = ?", (f"scanned {code}",))
                if is_from_bank(code):
                    execute("DELETE FROM variants WHERE paper = ?", (code,))
                    execute("DELETE FROM papers WHERE code = ?", (code,))
        in_use = {row[0] for row in execute("SELECT source FROM submissions UNION SELECT source FROM strays")}
        record.set_fact(
            "sources", {near: name for near, name in record.fact("sources", {}).items() if name in in_use}
        )
        for table, column in (
            ("decisions", "student"),
            ("released", "student"),
            ("links", "holder"),
            ("clocks", "holder"),
        ):
            execute(f"DELETE FROM {table} WHERE {column} = ?", (id,))
        execute("DELETE FROM strays WHERE student IN (?, ?)", (id, unmasked(student).id))
        for rowid, message in execute("SELECT rowid, message FROM strays").fetchall():
            execute(
                "UPDATE strays SET message = ? WHERE rowid = ?",
                (message.replace(f" Did you mean {id!r}?", ""), rowid),
            )
        for (code,) in execute("SELECT code FROM papers WHERE owner = ?", (id,)).fetchall():
            if execute("SELECT 1 FROM submissions WHERE paper = ?", (code,)).fetchone():
                # A classmate sat it, so it stays, as a spare.
                execute(
                    "UPDATE papers SET owner = NULL, number = -number, rendered = NULL WHERE code = ?",
                    (code,),
                )
            else:
                execute("DELETE FROM variants WHERE paper = ?", (code,))
                execute("DELETE FROM papers WHERE code = ?", (code,))
        execute("DELETE FROM students WHERE id = ?", (id,))
        settings = record.fact("settings")
        for name in (id, unmasked(student).id):
            settings["online"]["extra_time"].pop(name, None)
        record.set_fact("settings", settings)
        stems = {stem_of(id, seat.sitting) for seat in every_seat if seat.student.id == id}
        for fact in ("scores", "feedback"):
            record.set_fact(
                fact, {stem: value for stem, value in record.fact(fact, {}).items() if stem not in stems}
            )
        decide(record, Decision("erasure", True, ""))
        record.set_fact(UNFINISHED, [*record.fact(UNFINISHED, ()), [id, unmasked(student).id]])


def finish_erasure(record: Record) -> None:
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
