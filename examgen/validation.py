"""Checks what users wrote against a pydantic model, and explains a failure in their terms."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from examgen.errors import ExamgenError, suggestion


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


_USUAL_WORDS = {
    **dict.fromkeys(["marks", "mark", "score"], "points"),
    **dict.fromkeys(["options", "alternatives"], "choices"),
    **dict.fromkeys(["key", "correct"], "answer"),
    **dict.fromkeys(["explanation", "model_answer"], "solution"),
    **dict.fromkeys(["closed_book", "open_book"], "formulas"),
    **dict.fromkeys(["time", "time_limit", "minutes"], "duration"),
    "synonyms": "accept",
    "tolerance": "absolute",
}
"""What teachers call a setting, where its spelling is no clue."""
_PLAINLY = {
    "int_parsing": "should be a whole number, without words or quotes",
    "float_parsing": "should be a number, without words or quotes",
    "list_type": 'should be a list in square brackets, such as ["a", "b"]',
}

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], values: Any, place: str, other_names: Iterable[str] = ()) -> Model:
    """Make a model of a user's values, or explain the first fault at `place`.

    `other_names` are valid at the same place, though not in this model; they count for suggestions.
    """
    try:
        return model.model_validate(values)
    except ValidationError as error:
        names = [*_field_names(model), *other_names]
        raise ExamgenError(f"{place}: {_explain(error.errors()[0], names)}") from None


def _field_names(annotation: Any) -> list[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return [*fields, *(name for field in fields.values() for name in _field_names(field.annotation))]
    return [name for argument in get_args(annotation) for name in _field_names(argument)]


def _explain(error: ErrorDetails, names: list[str]) -> str:
    where = " ".join(str(step + 1) if isinstance(step, int) else step for step in error["loc"])
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        name = str(error["loc"][-1])
        meant = _USUAL_WORDS[name] if _USUAL_WORDS.get(name) in names else name
        return f"unknown name {where!r}.{suggestion(meant, names)}"
    if error["type"] == "missing":
        return f"{where!r} is missing."
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "should").rstrip(".")
    message = _PLAINLY.get(error["type"], message)
    if error["type"] == "literal_error":
        allowed = str(error["ctx"]["expected"]).replace(" or ", ", ").replace("'", "").split(", ")
        return f"{where} {message}, not {error['input']!r}.{suggestion(str(error['input']), allowed)}"
    message += "" if message.endswith("?") else "."
    return f"{where}: {message}" if where else message
