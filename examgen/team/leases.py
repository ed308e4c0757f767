"""Who is looking at what, so that two people are never handed the same work."""

from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta
from threading import Lock
from typing import NamedTuple

LEASE = timedelta(minutes=10)
"""After this, work that was left open goes to whoever asks next. The version check refuses the later of two marks."""


class _Lease(NamedTuple):
    work: frozenset[Hashable]
    ends: datetime


class Leases:
    def __init__(self) -> None:
        self._lock = Lock()
        self._held: dict[str, _Lease] = {}

    def take(self, holder: str, wanted: Iterable[Hashable], now: datetime, most: int = 1) -> list[Hashable]:
        """Give the first of these that no one else has, in place of what the holder had."""
        with self._lock:
            self._held = {who: own for who, own in self._held.items() if own.ends > now and who != holder}
            others = frozenset[Hashable]().union(*(own.work for own in self._held.values()))
            taken: dict[Hashable, None] = {}
            for work in wanted:
                if len(taken) == most:
                    break
                if work not in others:
                    taken[work] = None
            self._held[holder] = _Lease(frozenset(taken), now + LEASE)
            return list(taken)
