"""One issued paper, and the code that it is known by."""

import hashlib
from dataclasses import dataclass
from random import Random

from examgen.authoring.keys import Variant
from examgen.exam.student import Student
from examgen.files import file_stem

# No 0, 1, I, L or O, which are misread. There are 31, a prime, so the check catches any one slip or swap.
_DIGITS = "23456789"
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
_ALPHABET = _DIGITS + _LETTERS


@dataclass(frozen=True)
class Paper:
    code: str
    number: int
    """Its place in print order, from 1."""
    student: Student | None
    """Whom it was printed for; no one, if it is a spare. In an anonymous exam: a candidate number, no name."""
    variants: list[Variant]
    """One per problem."""
    sitting: int = 1
    version: str = ""
    """"A", "B", … where students share a few versions."""

    @property
    def stem(self) -> str:
        """Its files' path, without suffix, inside papers/ and solutions/."""
        return stem_of(self.student.id if self.student else self.code, self.sitting)


def stem_of(owner: str, sitting: int) -> str:
    return file_stem(owner) if sitting == 1 else f"sitting-{sitting}/{file_stem(owner)}"


def _check_character(body: str) -> str:
    total = sum(weight * _ALPHABET.index(character) for weight, character in enumerate(body, 2))
    return _ALPHABET[total % len(_ALPHABET)]


def new_code(rng: Random) -> str:
    """Draw a code. It starts with a letter and a digit, so that no spreadsheet takes it for a number or a date."""
    body = rng.choice(_LETTERS) + rng.choice(_DIGITS) + "".join(rng.choices(_ALPHABET, k=2))
    return body + _check_character(body)


def is_code(text: str) -> bool:
    return len(text) == 5 and set(text) <= set(_ALPHABET) and text[-1] == _check_character(text[:-1])


def digest(value: object) -> int:
    """Hash a value into a number that fits an SQLite integer."""
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=7).digest())
