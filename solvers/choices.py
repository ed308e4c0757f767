"""The letters of choices, as the steps of a choice give them."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import TypeVar

Choice = TypeVar("Choice")


def letter_of(choice: Choice, choices: Sequence[Choice]) -> str:
    return ascii_uppercase[choices.index(choice)]


def letters_where(truths: Iterable[bool]) -> frozenset[str]:
    return frozenset(letter for letter, holds in zip(ascii_uppercase, truths, strict=False) if holds)
