"""Spreads work over processes."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

from examgen.errors import ExamgenError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_BY_DEFAULT = 8
_shared: Any = None


def _start(shared: Any, lifeline: Any) -> None:
    global _shared
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers

    def end_with_parent() -> None:
        """An orphan would go on writing files, after the folder has passed to another job."""
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Processes started meanwhile inherit this, and so print no traceback before they reach `_start`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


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
    from multiprocessing import Pipe

    lifeline, own_end = Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(jobs, initializer=_start, initargs=(shared, lifeline))
    pending: deque[Any] = deque()
    try:
        with _deaf_to_interrupts():
            pool.submit(int)  # starts them all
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
        lifeline.close()
        own_end.close()
