"""Reads the bank of claims in templates/concepts/, which has one file for each topic."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from examgen.authoring.contract import Difficulty
from examgen.sections import BUILT_IN

FOLDER = BUILT_IN / "concepts"
_FORK = re.compile(r"\[\[(.+?)//(.+?)\]\]")
"""[[as the claim has it//as its false twin has it]]"""


@dataclass(frozen=True, eq=False)
class Claim:
    name: str
    topic: str
    level: Difficulty
    family: str
    """Claims that give each other away share a family, and a paper holds at most one of them."""
    texts: dict[str, str]
    reasons: dict[str, str]

    def statement(self, holds: bool, language: str) -> str:
        """Word the claim, or its false twin."""
        return _FORK.sub(r"\1" if holds else r"\2", _in(self.texts, language))

    def reason(self, language: str) -> str:
        return _in(self.reasons, language)

    def mentions(self, phrase: str) -> bool:
        """Say whether the claim or its twin has these words, in any language."""
        statements = (self.statement(holds, language) for holds in (True, False) for language in self.texts)
        return any(phrase.casefold() in statement.casefold() for statement in statements)


@dataclass(frozen=True)
class Topic:
    titles: dict[str, str]
    claims: tuple[Claim, ...]

    def title(self, language: str) -> str:
        return _in(self.titles, language)


def _in(texts: dict[str, str], language: str) -> str:
    return texts.get(language, texts["en"])


@cache
def topic_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def topic(name: str) -> Topic:
    values = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    claims = (
        Claim(id, name, table["level"], table.get("family", id), table["text"], table["reason"])
        for id, table in values["claim"].items()
    )
    return Topic(values["title"], tuple(claims))


def claims_on(topics: tuple[str, ...] = ()) -> list[Claim]:
    """List the claims on these topics, or on all."""
    return [claim for name in topics or topic_names() for claim in topic(name).claims]


@cache
def claims_by_statement(language: str) -> dict[str, tuple[Claim, bool]]:
    """Map each statement to its claim, and to whether it is the true one of the pair."""
    return {
        claim.statement(holds, language): (claim, holds) for claim in claims_on() for holds in (True, False)
    }
