"""Draws variants until one is well posed and as hard as its neighbours."""

import hashlib
import math
import statistics
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import islice
from random import Random
from typing import Any, NamedTuple, TypeVar

from examgen.authoring.contract import Options, Part, ProblemType
from examgen.authoring.givens import Given
from examgen.authoring.keys import Key, Variant
from examgen.authoring.rounding import UNDEFINED, Sensitivity, numbers_in, worked_with_rounding
from examgen.errors import ExamgenError, suggestion
from examgen.precision import WORKING, Precision
from solvers.graph import Solution
from solvers.values import Refusal, Table, entries, shape

MOST_TRIES = 5000
PILOT_SIZE = 21
EFFORT_SPREAD = 0.09  # around the pilot's median, which leaves room for a class's own median to differ
WIDEST_BAND = 0.01
WIDEST_BAND_AT_ZERO = 0.001
SMALLEST_KEY = 1e-12
_PRECISION = Precision()

Result = TypeVar("Result")


class Slot(NamedTuple):
    """A part, as it is on every student's paper."""

    name: str
    kind: str
    """Its kind's name."""
    shape: tuple[int, ...]
    weight: float | None
    """None if the part is asked only where the exam file names it."""


class Standard(NamedTuple):
    """What all variants of one problem share."""

    slots: tuple[Slot, ...]
    size: str
    effort: float

    def has_parts_of(self, other: "Standard") -> bool:
        """Say whether the parts have the same names, kinds and shapes. Their weights may differ."""
        return [slot[:3] for slot in self.slots] == [slot[:3] for slot in other.slots]


class Candidate(NamedTuple):
    given: Given
    solution: Solution
    keys: dict[str, Key]
    standard: Standard


def stream(*names: object) -> Random:
    """Make a generator from a hash of these names, so that no one can work back from their numbers to the seed."""
    return Random(hashlib.sha256(repr(names).encode()).digest())


def effort(solution: Solution, parts: Collection[Part]) -> int:
    """The digits that a student writes: those of every number in the steps that lead to the parts."""
    numbers: list[Any] = []
    for name in solution.graph.leading_to([part.name for part in parts if not part.by_hand]):
        value = solution[name]
        numbers += value.terms.values() if hasattr(value, "terms") else numbers_in(value)
    return sum(map(digits, numbers))


def digits(number: Any) -> int:
    """Count the digits that a student writes for a number."""
    if type(number) is not float:
        above, below = number.as_integer_ratio()
        if below == 1:
            return len(str(abs(above)))
        number = above / below
    return len(f"{abs(number):.4f}".rstrip("0")) - 1 if abs(number) > 0.1 else 5


def _size(value: Any) -> tuple[int, ...]:
    return (len(value.rows), len(value.columns)) if isinstance(value, Table) else shape(value)


def _checked_parts(problem: ProblemType, solution: Solution) -> list[Part]:
    parts = problem.parts_of(solution)
    for part in parts:
        if not part.by_hand and part.name not in problem.graph.steps:
            hint = suggestion(part.name, problem.graph.steps)
            raise ExamgenError(f"{problem.source}: the part {part.name!r} is not a step.{hint}")
    return parts


def examine(
    problem: ProblemType, given: Given, solution: Solution, like: Standard | None = None
) -> Candidate:
    """Solve a candidate's parts, and measure its shape and effort. One that is not `like` a standard is refused."""
    parts = _checked_parts(problem, solution)
    written = effort(solution, parts)
    if like and abs(written - like.effort) > EFFORT_SPREAD * like.effort and not problem.combinations:
        raise Refusal("as much effort as the other variants")
    keys = {part.name: Key.of(part, None if part.by_hand else solution[part.name]) for part in parts}
    for name, key in keys.items():
        if lacking := key.kind.fault(key):
            raise ExamgenError(f"{problem.source}: the part {name!r} needs {lacking}.")
    slots = tuple(
        Slot(p.name, keys[p.name].kind.name, shape(keys[p.name].value), None if p.optional else p.weight)
        for p in parts
    )
    size = str([_size(value) for value in vars(given).values()])
    standard = Standard(slots, size, written)
    if like and not like.has_parts_of(standard):
        raise Refusal("the same parts as the other variants")
    # The type may have gained givens, at the end, since the problem was issued.
    if like and not size.startswith(like.size.removesuffix("]")):
        raise Refusal("as much data as the other variants")
    return Candidate(given, solution, keys, standard)


def issue(candidate: Candidate) -> Variant:
    """Make a variant of a candidate, by adding the rounding bands to its keys."""
    sensitivity = Sensitivity(candidate.solution, candidate.keys, candidate.keys)
    for name, band in sensitivity.bands(WORKING, {}).items():
        candidate.keys[name].band = [float(f"{width * 1.01:.3g}") for width in band]
    return Variant(candidate.given.model_dump(mode="json"), candidate.keys)


def _candidate(
    problem: ProblemType, options: Options, rng: Random, like: Standard | None = None
) -> Candidate:
    assert problem.sample
    given = problem.sample(rng, options)
    solution = problem.solve(given)
    solution["options"] = options
    for requirement in problem.requirements:
        holds = solution.call(requirement)
        is_of_another_task = holds is None and problem.graph.branches
        if not holds and not is_of_another_task:
            raise Refusal(requirement.name.replace("_", " "))
    return examine(problem, given, solution, like)


def _successes(problem: ProblemType, try_once: Callable[[], Result]) -> Iterator[Result]:
    """Yield the result of each call that is not refused. Too many refusals in a row are an error."""
    while True:
        failures: Counter[str] = Counter()
        with problem.running():
            for _ in range(MOST_TRIES):
                try:
                    result = try_once()
                    break
                except Refusal as refusal:
                    failures[str(refusal)] += 1
        if failures.total() == MOST_TRIES:
            worst = "; ".join(f"{reason} ({count} times)" for reason, count in failures.most_common(3))
            raise ExamgenError(
                f"{problem.name}: no variant in {MOST_TRIES} draws. What kept failing: {worst}."
            )
        yield result


@cache
def standard_of(problem: ProblemType, options: Options) -> Standard:
    """The commonest shape in a pilot sample, and its median effort."""
    rng = stream("pilot")
    candidates = _successes(problem, lambda: _candidate(problem, options, rng))
    pilot = [candidate.standard for candidate in islice(candidates, PILOT_SIZE)]
    slots, size = statistics.mode(sample[:2] for sample in pilot)
    return Standard(slots, size, statistics.median(s.effort for s in pilot if s[:2] == (slots, size)))


def draw(problem: ProblemType, options: Options, rng: Random, standard: Standard | None = None) -> Variant:
    """Draw until a candidate is like the standard, stable under rounding, and shows each mistake."""
    standard = standard or standard_of(problem, options)

    def try_once() -> Variant:
        candidate = _candidate(problem, options, rng, standard)
        variant = issue(candidate)
        _require_stable(candidate.solution, variant.keys)
        _require_mistakes_show(problem, candidate.solution, variant.keys)
        return variant

    return next(_successes(problem, try_once))


def gives_key(solution: Solution, name: str, key: Key) -> bool:
    try:
        value = key.kind.comparable(solution[name], key)
        return value is not None and all(key.matches(value, key.value, key.band, _PRECISION))
    except UNDEFINED:
        return False


def _require_stable(solution: Solution, keys: dict[str, Key]) -> None:
    for name, key in keys.items():
        for entry, band in zip(entries(key.value), key.band, strict=True) if key.kind.numeric else ():
            size = abs(float(entry))
            if not math.isfinite(size) or (size < SMALLEST_KEY and entry):
                raise Refusal(f"{name} is of a size that can be written down")
            if band > (WIDEST_BAND * size or WIDEST_BAND_AT_ZERO):
                raise Refusal(f"rounding moves {name} by under 1%")
    rounded = worked_with_rounding(solution, keys)
    for name, key in keys.items():
        if not key.kind.by_hand and not gives_key(rounded, name, key):
            raise Refusal(f"rounded working still gives {name}")


def _require_mistakes_show(problem: ProblemType, solution: Solution, keys: dict[str, Key]) -> None:
    for mistake_name, (replaces, step) in problem.mistakes.items():
        touched = [name for name in keys if name == replaces or name in solution.graph.descendants[replaces]]
        wrong = solution.call(step) if touched else None
        if wrong is not None:
            mistaken = solution.changed(replaces, wrong)
            if all(gives_key(mistaken, name, keys[name]) for name in touched):
                raise Refusal(f"the mistake {mistake_name} changes an answer")
