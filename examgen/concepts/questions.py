"""Words the variants of one concept question, each as the table of a fixed problem.

All variants hold the same claims. They differ in which stand as their false twins, and each claim is as often true
as the others, so neither a letter nor a neighbour's answer is worth anything.
"""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import Any

from markupsafe import Markup

from examgen.concepts.choosing import CHOICES, Request
from examgen.concepts.claims import Claim, topic
from examgen.problems import CONCEPTS
from examgen.sections import template_files
from examgen.wording import Wording

Truths = tuple[bool, ...]
SELECTIONS = 2
"""A select-all has this many patterns of true statements, and the opposite of each."""


def _wording(language: str, templates: Path | None = None) -> Wording:
    return Wording(template_files(f"problems/{CONCEPTS}", language, templates))


def title_of(topics: Sequence[str], language: str) -> str:
    """Name the concept questions on these topics, or on all."""
    names = [Markup(topic(name).title(language)) for name in topics]
    return str(_wording(language)("title on" if names else "title", topics=names)).strip()


class Writer:
    def __init__(self, language: str, solution_language: str, templates: Path | None = None) -> None:
        self.language, self.solution_language = language, solution_language
        self.asking, self.solving = _wording(language, templates), _wording(solution_language, templates)

    def variants(self, request: Request, claims: Sequence[Claim], rng: Random) -> list[dict[str, Any]]:
        if request.form == "true-false":
            return [self._true_or_false(claims[0], holds, request.options.justify) for holds in (True, False)]
        if request.form == "choice":
            sought = rng.random() < 0.5
            return [self._choice(claims, key, sought) for key in range(CHOICES)]
        share = request.options.partial
        partial = {} if share is None else {"partial": str(share)}
        return [self._selection(claims, truths) | partial for truths in _patterns(rng)]

    def _true_or_false(self, claim: Claim, holds: bool, justify: bool) -> dict[str, Any]:
        solution = self._verdict(claim, holds)
        table = {"text": claim.statement(holds, self.language), "answer": holds}
        if justify:
            return table | {"question": [{"text": self.asking("justify").strip(), "solution": solution}]}
        return table | {"solution": solution}

    def _choice(self, claims: Sequence[Claim], key: int, sought: bool) -> dict[str, Any]:
        truths = tuple((at == key) == sought for at in range(CHOICES))
        return self._listing(claims, truths, str(sought).lower()) | {"answer": ascii_uppercase[key]}

    def _selection(self, claims: Sequence[Claim], truths: Truths) -> dict[str, Any]:
        letters = [letter for letter, holds in zip(ascii_uppercase, truths, strict=False) if holds]
        return self._listing(claims, truths, "select-all") | {"answer": letters}

    def _listing(self, claims: Sequence[Claim], truths: Truths, form: str) -> dict[str, Any]:
        topics = {claim.topic for claim in claims}
        about = topic(claims[0].topic).title(self.language) if len(topics) == 1 else ""
        pairs = list(zip(claims, truths, strict=True))
        return {
            "text": self.asking("which", form=form, topic=Markup(about)).strip(),
            "choices": [claim.statement(holds, self.language) for claim, holds in pairs],
            "feedback": [self._verdict(claim, holds) for claim, holds in pairs],
        }

    def _verdict(self, claim: Claim, holds: bool) -> str:
        reason = Markup(claim.reason(self.solution_language))
        right = Markup(claim.statement(True, self.solution_language))
        return self.solving("holds" if holds else "fails", statement=right, reason=reason).strip()


def _patterns(rng: Random) -> list[Truths]:
    """Choose which statements of a select-all are true: at least one, and not all."""
    halves = [truths for truths in product((True, False), repeat=CHOICES) if truths[0] and not all(truths)]
    chosen = rng.sample(halves, SELECTIONS)
    return [pattern for truths in chosen for pattern in (truths, tuple(not holds for holds in truths))]
