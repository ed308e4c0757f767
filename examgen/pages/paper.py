"""The paper that a student is handed."""

from examgen.authoring.keys import Variant
from examgen.authoring.kinds import Boxes
from examgen.exam.exam import WORKING_PART, Exam, ExamPart, ExamProblem
from examgen.exam.paper import Paper
from examgen.pages.answer_boxes import answer_boxes, entries_asked
from examgen.pages.answer_sheet import answer_sheets
from examgen.pages.cover import front_blocks, is_sealed, seal
from examgen.pages.page_text import exam_document, page_text
from examgen.pages.problem_blocks import (
    all_evaluated,
    naming,
    precision_note,
    prompt_blocks,
    question_blocks,
    usual_rounding,
)
from examgen.typeset.model import Block, Document, PageBreak, Paragraph, Space, Styled, Together


def paper_document(exam: Exam, paper: Paper, link: str = "") -> Document:
    """`link` is the student's private address, printed as a QR code."""
    settings = exam.settings
    words = page_text(settings.language, exam.templates)
    blocks = front_blocks(exam, paper, words, link)
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        blocks += asking_blocks(exam, problem, variant)
    last = blocks.pop()
    blocks.append(Together([last, Paragraph([Styled("italic", words.text("end"))], "center", small=True)]))
    if settings.answer_sheets:
        blocks += [PageBreak(leaf=True), *answer_sheets(exam, paper)]
    document = exam_document(exam, blocks, settings.title, settings.language, paper)
    if is_sealed(exam) and document.header:
        document.header = [], document.header[1]
        document.binding = seal(exam, paper, words)
    return document


def asking_blocks(exam: Exam, problem: ExamProblem, variant: Variant) -> list[Block]:
    """The question, then each part with room to work and its boxes."""
    words = page_text(exam.settings.language, exam.templates)
    usual, evaluated = usual_rounding(exam), all_evaluated(exam)
    with naming(problem):
        narration = exam.narrate(problem, variant)
        blocks: list[Block] = [
            Together(question_blocks(narration, words, problem.number, words.points(problem.points)))
        ]
        for part in problem.parts:
            if part.name == WORKING_PART:
                blocks += prompt_blocks(narration, part, words)
                continue
            note = precision_note(part, variant.keys[part.name], words, usual, evaluated)
            room = Space(_room(part, narration.parts[part.name].weight))
            prompt = prompt_blocks(narration, part, words, note)
            if exam.settings.answer_sheets:
                blocks.append(Together([*prompt, *entries_asked(narration, part, words), room]))
            else:
                blocks.append(Together([*prompt, room, *answer_boxes(narration, part, words)]))
    # A multiple-choice question is not parted from its tick-boxes.
    return [Together(blocks)] if len(problem.parts) == 1 else blocks


def _room(part: ExamPart, weight: float) -> float:
    """Millimetres to work in. The room beside the boxes counts."""
    if part.kind.by_hand:
        return min(150, 25 + 8 * part.points)
    wanted = min(70, 11 * weight + (0 if part.kind.picked else 2))
    beside = 8 * (part.shape[0] - 1) if part.kind.boxes is Boxes.GRID and part.shape[1] <= 3 else 0
    return max(6, wanted - beside)
