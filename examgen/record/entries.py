"""The ledger's entries: adding them, reading them, and which of them are in force."""

import getpass
import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import PureWindowsPath
from typing import Any, Literal, NamedTuple

from examgen.record.connection import Record, timestamp
from examgen.record.database import to_json

EntryKind = Literal[
    # Answers. Each value has "answers", by part.
    "row",  # of a sheet or an LMS's report; also "time" as the row gives it, and its "attempt": [time, turn]
    "save",  # in the browser: the parts that changed; also their "boxes" (web/saving.py), and any "rivals"
    "scan",  # also "sheets", the pages that were read, and "doubts": by part, the boxes to check
    "typed",  # by the teacher, from the paper
    "stray",  # a row that is no one's; also "who", "name", "paper" and "cause"
    # Decisions. The last of a kind on a subject stands, and a value of None withdraws the earlier ones.
    "reading",  # what the student wrote: {"text": …, "over": the texts that it corrects}
    "override",  # {"points": …, "out_of": …, "typed": the answer that it was given for}
    # With a rubric it also has "items", their ids, and "start", the points to which theirs are added.
    "ruling",  # a part, for the whole class: "dropped" or "credited"
    "correction",  # a fixed question's key: {"from": …, "to": …}
    "attendance",  # "absent", "excused" or "present"
    "waiver",  # True, for no late penalty
    "seating",  # the student sat the entry's paper
    # Marking by hand. A rubric's entries name a question, and have "out_of" and "items": by id, [text, points] or None.
    # "only" names, by id, the one of "text" and "points" that the exam file changed.
    "rubric",  # what the exam file or the type states, from its first use
    "item",  # what a marker wrote, changed or removed
    "pin",  # {"text": …, "page": its number or digest, "across": …, "down": …}
    "relook-days",  # for how long after their release students may ask for a second look
    "relook",  # a student's request: {"text": …}
    "reply",  # {"text": …, "to": the id of the request}
    # The clock of a sitting in the browser.
    "start",
    "hand-in",
    "reopen",
    "extra",  # minutes, in place of those in the exam file
    "until",  # when time runs out that was granted after the student's own had
    # Released marks.
    "marks",  # one sitting at its release: {"scripts": …, "keys": the id of each part's correction}
    "amendment",  # the same, as later decisions have changed it; also "of", the id of that entry
    # The log.
    "release",  # {"version": …, "settings": …, "marks": how many sittings}
    "revision",  # {"text": the settings that a changed exam file changed}
    "regrade",  # {"from": score, "to": score}
    "erasure",  # that someone was erased, but not who
]
ANSWERS: tuple[EntryKind, ...] = ("row", "save", "scan", "typed")
WEB, SCAN, TEACHER = "web", "scan", "teacher"
"""The sources that are not files."""

RESULTS = "results"
OUT_OF_DATE = f"{RESULTS}/OUT-OF-DATE.txt"

_COLUMNS = "kind, holder, sitting, part, value, reason, paper, source, undoes, id, action, time, author"
_author: ContextVar[str] = ContextVar("author", default="")


class Entry(NamedTuple):
    """One stored fact: answers, a decision, or the undoing of another entry."""

    kind: EntryKind
    holder: str = ""
    """A student's id; a paper's code, for whoever sat it; or empty, for the whole class."""
    sitting: int = 0
    part: str = ""
    value: Any = None
    reason: str = ""
    paper: str = ""
    source: str = ""
    undoes: int = 0
    id: int = 0
    action: int = 0
    time: str = ""
    author: str = ""

    @property
    def place(self) -> tuple[str, int]:
        return self.holder, self.sitting

    @property
    def answers(self) -> dict[str, str]:
        answers: dict[str, str] = self.value["answers"]
        return answers

    def undoing(self, reason: str = "") -> "Entry":
        """Make the entry that takes this one back. It is filed alike, so any query finds both or neither."""
        return Entry(
            self.kind,
            self.holder,
            self.sitting,
            self.part,
            None,
            reason,
            self.paper,
            self.source,
            undoes=self.id,
        )


def file_name(source: str) -> str:
    """Leave out a source's folders, which are the teacher's business."""
    return PureWindowsPath(source).name  # which splits at / too


def in_force(entries: Sequence[Entry]) -> list[Entry]:
    """Leave out what has been undone, and the undoing. An undoing can itself be undone."""
    undone = undone_in(entries)
    return [entry for entry in entries if not entry.undoes and entry.id not in undone]


def undone_in(entries: Sequence[Entry]) -> dict[int, int]:
    """Give, by the id of each entry that stands undone, the action that took it back. `entries` are oldest first."""
    undone: dict[int, int] = {}
    for entry in reversed(entries):
        if entry.undoes and entry.id not in undone:
            undone.setdefault(entry.undoes, entry.action)
    return undone


@contextmanager
def acting_as(author: str) -> Iterator[None]:
    """Name the author of the entries that the block adds. Otherwise it is EXAMGEN_AUTHOR, or the login."""
    token = _author.set(author)
    try:
        yield
    finally:
        _author.reset(token)


def _current_author() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return _author.get() or os.environ.get("EXAMGEN_AUTHOR") or getpass.getuser()
    return TEACHER


def append(record: Record, entries: Iterable[Entry], crops: Mapping[str, bytes] | None = None) -> None:
    """Add entries. All those of one transaction are one action. `crops`, by part, belong to the last."""
    time, author = timestamp(), _current_author()
    rows = [
        (
            e.kind,
            e.holder,
            e.sitting,
            e.part,
            to_json(e.value),
            e.reason,
            e.paper,
            e.source,
            e.undoes,
            e.time or time,
            e.author or author,
        )
        for e in entries
    ]
    if not rows:
        return
    with record.transaction():
        record.action = record.action or last_action(record) + 1
        record.db.executemany(
            f"INSERT INTO entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, {record.action}, ?, ?)",
            rows,
        )
        last = version(record)
        record.db.executemany(
            "INSERT INTO crops VALUES (?, ?, ?)", [(last, *crop) for crop in (crops or {}).items()]
        )
        flag_results(record)


def flag_results(record: Record) -> None:
    """Say in results/ that its files no longer follow the record."""
    notice = record.folder / OUT_OF_DATE
    if notice.parent.is_dir() and not notice.exists():
        notice.write_text(
            "Answers or marks have changed since these files were written. `examgen grade` writes them again.\n"
            "这些文件写出之后，答案或分数已有变动。请运行 `examgen grade` 重新生成。\n",
            encoding="utf-8",
        )


def version(record: Record) -> int:
    """Give the id of the newest entry."""
    return int(record.db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])


def last_action(record: Record) -> int:
    return int(record.db.execute("SELECT coalesce(max(action), 0) FROM entries").fetchone()[0])


def _select(record: Record, condition: str, *values: object) -> list[Entry]:
    rows = record.db.execute(f"SELECT {_COLUMNS} FROM entries WHERE {condition} ORDER BY id", values)
    return [Entry(*row[:4], json.loads(row[4]), *row[5:]) for row in rows.fetchall()]  # type: ignore[call-arg]


def _placeholders(items: Collection[object]) -> str:
    return ", ".join("?" * len(items))


def newer_than(record: Record, version: int) -> list[Entry]:
    return _select(record, "id > ?", version)


def of_holder(record: Record, holder: str) -> list[Entry]:
    return _select(record, "holder = ?", holder)


def of_sitting(record: Record, holder: str, sitting: int) -> list[Entry]:
    return _select(record, "holder = ? AND sitting = ?", holder, sitting)


def of_class(record: Record) -> list[Entry]:
    return _select(record, "holder = '' AND kind != 'stray'")


def of_kinds(record: Record, kinds: Collection[EntryKind], first: int = 0) -> list[Entry]:
    """List the entries of these kinds, from the id `first` on."""
    return _select(record, f"kind IN ({_placeholders(kinds)}) AND id >= ?", *kinds, first)


def of_action(record: Record, action: int) -> list[Entry]:
    return _select(record, "action = ?", action)


def all_but(record: Record, kinds: Collection[EntryKind], actions: int = -1) -> list[Entry]:
    """List the entries of all other kinds, or only those of the latest so many `actions`."""
    others = f"kind NOT IN ({_placeholders(kinds)})"
    latest = f"SELECT DISTINCT action FROM entries WHERE {others} ORDER BY action DESC LIMIT ?"
    return _select(record, f"{others} AND action IN ({latest})", *kinds, *kinds, actions)


def claims(record: Record) -> list[Entry]:
    """List the entries in force which say that a student sat a paper that was not printed for them."""
    foreign = "NOT EXISTS (SELECT 1 FROM papers WHERE code = paper AND owner = holder)"
    condition = f"kind = 'seating' OR (kind = 'row' AND paper NOT IN ('', holder) AND {foreign})"
    return in_force(_select(record, condition))


def headings(record: Record, kinds: Collection[EntryKind], condition: str = "1") -> list[Entry]:
    """List the entries in force of these kinds, without their values."""
    columns = _COLUMNS.replace("value", "NULL")
    query = (
        f"SELECT {columns} FROM entries WHERE kind IN ({_placeholders(kinds)}) AND {condition} ORDER BY id"
    )
    return in_force([Entry(*row) for row in record.db.execute(query, tuple(kinds))])


def codes_answered(record: Record) -> set[str]:
    """List the papers that have answers filed under their code."""
    return {entry.holder for entry in headings(record, ANSWERS, "holder IN (SELECT code FROM papers)")}


def since(record: Record, version: int, until: int) -> list[tuple[EntryKind, str, str]]:
    """List each kind, holder and part that the entries after one version, up to another, concern."""
    query = "SELECT DISTINCT kind, holder, part FROM entries WHERE id > ? AND id <= ?"
    return record.db.execute(query, (version, until)).fetchall()


def newest_by_holder(record: Record) -> dict[str, int]:
    return dict(record.db.execute("SELECT holder, max(id) FROM entries GROUP BY holder"))


def crops_of(record: Record, entry: Entry) -> dict[str, bytes]:
    return dict(record.db.execute("SELECT part, image FROM crops WHERE entry = ?", (entry.id,)))
