"""Answers that pick one of the declared choices."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from examgen.answers import phrases
from examgen.answers.cleaning import clean
from examgen.answers.links import JOINER, masked, split
from examgen.answers.reading import Doubt, Reading

_REASON = re.compile(r"(?i)(?:,? ?\(?\b(?:because|since)\b|,? ?\(?因为)")
_CONCLUSION = re.compile(r"(?i)(?:, ?| )(?:so|therefore|thus|hence)\b,?|,? ?(?:所以|因此|∴)")
_SECOND_THOUGHTS = re.compile(
    r"(?i)\b(?:or|but|maybe|perhaps|actually|unless|if|sure)\b|或|但|也许|如果|不确定"
)
_VERB = re.compile(r"(?i)^(?:predict|choose|split on|class(?:ify as)?|label|cluster|option) |^(?:预测|选择?)")
_WRAPPED = re.compile(r"""["'(\[{*]+ ?(.*?) ?["')\]}*]+""")


def read_label(text: str, choices: Mapping[str, Sequence[str]]) -> Reading | None:
    """The reading of cleaned text, or None if it is blank. Whole words only: `not spam` is never `spam`."""
    if (label := _choice(text, choices)) is not None:
        return Reading("read", label)
    if phrases.BLANK.fullmatch(text):
        return None
    if not _SECOND_THOUGHTS.search(text):
        text = _CONCLUSION.split(_REASON.split(text)[0])[-1].strip()
    pieces = split(text, JOINER)
    # A choice may itself hold a joiner, as 是 does, so the longest ending that is a choice is the answer.
    for start in range(0, min(len(pieces), 12), 2):
        ending = "".join(pieces[start:])
        labels = _labels(ending, choices)
        names = pieces[:start:2]
        if labels and not any(phrases.HEDGE.search(masked(name)) or "," in masked(name) for name in names):
            mentioned = {label for name in names for label in _mentioned(name, choices)}
            if len(mentioned | labels) > 1:
                raise Doubt("hedge")
            return Reading("read", labels.pop())
    raise Doubt("hedge" if len(_mentioned(text, choices)) > 1 else "label")


def _labels(text: str, choices: Mapping[str, Sequence[str]]) -> set[str]:
    """The choice in `Yes`, `so Yes` or `predict Yes`, or both in `+1 (positive)`."""
    bare = phrases.without_lead_in(text)
    for candidate in (text, bare, _VERB.sub("", bare)):
        if (label := _choice(candidate, choices)) is not None:
            return {label}
    pair = re.fullmatch(r"([^()]+)\(([^()]+)\)\.?", bare)
    labels = [_choice(part.strip(), choices) for part in pair.groups()] if pair else [None]
    return set() if None in labels else {label for label in labels if label is not None}


def _mentioned(text: str, choices: Mapping[str, Sequence[str]]) -> set[str]:
    words = {text, *re.split(r"[\s,;/|]", masked(text))}
    return {label for word in words if (label := _choice(word, choices)) is not None}


def _choice(text: str, choices: Mapping[str, Sequence[str]]) -> str | None:
    """The one choice that a text spells, comparing ever more loosely."""
    for level, form in enumerate(_forms(text)):
        found = [
            label
            for label, synonyms in choices.items()
            if any(form == _declared_forms(spelling)[level] for spelling in (label, *synonyms))
        ]
        if found and form:
            return found[0] if len(found) == 1 else None
    return None


def _forms(text: str) -> tuple[str, str, str]:
    bare = text.rstrip(" .,;!?")
    if wrapped := _WRAPPED.fullmatch(bare[:200]):
        bare = wrapped[1].rstrip(".!") + bare[200:]
    loose = re.sub(r"(?<=[^\W\d_])[-_](?=[^\W_])|(?<!\d)\s|\s(?!\d)", "", bare.casefold())
    loose = re.sub(r"_\{(\d+)\}", r"\1", loose)
    return text, bare, re.sub(r"^\+?(-?\d+)(?:\.0+)?$", r"\1", loose)


@lru_cache(maxsize=4096)
def _declared_forms(spelling: str) -> tuple[str, str, str]:
    return _forms(clean(spelling))
