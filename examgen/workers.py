"""Spreads work over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from examgen.errors import ExamgenError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

IDLE_SECONDS = 20  # after which a worker ends, should its parent have been killed
MOST_BY_DEFAULT = 8
_shared: Any = None


def _receive(shared: Any) -> None:
    global _shared
    _shared = shared


def _work(function: Callable[[Any, Any], Any], batch: list[Any]) -> list[Any]:
    return [function(_shared, item) for item in batch]


def in_workers(
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Iterable[Item],
    jobs: int | None = None,
    *,
    batch_size: int = 1,
    worthwhile: int = 8,
) -> Iterator[Result]:
    """`function(shared, item)` for each item, in order, with only a few in memory at a time.

    Fewer than `worthwhile` items are done in this process, since starting a worker takes half a second.
    """
    remaining = iter(items)
    first = list(islice(remaining, worthwhile))
    remaining = chain(first, remaining)
    if jobs != 1 and len(first) == worthwhile:
        # Unlike multiprocessing, loky neither forks nor runs the caller's script again.
        import loky

        jobs = jobs or min(loky.cpu_count(), MOST_BY_DEFAULT)
    if jobs == 1 or not jobs or len(first) < worthwhile:
        yield from (function(shared, item) for item in remaining)
        return
    pool = loky.ProcessPoolExecutor(jobs, timeout=IDLE_SECONDS, initializer=_receive, initargs=(shared,))
    pending: deque[Any] = deque()
    try:
        while batch := list(islice(remaining, batch_size)):
            pending.append(pool.submit(_work, function, batch))
            if len(pending) > 3 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except loky.BrokenProcessPool:
        raise ExamgenError("A worker process was stopped. Run the command again to finish the job.") from None
    finally:
        pool.shutdown(kill_workers=bool(pending))
