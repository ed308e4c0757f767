"""Spreads work over processes."""

import atexit
import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from importlib import import_module
from itertools import chain, islice
from typing import Any, TypeVar

from examgen.errors import ExamgenError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_BY_DEFAULT = 8
# loky takes growth of 300 MB for a leak, and starts the worker again. Typst's cache alone is nearly that.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
_SHORT_TURN = 0.0005  # seconds
_kept: ContextVar[tuple[ExitStack, dict[int, Any]] | None] = ContextVar("workers", default=None)


def _start(lifeline: Any, gc_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_thresholds)
    atexit.register(gc.freeze)  # spares the last search for cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers

    def end_with_parent() -> None:
        """Exit when the parent does. An orphan would go on writing files after its job has ended."""
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Ignore Ctrl-C in this block.

    Processes started meanwhile inherit this, and so print no traceback before they reach `_start`.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the search for cycles, which would go again and again through all that a long job makes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


_unpickled = lru_cache(maxsize=1)(pickle.loads)


def _work(function: Callable[[Any, Any], Any], pickled: bytes, batch: list[Any]) -> list[Any]:
    shared = _unpickled(pickled)
    return [function(shared, item) for item in batch]


@contextmanager
def _pool(jobs: int) -> Iterator[Any]:
    from multiprocessing import Pipe

    import loky  # unlike multiprocessing, it neither forks nor runs the caller's script again

    lifeline, own_end = Pipe(duplex=False)
    with lifeline, own_end:
        pool = loky.ProcessPoolExecutor(
            jobs, initializer=_start, initargs=(lifeline, gc.get_threshold()), env=_ENVIRONMENT
        )
        try:
            with _deaf_to_interrupts():
                pool.submit(int)  # starts them all
            yield pool
        except BaseException:
            pool.shutdown(kill_workers=True)
            raise
        pool.shutdown()


@contextmanager
def same_workers() -> Iterator[None]:
    """Share workers among the steps of one job, so that they start and load their modules only once."""
    with ExitStack() as stack:
        stack.callback(_kept.reset, _kept.set((stack, {})))
        yield


def _started(jobs: int, stack: ExitStack, pools: dict[int, Any]) -> Any:
    if jobs not in pools:
        pools[jobs] = stack.enter_context(_pool(jobs))
    return pools[jobs]


def _load(module: str) -> None:
    import_module(module)


def start_early(module: str, jobs: int | None, joining_in: bool = False) -> None:
    """Start the `same_workers` now, so that they import a module while this process does something else.

    If it will be `joining_in`, one fewer is needed.
    """
    jobs, kept = worker_count(jobs), _kept.get()
    if jobs > 1 and kept:
        helpers = jobs - 1 if joining_in else jobs
        for _ in range(helpers):
            _started(helpers, *kept).submit(_load, module)


def meanwhile(function: Callable[[Item], Result], item: Item) -> Callable[[], Result]:
    """Start `function(item)` in one of the `same_workers`, if any is running. Returns the way to get its result."""
    kept = _kept.get()
    if not kept or not kept[1]:
        return partial(function, item)
    with _loss_explained():
        future = next(iter(kept[1].values())).submit(function, item)
    result: Callable[[], Result] = _loss_explained()(future.result)
    return result


@contextmanager
def _loss_explained() -> Iterator[None]:
    import loky

    try:
        yield
    except loky.BrokenProcessPool:
        raise ExamgenError("A worker process was stopped. Run the command again to finish the job.") from None


def worker_count(jobs: int | None) -> int:
    if jobs:
        return jobs
    import loky

    return min(int(loky.cpu_count()), MOST_BY_DEFAULT)


def in_workers(
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Iterable[Item],
    jobs: int | None = None,
    *,
    batch_size: int = 1,
    worthwhile: int = 8,
    joining_in: bool = False,
) -> Iterator[Result]:
    """`function(shared, item)` for each item, in order, with only a few in memory at a time.

    Fewer than `worthwhile` items are done in this process, since starting a worker takes half a second.
    If it is `joining_in`, this process is one of the `jobs`, and works on while the others start.
    """
    remaining = iter(items)
    first = list(islice(remaining, worthwhile))
    remaining = chain(first, remaining)
    jobs = worker_count(jobs) if len(first) == worthwhile else 1
    if jobs == 1:
        yield from (function(shared, item) for item in remaining)
        return
    pickled = pickle.dumps(shared)
    pending: deque[Any] = deque()
    with ExitStack() as own:
        stack, pools = _kept.get() or (own, {})
        joining_in = joining_in and jobs not in pools  # a worker for each job has been started early
        helpers, most_pending = (jobs - 1, 10 * jobs) if joining_in else (jobs, 3 * jobs)
        pool = _started(helpers, stack, pools)
        if joining_in and sys.getswitchinterval() > 2 * _SHORT_TURN:  # or another thread will restore it
            # A worker waits while its results are read, by a thread that gets its turn only at each interval.
            own.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(_SHORT_TURN)
        with _loss_explained():
            while batch := list(islice(remaining, batch_size)):
                if joining_in and sum(not future.done() for future in pending) >= 3 * helpers:
                    pending.append(Future())
                    pending[-1].set_result([function(shared, item) for item in batch])
                else:
                    pending.append(pool.submit(_work, function, pickled, batch))
                while pending and (pending[0].done() or len(pending) > most_pending):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
