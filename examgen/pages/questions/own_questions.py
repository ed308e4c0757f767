"""The tight setting of a teacher's own question: a number in place of a heading, and each box in its blank."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

from markupsafe import Markup

from examgen.authoring.kinds import Boxes
from examgen.exam.problem import ExamPart
from examgen.pages.page_text import PageText
from examgen.pages.problem_blocks import note_text
from examgen.pages.questions.answer_boxes import NUMBER_WIDTH, box
from examgen.text import restore
from examgen.typeset.model import Blank, Block, Listing, Paragraph, Styled, Table, Text

_BLANK = re.compile(r"(_{3,}|＿{2,}|[(（]\s+[)）])")
_THIN = Blank(1.5, 0, "none")
_WIDTHS = {Boxes.NUMBER: NUMBER_WIDTH - 6, Boxes.ROW: NUMBER_WIDTH - 10, Boxes.LINE: NUMBER_WIDTH + 12}


def opening(number: int, title: str, section: str, words: PageText) -> Text:
    """Give the question's number, and its title unless the section's heading says the same."""
    shown = words.text("run-in title", Markup(title)) if title and restore(title) not in section else []
    return [Styled("bold", [f"{number}."]), _THIN, *shown, *([_THIN] if shown else [])]


def framed(blocks: Sequence[Block], opening: Text, note: str = "", aside: str = "") -> list[Block]:
    """Put `opening` before the first words, `aside` beside them, and `note` after all that is asked."""
    first, *rest = blocks if blocks and isinstance(blocks[0], Paragraph) else [Paragraph([]), *blocks]
    assert isinstance(first, Paragraph)
    whole: list[Block] = [replace(first, text=[*opening, *first.text], aside=aside or first.aside), *rest]
    if not note:
        return whole
    ending = Styled("italic", note_text(note))
    if isinstance(last := whole[-1], Paragraph):
        return [*whole[:-1], replace(last, text=[*last.text, " ", ending])]
    return [*whole, Paragraph([ending])]


def count_blanks(stem: Sequence[Block]) -> int:
    found: list[str] = []

    def note(blank: str) -> Text:
        found.append(blank)
        return []

    _replaced(stem, note)
    return len(found)


def with_boxes_in_blanks(stem: Sequence[Block], parts: Sequence[ExamPart], boxes: bool) -> list[Block] | None:
    """Put each part's box in its blank, if the blanks are just what the parts ask. Without `boxes`, draw lines."""
    if not parts or any(part.kind.boxes not in _WIDTHS for part in parts):
        return None
    places = [(part, index) for part in parts for index in range(prod(part.shape))]
    if len(places) != count_blanks(stem):
        return None

    def fill(_: str) -> Text:
        part, index = places.pop(0)
        label: Text = [Styled("bold", [part.id]), "\N{NO-BREAK SPACE}"] if not part.id.isdigit() else []
        return [
            _THIN,
            *label,
            box(part, index, _WIDTHS[part.kind.boxes]) if boxes else Blank(16, 0, "line"),
            _THIN,
        ]

    return _replaced(stem, fill)


def with_wide_blanks(stem: Sequence[Block], written_in: bool) -> list[Block]:
    """Draw the blanks as lines, long enough for handwriting if they are `written_in`."""

    def widen(blank: str) -> Text:
        if blank[0] in "(（":
            return [blank[0], Blank(16, 0, "none"), blank[-1]] if written_in else [blank]
        return [Blank(0, 8, "none"), Blank(32, 0, "line")] if written_in else [Blank(16, 0, "line")]

    return _replaced(stem, widen)


def _replaced(blocks: Sequence[Block], fill: Callable[[str], Text]) -> list[Block]:
    """Replace each blank, in reading order."""

    def in_text(text: Text) -> Text:
        replaced: Text = []
        for piece in text:
            if not isinstance(piece, str):
                replaced.append(piece)
                continue
            for at, run in enumerate(_BLANK.split(piece)):
                replaced += fill(run) if at % 2 else [run]
        return replaced

    def in_block(block: Block) -> Block:
        match block:
            case Paragraph(text):
                return replace(block, text=in_text(text))
            case Listing(items):
                return replace(block, items=[_replaced(item, fill) for item in items])
            case Table(rows):
                return replace(block, rows=[[in_text(cell) for cell in row] for row in rows])
        return block

    return [in_block(block) for block in blocks]
