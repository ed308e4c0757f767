"""Takes a question as teachers write one on paper, and refuses an answer that would be marked as the wrong form."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from examgen.authoring.forms import is_numeral
from solvers.formulas.variables import GREEK

LONGEST_PHRASE = 7  # words
LONGEST_CHINESE_PHRASE = 16  # characters
_LETTERED = re.compile(r"\s*[(（]?([A-Za-z])(?:[)）、．：]|[.:](?![!-~]))\s*(\S.*)", re.DOTALL)
_RUN_OF_LETTERS = re.compile(r"[A-Z](?:[ ,，、]*[A-Z])+")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_OPERATION = re.compile(
    r"\\[a-zA-Z]|[\w)]\s*[\^*+=]\s*[\w({-]|\)\s*[-/(]|[-/]\(|(?:exp|ln|log|sqrt|sigma|σ)\("
    r"|^(?:\d+ ?[-/] ?[a-z]|[a-z] ?[-/] ?\d+)$"
)
_PLAIN_WORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{4,}")
_NAMES_IN_FORMULAS = frozenset([*GREEK, "sqrt", "tanh", "sigmoid", "prod"])


def without_letters(values: dict[str, Any]) -> dict[str, Any]:
    """Drop the letters from choices typed as "A. ridge", since the paper prints its own."""
    marked = [match for choice in values["choices"] if (match := _LETTERED.fullmatch(choice))]
    letters = "".join(match[1].upper() for match in marked)
    if len(letters) < 2 or letters != ascii_uppercase[: len(values["choices"])]:
        return values
    letter_of = dict(zip(values["choices"], letters, strict=True))

    def named(answer: Any) -> Any:
        if isinstance(answer, list):
            return list(map(named, answer))
        return letter_of.get(answer, answer) if isinstance(answer, str) else answer

    answers: dict[str, Any] = {name: named(values[name]) for name in ("answer", "accept") if name in values}
    return {**values, **answers, "choices": [match[2] for match in marked]}


def with_letters_listed(values: dict[str, Any]) -> dict[str, Any]:
    """Read the answer "AC" as a select-all's, unless it is the text of a choice."""
    answer, choices = values.get("answer"), values["choices"]
    if not (choices and isinstance(answer, str) and _RUN_OF_LETTERS.fullmatch(answer)) or "form" in values:
        return values
    letters = re.findall("[A-Z]", answer)
    is_text = answer.casefold() in (choice.strip("$ ").casefold() for choice in choices)
    return values if is_text or letters != sorted(set(letters)) else {**values, "answer": letters}


def require_plain_form(values: Mapping[str, Any]) -> None:
    """Refuse a formula or a sentence that would be compared letter by letter, as a word is."""
    answer = values.get("answer")
    is_settled = any(values.get(name) for name in ("form", "choices", "variables"))
    if is_settled or not isinstance(answer, str) or answer.lstrip().startswith("[") or is_numeral(answer):
        return
    otherwise = 'To compare it as text all the same, add form = "word"'
    if _is_formula(answer):
        raise ValueError(
            f'the answer {answer[:40]!r} is a formula, so name its letters, as in variables = ["x"]. {otherwise}'
        )
    if len(answer.split()) > LONGEST_PHRASE or len(_HAN.findall(answer)) > LONGEST_CHINESE_PHRASE:
        raise ValueError(
            "this `answer` is a sentence, which no student will match word for word. "
            f"Call it `solution`, and the question is marked by hand. {otherwise}"
        )


def _is_formula(answer: str) -> bool:
    is_prose = _HAN.search(answer) or set(_PLAIN_WORD.findall(answer)) - _NAMES_IN_FORMULAS
    return not is_prose and any(map(str.isalpha, answer.rstrip("Tᵀ"))) and bool(_OPERATION.search(answer))
