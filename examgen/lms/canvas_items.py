"""What a Canvas item asks. It holds one answer, so a problem is asked by one number of one part."""

from collections.abc import Sequence
from typing import NamedTuple

from examgen.authoring.kinds import Boxes
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.lms.bank_question import BankQuestion
from examgen.lms.gaps import GapTarget, targets
from examgen.marking.soundness import EASY_VALUES
from examgen.pages.problem_blocks import caption
from examgen.precision import WORKING
from examgen.record.bank import Banked
from examgen.typeset.model import Block, Paragraph, Styled, Text

DECIMALS_KEPT = 4  # by Canvas's input box


class AskedPart(NamedTuple):
    part: ExamPart
    power: int
    """The answer is to be multiplied by this power of ten."""


def usual_part(problem: ExamProblem, sample: Banked) -> ExamPart:
    """Pick the part that takes the most work to reach, and if possible one that cannot be guessed."""

    def merit(part: ExamPart) -> tuple[bool, bool, float]:
        above = problem.type.graph.ancestors.get(part.name, frozenset())
        work = sum(other.points for other in problem.parts if other is part or other.name in above)
        is_markable = not (part.kind.by_hand or part.kind.many_forms)
        return is_markable, not sample.variant.keys[part.name].conclusion, work

    return max((part for part in reversed(problem.parts) if part.name != WORKING_PART), key=merit)


def asked_entry(banked: Banked, part: ExamPart) -> tuple[int, GapTarget] | None:
    """Pick the first entry that is not easy to guess, or else the first. None if no number is asked."""
    if part.kind.many_answers:
        return None
    numbered = enumerate(targets(part, banked.variant.keys[part.name]))
    return min(numbered, key=lambda pair: (pair[1].value in EASY_VALUES, not pair[1].value), default=None)


def is_guessable(banked: Banked, part: ExamPart) -> bool:
    """Say whether the asked number is easy to guess. Canvas also reads any other text as 0."""
    entry = asked_entry(banked, part)
    return entry is not None and entry[1].value in EASY_VALUES


def scaling(group: Sequence[Banked], part: ExamPart) -> AskedPart:
    """Choose one power of ten for the whole group, so that it says nothing about one variant's answer."""
    values = [entry[1].value for banked in group if (entry := asked_entry(banked, part))]
    # Zeros at the end need no room, unless the student must write them to reach the tolerance.
    needed = [
        max(rounding.decimals(value) for rounding in (WORKING, part.precision.rounding))
        for value in values
        if value * 10**DECIMALS_KEPT % 1
    ]
    return AskedPart(part, max([DECIMALS_KEPT, *needed]) - DECIMALS_KEPT)


def item_blocks(question: BankQuestion, banked: Banked, asked: AskedPart) -> list[Block]:
    """Set an item's text. Every earlier prompt stays, since it may name a symbol or fix a convention."""
    part = asked.part
    steps = question.parts[: question.parts.index(part)]
    blocks = question.opening() + (question.says("steps") if steps else [])
    for step in steps:
        blocks += question.prompt(step, answered=False)
    blocks += question.prompt(part)
    if entry := asked_entry(banked, part):
        letter = part.letter if steps else ""
        blocks += _request(question, part, letter, entry[0])
        if asked.power:
            blocks += question.says("scaled", asked.power)
        blocks += question.rules("canvas")
    elif steps:
        blocks += question.says("last only", part.letter)
    return blocks + (question.says("typed formula") if part.kind.many_forms and not part.kind.numeric else [])


def _request(question: BankQuestion, part: ExamPart, letter: str, index: int) -> list[Block]:
    """Say which number to enter: by its captions if it has any, and by its position."""
    narration, shown = question.narration, question.narration.parts[part.name]
    names: list[Text] = []
    if terms := question.term_captions(part):
        blocks, names = question.says("enter coefficient", letter), [terms[index]]
    elif part.kind.boxes is Boxes.GRID:
        row, column = divmod(index, part.shape[1])
        blocks = question.says("enter cell", letter, row + 1, column + 1)
        names = [
            caption(narration, text)
            for text in (*shown.rows[row : row + 1], *shown.columns[column : column + 1])
        ]
    elif part.kind.boxes is Boxes.ROW and part.shape[0] > 1:
        blocks = question.says("enter entry", letter, index + 1)
        names = [caption(narration, text) for text in shown.columns[index : index + 1]]
    else:
        blocks = question.says("last only", letter) if letter else []
    text = [piece for block in blocks if isinstance(block, Paragraph) for piece in block.text]
    for position, name in enumerate(names):
        text += [", " if position else " [", *name]
    if names:
        text.append("]")
    return [Paragraph([Styled("bold", text)])] if text else []
