"""Names what differs between two versions of an exam file, for the history."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from pydantic import BaseModel

from examgen.exam.settings import Settings
from examgen.exam.written.rewording import own_words

_WORDS = {"submission", "resit", "paper", "layout", "decimal_mark", "time_zone", "solution_language"}
"""The settings whose text is shown. Other text may hold an answer or a student's id."""


def differences(before: Settings, after: Settings) -> list[str]:
    """List the changed settings, such as `problem 2 points: 10 → 12`, and what reworded questions said before.

    Corrected keys have entries of their own.
    """
    old, new = own_words(before), own_words(after)
    return [
        *_differences(before, after.model_copy(update={"corrections": before.corrections}), ""),
        *(f"{place} read: {text}" for place, text in old.items() if new.get(place) != text),
    ]


def _differences(before: BaseModel | None, after: BaseModel | None, place: str) -> Iterator[str]:
    old, new = (dict(settings or {}) for settings in (before, after))
    declared = {name for settings in (before, after) if settings for name in type(settings).model_fields}
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if was == now or not (was or now or 0 in (was, now)):
            continue
        if name == "problem":
            for number, pair in enumerate(zip(was or (), now or (), strict=True), 1):
                yield from _differences(*pair, f"problem {number} ")
        elif name == "part":
            was, now = was or {}, now or {}
            for part in was | now:
                yield from _differences(was.get(part), now.get(part), f"{place}part.{part}.")
        elif isinstance(was or now, BaseModel):
            yield from _differences(was, now, f"{place}{name}.")
        elif name in _WORDS or (name in declared and _is_quantity(was) and _is_quantity(now)):
            yield f"{place}{name}: {_shown(was)} → {_shown(now)}"
        else:
            yield place + name


def _is_quantity(value: Any) -> bool:
    return value is None or isinstance(value, int | float | date)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
