"""Gives each concept question small banks of its own, which the record keeps as it does a pool's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from examgen.authoring.drawing import stream
from examgen.concepts.choosing import Request, choose, requests
from examgen.concepts.claims import claims_by_statement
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
    numbers = _numbers(settings)
    if not numbers or bank_name(numbers[0], 1) in settings.banks:
        return settings
    writer, rng = _writer(settings, templates), stream(settings.seed, CONCEPTS)
    asked = _requests(settings, rng)
    banks, seen = dict(settings.banks), set[str]()
    for sitting in SITTINGS:
        for number, claims in choose(asked, rng, seen).items():
            banks[bank_name(number, sitting)] = Bank(questions=writer.variants(asked[number], claims, rng))
            seen |= {claim.family for claim in claims}
    return settings.model_copy(update={"banks": banks})


def with_other_claims(settings: Settings, templates: Path | None) -> tuple[Settings, set[int]]:
    """Refill an issued exam's banks with claims that neither are on any sitting nor give one of those away.

    Also give the numbers that keep their own claims, because their topics have no others left.
    """
    asked = _requests(settings, stream(settings.seed, CONCEPTS))
    banks, barred, kept = dict(settings.banks), _issued_families(settings), set(asked)
    rng = stream(settings.seed, CONCEPTS, "others")
    for number, request in asked.items():
        with suppress(ExamgenError):
            claims = choose({number: request._replace(barred=barred)}, rng)[number]
            bank = Bank(questions=_writer(settings, templates).variants(request, claims, rng))
            banks |= {bank_name(number, sitting): bank for sitting in SITTINGS}
            barred |= {claim.family for claim in claims}
            kept.remove(number)
    return settings.model_copy(update={"banks": banks}), kept


def _issued_families(settings: Settings) -> frozenset[str]:
    banks = (
        settings.banks[bank_name(number, sitting)] for number in _numbers(settings) for sitting in SITTINGS
    )
    tables = (table for bank in banks for table in bank.questions)
    texts = {text for table in tables for text in table.get("choices") or [table["text"]]}
    stated = claims_by_statement(settings.language) if texts else {}
    return frozenset(stated[text][0].family for text in texts if text in stated)


def _numbers(settings: Settings) -> list[int]:
    return [number for number, entry in enumerate(settings.problem, 1) if entry.type == CONCEPTS]


def _writer(settings: Settings, templates: Path | None) -> Writer:
    return Writer(settings.language, settings.solution_language or settings.language, templates)


def _requests(settings: Settings, rng: Random) -> dict[int, Request]:
    asked: dict[int, Request] = {}
    for options, run in _runs(settings, _numbers(settings)):
        asked |= zip(run, requests(options, len(run), rng), strict=True)
    return asked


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
