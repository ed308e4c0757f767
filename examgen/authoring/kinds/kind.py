"""What every kind of answer does: it reads, compares, shows, stores its key and names its boxes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from markupsafe import Markup

from examgen import notation
from examgen.answers import Reading, show
from examgen.precision import Precision, Rounding
from solvers.formulas.formula import Formula
from solvers.polynomial import Polynomial
from solvers.values import Number, same_shape

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

Term = Callable[[str], str]
"""Translates a label into the paper's language."""


class Boxes(StrEnum):
    """What an answer is written in. Each writer (paper, answer sheet, browser, LMS) draws each of these."""

    NUMBER = "number"
    ROW = "row"
    GRID = "grid"
    TICK_ONE = "tick one"
    TICK_ALL = "tick all"
    TICK_EACH = "tick each"
    """One tick in each of several rows."""
    LINE = "line"
    SPACE = "space"


class Conventions(NamedTuple):
    """What the exam says about how answers are written."""

    term: Term = str
    decimal_mark: Literal[".", ","] | None = None
    evaluated: bool = False


class Leeway(NamedTuple):
    """What a teacher has said about answers other than the key."""

    accepted: tuple[Any, ...] = ()
    """Values that are as right as the key."""
    rejected: tuple[Any, ...] = ()
    """Words that are known to be wrong, and so need no review."""
    partial: float | None = None
    """The share of the points for a partly right selection or order, in place of the kind's own rule."""
    conditions: tuple[Formula, ...] = ()
    """What makes an answer right, where the key is only an example."""
    beside: tuple[str, ...] = ()
    """The words just before and just after a blank, which an answer may repeat."""


NO_LEEWAY = Leeway()


class Kind(str):
    """A kind of answer. Like a member of a StrEnum, it is written to JSON and to text as its name."""

    boxes = Boxes.LINE
    numeric = False
    """Its entries are numbers, with a tolerance and a rounding band."""
    picked = False
    """It is picked from a few choices, so it can be guessed and rounding never moves it."""
    by_hand = False
    """A person marks it, and it has no key."""
    many_forms = False
    """It can be written in endless ways, so an LMS, which compares letters, cannot mark it."""
    many_answers = False
    """Its key is only an example, so being near the key earns nothing."""
    choices: tuple[str, ...] = ()
    """Those of every part of this kind, if it has its own."""

    @property
    def name(self) -> str:
        return str(self)

    # Keys

    def holds(self, value: Any) -> bool:
        """Say whether a step with this value makes a part of this kind."""
        return False

    def fault(self, key: Key) -> str:
        """Say what a part lacks that this key needs, if anything."""
        return ""

    def store(self, value: Any) -> Any:
        """Put a key's value in JSON's types."""
        return value

    def load(self, stored: Any) -> Any:
        return stored

    # Reading

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        """Read a student's text. Students see the result while they type, so it must not hint at the key."""
        raise NotImplementedError

    def doubt(self, key: Key, value: Any, typed: str) -> str:
        """Say why a person should look at an answer that was read: a key of DOUBTS, or nothing."""
        return ""

    # Comparing

    def comparable(self, value: Any, key: Key) -> Any:
        """Put a value in the key's form, or give None if it has another."""
        return value if same_shape(value, key.value) else None

    def matches(
        self, key: Key, value: Any, target: Any, band: list[float], precision: Precision
    ) -> list[bool]:
        """Say, entry by entry, whether a comparable value is close enough to a target."""
        return [bool(value == target)]

    def partial_credit(self, key: Key, value: Any) -> float:
        """Give the share of the points for a comparable value of which `matches` accepts nothing."""
        return 0

    def coefficients(self, value: Any, expected: Any) -> list[tuple[Number, Number]]:
        """Pair the numbers inside an answer that is marked whole with those expected."""
        return []

    def rounding_in(self, value: Any, expected: Any) -> Literal["full", "short"] | None:
        """Say whether an answer that is marked whole is right but for decimals, and if those have enough digits."""
        return None

    # Showing

    def typed(self, key: Key, value: Any) -> str:
        """Write a value exactly, as text that reads back as the same value."""
        return show(value)

    def written(self, key: Key, value: Any, rounding: Rounding) -> str:
        """Write a value as a student with a calculator does."""
        return self.typed(key, value)

    def echo(self, key: Key, value: Any, term: Term) -> str:
        """Tell a student, in plain text, what their answer was read as."""
        return self.typed(key, value)

    def echo_math(self, key: Key, value: Any) -> str:
        """Give `echo` in LaTeX, where typesetting shows the student more."""
        return ""

    def variables(self, key: Key) -> list[str]:
        """List, for the student, the variables that the answer is to be given in, in LaTeX."""
        return []

    def stated(self, key: Key, rounding: Rounding, term: Term) -> str:
        """State the key to a reader, in plain text."""
        return self.echo(key, key.value, term)

    def stated_markdown(self, key: Key, rounding: Rounding, term: Term) -> Markup:
        """State the key as `stated` does, but typeset."""
        return Markup(f"${notation.tex(key.value)}$")

    # Boxes

    def from_boxes(self, texts: Sequence[str], size: tuple[int, ...]) -> str:
        """Join what stands in the boxes, or the choices ticked, into the text to record."""
        return " ".join(texts).strip()

    def to_boxes(self, typed: str, size: tuple[int, ...]) -> list[str] | None:
        """Undo `from_boxes`, or give None for a text that it cannot have written."""
        return [typed]

    def terms(self, key: Key) -> list[Polynomial]:
        """List the terms whose coefficients an LMS asks for in the answer's place, if it does."""
        return []

    def gap_numbers(self, key: Key, value: Any) -> list[Number]:
        """List what goes in an LMS's numerical gaps if `value` is the answer."""
        return []

    # Simulated students

    def guess(self, key: Key, rng: Random, number: Callable[[], Number]) -> Any:
        """Make up an answer, taking any numbers from `number`."""
        raise NotImplementedError

    def slip(self, key: Key, rng: Random, slipped: Callable[[Number], Number]) -> Any:
        """Get one thing in the key wrong. `slipped` gives a wrong number near a right one."""
        raise NotImplementedError
