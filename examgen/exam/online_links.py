"""The record's private links. Exams that are served together share them, so that a student needs only one."""

import secrets
from collections.abc import Collection, Sequence

from examgen.errors import ExamgenError, suggestion
from examgen.exam import papers
from examgen.exam.record import Record, timestamp
from examgen.exam.student import Student

STUDENT_PATH = "/s/"
TOKEN_BYTES = 16


def holders(record: Record) -> dict[str, Student]:
    """Who gets a link: the students, and each spare paper under its code."""
    spares = {code: Student(code) for code, head in papers.issued(record).items() if head.owner is None}
    return papers.students(record) | spares


def is_same_person(one: Student, other: Student) -> bool:
    """Two classes may each have an `s1`, so an id alone does not settle it."""
    names = {"".join(sorted(student.name.casefold().replace(",", " ").split())) for student in (one, other)}
    return one.id == other.id and len(names - {""}) <= 1


def tokens(record: Record) -> dict[str, str | None]:
    """Each token's holder, or None if it has been withdrawn."""
    rows = record.db.execute("SELECT token, holder, withdrawn FROM links")
    return {token: None if withdrawn else holder for token, holder, withdrawn in rows}


def share_tokens(records: Sequence[Record], renew: Collection[str] = ()) -> list[tuple[Student, str]]:
    """Everyone's token, made where there is none. Every record learns all the tokens of its own holders."""
    classes = [holders(record) for record in records]
    everyone = _everyone(records, classes)
    for id in renew:
        if id not in everyone:
            raise ExamgenError(f"There is no student {id!r}.{suggestion(id, everyone)}")
    links: dict[str, tuple[str, str, bool]] = {}
    for record in records:
        for token, holder, time, withdrawn in record.db.execute("SELECT * FROM links"):
            elsewhere = token in links and links[token][2]
            links[token] = holder, time, bool(withdrawn) or elsewhere or holder in renew
    current: dict[str, str] = {}
    for token, (holder, _, withdrawn) in sorted(links.items(), key=lambda link: link[1][1]):
        if not withdrawn:
            current.setdefault(holder, token)
    for id in everyone.keys() - current.keys():
        current[id] = secrets.token_hex(TOKEN_BYTES)
        links[current[id]] = id, timestamp(), False
    for record, own in zip(records, classes, strict=True):
        with record.transaction():
            record.db.executemany(
                "INSERT INTO links VALUES (?, ?, ?, ?) "
                "ON CONFLICT (token) DO UPDATE SET withdrawn = 1 WHERE excluded.withdrawn",
                [(token, *link) for token, link in links.items() if link[0] in own],
            )
    return [(student, current[id]) for id, student in everyone.items()]


def paper_links(record: Record) -> dict[str, str]:
    """By paper code, the addresses to print as QR codes; none unless the exam asks for them."""
    online = record.settings.online
    if not online.qr:
        return {}
    by_holder = {student.id: token for student, token in share_tokens([record])}
    return {
        code: f"{online.url}{STUDENT_PATH}{by_holder[head.owner or code]}"
        for code, head in papers.issued(record).items()
    }


def _everyone(records: Sequence[Record], classes: Sequence[dict[str, Student]]) -> dict[str, Student]:
    found: dict[str, tuple[Student, Record]] = {}
    for record, own in zip(records, classes, strict=True):
        for id, student in own.items():
            known, source = found.setdefault(id, (student, record))
            if not is_same_person(known, student):
                raise ExamgenError(
                    f"The id {id!r} is {known.name} in {source.folder} but {student.name} in {record.folder}. "
                    "Serve different classes separately, or run `examgen generate` with one roster for both."
                )
            found[id] = Student(id, known.name or student.name, student.columns | known.columns), source
    return {id: student for id, (student, _) in found.items()}
