"""The record's question banks. Each variant, and each set of them that an attempt drew, is an unprinted paper."""

from base64 import b32encode
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from examgen.authoring.drawing import stream
from examgen.authoring.keys import Key, Variant
from examgen.exam.issuing import Taken, digests, draw_distinct, draw_variant
from examgen.exam.paper import Paper
from examgen.exam.problem import ExamProblem
from examgen.precision import WORKING
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.integrity import questions
from examgen.record.papers import BANK
from solvers.values import entries

VARIANT_CODE_LENGTH = 6
ATTEMPT_CODE_LENGTH = 12


class Banked(NamedTuple):
    """One variant in a bank."""

    code: str
    problem: ExamProblem
    variant: Variant


def start_edition(record: Record, system: str) -> None:
    """Make later exports for this system hold new variants. The earlier ones can still be graded."""
    record.set_fact(f"{system} bank", record.fact(f"{system} bank", 1) + 1)


def supply(record: Record, system: str, problem: ExamProblem) -> Iterator[Banked]:
    """Yield the variants exported before, in the same order, and then new ones, each recorded as it is drawn."""
    edition = f"{system} {record.fact(f'{system} bank', 1)}"
    query = (
        "SELECT code, given, keys FROM papers JOIN variants ON paper = code "
        "WHERE version = ? AND problem = ? ORDER BY number"
    )
    earlier = record.db.execute(query, (edition, problem.number)).fetchall()
    yield from (Banked(code, problem, papers.restored(*texts)) for code, *texts in earlier)
    taken = Taken(partial(papers.is_taken, record))
    for number in count(len(earlier) + 1):
        if problem.pinned and number > len(problem.bank_variants):
            return
        drawn = draw_distinct(record.exam, problem, ("bank", edition, number), taken)
        variant = Variant(drawn.given, {name: _in_decimals(key) for name, key in drawn.keys.items()})
        codes = (_code(record, VARIANT_CODE_LENGTH, edition, problem.number, drawn.given, n) for n in count())
        code = next(code for code in codes if not _exists(record, code))
        paper = Paper(code, number, None, [variant], version=edition)
        papers.add_paper(record, paper, digests(problem, variant), first_problem=problem.number)
        yield Banked(code, problem, variant)


def find(record: Record, code: str) -> Banked | None:
    """Look up a bank's variant by its code."""
    rows = record.db.execute("SELECT problem, given, keys FROM variants WHERE paper = ?", (code,)).fetchall()
    if len(rows) != 1:
        return None
    number, *texts = rows[0]
    variant = papers.restored(*texts)
    return Banked(code, record.exam.problems[number - 1].on(variant), variant)


def paper_of_attempt(record: Record, drawn: Mapping[int, Banked], own_paper: str | None) -> str:
    """Give the code of a paper with these variants, by problem, and record that paper if it is new.

    For any other problem the student's own variant stands in.
    """
    exam = record.exam
    stand_in = own_paper if len(drawn) < len(exam.problems) else None
    code = _code(record, ATTEMPT_CODE_LENGTH, sorted(banked.code for banked in drawn.values()), stand_in)
    if not _exists(record, code):
        own = papers.variants(record, stand_in) if stand_in else []
        variants = [
            drawn[problem.number].variant
            if problem.number in drawn
            else (own[problem.number - 1] if own else draw_variant(exam, problem, ("bank", "not asked")))
            for problem in exam.problems
        ]
        papers.add_paper(record, Paper(code, 0, None, variants))
    return code


def _in_decimals(key: Key) -> Key:
    """Stop asking a key such as 1/3 exactly, since an LMS takes no fractions."""
    if key.kind.numeric and any(WORKING.rounded(entry) != entry for entry in entries(key.value)):
        return replace(key, exact=False)
    return key


def _code(record: Record, length: int, *names: object) -> str:
    """Make a code. It rests on the exam's questions too, so that a replaced exam's do not fit its successor."""
    rng = stream("bank code", questions(record.exam.settings), *names)
    return BANK + b32encode(rng.randbytes(length)).decode()[:length]


def _exists(record: Record, code: str) -> bool:
    return bool(record.db.execute("SELECT 1 FROM papers WHERE code = ?", (code,)).fetchone())
