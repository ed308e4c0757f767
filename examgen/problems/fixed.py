"""A teacher's own question, the same for everyone: multiple choice, a number, or marked by hand."""

from random import Random
from string import ascii_uppercase
from typing import Self

from markupsafe import Markup
from pydantic import Field, model_validator

from examgen.authoring import Given, Options, Part, ProblemType, Refusal
from solvers.values import Number, exact


class FixedGiven(Given):
    title: str = Field("", max_length=200)
    text: str = Field(max_length=20_000)
    choices: list[str] = Field([], max_length=len(ascii_uppercase))
    answer: str | None = None
    """A choice's letter, or a number. Without one, the question is marked by hand."""
    solution: str = Field("", max_length=20_000)

    @model_validator(mode="after")
    def _answer_fits(self) -> Self:
        if self.choices and (self.answer or "").upper() not in letters(self.choices):
            raise ValueError(f"`answer` must be the letter of a choice, A to {letters(self.choices)[-1]}")
        if not self.choices and self.answer is not None:
            exact(self.answer)
        return self


problem = ProblemType(FixedGiven)


@problem.sampler
def sample(rng: Random, options: Options) -> FixedGiven:
    raise Refusal("a fixed question has no variants")


@problem.step
def title_text(title: str) -> str:
    """In a template, `title` names the section."""
    return title


@problem.step
def letters(choices: list[str]) -> list[str]:
    return list(ascii_uppercase[: len(choices)])


@problem.step
def key(answer: str | None, choices: list[str]) -> str | Number | None:
    if answer is None:
        return None
    return answer.upper() if choices else exact(answer)


@problem.parts
def parts(answer: str | None, choices: list[str]) -> list[Part]:
    return [Part("key", texts=[Markup(text) for text in choices], by_hand=answer is None)]
