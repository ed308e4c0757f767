"""A student's feedback: each answer with its mark and the reason. Their worked solution is joined to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Conventions
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.marker import read_answer
from examgen.marking.marks import Mark
from examgen.pages.graded.explanation import joined, points_text, reasons, shows_expected
from examgen.pages.graded.shown_answers import as_written_and_read, shown
from examgen.pages.page_text import GAP, exam_document
from examgen.pages.solutions import solution_language
from examgen.results.result import Result
from examgen.scores import score_text
from examgen.typeset.fonts import printable
from examgen.typeset.markdown import inline
from examgen.typeset.model import (
    Blank,
    Block,
    Document,
    Heading,
    Image,
    Paragraph,
    Styled,
    Text,
    Together,
)
from examgen.wording import page

CROP_WIDTH = 90
MOST_ACROSS = 4  # entries in a row, for an answer to stand beside its key
INDENT = Blank(8, 0, "none")
_WITHOUT_VERDICT = ("override", "dropped", "credited", "coarse")


def feedback_document(exam: Exam, paper: Paper, result: Result, crops: Mapping[str, bytes]) -> Document:
    language = solution_language(exam)
    words = page("feedback", language, exam.templates)
    title = f"{exam.settings.title} · {words('heading')}"
    blocks: list[Block] = [Heading([title], 0), *mark_blocks(exam, paper, result, crops, language)]
    return exam_document(exam, blocks, title, language, replace(paper, student=result.student))


def mark_blocks(
    exam: Exam, paper: Paper, result: Result, crops: Mapping[str, bytes], language: str
) -> list[Block]:
    words = page("feedback", language, exam.templates)
    score = words("score", earned=score_text(result.score or 0), out_of=score_text(result.out_of))
    blocks: list[Block] = [Paragraph(inline(score), "center")]
    if result.penalty:
        blocks.append(Paragraph(inline(words("late", percent=score_text(100 * result.penalty))), "center"))
    if result.sitting > 1 and exam.settings.resit_cap is not None:
        blocks.append(Paragraph(inline(words("capped", cap=score_text(exam.settings.resit_cap))), "center"))
    if awaiting := sum(mark.review for mark in result.marks):
        blocks.append(Paragraph(inline(words("provisional", count=awaiting)), "center"))
    if any(mark.wrong_entries and mark.verdict == "partial" for mark in result.marks):
        blocks.append(Paragraph(inline(words("boxed")), "center", small=True))
    marks = iter(result.marks)
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        marked = _MarkedProblem(exam, problem, variant, language)
        blocks += marked.blocks(list(zip(problem.on(variant).parts, marks, strict=False)), crops)
    return blocks


class _MarkedProblem:
    def __init__(self, exam: Exam, problem: ExamProblem, variant: Variant, language: str) -> None:
        self.exam = exam
        self.problem = problem
        self.variant = variant
        self.language = language
        self.words = page("feedback", language, exam.templates).fill({})
        self.term = problem.type.wording(exam.settings.language, exam.templates).term

    def blocks(self, marked: Sequence[tuple[ExamPart, Mark]], crops: Mapping[str, bytes]) -> list[Block]:
        earned = sum(mark.points for _, mark in marked)
        whole = Mark("", "", "partial", earned, review=any(mark.review for _, mark in marked))
        points = points_text(self.exam, whole, sum(_out_of(*pair) for pair in marked), self.language)
        title = self.exam.narrate(self.problem, self.variant, self.language).title()
        heading = Heading([f"{self.problem.number}. ", *inline(title)], 2, points if len(marked) > 1 else "")
        blocks: list[Block] = [heading] if title.strip() or len(marked) > 1 else []
        for part, mark in marked:
            lines = [[INDENT, *value, " "] for value in self._values(part, mark)]
            if len(lines) == 2 and max(part.shape[-1:], default=1) <= MOST_ACROSS:
                lines = [lines[0] + lines[1]]
            below: list[Block] = list(map(Paragraph, lines))
            if crop := crops.get(part.id):
                below.append(Image(crop, CROP_WIDTH))
            blocks.append(Together([self._verdict(part, mark), *below]))
        return blocks

    def _verdict(self, part: ExamPart, mark: Mark) -> Paragraph:
        sentences = reasons(self.exam, self.problem, self.variant, mark, self.language)
        if not mark.review and mark.reason not in _WITHOUT_VERDICT:
            sentences.insert(0, self.words(f"verdict {mark.verdict}"))
        text = [Styled("bold", [part.id]), GAP, *inline(joined(sentences, self.language))]
        return Paragraph(text, aside=points_text(self.exam, mark, _out_of(part, mark), self.language))

    def _values(self, part: ExamPart, mark: Mark) -> list[Text]:
        """Give the answer, its reading, the key and what follows from earlier answers, where each adds something."""
        if part.kind.by_hand:
            return [self._labelled("you wrote", [printable(shown(mark.typed))])] if mark.typed else []
        key = self.variant.keys[part.name]
        lines: list[Text] = []
        if mark.typed.strip():
            value = read_answer(self.exam, self.problem, part, key, mark.typed).value
            wrong = mark.wrong_entries if mark.verdict == "partial" else ()
            forms = as_written_and_read(key, mark.typed, value, wrong, self.term)
            lines += map(self._labelled, ("you wrote", "read as"), forms)
        if mark.verdict != "right" or mark.reason:
            lines.append(self._labelled("key", self._stated(part, key)))
        if shows_expected(mark):
            expected = key.kind.read(mark.expected, key, Conventions()).value
            if expected is not None and (expected := key.kind.comparable(expected, key)) is not None:
                lines.append(self._labelled("leads to", self._stated(part, replace(key, value=expected))))
        return lines

    def _stated(self, part: ExamPart, key: Key) -> Text:
        return inline(key.kind.stated_markdown(key, part.precision.rounding, self.term))

    def _labelled(self, label: str, text: Text) -> Text:
        return [*inline(self.words(label)), "\N{NO-BREAK SPACE}", *text]


def _out_of(part: ExamPart, mark: Mark) -> float:
    return 0 if mark.reason == "dropped" else part.points
