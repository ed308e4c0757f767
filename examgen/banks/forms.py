"""Turns Moodle's weighted answers into the forms of a fixed question. GIFT and XML both come through here."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

from examgen.errors import ExamgenError

Question: TypeAlias = dict[str, Any]
"""The table of a fixed problem. While it is read, `changes` lists how it differs from its source."""
BLANK = "______"
MOST_QUESTIONS = 2000
_FULL_MARKS = 0.999


class UnreadQuestion(NamedTuple):
    """One question of a file, not yet read, so that a fault in it costs no other."""

    name: str
    line: int | None
    read: Callable[[], Question]


class Answer(NamedTuple):
    text: str
    share: float
    """Of the points, from -1 to 1."""
    feedback: str = ""
    tolerance: str = "0"

    @property
    def is_right(self) -> bool:
        return self.share >= _FULL_MARKS


def asked(text: str, form: Question, *remarks: str) -> Question:
    """A whole question. The remarks open its solution."""
    solution = "\n\n".join(dict.fromkeys(filter(None, [*remarks, form.get("solution")])))
    return {"text": text, **form, **({"solution": solution} if solution else {})}


def decimal(text: str) -> Decimal:
    try:
        number = Decimal(re.sub(r"^(-?\d*),(\d{1,2}|\d{4,})$|^(-?0),(\d+)$", r"\1\3.\2\4", text.strip()))
    except InvalidOperation:
        number = Decimal("nan")
    if not number.is_finite() or abs(number.adjusted()) > 100:
        raise ExamgenError(f"{text.strip()[:40]!r} is not a number.")
    return number


def _right(answers: Sequence[Answer]) -> list[Answer]:
    if right := [answer for answer in answers if answer.is_right]:
        return right
    raise ExamgenError("no answer is marked as right.")


def _partly_right(answers: Sequence[Answer], outcome: str) -> Question:
    texts = [repr(answer.text[:30]) for answer in answers if answer.share > 0 and not answer.is_right]
    return (
        {"changes": [f"{' and '.join(texts)} earned some of the points, and now {outcome}."]} if texts else {}
    )


def _remarks(answers: Sequence[Answer]) -> Question:
    """Put feedback into the solution, after the answer that it is about, where there are no choices to hold it."""
    right = _right(answers)[0].text
    remarks = [
        (f"≠ `{right}`" if answer.text == "*" else f"`{answer.text}`") + f": {answer.feedback}"
        for answer in answers
        if answer.feedback
    ]
    return {"solution": "\n\n".join(dict.fromkeys(remarks))} if remarks else {}


def choice(answers: Sequence[Answer], several: bool = False) -> Question:
    if not 2 <= len(answers) <= len(ascii_uppercase):
        raise ExamgenError(f"it needs 2 to {len(ascii_uppercase)} choices, and has {len(answers)}.")
    if not all(answer.text for answer in answers):
        raise ExamgenError("one of its choices is empty.")
    question: Question = {"choices": [answer.text for answer in answers]}
    if any(answer.feedback for answer in answers):
        question["feedback"] = [answer.feedback for answer in answers]
    lettered = zip(ascii_uppercase, answers, strict=False)
    letters = [letter for letter, answer in lettered if (answer.share > 0 if several else answer.is_right)]
    if not letters:
        raise ExamgenError("no choice is marked as right.")
    if several:
        return question | {"answer": letters}
    others = {"accept": letters[1:]} if letters[1:] else {}
    return question | {"answer": letters[0]} | others | _partly_right(answers, "earns none")


def truth(is_true: bool, if_wrong: str, if_right: str) -> Question:
    """Make a true/false question.

    Every student reads the one solution, so it takes the feedback that explains, not the one that praises.
    """
    return {"answer": is_true} | ({"solution": if_wrong or if_right} if if_wrong or if_right else {})


def word(answers: Sequence[Answer]) -> Question:
    """Make a question with a word for its answer.

    A wildcard cannot be listed, so what it would have matched goes to review, as any unlisted word does.
    """

    def listed(chosen: Sequence[Answer]) -> list[str]:
        bare = (re.sub(r"^\*+|(?<!\\)\*+$", "", answer.text).strip() for answer in chosen)
        plain = (text.replace(r"\*", "*") for text in bare if text and not re.search(r"(?<!\\)\*", text))
        return list(dict.fromkeys(plain))

    right = listed(_right(answers))
    if not right:
        raise ExamgenError("its answers are all patterns with * in them. Add one that is written out.")
    wrong = [
        text for text in listed([answer for answer in answers if answer.share <= 0]) if text not in right
    ]
    lists = {name: texts for name, texts in (("accept", right[1:]), ("reject", wrong)) if texts}
    return (
        {"form": "word", "answer": right[0], **lists}
        | _remarks(answers)
        | _partly_right(answers, "goes to review")
    )


def number(answers: Sequence[Answer]) -> Question:
    ranges = [(decimal(answer.text), abs(decimal(answer.tolerance or "0"))) for answer in _right(answers)]
    value, margin = max(ranges, key=lambda pair: pair[1])
    others = [(other, its_margin) for other, its_margin in ranges if abs(other - value) + its_margin > margin]
    if any(its_margin != margin for _, its_margin in others):
        raise ExamgenError("it has several right numbers with different tolerances.")
    question: Question = {"answer": f"{value:f}"}
    if margin:
        question["absolute"] = float(margin)
    if others:
        question["accept"] = [f"{other:f}" for other, _ in others]
    return question | _remarks(answers) | _partly_right(answers, "earns none")


def ordering(steps: Sequence[str]) -> Question:
    if not 2 <= len(steps) <= len(ascii_uppercase) or len(set(steps) - {""}) < len(steps):
        raise ExamgenError(f"it needs 2 to {len(ascii_uppercase)} different things to put in order.")
    return {"order": list(steps)}


def matching(pairs: Sequence[tuple[str, str]]) -> Question:
    """Make a matching question. A pair with nothing on its left only adds a wrong choice."""
    matched = [[left, right] for left, right in pairs if left]
    if not matched or len(pairs) < 2 or not all(right for _, right in pairs):
        raise ExamgenError("matching needs at least two pairs, each with something on its right.")
    if len(pairs) > len(ascii_uppercase):
        raise ExamgenError(f"it has more than {len(ascii_uppercase)} pairs.")
    spare = [right for left, right in pairs if not left]
    return {"match": matched} | ({"choices": spare} if spare else {})
