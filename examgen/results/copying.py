"""Finds wrong answers that are the keys of someone else's paper. One pass over the class, through an index."""

from collections import defaultdict
from collections.abc import Sequence
from types import NoneType
from typing import Any, NamedTuple
from zlib import crc32

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.marking.marker import read_answer
from examgen.marking.marks import Mark
from solvers.values import as_float, entries

FEWEST_PARTS = 4
WRONG_PARTS_PER_EXTRA_MATCH = 15  # many wrong answers give many chances to match by accident
FEWEST_DIGITS = 16  # so that a few small whole numbers prove nothing
MOST_SHARERS = 5


class Suspect(NamedTuple):
    """A wrong answer."""

    part: str
    fingerprint: int
    figures: str

    @property
    def digits(self) -> int:
        return sum(len(number.strip("-0.").replace(".", "")) for number in set(self.figures.split()))


def _figures(value: Any) -> str:
    """Round to three significant figures, as the copied student may have on the way."""
    numbers = entries(value)
    return ("%.3g " * len(numbers) % tuple(map(as_float, numbers))).replace("-0 ", "0 ")


def _fingerprint(problem: int, index: int, figures: str) -> int:
    """Hash in a way that is the same in every worker, as `hash` of a text is not."""
    return hash((problem, index, crc32(figures.encode())))


def key_fingerprints(exam: Exam, variants: Sequence[Variant]) -> list[int]:
    """Hash each numeric key of a paper, as `suspects` hashes an answer."""
    return [
        _fingerprint(problem.number, index, _figures(variant.keys[part.name].value))
        for problem, variant in zip(exam.problems, variants, strict=True)
        for index, part in enumerate(problem.parts)
        if part.kind.numeric and not problem.pool
    ]


def suspects(exam: Exam, variants: Sequence[Variant], marks: Sequence[Mark]) -> list[Suspect]:
    """List the wrong numeric answers that no slip or known mistake explains."""
    found = []
    remaining = iter(marks)
    for problem, variant in zip(exam.problems, variants, strict=True):
        for (index, part), mark in zip(enumerate(problem.parts), remaining, strict=False):
            if (
                mark.verdict in ("wrong", "partial")
                and part.kind.numeric
                and not problem.pool  # the class shares those keys
                and mark.reason not in ("mistake", "coarse")
            ):
                value = read_answer(exam, problem, part, variant.keys[part.name], mark.typed).value
                if NoneType not in map(type, entries(value)):
                    figures = _figures(value)
                    found.append(Suspect(part.id, _fingerprint(problem.number, index, figures), figures))
    return found


class KeyIndex:
    """Which papers have each key."""

    def __init__(self) -> None:
        self._papers: dict[int, list[str]] = defaultdict(list)

    def add(self, paper: str, fingerprints: Sequence[int]) -> None:
        for fingerprint in fingerprints:
            sharers = self._papers[fingerprint]
            if len(sharers) <= MOST_SHARERS and paper not in sharers:
                sharers.append(paper)

    def sources(self, own_paper: str, wrong: Sequence[Suspect]) -> dict[str, tuple[str, ...]]:
        """Find the papers that these answers seem to come from, with the matching parts."""
        matches: dict[str, list[Suspect]] = defaultdict(list)
        for suspect in wrong:
            sharers = self._papers.get(suspect.fingerprint, [])
            if len(sharers) <= MOST_SHARERS:
                for paper in sharers:
                    matches[paper].append(suspect)
        needed = FEWEST_PARTS + len(wrong) // WRONG_PARTS_PER_EXTRA_MATCH
        # A classmate who merely shares some keys with the real source is left out.
        needed = max(needed, max(map(len, matches.values()), default=0) // 2 + 1)
        return {
            paper: tuple(suspect.part for suspect in found)
            for paper, found in matches.items()
            if paper != own_paper and len(found) >= needed and sum(s.digits for s in found) >= FEWEST_DIGITS
        }
