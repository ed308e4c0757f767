"""A teacher's own question: a stem, and one or more parts of any forms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, Self

from pydantic import Field, model_validator

from examgen.authoring import Options, Part, ProblemType, Refusal
from examgen.authoring.extending import parts_of
from examgen.authoring.forms import Form, Text
from solvers.graph import Step


class FixedGiven(Form):
    """The question as one paper prints it. The stem is itself a part, unless it only introduces others."""

    title: str = Field("", max_length=200)
    text: Text
    question: list[Form] = Field([], max_length=26)
    """The parts under the stem."""
    origin: str = ""
    """Which question of the exam file this is, where papers differ in that."""
    orders: list[list[int]] = []
    """If shuffled: for each part, the place in the exam file of each choice."""
    forms: list[Form] = Field([], exclude=True, repr=False)
    """Every part, which is how steps see them."""

    @model_validator(mode="after")
    def _list_forms(self) -> Self:
        values: dict[str, Any] = {name: getattr(self, name) for name in Form.model_fields if name != "text"}
        stem = Form.model_construct(**values)
        vars(self)["forms"] = [stem, *self.question] if self.stem_is_asked else list(self.question)
        return self

    @property
    def stem_is_asked(self) -> bool:
        return self.answer is not None or not self.question

    def shuffled(self, orders: Sequence[Sequence[int]]) -> Self:
        """Put each part's choices in the order given for it."""
        forms = [form.arranged(order) for form, order in zip(self.forms, orders, strict=True)]
        stem = self.arranged(orders[0]) if self.stem_is_asked else self
        under = forms[1:] if self.stem_is_asked else list(forms)
        changes = {"question": under, "forms": forms, "orders": list(map(list, orders))}
        return stem.model_copy(update=changes)


problem = ProblemType(FixedGiven)


def part_name(index: int) -> str:
    return f"key{index + 1}" if index else "key"


@cache
def asking(count: int) -> ProblemType:
    """Give the type with a step for each of so many parts."""
    if count == 1:
        return problem
    return problem.with_steps(Step(part_name(at), ("forms",), _value_at(at)) for at in range(count))


def _value_at(index: int) -> Callable[[list[Form]], Any]:
    return lambda forms: forms[index].value


@problem.sampler
def sample(rng: Random, options: Options) -> FixedGiven:
    raise Refusal("a fixed question has no variants")


@problem.step
def title_text(title: str) -> str:
    """The title, under another name, since in a template `title` names the section."""
    return title


@problem.step
def key(forms: list[Form]) -> Any:
    return forms[0].value


@problem.parts
def parts(forms: list[Form], answer: str | None, solution: str) -> list[Part]:
    *earlier, last = parts_of({part_name(at): form for at, form in enumerate(forms)})
    if not earlier and last.solve == solution and not last.ask:
        return [replace(last, ask=None, solve=None)]  # as the template words it
    if answer is None and solution and forms[0].solution != solution:
        last = replace(last, solve=f"{last.solve}\n\n{solution}")
    return [*earlier, last]
