"""Gives each concept question small banks of its own, which the record keeps as it does a pool's."""

from collections.abc import Iterator
from pathlib import Path

from examgen.authoring.drawing import stream
from examgen.concepts.choosing import Request, choose, requests
from examgen.concepts.options import ConceptOptions
from examgen.concepts.questions import Writer
from examgen.errors import ExamgenError
from examgen.exam.pools import Bank
from examgen.exam.settings import ProblemSettings, Settings
from examgen.problems import CONCEPTS
from examgen.validation import validated

SITTINGS = (1, 2)
"""Those with claims of their own. Later sittings take these in turn."""


def bank_name(number: int, sitting: int) -> str:
    return f"{CONCEPTS} {number}, sitting {sitting}"


def with_concept_banks(settings: Settings, templates: Path | None) -> Settings:
    """Add the banks, unless the settings come from a record and so hold those that were issued."""
    numbers = [number for number, entry in enumerate(settings.problem, 1) if entry.type == CONCEPTS]
    if not numbers or bank_name(numbers[0], 1) in settings.banks:
        return settings
    writer = Writer(settings.language, settings.solution_language or settings.language, templates)
    rng = stream(settings.seed, CONCEPTS)
    asked: dict[int, Request] = {}
    for options, run in _runs(settings, numbers):
        asked |= zip(run, requests(options, len(run), rng), strict=True)
    banks, seen = dict(settings.banks), set[str]()
    for sitting in SITTINGS:
        for number, claims in choose(asked, rng, seen).items():
            banks[bank_name(number, sitting)] = Bank(questions=writer.variants(asked[number], claims, rng))
            seen |= {claim.family for claim in claims}
    return settings.model_copy(update={"banks": banks})


def _runs(settings: Settings, numbers: list[int]) -> Iterator[tuple[ConceptOptions, list[int]]]:
    """Group the numbers that one table of the exam file has filled."""
    waiting = list(numbers)
    while waiting:
        options = _options(waiting[0], settings.problem[waiting[0] - 1])
        yield options, waiting[: options.count]
        del waiting[: options.count]


def _options(number: int, entry: ProblemSettings) -> ConceptOptions:
    for name in ("given", "parts", "part"):
        if getattr(entry, name):
            raise ExamgenError(f"problem {number}: {CONCEPTS} takes no `{name}`.")
    place = f"problem {number}: {CONCEPTS}"
    return validated(ConceptOptions, entry.model_extra or {}, place, ProblemSettings.model_fields)
