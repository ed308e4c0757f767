"""A word or short phrase in a blank. One that the teacher has not listed is never marked wrong unseen."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.answers import Reading, phrases
from examgen.answers.reading import BLANK, MAX_LENGTH, unreadable
from examgen.authoring.kinds.kind import Conventions, Kind, Term
from examgen.precision import Precision, Rounding
from examgen.text import protect
from solvers.values import Number

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

_MARKS = str.maketrans({**dict.fromkeys("‘’`", "'"), **dict.fromkeys("−–—‐‑", "-"), "$": None})
_AROUND = " \"'“”「」《》.,;:!。、_"
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w\w)")
# Between digits a space or a hyphen means something, and so does a sign at the start.
_JOINT = re.compile(r"(?<=\D)[\s_-]+(?=.)|(?<=\d)[\s_-]+(?=\D)")


def same_word(text: str) -> str:
    """Reduce a word to what is compared: no case, spacing, hyphens, article or punctuation around it."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_MARKS)
    text = " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())
    return _JOINT.sub("", _ARTICLE.sub("", text.strip(_AROUND))) or text


class Word(Kind):
    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        text = " ".join(typed.split())
        if len(text) > MAX_LENGTH:
            return unreadable("too-long")
        if text.startswith("??"):
            return unreadable("illegible")
        # A dash means "no answer", unless it is the answer.
        if not text or (phrases.BLANK.fullmatch(text) and not _is_listed(key, text)):
            return BLANK
        return Reading("read", text)

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        return "" if _is_listed(key, _as_listed(key, value)) else "unlisted"

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        return [same_word(_as_listed(key, value)) == same_word(target)]

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return Markup(protect(key.value))

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return str(number())

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        return rng.choice(key.leeway.rejected or [f"not {key.value}"])


def _is_listed(key: Key, text: str) -> bool:
    return same_word(text) in map(same_word, (key.value, *key.leeway.accepted, *key.leeway.rejected))


def _as_listed(key: Key, text: str) -> str:
    """Find the listed word in an answer that repeats the words beside the blank: "chain rule" in "the __ rule"."""
    if _is_listed(key, text) or not key.leeway.beside:
        return text
    before, after = (side.split() for side in key.leeway.beside)
    starts = [" ".join(before[at:]) for at in range(len(before) + 1)]
    ends = [" ".join(after[:at]) for at in range(len(after) + 1)]
    typed = same_word(text)
    for word in (key.value, *key.leeway.accepted, *key.leeway.rejected):
        if any(same_word(f"{start} {word} {end}") == typed for start in starts for end in ends):
            return str(word)
    return text


WORD = Word("word")
