"""Marks a whole class, and sets its papers against each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from examgen.exam.exam import Exam
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.results.copying import KeyIndex, Suspect, key_fingerprints, suspects
from examgen.results.ledger import Ledger
from examgen.results.result import Flag, Result
from examgen.results.seating import Seat
from examgen.workers import in_workers

SEATS_PER_BATCH = 25
BATCHES_WORTH_WORKERS = 12


def mark_class(
    ledger: Ledger, jobs: int | None = None, progress: Callable[[int, int], None] = lambda done, total: None
) -> list[Result]:
    """Mark each student's sittings, in the roster's order. It reads only what has been committed."""
    record, every_seat = ledger.record, ledger.seats
    if not all(seat.place in ledger.released for seat in every_seat):
        require_same_keys(record)
    batches = [
        every_seat[start : start + SEATS_PER_BATCH] for start in range(0, len(every_seat), SEATS_PER_BATCH)
    ]
    index = KeyIndex()
    results: list[Result] = []
    wrong_answers = []
    for batch in in_workers(
        _mark_batch,
        (ledger.exam, record.folder.resolve(), ledger.version),
        batches,
        jobs,
        worthwhile=BATCHES_WORTH_WORKERS,
        joining_in=True,
    ):
        for result, fingerprints, wrong in batch:
            results.append(result)
            index.add(result.paper, fingerprints)
            wrong_answers.append(wrong)
        progress(len(results), len(every_seat))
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


def _mark_batch(
    shared: tuple[Exam, Path, int], batch: Sequence[Seat]
) -> list[tuple[Result, list[int], list[Suspect]]]:
    exam, folder, version = shared
    marked = []
    with Record(folder) as record:
        record.exam = exam
        ledger = Ledger(record, version)
        for seat in batch:
            result = ledger.result(seat)
            variants = ledger.variants(result.paper)
            own_keys = key_fingerprints(ledger.exam, variants)
            # A near miss of one's own key says nothing about a classmate who has the same variant.
            wrong = [
                s for s in suspects(ledger.exam, variants, result.marks) if s.fingerprint not in own_keys
            ]
            marked.append((result, own_keys, wrong))
    return marked
