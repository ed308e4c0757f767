"""The answer sheets of one paper: what they ask for, and their printed form."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from markupsafe import Markup

from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.authoring.kinds.words import WORD
from examgen.authoring.narration import Narration
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart
from examgen.pages import answer_sheet_layout as layout
from examgen.pages.answer_sheet_layout import PanelGrid, PanelRequest
from examgen.pages.cover import is_sealed, seal
from examgen.pages.page_layout import Area, Panel
from examgen.pages.page_text import page_text
from examgen.text import protect, restore
from examgen.typeset import model
from examgen.typeset.figures.drawing import Anchor, Circle, Item, Label, Pen, rectangle, size_to_fit
from examgen.wording import page

_OUTLINE = Pen(layout.OUTLINE_WIDTH)
_BUBBLES_PER_LINE = ((2, 8), (6, 6), (22, 4), (55, 2))  # By the most characters in a choice.


def sheets_of(exam: Exam, paper: Paper) -> list[layout.Panels]:
    """Lay out a paper's answer sheets. The working has no panel: it stays on the paper itself."""
    requests = (
        [
            _request(part, variant.keys[part.name])
            for part in problem.on(variant).parts
            if part.name != WORKING_PART
        ]
        for problem, variant in zip(exam.problems, paper.variants, strict=True)
    )
    return layout.lay_out(requests, _grids(exam))


def _grids(exam: Exam) -> tuple[PanelGrid, PanelGrid]:
    return layout.grids(*model.PAPER_SIZES[exam.settings.page_size], is_sealed(exam))


def _request(part: ExamPart, key: Key) -> PanelRequest:
    if part.kind.numeric:
        columns = part.shape[1] if part.kind.boxes is Boxes.GRID else None
        return layout.number_boxes(part.id, prod(part.shape), columns)
    if part.kind.boxes is Boxes.TICK_EACH:
        return layout.bubble_rows(part.id, part.shape[0], len(key.choices))
    if part.kind.picked and key.choices:
        longest = max(map(len, key.choices))
        per_line = next((count for most, count in _BUBBLES_PER_LINE if longest <= most), 1)
        count = len(key.choices)
        if part.kind.boxes is Boxes.TICK_ALL:
            count += 1  # a bubble for none of them
        return layout.bubble_boxes(part.id, count, per_line)
    if part.kind is WORD:
        return layout.free_space(part.id, 13, per_line=3)
    return layout.free_space(part.id, 50 if part.kind.by_hand else 19)


def answer_sheets(exam: Exam, paper: Paper) -> list[model.WholePage]:
    """Draw the pages to append to the paper, from an odd page on."""
    sheets, grids = sheets_of(exam, paper), _grids(exam)
    captions: dict[str, list[str]] = {}
    row_lengths: dict[str, int] = {}
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        narration = exam.narrate(problem, variant)
        for part in problem.on(variant).parts:
            if part.name != WORKING_PART:
                captions[part.id] = _captions(exam, narration, part)
            if part.kind.boxes is Boxes.TICK_EACH:
                row_lengths[part.id] = len(variant.keys[part.name].choices)
    words = page_text(exam.settings.language, exam.templates)
    strips = seal(exam, paper, words) if is_sealed(exam) else ([], [])
    return [
        model.WholePage(
            [
                *strips[index % 2],
                *_header(exam, paper, index + 1, len(sheets), grids[index % 2].body),
                *(
                    item
                    for panel in sheet
                    for item in _panel(panel, captions[panel.part], row_lengths.get(panel.part))
                ),
            ]
        )
        for index, sheet in enumerate(sheets)
    ]


def _captions(exam: Exam, narration: Narration, part: ExamPart) -> list[str]:
    """Give Markdown for each box: its choice, or the names of its row and column."""

    def markdown(texts: Sequence[str]) -> list[str]:
        return [text if isinstance(text, Markup) else protect(narration.wording.term(text)) for text in texts]

    asked = narration.parts[part.name]
    if part.kind.boxes is Boxes.TICK_EACH:
        return markdown(asked.choices) * part.shape[0]
    if part.kind.picked:
        return [*markdown(asked.choices), _text(exam, "no members")]
    rows, columns = (1, 1, *part.shape)[-2:]
    if not (asked.rows or asked.columns) and rows * columns > 1:
        return [
            f"({', '.join(map(str, at))})" for at in product(*(range(1, size + 1) for size in part.shape))
        ]
    pairs = product(markdown(asked.rows) or [""] * rows, markdown(asked.columns) or [""] * columns)
    return [", ".join(filter(None, pair)) for pair in pairs]


def _text(exam: Exam, section: str, **values: object) -> str:
    return restore(
        str(page("answer-sheet", exam.settings.language, exam.templates)(section, **values))
    ).strip()


def _fitted(x: float, y: float, text: str, size: float, width: float, bold: bool = False) -> Label:
    return Label(x, y, text, size_to_fit(text, width * (0.9 if bold else 1), size), bold=bold)


def _header(exam: Exam, paper: Paper, number: int, count: int, body: Area) -> Iterator[Item]:
    heading = (
        f"{_text(exam, 'heading', number=number, count=count)}  ·  {_text(exam, 'paper', code=paper.code)}"
    )
    left, half = body.left + PanelGrid.clearance, body.width / 2 - 4
    yield _fitted(left, 18.5, exam.settings.title, 13, 2 * half, bold=True)
    yield _fitted(left, 25, heading, 10.5, half)
    if not is_sealed(exam):
        student = paper.student
        owner = f"{student.name}   {student.id}".strip() if student else _text(exam, "name line")
        yield _fitted(left + half + 3, 25, owner, 11, half)
    lines = _text(exam, "instructions").splitlines()
    step = min(3.8, 11.4 / max(len(lines), 1))
    for index, line in enumerate(lines):
        yield _fitted(left, 30.4 + index * step, line, 2.2 * step, 2 * half)


def _caption(x: float, y: float, markdown: str, size: float, width: float, anchor: Anchor) -> Label:
    visible = restore(re.sub(r"\\[a-zA-Z]+", "x", markdown).translate(dict.fromkeys(map(ord, "${}_^"))))
    return Label(x, y, markdown, size_to_fit(visible, width, size), anchor, markdown=True)


def _panel(panel: Panel, captions: Sequence[str], row_length: int | None) -> Iterator[Item]:
    """Draw a part's boxes. Rows of bubbles, each of `row_length`, are numbered."""
    for index, box in enumerate(panel.boxes):
        if row_length and not index % row_length:
            yield Label(box.left, box.top - 1.6, f"{panel.part} ({index // row_length + 1})", 10, bold=True)
        elif not index:
            yield Label(box.left, box.top - 1.6, panel.part, 10, bold=True)
        elif panel.style == "numbers":
            yield Label(box.left, box.top - 1.6, panel.part, 8)
        yield rectangle(box.left, box.top, box.width, box.height, _OUTLINE)
    for box, caption in zip(panel.boxes, captions, strict=False):
        if panel.style == "bubbles":
            x, y = layout.bubble_centre(box)
            yield Circle(x, y, layout.BUBBLE_RADIUS, _OUTLINE)
            yield _caption(box.left + box.height, y + 1.1, caption, 10, box.width - box.height - 1.5, "start")
        elif caption and panel.style == "numbers":
            yield _caption(box.right, box.top - 2.4, caption, 8.5, box.width - 8, "end")
