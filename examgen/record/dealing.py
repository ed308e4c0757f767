"""Gives a paper to everyone who lacks one."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

from examgen.authoring.drawing import stream
from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.issuing import Recipient, Taken, digests, draw_distinct, first_draws
from examgen.exam.paper import new_code
from examgen.exam.problem import ExamProblem
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import questions
from examgen.record.reuse import OCCASION
from examgen.workers import in_workers, start_early

PAPERS_PER_COMMIT = 50
VARIANTS_WORTH_WORKERS = 600


class Want(NamedTuple):
    """A paper to be drawn."""

    number: int
    owner: Student | None
    sitting: int = 1

    def recipient(self, record: Record) -> Recipient:
        who = ("student", self.owner.id, self.sitting) if self.owner else ("spare", self.number)
        return (*who, *record.fact(OCCASION, ()))


class Drawn(NamedTuple):
    """A variant as the record stores it, in which form it also comes cheaply from a worker."""

    texts: tuple[str, str]
    digests: tuple[int, int]

    @classmethod
    def of(cls, problem: ExamProblem, variant: Variant) -> "Drawn":
        return cls(papers.stored(variant), digests(problem, variant))


def first_sitting(record: Record, roster: Sequence[Student], spares: int) -> list[Want]:
    """Enrol the roster, and list the papers that it and the spares still lack."""
    papers.enrol(record, roster)
    heads = papers.issued(record).values()
    served = {head.owner for head in heads}
    spare_numbers = {head.number for head in heads if head.owner is None}
    named = in_order(record, [(student, 1) for student in roster if student.id not in served])
    return named + [Want(number, None) for number in range(1, spares + 1) if number not in spare_numbers]


def in_order(record: Record, due: Sequence[tuple[Student, int]]) -> list[Want]:
    """List the papers due by id, so that the roster's order does not decide who is redrawn after a collision."""
    position = dict(record.db.execute("SELECT id, position FROM students"))
    return [Want(position[s.id], s, sitting) for s, sitting in sorted(due, key=lambda pair: pair[0].id)]


def prepare_to_deal(variants: int, jobs: int | None) -> None:
    """Start the workers ahead of `deal`, if it will need them for this many variants."""
    if variants >= VARIANTS_WORTH_WORKERS:
        start_early(__name__, jobs)


def deal(record: Record, wants: Sequence[Want], jobs: int | None) -> Iterator[int]:
    """Draw and record these papers, yielding how many are safely stored."""
    exam = record.exam
    taken = Taken(partial(papers.is_taken, record), short_of_answers=set(record.fact("short of answers", ())))
    codes = set(papers.issued(record))
    edition = questions(exam.settings)  # a replaced exam's codes must not fit its successor
    drawn = (
        _common_versions(record, wants, taken)
        if exam.settings.versions
        else _own_variants(record, wants, taken, jobs)
    )
    remaining = zip(wants, drawn, strict=True)
    done = 0
    while batch := list(islice(remaining, PAPERS_PER_COMMIT)):
        with record.transaction():
            for want, (version, variants) in batch:
                texts = [variant.texts for variant in variants]
                rng = stream(
                    "code", edition, want.recipient(record), [json.loads(given) for given, _ in texts]
                )
                code = new_code(rng)
                while code in codes:
                    code = new_code(rng)
                codes.add(code)
                owner = want.owner.id if want.owner else None
                head = papers.Issued(code, want.number, owner, want.sitting, version, None)
                papers.add_stored(record, head, texts, [digest for one in variants for digest in one.digests])
            record.set_fact("short of answers", sorted(taken.short_of_answers))  # a resumed run draws alike
        done += len(batch)
        yield done


def _drawn_first(exam: Exam, recipient: Recipient) -> list[Drawn]:
    return list(map(Drawn.of, exam.problems, first_draws(exam, recipient)))


def _distinct(exam: Exam, problem: ExamProblem, recipient: Recipient, taken: Taken, first: Drawn) -> Drawn:
    """Keep a first draw that is like no other, as nearly all are."""
    if problem.pinned:
        return first
    if any(digest in taken for digest in first.digests):
        return Drawn.of(
            problem, draw_distinct(exam, problem, recipient, taken, papers.restored(*first.texts))
        )
    taken.add(*first.digests)
    return first


def _own_variants(
    record: Record, wants: Sequence[Want], taken: Taken, jobs: int | None
) -> Iterator[tuple[str, list[Drawn]]]:
    exam = record.exam
    recipients = [want.recipient(record) for want in wants]
    worthwhile = VARIANTS_WORTH_WORKERS // len(exam.problems)
    drawn = in_workers(_drawn_first, exam, recipients, jobs, batch_size=10, worthwhile=worthwhile)
    for recipient, firsts in zip(recipients, drawn, strict=True):
        pairs = zip(exam.problems, firsts, strict=True)
        yield "", [_distinct(exam, problem, recipient, taken, first) for problem, first in pairs]


def _common_versions(
    record: Record, wants: Sequence[Want], taken: Taken
) -> Iterator[tuple[str, list[Drawn]]]:
    """Deal the versions in turn, drawing each when it is first needed."""
    exam = record.exam
    heads = papers.issued(record).values()
    dealt = Counter(head.sitting for head in heads)
    examples = {(head.sitting, head.version): head.code for head in heads}
    known = {
        version: list(map(Drawn.of, exam.problems, papers.variants(record, code)))
        for version, code in examples.items()
    }
    for want in wants:
        letter = ascii_uppercase[dealt[want.sitting] % (exam.settings.versions or 1)]
        dealt[want.sitting] += 1
        if (want.sitting, letter) not in known:
            recipient: Recipient = ("version", letter, want.sitting, *record.fact(OCCASION, ()))
            known[want.sitting, letter] = [
                Drawn.of(problem, draw_distinct(exam, problem, recipient, taken)) for problem in exam.problems
            ]
        yield letter, known[want.sitting, letter]
