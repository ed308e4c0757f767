"""The marker's key: each paper's answers on one page, and the solutions of what is marked by hand."""

import textwrap
from collections.abc import Sequence

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamProblem
from examgen.pages.page_text import GAP, PageText, exam_document, identity_line, page_text
from examgen.pages.problem_blocks import naming_problem, narrated
from examgen.pages.questions.own_questions import framed
from examgen.scores import score_text
from examgen.typeset.figures.drawing import Drawing, Item, Label, Pen, line, moved, size_to_fit
from examgen.typeset.model import Block, Document, Heading, PageBreak, Picture, Styled

COLUMN, GUTTER, INDENT, LINE = 82.0, 6.0, 9.0, 4.8
LINE_CHARACTERS = 44
LINES_PER_COLUMN = 46


def key_document(exam: Exam, papers: Sequence[Paper]) -> Document:
    language = exam.settings.language
    words = page_text(language, exam.templates)
    blocks: list[Block] = []
    for paper in papers:
        owner = identity_line(exam, paper, words) if paper.student else words.text("spare")
        heading = Heading(
            [*words.text("paper", paper.code, paper.version), GAP, *owner], 2, f"#{paper.number}"
        )
        problems = [_problem(exam, *pair, words) for pair in zip(exam.problems, paper.variants, strict=True)]
        blocks += [PageBreak(), heading, Picture(_in_columns(problems), "left")]
        for problem, variant in zip(exam.problems, paper.variants, strict=True):
            blocks += _written_solutions(exam, problem.on(variant), variant, words)
    document = exam_document(exam, blocks[1:], words.plain("key", exam.settings.title), language)
    document.footer = document.footer and (document.footer[0], words.text("key legend"))
    return document


def _written_solutions(exam: Exam, problem: ExamProblem, variant: Variant, words: PageText) -> list[Block]:
    blocks: list[Block] = []
    for part in problem.parts:
        if part.kind.by_hand and part.name != WORKING_PART:
            with naming_problem(problem):
                narration = exam.narrate(problem, variant)
                solution = narrated(narration, narration.working(part.name))
            if solution:
                blocks += framed(
                    solution, [Styled("bold", [part.id]), GAP], aside=f"[{words.points(part.points)}]"
                )
    return blocks


def _in_columns(problems: list[Drawing]) -> Drawing:
    """Set the problems in two columns, or more for a long exam. The writer scales the whole to its page."""
    total = sum(problem.height for problem in problems)
    count = max(2, round((2 * total / (LINES_PER_COLUMN * LINE)) ** 0.5))
    items: list[Item] = []
    heights = [0.0] * count
    for problem in problems:
        column = min(count - 1, int(count * (sum(heights) + problem.height / 2 - 0.01) / total))
        items += moved(problem.items, column * (COLUMN + GUTTER), heights[column])
        heights[column] += problem.height
    return Drawing(count * (COLUMN + GUTTER) - GUTTER, max(heights), items)


def _problem(exam: Exam, problem: ExamProblem, variant: Variant, words: PageText) -> Drawing:
    wording = problem.type.wording(words.language, exam.templates)
    items: list[Item] = [line((0, 1), (COLUMN, 1), Pen(0.15))]
    y = 1 + LINE
    for part in problem.on(variant).parts:
        items += [
            Label(0, y, part.id, bold=True),
            Label(COLUMN, y, score_text(part.points), 8, "end", grey=0.35),
        ]
        key = variant.keys.get(part.name)
        if not key or key.kind.by_hand:
            text = words.plain("by hand")
        else:
            text = key.kind.stated(key, part.precision.rounding, wording.term)
        if problem.pool:
            text += f"   ← {problem.question_id(part, variant)}"
        for piece in textwrap.wrap(text, LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False):
            piece = piece.replace("-", "−") if part.kind.numeric else piece
            items.append(Label(INDENT, y, piece, size_to_fit(piece, COLUMN - INDENT - 5)))
            y += LINE
    return Drawing(COLUMN, y - LINE + 1.5, items)
