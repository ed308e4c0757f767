"""A question's lettered choices: side by side where they fit, each with its own tick-box."""

from collections.abc import Sequence

from examgen.authoring.narration import Narration
from examgen.exam.problem import ExamPart
from examgen.pages.problem_blocks import narrated
from examgen.pages.questions.answer_boxes import evenly, one_line, ticked
from examgen.pages.questions.own_questions import framed
from examgen.typeset.model import Blank, Block, Columns, Formula, Math, Paragraph, Styled, Text
from examgen.typeset.planning.columns import natural_width

INDENT = 5.0
SHORTEST_LINE = 50.0


def choice_blocks(narration: Narration, part: ExamPart, width: float, ticks: bool) -> list[Block]:
    """Set what is to be matched, if anything, and then the choices."""
    items = [
        framed(_entry(narration, text), _mark(f"({number})"))
        for number, text in enumerate(narration.items(part.name), 1)
    ]
    choices = [
        framed(
            _entry(narration, text), ticked(part, at, _mark(f"{letter}.")) if ticks else _mark(f"{letter}.")
        )
        for at, (letter, text) in enumerate(narration.choices(part.name).items())
    ]
    return [*_in_lines(items, width - INDENT), *_in_lines(choices, width - INDENT)]


def on_one_line(choices: Sequence[Block]) -> Paragraph | None:
    """Run very short choices together, such as yes and no, so that they can stand beside the question."""
    match choices:
        case [Columns(_, columns)] if all(len(column) <= 1 for column in columns):
            line = one_line(
                [block.text for column in columns for block in column if isinstance(block, Paragraph)]
            )
            return line if natural_width(line) < SHORTEST_LINE else None
    return None


def _entry(narration: Narration, markdown: str) -> list[Block]:
    """Set a choice. One that is a single display formula stands on its letter's line."""
    match narrated(narration, markdown):
        case [Formula(source)]:
            return [Paragraph([Math(source)])]
        case blocks:
            return blocks


def _mark(text: str) -> Text:
    return [Styled("bold", [text]), Blank(1.5, 0, "none")]


def _in_lines(entries: list[list[Block]], width: float) -> list[Block]:
    if not entries:
        return []
    widest = max(natural_width(block) for entry in entries for block in entry)
    across = evenly(len(entries), int(width / widest))
    if across == len(entries) < 4 and 4 * widest < width:
        across = 4  # to line up with its neighbours
    lines = (entries[start : start + across] for start in range(0, len(entries), across))
    widths = [INDENT - 0.5, *[width / across] * across]
    return [Columns(widths, [[], *line, *[[]] * (across - len(line))]) for line in lines]
