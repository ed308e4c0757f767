"""A calculated question as the exam file states it: ranges to draw from, formulas, and wording with tags."""

import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from examgen.answers.formulas.names import lexicon_of
from examgen.answers.formulas.reader import tree_of
from examgen.answers.reading import Question
from examgen.authoring.givens import Given
from examgen.errors import suggestion
from examgen.validation import Strict
from solvers.arithmetic import OPERATIONS
from solvers.formulas.tree import Node
from solvers.formulas.variables import Name, Variable, declared
from solvers.values import Refusal, exact

TAG = re.compile(r"<< *([^<>|\n]*?) *(?:\| *([^<>\n]*?) *)?>>")
MOST_NAMES = 60
_RANGE = re.compile(r"\s*(\S+?)\s*\.\.\s*([^\s.]\S*)(?:\s+(?:step|by)\s+(\S+))?\s*")
_RELATIONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "≤": operator.le,
    "≥": operator.ge,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_RESERVED = {"options", "working", "formulas", "fingerprint"}
_WORKABLE = {*OPERATIONS, "number", "constant", "variable"}

Text = Annotated[str, Field(max_length=20_000)]


class Choices(NamedTuple):
    """The values that a name can take: `unit` times each of `multiples`."""

    multiples: Sequence[Any]
    unit: Fraction = Fraction(1)


class Condition(NamedTuple):
    """A chain such as `0 < a < b`."""

    text: str
    sides: list[Node]
    relations: list[Callable[[Any, Any], Any]]


class Calculation(Strict):
    title: str = Field("", max_length=200)
    text: Text
    draw: dict[str, str | list[str]] = Field(min_length=1, max_length=MOST_NAMES)
    steps: dict[str, str] = Field(min_length=1, max_length=MOST_NAMES)
    ask: dict[str, Text] = Field(min_length=1)
    require: list[str] | str = []
    """Conditions that every variant meets, such as "a < b"."""
    variables: list[str] = Field([], max_length=MOST_NAMES)
    """Names that stay letters. A step that holds one is a formula."""
    solution: dict[str, Text] = {}
    """Words to stand before a step in the worked solution."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        self._check_names()
        _ = self.choices, self.conditions
        try:
            TopologicalSorter(self.needs).prepare()
        except CycleError as cycle:
            raise Refusal(
                f"these steps need each other in a circle: {', '.join(cycle.args[1][1:])}"
            ) from None
        shown = {"title": self.title, "text": self.text} | {f"ask.{n}": t for n, t in self.ask.items()}
        for place, text in shown.items():
            self._check_tags(place, text, hidden=self.resting_on(set(self.ask)))
        for name, text in self.solution.items():
            self._check_tags(f"solution.{name}", text, hidden=set())
        self._check_data_is_shown({match[1] for text in shown.values() for match in TAG.finditer(text)})
        return self

    @cached_property
    def letters(self) -> tuple[Variable, ...]:
        return declared(self.variables)

    @cached_property
    def choices(self) -> dict[str, Choices]:
        return {name: _choices(name, stated) for name, stated in self.draw.items()}

    @cached_property
    def trees(self) -> dict[str, Node]:
        return {name: self._tree(f"steps.{name}", text) for name, text in self.steps.items()}

    @cached_property
    def needs(self) -> dict[str, tuple[str, ...]]:
        names = {*self.draw, *self.steps}
        return {name: tuple(sorted(tree.free_names() & names)) for name, tree in self.trees.items()}

    @cached_property
    def conditions(self) -> list[Condition]:
        conditions = []
        for text in [self.require] if isinstance(self.require, str) else self.require:
            pieces = re.split(f"({'|'.join(_RELATIONS)})", text)
            if len(pieces) < 3:
                raise Refusal(f'require: {text[:80]!r} compares nothing. Write it like "a < b" or "a != 0"')
            sides = [self._tree("require", side) for side in pieces[::2]]
            if any(side.free_names() & self.resting_on(self.letter_names) for side in sides):
                raise Refusal(f"require: {text[:80]!r} can compare only numbers, not formulas")
            conditions.append(Condition(text, sides, [_RELATIONS[sign] for sign in pieces[1::2]]))
        return conditions

    @property
    def letter_names(self) -> set[str]:
        return {variable.name for variable in self.letters}

    def resting_on(self, names: set[str]) -> set[str]:
        """These names, and every step that is worked out from one of them."""
        found = set(names)
        while more := {name for name, tree in self.trees.items() if tree.free_names() & found} - found:
            found |= more
        return found

    def _tree(self, place: str, text: str) -> Node:
        variables = (*map(Variable, (*self.draw, *self.steps)), *self.letters)
        names = [variable.name for variable in variables]
        # A slip such as `evidnce` must not be read as a product of shorter names.
        for word in re.findall(r"(?<![\w.\\])[^\W\d]\w*", text) if "\\" not in text else ():
            found = lexicon_of(variables).word_at(f"{word}(", 0)
            if word not in names and (not found or found.end < len(word) or found.role == "variable"):
                if found and found.end == len(word) and Name.of(word) == Name.of(found.meaning.name):
                    continue
                is_product = set(word) <= set(names)
                hint = " Write a product with *." if is_product else suggestion(word, names)
                raise Refusal(f"{place}: {word[:40]!r} is not drawn, not a step and not a function.{hint}")
        try:
            tree = tree_of(text, Question("expression", variables, "."))
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}") from None
        for part in tree.walk():
            if part.operation not in _WORKABLE:
                raise Refusal(f"{place}: only single numbers can be calculated with, not vectors or sums")
        return tree

    def _check_names(self) -> None:
        seen: dict[Name, str] = {}
        places = {"draw": [*self.draw], "steps": [*self.steps], "variables": sorted(self.letter_names)}
        for place, name in ((place, name) for place, names in places.items() for name in names):
            if (
                not name.isidentifier()
                or name in _RESERVED
                or name.startswith("model_")
                or hasattr(Given, name)
            ):
                raise Refusal(
                    f"{place}: {name[:40]!r} cannot be used as a name. Choose another, such as x or p_1"
                )
            if Name.of(name) in seen:
                raise Refusal(f"{place}: {name!r} is already named in `{seen[Name.of(name)]}`")
            seen[Name.of(name)] = place
        for place, names in (("ask", self.ask), ("solution", self.solution)):
            for name in names:
                if name not in self.steps:
                    raise Refusal(
                        f"{place}: {name[:40]!r} is not one of the steps.{suggestion(name, self.steps)}"
                    )

    def _check_tags(self, place: str, text: str, hidden: set[str]) -> None:
        names = [*self.draw, *self.steps]
        for name, style in TAG.findall(text):
            if name not in names:
                hint = suggestion(name, names) or " A tag holds one name; calculate anything else in `steps`."
                raise Refusal(f"{place}: << {name[:40]} >> is neither drawn nor a step.{hint}")
            if name in hidden:
                raise Refusal(f"{place}: << {name} >> would give away an answer")
            if style not in ("", "percent"):
                raise Refusal(f"{place}: only `percent` can follow the | in a tag, not {style[:40]!r}")
        if unclosed := re.search(rf"<< ?(?:{'|'.join(names)})\b(?! *[<$])", TAG.sub("", text)):
            raise Refusal(f"{place}: the tag {unclosed[0]} is not closed with >>")

    def _check_data_is_shown(self, shown: set[str]) -> None:
        """Refuse a question whose key rests on a random number that it does not print."""
        seen, waiting = set(shown), list(self.ask)
        while waiting:
            name = waiting.pop()
            if name not in seen and name in self.draw and len(self.choices[name].multiples) > 1:
                raise Refusal(
                    f"an answer needs {name}, which students never see. Put << {name} >> in the text"
                )
            waiting += [] if name in seen else self.needs.get(name, ())
            seen.add(name)


def _choices(name: str, stated: str | list[str]) -> Choices:
    try:
        match = _RANGE.fullmatch(stated) if isinstance(stated, str) else None
        if not match:
            values = list(dict.fromkeys(map(exact, [stated] if isinstance(stated, str) else stated)))
            if not values:
                raise Refusal("the list is empty")
            return Choices(values)
        low, high = exact(match[1]), exact(match[2])
        unit = Fraction(1, 10 ** max(len(bound.partition(".")[2]) for bound in (match[1], match[2])))
        step = exact(match[3]) if match[3] else unit
        if low > high or step <= 0 or (not match[3] and re.search("[/eE]", match[0])):
            raise Refusal(
                f"{stated[:60]!r} must run from a smaller decimal to a larger one, in steps above 0"
            )
        unit = Fraction(1, low.denominator * step.denominator)
        if (high - low) / step > 10**15:
            raise Refusal(f"{stated[:60]!r} holds too many values")
        return Choices(range(int(low / unit), high // unit + 1, int(step / unit)), unit)
    except Refusal as refusal:
        forms = 'Write a range such as "0.80..0.99" or "10..50 step 5", or a list such as [2, 3, 5]'
        raise Refusal(f"draw.{name}: {refusal}. {forms}") from None
