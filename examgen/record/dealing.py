"""Gives a paper to everyone who lacks one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

from examgen.authoring.drawing import stream
from examgen.authoring.keys import Variant
from examgen.exam.issuing import Recipient, Taken, digests, draw_distinct, first_draws
from examgen.exam.paper import Paper, new_code
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import questions
from examgen.record.reuse import OCCASION
from examgen.workers import in_workers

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
                rng = stream("code", edition, want.recipient(record), [variant.given for variant in variants])
                code = new_code(rng)
                while code in codes:
                    code = new_code(rng)
                codes.add(code)
                given_out = [
                    digest for pair in zip(exam.problems, variants, strict=True) for digest in digests(*pair)
                ]
                papers.add_paper(
                    record, Paper(code, want.number, want.owner, variants, want.sitting, version), given_out
                )
            record.set_fact("short of answers", sorted(taken.short_of_answers))  # a resumed run draws alike
        done += len(batch)
        yield done


def _own_variants(
    record: Record, wants: Sequence[Want], taken: Taken, jobs: int | None
) -> Iterator[tuple[str, list[Variant]]]:
    exam = record.exam
    recipients = [want.recipient(record) for want in wants]
    worthwhile = VARIANTS_WORTH_WORKERS // len(exam.problems)
    drawn = in_workers(first_draws, exam, recipients, jobs, batch_size=10, worthwhile=worthwhile)
    for recipient, firsts in zip(recipients, drawn, strict=True):
        pairs = zip(exam.problems, firsts, strict=True)
        yield "", [draw_distinct(exam, problem, recipient, taken, first) for problem, first in pairs]


def _common_versions(
    record: Record, wants: Sequence[Want], taken: Taken
) -> Iterator[tuple[str, list[Variant]]]:
    """Deal the versions in turn, drawing each when it is first needed."""
    exam = record.exam
    heads = papers.issued(record).values()
    dealt = Counter(head.sitting for head in heads)
    examples = {(head.sitting, head.version): head.code for head in heads}
    known = {version: papers.variants(record, code) for version, code in examples.items()}
    for want in wants:
        letter = ascii_uppercase[dealt[want.sitting] % (exam.settings.versions or 1)]
        dealt[want.sitting] += 1
        if (want.sitting, letter) not in known:
            recipient: Recipient = ("version", letter, want.sitting, *record.fact(OCCASION, ()))
            known[want.sitting, letter] = [
                draw_distinct(exam, problem, recipient, taken) for problem in exam.problems
            ]
        yield letter, known[want.sitting, letter]
