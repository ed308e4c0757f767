"""The number by which web addresses name an exam. It does not depend on what else is served."""

import secrets
from collections.abc import Sequence

from examgen.record.connection import Record

_FACT = "web address"
_NUMBERS = range(10_000_000, 100_000_000)
"""Too large to be taken for a place in a list of folders, which older addresses held."""


def exam_numbers(records: Sequence[Record]) -> list[int]:
    """Give each record its lasting number. A copy that is served beside its original gets a new one."""
    stored = {record: record.fact(_FACT, {}) for record in records}
    numbers: dict[Record, int] = {}
    for record in sorted(records, key=lambda record: stored[record].get("folder") != _place(record)):
        number = stored[record].get("number")
        while not number or number in numbers.values():
            number = secrets.choice(_NUMBERS)
        numbers[record] = number
        if stored[record] != (fact := {"number": number, "folder": _place(record)}):
            record.set_fact(_FACT, fact)
    return [numbers[record] for record in records]


def _place(record: Record) -> str:
    return str(record.folder.resolve())
