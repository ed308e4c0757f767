"""The record's private links. Exams that are served together share them, so that a student needs only one."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from examgen.errors import ExamgenError, suggestion
from examgen.exam.student import Student, distinct_keys, is_same_person
from examgen.record import papers
from examgen.record.candidates import unmasked
from examgen.record.connection import Record, timestamp

STUDENT_PATH = "/s/"
TOKEN_BYTES = 16


@dataclass
class Bearer:
    """Someone who gets a link: a student under their real id, or a spare paper under its code."""

    student: Student
    places: list[tuple[Record, str]] = field(default_factory=list)
    """Each record, with what it calls them: in an anonymous exam, a candidate number."""
    token: str = ""


def people(record: Record) -> dict[str, Student]:
    """Give the record's students as they really are, by what the record calls them."""
    return {id: unmasked(student) for id, student in papers.students(record).items()}


def tokens(record: Record) -> dict[str, str | None]:
    """Give each token's holder, or None if it has been withdrawn."""
    rows = record.db.execute("SELECT token, holder, withdrawn FROM links")
    return {token: None if withdrawn else holder for token, holder, withdrawn in rows}


def share_tokens(records: Sequence[Record], renew: Collection[str] = ()) -> list[Bearer]:
    """Give everyone their oldest valid token, or a new one, and store each in all of their records."""
    bearers = _bearers(records)
    ids = {bearer.student.id for bearer in bearers}
    for id in renew:
        if id not in ids:
            raise ExamgenError(f"There is no student {id!r}.{suggestion(id, ids)}")
    stored = defaultdict(list)
    for record in records:
        for token, holder, time, withdrawn in record.db.execute("SELECT * FROM links"):
            stored[record, holder].append((time, token, withdrawn))
    rows: dict[Record, list[tuple[str, str, str, bool]]] = defaultdict(list)
    for bearer in bearers:
        known = sorted(link for place in bearer.places for link in stored[place])
        times = {token: time for time, token, _ in known}
        void = {token for _, token, withdrawn in known if withdrawn or bearer.student.id in renew}
        bearer.token = next((token for token in times if token not in void), secrets.token_hex(TOKEN_BYTES))
        times.setdefault(bearer.token, timestamp())
        for record, holder in bearer.places:
            rows[record] += [(token, holder, time, token in void) for token, time in times.items()]
    for record in records:
        with record.transaction():
            record.db.executemany(
                "INSERT INTO links VALUES (?, ?, ?, ?) "
                "ON CONFLICT (token) DO UPDATE SET withdrawn = 1 WHERE excluded.withdrawn",
                rows[record],
            )
    return bearers


def paper_links(record: Record) -> dict[str, str]:
    """Give the addresses to print as QR codes, by paper code; none unless the exam asks for them."""
    online = record.settings.online
    if not online.qr:
        return {}
    by_holder = {bearer.places[0][1]: bearer.token for bearer in share_tokens([record])}
    return {
        code: f"{online.url}{STUDENT_PATH}{by_holder[head.owner or code]}"
        for code, head in papers.issued(record).items()
    }


def _bearers(records: Sequence[Record]) -> list[Bearer]:
    students: dict[str, Bearer] = {}
    spares = []
    for record in records:
        enrolled = people(record)
        keys = distinct_keys(enrolled.values())
        for holder, person in enrolled.items():
            bearer = students.setdefault(keys[person.id], Bearer(person))
            known = bearer.student
            if not is_same_person(known, person):
                raise ExamgenError(
                    f"The id {person.id!r} is {known.name} in {bearer.places[-1][0].folder} "
                    f"but {person.name} in {record.folder}. "
                    "Serve different classes separately, or run `examgen generate` with one roster for both."
                )
            bearer.student = Student(known.id, known.name or person.name, person.columns | known.columns)
            bearer.places.append((record, holder))
        heads = papers.issued(record).values()
        spares += [Bearer(Student(head.code), [(record, head.code)]) for head in heads if head.owner is None]
    bearers = list(students.values())
    if any(record.settings.anonymous for record in records):  # the record's order is that of the numbers
        bearers.sort(key=lambda bearer: bearer.student.id)
    return bearers + spares
