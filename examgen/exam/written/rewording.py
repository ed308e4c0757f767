"""Tells a text that was reworded from one that was moved to another's place, perhaps reworded too."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeVar

from examgen.exam.settings import Settings

Place = TypeVar("Place", bound=Hashable)

_LEAST_LIKENESS = 0.5
_CLEAR_LEAD = 0.15  # of another's old text over its own


def first_move(old: Mapping[Place, str], new: Mapping[Place, str]) -> tuple[Place, Place] | None:
    """Find a changed text that is clearly more like what stood at another changed place. Gives (from, to)."""
    changed = {place: _trigrams(old[place]) for place in old if new.get(place, old[place]) != old[place]}
    exact = {old[place]: place for place in changed}
    for place, own in changed.items():
        if new[place] in exact:
            return exact[new[place]], place
        now = _trigrams(new[place])
        needed = max(_LEAST_LIKENESS, _likeness(now, own) + _CLEAR_LEAD)
        for other, theirs in changed.items() if needed <= 1 else ():
            if _likeness(now, theirs) >= needed:
                return other, place
    return None


def first_replaced(old: Mapping[Place, str], new: Mapping[Place, str]) -> Place | None:
    """Find a text that has little left of what stood in its place."""
    changed = (place for place in old if new.get(place, "") != old[place])
    unlike = (p for p in changed if _likeness(_trigrams(old[p]), _trigrams(new.get(p, ""))) < _LEAST_LIKENESS)
    return next(unlike, None)


def _trigrams(text: str) -> set[str]:
    padded = f" {' '.join(text.casefold().split())} "
    return {padded[at : at + 3] for at in range(max(1, len(padded) - 2))}


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def own_words(settings: Settings) -> dict[str, str]:
    """Gather what the teacher wrote for each problem and each question under it, by its place in the file."""
    words = {}
    for number, entry in enumerate(settings.problem, 1):
        table = entry.model_extra or {}
        words[f"problem {number}"] = asked_in(table)
        if isinstance(questions := table.get("question"), list):
            words |= {f"question {at} of problem {number}": asked_in(q) for at, q in enumerate(questions, 1)}
        if isinstance(prompts := table.get("ask"), dict):
            words |= {f"`{step}` of problem {number}": str(text) for step, text in prompts.items()}
    return {place: text for place, text in words.items() if text}


def asked_in(table: Mapping[str, Any]) -> str:
    """Give one question's text and choices."""
    return " ".join(_texts([table.get(name) for name in ("text", "choices", "match", "order")]))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)
