"""Marks a whole class, and sets its papers against each other."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from examgen.exam.exam import Exam
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.record.integrity import require_same_keys
from examgen.results.copying import KeyIndex, Suspect, key_fingerprints, suspects
from examgen.results.dossier import Dossier
from examgen.results.ledger import MARKED_TOGETHER, Ledger
from examgen.results.result import Flag, Result
from examgen.results.seating import Seat
from examgen.workers import collector_paused, in_workers, start_early

BATCHES_WORTH_WORKERS = 12
SMALLEST_BATCH = 25
BATCHES_TO_SHARE_EVENLY = 40
OBJECTS_WORTH_COLLECTING = 100_000

View = TypeVar("View")


class _Job(NamedTuple):
    exam: Exam
    folder: Path
    version: int
    view: Callable[[Dossier], Any]
    regrading: bool


def prepare_marking(ledger: Ledger, jobs: int | None) -> None:
    """Start the workers ahead of `mark_class`, if it will need them."""
    if len(ledger.seats) > SMALLEST_BATCH * (BATCHES_WORTH_WORKERS - 1):
        start_early(__name__, jobs, joining_in=True)


@collector_paused()
def mark_class(
    ledger: Ledger, jobs: int | None = None, progress: Callable[[int, int], None] = lambda done, total: None
) -> list[Result]:
    """Mark each student's sittings, in the roster's order. It reads only what has been committed."""
    record, every_seat = ledger.record, ledger.seats
    if not all(seat.place in ledger.released for seat in every_seat):
        require_same_keys(record, jobs)
    index = KeyIndex()
    results: list[Result] = []
    wrong_answers = []
    for result, fingerprints, wrong in _for_each(ledger, every_seat, _result_with_keys, jobs, progress):
        results.append(result)
        index.add(result.paper, fingerprints)
        wrong_answers.append(wrong)
    sitters = defaultdict(list)
    for result in results:
        sitters[result.paper].append(result)
    # Answers that fit a paper which no one is known to have sat point to a swap that was not noted.
    for code in papers.issued(record).keys() - sitters.keys():
        index.add(code, key_fingerprints(record.exam, papers.variants(record, code)))
    for result, wrong in zip(results, wrong_answers, strict=True):
        for code, parts in index.sources(result.paper, wrong).items():
            if sitters[code]:
                result.flags += [Flag("copy", other.student.id, parts) for other in sitters[code]]
            else:
                result.flags.append(Flag("other-paper", code, parts))
        if not papers.is_from_bank(result.paper) and result.status == "marked":
            others = (
                other for other in sitters[result.paper] if other is not result and other.status == "marked"
            )
            if other := next(others, None):
                result.flags.append(Flag("same-paper", other.student.id))
    return results


def _result_with_keys(dossier: Dossier) -> tuple[Result, list[int], list[Suspect]]:
    result = dossier.result()
    variants = dossier.variants(result.paper)
    own_keys = key_fingerprints(dossier.exam, variants)
    # A near miss of one's own key says nothing about a classmate who has the same variant.
    wrong = [s for s in suspects(dossier.exam, variants, result.marks) if s.fingerprint not in own_keys]
    return result, own_keys, wrong


def mark_for_release(
    ledger: Ledger, seats: Sequence[Seat], progress: Callable[[int, int], None]
) -> list[tuple[Entry, int]]:
    """Make, for each seat, the entry that would freeze today's marks, and count its parts that await review."""
    return list(_for_each(ledger, seats, _releasing, None, progress, regrading=True))


def _releasing(dossier: Dossier) -> tuple[Entry, int]:
    entry = dossier.releasing()
    return entry, len(dossier.after([entry]).result().pending)


def _for_each(
    ledger: Ledger,
    seats: Sequence[Seat],
    view: Callable[[Dossier], View],
    jobs: int | None,
    progress: Callable[[int, int], None],
    regrading: bool = False,
) -> Iterator[View]:
    """Mark these seats, in several processes if they are many, and give a view of each."""
    size = max(SMALLEST_BATCH, min(len(seats) // BATCHES_TO_SHARE_EVENLY, MARKED_TOGETHER))
    batches = [seats[start : start + size] for start in range(0, len(seats), size)]
    job = _Job(ledger.exam, ledger.record.folder.resolve(), ledger.version, view, regrading)
    done = 0
    for views in in_workers(
        _mark_batch, job, batches, jobs, worthwhile=BATCHES_WORTH_WORKERS, joining_in=True
    ):
        yield from views
        done += len(views)
        progress(done, len(seats))


@collector_paused()
def _mark_batch(job: _Job, batch: Sequence[Seat]) -> list[Any]:
    with Record(job.folder) as record:
        record.exam = job.exam
        views = list(map(job.view, Ledger(record, job.version).marked_dossiers(batch, job.regrading)))
    # Solvers leave cycles, such as trees. Only new objects are searched, and not the whole class's results.
    if gc.get_count()[0] > OBJECTS_WORTH_COLLECTING:
        gc.collect(0)
    return views
