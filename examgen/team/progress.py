"""How far the marking of each question has come, and how each marker marks it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from examgen.team.views import Task


class Share(NamedTuple):
    """One marker's part in a question."""

    scripts: int
    mean: float


class Progress(NamedTuple):
    done: int
    waiting: int
    held: int
    """On papers that are still being written."""
    shares: dict[str, Share]

    @property
    def total(self) -> int:
        return self.done + self.waiting + self.held


def progress_of(tasks: Collection[Task], now: datetime) -> Progress:
    given, waiting, held = defaultdict(list), 0, 0
    for task in tasks:
        if task.decision and not task.mark.review:
            given[task.decision.author].append(task.mark.points)
        elif task.is_held(now):
            held += 1
        else:
            waiting += 1
    shares = {author: Share(len(points), fmean(points)) for author, points in given.items()}
    return Progress(len(tasks) - waiting - held, waiting, held, shares)
