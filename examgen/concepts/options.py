"""True/false, single-choice and select-all questions on the topics of a course, from a model-written bank."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from pydantic import Field, field_validator

from examgen.authoring import Exact, Options
from examgen.concepts.claims import topic_names
from examgen.errors import suggestion

QuestionForm = Literal["true-false", "choice", "select-all"]
FORMS: tuple[QuestionForm, ...] = get_args(QuestionForm)


class ConceptOptions(Options):
    topics: tuple[str, ...] = Field((), description="One, or a list. Without any, all are asked.")
    forms: tuple[QuestionForm, ...] = Field(
        FORMS, min_length=1, description="One, or a list. They share the questions evenly."
    )
    count: int = Field(1, ge=1, le=100, description="How many questions. `points` is for each.")
    justify: bool = Field(
        False, description="A true/false question also asks why, for half its points, marked by hand."
    )
    partial: Exact | None = Field(
        None, description="The share for a partly right select-all. 0 is all or nothing."
    )
    about: tuple[str, ...] = Field((), description="Words or phrases. Only claims that have one are asked.")
    without: tuple[str, ...] = Field((), description="Words or phrases. No claim that has one is asked.")

    @classmethod
    def choices(cls, name: str) -> list[Any]:
        listed: dict[str, Sequence[str]] = {"topics": topic_names(), "forms": FORMS, "partial": ()}
        return list(listed[name]) if name in listed else super().choices(name)

    @field_validator("topics", "forms", "about", "without", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("topics")
    @classmethod
    def _known(cls, topics: tuple[str, ...]) -> tuple[str, ...]:
        for name in topics:
            if name not in topic_names():
                hint = suggestion(name, topic_names()) or f" The topics are {', '.join(topic_names())}."
                raise ValueError(f"there is no topic {name!r}.{hint}")
        return tuple(dict.fromkeys(topics))

    @field_validator("partial")
    @classmethod
    def _share(cls, share: Any) -> Any:
        if share is not None and not 0 <= share < 1:
            raise ValueError('it is a share of the points, from 0 to below 1, such as "1/3"')
        return share
