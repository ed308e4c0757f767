"""A student's feedback: each answer with its mark and the reason, then their own worked solution."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.pages.explanation import Explained, explain
from examgen.pages.page_text import exam_document, number
from examgen.pages.problem_blocks import solution_blocks
from examgen.pages.solutions import solution_language
from examgen.results.grader import Result
from examgen.typeset.fonts import printable
from examgen.typeset.markdown import inline
from examgen.typeset.model import (
    Block,
    Document,
    Heading,
    Image,
    PageBreak,
    Paragraph,
    Styled,
    Table,
    Text,
    Together,
)
from examgen.wording import page

LONGEST_SHOWN = 300
CROP_WIDTH = 90


def feedback_document(exam: Exam, paper: Paper, result: Result, crops: Mapping[str, bytes]) -> Document:
    language = solution_language(exam)
    words = page("feedback", language, exam.templates)
    title = f"{exam.settings.title} · {words('heading')}"
    blocks: list[Block] = [Heading([title], 0), *mark_blocks(exam, paper, result, crops, language)]
    blocks += [PageBreak(), Heading(inline(words("solution")), 0)]
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        blocks += solution_blocks(exam, problem, variant, language)
    return exam_document(exam, blocks, title, language, replace(paper, student=result.student))


def mark_blocks(
    exam: Exam, paper: Paper, result: Result, crops: Mapping[str, bytes], language: str
) -> list[Block]:
    words = page("feedback", language, exam.templates)
    score = words("score", earned=number(result.score or 0), out_of=number(result.out_of))
    blocks: list[Block] = [Paragraph(inline(score), "center")]
    if result.penalty:
        blocks.append(Paragraph(inline(words("late", percent=number(100 * result.penalty))), "center"))
    if result.sitting > 1 and exam.settings.resit_cap is not None:
        blocks.append(Paragraph(inline(words("capped", cap=number(exam.settings.resit_cap))), "center"))
    header: list[Text] = [[title] for title in words("columns").split(" | ")]
    explained = explain(exam, paper.variants, result.marks, language)
    for problem in exam.problems:
        items = [next(explained) for _ in problem.parts]
        earned = sum(item.mark.points for item in items)
        name = exam.narrate(problem, paper.variants[problem.number - 1], language).title()
        blocks.append(Heading([f"{problem.number}. ", *inline(name)], 2, number(earned)))
        blocks.append(
            Table([header, *map(_row, items)], ["left", "left", "left", "left", "right"], align="left")
        )
        remarks: dict[str, list[str]] = defaultdict(list)
        for item in items:
            if item.mark.verdict != "right" or item.mark.reason:
                remarks[item.why].append(item.part.id)
        blocks += [
            Paragraph([Styled("bold", [", ".join(ids) + " "]), *inline(why)], small=True)
            for why, ids in remarks.items()
        ]
        for item in items:
            if crop := crops.get(item.part.id):
                label = Paragraph([Styled("bold", [f"{item.part.id} "]), shown(item.reading)], small=True)
                blocks.append(Together([label, Image(crop, CROP_WIDTH)]))
    return blocks


def _row(item: Explained) -> list[Text]:
    out_of = 0 if item.mark.reason == "dropped" else item.part.points
    cells = (
        item.part.id,
        item.mark.typed,
        item.reading,
        item.key,
        f"{number(item.mark.points)}/{number(out_of)}",
    )
    return [[printable(shown(cell))] for cell in cells]


def shown(typed: str, longest: int = LONGEST_SHOWN) -> str:
    """A student's text, cut to a length that fits a table."""
    return typed if len(typed) <= longest else typed[:longest] + "…"
