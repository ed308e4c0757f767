"""Reads Aiken: a question, its choices as `A.` or `A)` on a line each, and `ANSWER: A`."""

import re
from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase

from examgen.banks.forms import Answer, Question, UnreadQuestion, asked, choice
from examgen.banks.markup import as_question_text
from examgen.errors import ExamgenError

_CHOICE = re.compile(r"([A-Z])\s?[.)．、）]\s*(.*)")
_ANSWER = re.compile(r"(?:ANSWER|答案)\s*[:：]\s*(.*)", re.IGNORECASE)


def aiken_questions(text: str) -> Iterator[UnreadQuestion]:
    lines: list[str] = []
    start = 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        follows_choices = any(map(_CHOICE.match, lines[1:][-1:]))
        if follows_choices and not (_CHOICE.match(line) or _ANSWER.match(line)):
            yield UnreadQuestion(lines[0], start, partial(_question, lines))  # its ANSWER line is missing
            lines = []
        start = start if lines else number
        lines.append(line)
        if _ANSWER.match(line):
            yield UnreadQuestion(lines[0], start, partial(_question, lines))
            lines = []
    if lines:
        yield UnreadQuestion(lines[0], start, partial(_question, lines))


def _question(lines: list[str]) -> Question:
    *body, last = lines
    ending = _ANSWER.match(last)
    if not ending:
        raise ExamgenError("its choices must be followed by a line such as ANSWER: B.")
    stem = [line for at, line in enumerate(body) if not (at and _CHOICE.match(line))]
    choices = [match for line in body[len(stem) :] if (match := _CHOICE.match(line))]
    letters = "".join(match[1] for match in choices)
    if not choices or not ascii_uppercase.startswith(letters):
        raise ExamgenError("it needs its text, and then choices lettered A, B, C and so on.")
    right = set(re.sub(r"[\s,.]", "", ending[1].upper()))
    if not right or not right <= set(letters):
        raise ExamgenError(f"the answer {ending[1][:20]!r} is not the letter of a choice.")
    answers = [Answer(as_question_text(match[2], "plain"), match[1] in right) for match in choices]
    return asked(as_question_text("\n".join(stem), "plain"), choice(answers, several=len(right) > 1))
