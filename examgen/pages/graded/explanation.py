"""A mark in words, for feedback, the review list and the web."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from examgen.answers import DOUBTS
from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.marker import read_answer
from examgen.marking.marks import Mark
from examgen.record import papers
from examgen.record.connection import Record
from examgen.results.result import Result
from examgen.results.words import to_review
from examgen.scores import score_text
from examgen.team.points_sheet import USUAL_REASON
from examgen.text import protect
from examgen.wording import page


class Explained(NamedTuple):
    part: ExamPart
    mark: Mark
    reading: str
    """How the typed text was read, as plain text."""
    key: str
    """Plain text: as the paper asks for it, then exactly if that differs."""
    why: str
    """Markdown."""


def explain(
    exam: Exam,
    variants: Sequence[Variant],
    marks: Sequence[Mark],
    language: str | None = None,
    only: Callable[[Mark], bool] = lambda mark: True,
) -> Iterator[Explained]:
    """Explain each of a whole paper's marks, or `only` some."""
    remaining = iter(marks)
    for problem, variant in zip(exam.problems, variants, strict=True):
        for part, mark in zip(problem.on(variant).parts, remaining, strict=False):
            if only(mark):
                yield explain_mark(exam, problem, part, variant, mark, language or exam.settings.language)


def explain_mark(
    exam: Exam, problem: ExamProblem, part: ExamPart, variant: Variant, mark: Mark, language: str
) -> Explained:
    words = page("feedback", language, exam.templates).fill({"value": _short(mark.expected)})
    sentences = reasons(exam, problem, variant, mark, language)
    if not mark.reason or (mark.reason == "mistake" and not sentences):
        sentences.insert(0, words(f"verdict {mark.verdict}"))
    if shows_expected(mark):
        sentences.append(words("expected"))
    why = joined(sentences, language)
    if part.kind.by_hand:
        return Explained(part, mark, "", "", why)
    key = variant.keys[part.name]
    term = problem.type.wording(exam.settings.language, exam.templates).term
    value = read_answer(exam, problem, part, key, mark.typed).value
    reading = "" if value is None else _short(key.kind.typed(key, value))
    reading = term(reading) if key.kind.picked else reading
    return Explained(part, mark, reading, key.kind.stated(key, part.precision.rounding, term), why)


def reasons(exam: Exam, problem: ExamProblem, variant: Variant, mark: Mark, language: str) -> list[str]:
    """List, in Markdown, what there is to say about a mark beyond its verdict."""
    values = {"detail": mark.detail, "amount": score_text(mark.deduction)}
    words = page("feedback", language, exam.templates).fill(values)
    sentences: list[str] = []
    if mark.reason == "mistake":
        if mark.detail in problem.type.mistakes:
            sentences.append(exam.narrate(problem, variant, language).feedback(mark.detail))
    elif mark.reason == "doubt":
        sentences.append(protect(DOUBTS[mark.detail].get(language, DOUBTS[mark.detail]["en"])))
    elif (mark.reason, mark.detail) == ("override", USUAL_REASON):
        sentences.append(words("no reason given"))
    elif mark.reason:
        sentences.append(words(f"reason {mark.reason}"))
    if mark.deduction:
        sentences.append(words("deduction"))
    if mark.review and mark.reason not in ("by-hand", "doubt"):
        sentences.append(words("review"))
    return sentences


def shows_expected(mark: Mark) -> bool:
    """Say whether it helps a student to see what their earlier answers lead to."""
    return bool(mark.expected) and mark.verdict in ("wrong", "partial") and not mark.reason


def joined(sentences: Sequence[str], language: str) -> str:
    return ("" if language == "zh" else " ").join(sentences)


def points_text(exam: Exam, mark: Mark, out_of: float, language: str) -> str:
    """Write a part's points as "1 of 2", or say that it is not yet marked."""
    words = page("feedback", language, exam.templates)
    if mark.review and not mark.points:
        return str(words("not yet marked"))
    return str(words("points", earned=score_text(mark.points), out_of=score_text(out_of)))


def awaiting_review(
    record: Record, results: Sequence[Result], language: str | None = None
) -> Iterator[tuple[Result, Explained, int]]:
    """Explain each answer that `to_review` lists."""
    variants_of = lru_cache(1)(partial(papers.variants, record))
    for result, mark, writers in to_review(results):
        variants, is_it = variants_of(result.paper), partial(operator.is_, mark)
        yield result, next(explain(record.exam, variants, result.marks, language, is_it)), writers


def _short(text: str) -> str:
    """Cut long decimals to what a reader can use."""
    return re.sub(r"\d*\.\d{9,}(e-?\d+)?", lambda match: f"{float(match[0]):.6g}", text)
