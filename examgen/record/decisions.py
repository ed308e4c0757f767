"""The record's log of what the teacher has decided."""

import json
from typing import Any, Literal, NamedTuple

from examgen.record.connection import Record, timestamp, to_json

DecisionKind = Literal[
    "override",  # one student's part: {"points": …, "out_of": …, "typed": the answer that it was given for}
    "ruling",  # a part, for the whole class: "dropped" or "credited"
    "attendance",  # one student's sitting: "absent", "excused" or "present"
    "waiver",  # one student's sitting: true, for no late penalty
    "correction",  # a fixed question's key: {"from": …, "to": …}
    "release",  # the whole class: {"version": …, "settings": …, "marks": how many were frozen}
    "erasure",  # that someone was erased, but not who
    "regrade",  # one student's released sitting: {"from": score, "to": score}
]


class Decision(NamedTuple):
    kind: DecisionKind
    value: Any
    reason: str
    student: str = ""
    sitting: int = 0
    part: str = ""
    time: str = ""

    @property
    def summary(self) -> str:
        """The value in a few words."""
        match self.value:
            case {"points": points}:
                return f"{points:g}"
            case {"from": before, "to": after}:
                return f"{before} → {after}"
            case {"version": version}:
                return f"examgen {version}"
            case None:
                return "withdrawn"
        return self.value if isinstance(self.value, str) else ""


def decide(record: Record, decision: Decision) -> None:
    kind, value, reason, student, sitting, part, _ = decision
    values = (kind, student, sitting, part, to_json(value), reason, timestamp())
    record.db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)


def history(record: Record) -> list[Decision]:
    rows = record.db.execute(
        "SELECT kind, value, reason, student, sitting, part, time FROM decisions ORDER BY id"
    )
    return [Decision(kind, json.loads(value), *rest) for kind, value, *rest in rows]


def standing(record: Record) -> dict[tuple[DecisionKind, str, int, str], Decision]:
    """The decisions in force, by (kind, student, sitting, part)."""
    last = {(d.kind, d.student, d.sitting, d.part): d for d in history(record)}
    return {subject: decision for subject, decision in last.items() if decision.value is not None}
