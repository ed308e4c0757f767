"""Gives a paper to everyone who lacks one."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from examgen.authoring.drawing import stream
from examgen.exam import papers
from examgen.exam.integrity import questions
from examgen.exam.issuing import Recipient, Taken, digests, draw_distinct, first_attempts
from examgen.exam.paper import Paper, new_code
from examgen.exam.record import Record
from examgen.exam.student import Student
from examgen.workers import in_workers

PAPERS_PER_COMMIT = 50
VARIANTS_WORTH_WORKERS = 600

Want = tuple[Recipient, int, Student | None, int]
"""The stream, number, owner and sitting of a paper to be drawn."""


def wanted(record: Record, roster: Sequence[Student], spares: int) -> list[Want]:
    """In order of id, so that the roster's order does not decide who is redrawn after a collision."""
    heads = papers.issued(record).values()
    served = {head.owner for head in heads}
    position = {
        id: number
        for number, (id,) in enumerate(record.db.execute("SELECT id FROM students ORDER BY position"), 1)
    }
    named = sorted(
        (student for student in roster if student.id not in served), key=lambda student: student.id
    )
    wants: list[Want] = [(("student", student.id, 1), position[student.id], student, 1) for student in named]
    spares_issued = sum(head.owner is None for head in heads)
    return wants + [(("spare", number), number, None, 1) for number in range(spares_issued + 1, spares + 1)]


def deal(record: Record, wants: Sequence[Want], jobs: int | None) -> Iterator[int]:
    """Draw and record these papers, yielding how many are safely stored."""
    exam = record.exam
    taken = Taken(partial(papers.is_taken, record))
    codes = set(papers.issued(record))
    edition = questions(exam.settings)  # a replaced exam's codes must not fit its successor
    worthwhile = VARIANTS_WORTH_WORKERS // len(exam.problems)
    drawn = in_workers(
        first_attempts, exam, [want[0] for want in wants], jobs, batch_size=10, worthwhile=worthwhile
    )
    remaining = zip(wants, drawn, strict=True)
    done = 0
    while batch := list(islice(remaining, PAPERS_PER_COMMIT)):
        finished = []
        for (recipient, number, owner, sitting), firsts in batch:
            pairs = zip(exam.problems, firsts, strict=True)
            variants = [draw_distinct(exam, problem, recipient, taken, first) for problem, first in pairs]
            rng = stream("code", edition, recipient)
            while (code := new_code(rng)) in codes:
                continue
            codes.add(code)
            finished.append(Paper(code, number, owner, variants, sitting))
        with record.transaction():
            for paper in finished:
                pairs = zip(exam.problems, paper.variants, strict=True)
                papers.add_paper(record, paper, [digest for pair in pairs for digest in digests(*pair)])
        done += len(finished)
        yield done
