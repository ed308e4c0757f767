"""One thing that a teacher asks in the exam file, in any form, and the part and key that it makes."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from string import ascii_uppercase
from typing import Annotated, Any, Literal, Self

from markupsafe import Markup
from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from examgen.answers import DOUBTS, formula, read
from examgen.authoring.conditions import conditions_on
from examgen.authoring.contract import Part
from examgen.authoring.givens import Exact, Given
from examgen.authoring.keys import Key
from examgen.authoring.kinds import KINDS, Conventions, Kind, Leeway
from solvers.formulas.formula import Formula
from solvers.values import Refusal, each, entries, exact, shape

MOST_CHOICES = len(ascii_uppercase)
LONGEST_TEXT = 20_000
FormName = Literal[
    "choice", "select-all", "true-false", "word", "number", "vector", "matrix", "formula",
    "matching", "ordering", "written",
]  # fmt: skip
_KIND_NAMES = {"choice": "label", "select-all": "selection", "true-false": "truth", "written": "manual"}
_LETTERED = ("choice", "select-all", "matching", "ordering")
_NUMERIC = ["number", "vector", "matrix"]
_ALWAYS_STORED = ("title", "text", "choices", "answer", "solution")
_SAYS_TRUE_OR_FALSE = ("true", "false", "对", "错", "正确", "错误", "√", "×")
_TUPLE = re.compile(r"\([-−+\d./ ]+(?:,[-−+\d./ ]+)+\)(?:\^T|ᵀ)?")
_ARITHMETIC = re.compile(
    r"(?=.*\d)(?:[\d\s.,+\-−*/^()%√]|sqrt|ln|exp|log2|log10|pi|π|(?<=\d)[eE](?=[-+\d]))+"
)


def _as_typed(answer: Any) -> Any:
    """Write a TOML value as a student would type it."""
    if isinstance(answer, list):
        return f"[{', '.join(str(_as_typed(entry)) for entry in answer)}]"
    return str(answer) if isinstance(answer, int | float) else answer


Typed = Annotated[str, BeforeValidator(_as_typed), Field(max_length=4000)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


_formula = lru_cache(maxsize=256)(formula)  # every paper asks again


class Form(Given):
    """One question that a teacher wrote. Once validated, it names its `form`, and gives choices by letter."""

    text: Text = ""
    choices: list[Text] = Field([], max_length=MOST_CHOICES)
    items: list[Text] = Field([], max_length=MOST_CHOICES)
    """What is to be matched with the choices."""
    answer: Typed | None = None
    """Without one, a person marks it."""
    accept: list[Typed] = Field([], max_length=2000)
    reject: list[Typed] = Field([], max_length=20_000)
    variables: list[str] = []
    conditions: list[Typed] = Field([], max_length=64)
    """On the `variables`, which then name the answer's numbers. Any answer that meets them all is right."""
    beside: list[Text] = Field([], max_length=2)
    """The words just before and just after its blank."""
    partial: Exact | None = None
    solution: Text = ""
    feedback: list[Text] = []
    """A remark on each choice, for the solution."""
    form: FormName = "written"

    @model_validator(mode="before")
    @classmethod
    def _name_form(cls, values: Any) -> Any:
        if isinstance(values, dict) and "form" not in values:
            return {**values, "form": _form_of(values)}
        return values

    @model_validator(mode="after")
    def _settle_answers(self) -> Self:
        self._check_settings()
        if self.form in _LETTERED:
            for name, texts in ("answer", self.answer), ("accept", self.accept):
                vars(self)[name] = each(
                    lambda text: self.kind.typed(self._blank_key(), self.value_of(text)), texts
                )
        shapes = {shape(self.value_of(text)) for text in (self.answer, *self.accept) if text is not None}
        if len(shapes) > 1:
            raise ValueError("each answer in `accept` must have as many entries as `answer`")
        self._conditions()
        if set(self.reject) & {self.answer, *self.accept}:
            raise ValueError("a word in `reject` is also the `answer`, or in `accept`")
        return self

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Dump only the settings in use, since every paper stores its own copy."""
        return {name: value for name, value in dump(self).items() if value or name in _ALWAYS_STORED}

    def _check_settings(self) -> None:
        if (self.form in _LETTERED) != bool(self.choices):
            raise ValueError(f"the form {self.form!r} {'takes no' if self.choices else 'needs'} `choices`")
        if self.choices and self.answer is None:
            raise self._not_a_choice()
        if (self.form == "written") != (self.answer is None):
            raise ValueError(
                f"the form {self.form!r} {'needs an' if self.answer is None else 'takes no'} `answer`"
            )
        for name, forms in (
            ("items", ["matching"]),
            ("reject", ["word"]),
            ("conditions", _NUMERIC),
            ("variables", _NUMERIC if self.conditions else ["formula"]),
            ("partial", ["select-all", "ordering"]),
        ):
            if getattr(self, name) not in (None, []) and self.form not in forms:
                raise ValueError(f"`{name}` is for the form {' or '.join(forms)}, and this is {self.form}")
        if self.form == "matching" and not self.items:
            raise ValueError("matching needs `match`, with its pairs")
        if self.accept and self.answer is None:
            raise ValueError("`accept` needs an `answer`")
        if self.partial is not None and not 0 <= self.partial < 1:
            raise ValueError('`partial` is a share of the points, from 0 to below 1, such as "1/3"')
        if self.feedback and len(self.feedback) != len(self.choices):
            raise ValueError("`feedback` needs one text for each choice")

    @property
    def kind(self) -> Kind:
        return KINDS[f"example-{self.form}" if self.conditions else _KIND_NAMES.get(self.form, self.form)]

    def _conditions(self) -> tuple[Formula, ...]:
        return conditions_on(self.value, self.variables, self.conditions) if self.conditions else ()

    @property
    def letters(self) -> list[str]:
        return list(ascii_uppercase[: len(self.choices)])

    @property
    def value(self) -> Any:
        return None if self.answer is None else self.value_of(self.answer)

    def value_of(self, text: str) -> Any:
        """Read one of the teacher's answers, as a student's is read."""
        if self.kind.numeric:
            return self._numbers(text)
        if self.form == "formula":
            return _formula(text, tuple(self.variables))
        if self.form == "word":
            if not text.strip():
                raise ValueError("an answer is empty. Leave `answer` out to mark the question by hand")
            return text.strip()
        if self.form == "choice" and text.upper() in self.letters:
            return text.upper()
        listed = self.form != "choice" and text[:1] + text[-1:] == "[]"
        reading = self.kind.read(text[1:-1] if listed else text, self._blank_key(), Conventions())
        if reading.status != "read" or None in entries(reading.value) or reading.value == frozenset():
            if self.choices:
                raise self._not_a_choice()
            raise ValueError(f"{text[:40]!r} is neither true nor false")
        if self.form == "ordering" and sorted(reading.value) != self.letters:
            raise ValueError("an order names each choice once")
        return reading.value

    def _numbers(self, text: str) -> Any:
        if self.form == "number" and not _ARITHMETIC.fullmatch(text.strip()):
            return exact(text)
        assert self.form in ("number", "vector", "matrix")
        reading = read(text, self.form)
        if (
            reading.status != "read"
            or None in entries(reading.value)
            or (re.search(r"\d,\d", text) and self.form == "number")
        ):
            cause = DOUBTS[reading.doubt or "comma"]["en"].rstrip(".")
            raise ValueError(f"{text[:40]!r} is not a {self.form}. {cause}")
        return each(lambda entry: Fraction(entry) if type(entry) is int else entry, reading.value)

    def _blank_key(self) -> Key:
        """Make a key with all that reading needs, and no answer."""
        places = [None] * len(self.items or self.choices)
        return Key(self.kind, places, [], choices=tuple(self.letters), texts=tuple(self.choices))

    def _not_a_choice(self) -> ValueError:
        count = {"choice": "", "select-all": ", or a list of them"}.get(self.form, ", for each item")
        return ValueError(
            f"`answer` must be the letter of a choice, A to {self.letters[-1]}, or its text{count}"
        )

    def part(self, name: str, ask: str | None, solve: str | None) -> Part:
        """Make the part that asks this. `ask` and `solve` are as in `Part`."""
        partial = None if self.partial is None else float(self.partial)
        return Part(
            name,
            by_hand=self.kind.by_hand,
            rows=[str(place + 1) for place in range(len(self.choices))] if self.form == "ordering" else (),
            choices=self.kind.choices,
            texts=[Markup(text) for text in self.choices],
            items=[Markup(text) for text in self.items],
            kind=self.kind,
            leeway=Leeway(
                tuple(map(self.value_of, self.accept)),
                tuple(self.reject),
                partial,
                self._conditions(),
                tuple(self.beside),
            ),
            ask=ask,
            solve=solve,
        )

    @property
    def remarks(self) -> list[str]:
        """The feedback on the choices, as paragraphs of the solution."""
        return [
            f"**{letter}.** {text}" for letter, text in zip(self.letters, self.feedback, strict=False) if text
        ]

    def arranged(self, order: Sequence[int]) -> Self:
        """Put the choices in another order. `order` lists their present places."""
        if not self.choices:
            return self
        lettering = str.maketrans({self.letters[old]: self.letters[new] for new, old in enumerate(order)})

        def moved(text: str) -> str:
            letters = text.translate(lettering).split(", ")
            return ", ".join(sorted(letters) if self.form == "select-all" else letters)

        changes = {
            "choices": [self.choices[old] for old in order],
            "feedback": self.feedback and [self.feedback[old] for old in order],
            "answer": moved(self.answer or ""),
            "accept": list(map(moved, self.accept)),
        }
        return self.model_copy(update=changes)


def _form_of(values: dict[str, Any]) -> FormName:
    """Tell the form from the answer, as the teacher wrote it."""
    answer = values.get("answer")
    if values.get("choices"):
        if values.get("items"):
            return "matching"
        return "select-all" if isinstance(answer, list) else "choice"
    if answer is None:
        return "written"
    text = str(_as_typed(answer)).strip()
    if values.get("variables") and not values.get("conditions"):
        return "formula"
    if text.casefold() in _SAYS_TRUE_OR_FALSE:
        return "true-false"
    if _TUPLE.fullmatch(text):
        return "vector"
    if text.startswith("["):
        return "matrix" if ";" in text or re.match(r"\[\s*\[", text) else "vector"
    return "number" if is_numeral(text) or not any(map(str.isalpha, text)) else "word"


def is_numeral(text: str) -> bool:
    """Say whether a text is a number, or arithmetic that gives one."""
    try:
        exact(text)
    except Refusal:
        return bool(_ARITHMETIC.fullmatch(text))
    return True
