"""The people who mark an exam besides its teacher. Each has a private link, which is no part of the ledger."""

from collections.abc import Iterable
from typing import NamedTuple

from examgen.record.connection import Record

KEY_PATH = "/teacher/key/"
"""What the teacher's link and the markers' begin with."""
_FACT = "markers"


class Marker(NamedTuple):
    name: str
    """The author of their entries."""
    token: str
    problems: list[int]
    """By the exam file's numbers."""


def markers(record: Record) -> dict[str, Marker]:
    """List the markers by name. Those whose links were withdrawn are not among them."""
    return {name: Marker(name, *rest) for name, *rest in record.fact(_FACT, ())}


def store_markers(record: Record, everyone: Iterable[Marker]) -> None:
    record.set_fact(_FACT, list(everyone))
