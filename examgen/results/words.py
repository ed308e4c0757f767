"""Words that the teacher did not list. Each is decided once, for all who wrote it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from examgen.authoring.kinds.words import WORD, same_word
from examgen.marking.marks import Mark
from examgen.record.connection import Record
from examgen.results.corrections import correct_key
from examgen.results.decisions import Override, naming_place, require_reason, require_version
from examgen.results.ledger import Ledger
from examgen.results.result import Result
from examgen.results.revising import own_key
from examgen.tables.headers import find_part


def unlisted_word(result: Result, mark: Mark) -> tuple[str, str] | None:
    """Give the question and the word, if this mark awaits a decision on one."""
    is_unlisted = mark.review and (mark.reason, mark.detail) == ("doubt", "unlisted")
    return (result.question(mark.part), same_word(mark.typed)) if is_unlisted else None


def to_review(results: Sequence[Result]) -> Iterator[tuple[Result, Mark, int]]:
    """List what awaits a person, each word once, with the number of students who wrote it; else with 0."""
    pending = [(result, mark, unlisted_word(result, mark)) for result in results for mark in result.pending]
    writers = Counter(word for _, _, word in pending if word)
    for result, mark, word in pending:
        if word is None or word in writers:
            yield result, mark, writers.pop(word) if word else 0


def decide_words(record: Record, overrides: Iterable[Override]) -> list[Override]:
    """List each word that gets full marks or none as right or wrong. Returns the overrides that are still to make."""
    remaining = []
    for override in overrides:
        with naming_place(override):
            remaining += _decide(record, override) if override.for_class else [override]

    return remaining


def _decide(record: Record, override: Override) -> list[Override]:
    ledger = Ledger(record)
    dossier = ledger.dossier(ledger.seat(override.student, override.sitting))
    result, part = dossier.result(), find_part(ledger.exam.parts, override.part)
    mark, question = result.mark(part.id), result.question(part.id)
    word, key = unlisted_word(result, mark), own_key(ledger.exam, question)
    if key and key.kind is WORD and (word or not mark.reason) and override.points in (0, part.points):
        require_reason(override.reason)
        require_version(dossier, part.id, override.version)
        if word or mark.points != override.points:
            correct_key(record, question, mark.typed, "also" if override.points else "wrong", override.reason)
        return []
    # A list cannot hold part marks, so each student who wrote the word is given them.
    return [override] + [
        override._replace(student=other.student.id, sitting=other.sitting, part=same.part, version="")
        for other in map(ledger.result, ledger.seats if word else ())
        for same in other.pending
        if unlisted_word(other, same) == word
        and (other.student, other.sitting) != (result.student, result.sitting)
    ]
