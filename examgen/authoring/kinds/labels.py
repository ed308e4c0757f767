"""Conclusions that are picked: one label, such as a class, or a set of indices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from examgen.answers import Reading, read
from examgen.authoring.kinds.kind import Boxes, Conventions, Kind, Term
from examgen.authoring.kinds.lettered import spellings
from examgen.precision import Rounding
from examgen.text import protect
from solvers.values import Number

if TYPE_CHECKING:
    from examgen.authoring.keys import Key


def label_text(label: str, term: Term) -> str:
    """Write a label as the paper prints it."""
    return "−" + label[1:] if label[:1] == "-" and label[1:].isdigit() else term(label)


class Label(Kind):
    boxes = Boxes.TICK_ONE
    picked = True

    def holds(self, value: Any) -> bool:
        return isinstance(value, str)

    def fault(self, key: Key) -> str:
        return "" if key.value in key.choices else f"`choices` that hold {key.value!r}"

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        return read(typed, "label", choices=spellings(key, conventions.term))

    def echo(self, key: Key, value: Any, term: Term) -> str:
        return term(value)

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        return Markup(protect(label_text(key.value, term)))

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        return rng.choice(key.choices)

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        return rng.choice([choice for choice in key.choices if choice != key.value])


class Set(Kind):
    boxes = Boxes.TICK_ALL
    picked = True

    def holds(self, value: Any) -> bool:
        return isinstance(value, frozenset)

    def store(self, value: Any) -> Any:
        return sorted(value)

    def load(self, stored: Any) -> Any:
        return frozenset(stored)

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        return read(typed, "set", decimal_mark=conventions.decimal_mark)

    def from_boxes(self, texts: Sequence[str], size: tuple[int, ...]) -> str:
        return f"{{{', '.join(texts)}}}"

    def to_boxes(self, typed: str, size: tuple[int, ...]) -> list[str] | None:
        members = typed.removeprefix("{").removesuffix("}")
        return members.split(", ") if members else []

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        members = [int(member) for member in key.choices] or [1, 2, 3]
        return frozenset(rng.sample(members, rng.randint(1, len(members))))

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        return key.value ^ {int(rng.choice(key.choices or ["1"]))}


LABEL, SET = Label("label"), Set("set")
