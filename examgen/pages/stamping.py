"""Makes a typeset paper ready to scan: notes where its boxes lie, and prints a code and marks on every page."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod

from examgen.exam.exam import Exam
from examgen.exam.paper import Paper, digest
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart
from examgen.pages.answer_sheet import sheets_of
from examgen.pages.page_layout import Area, Frame, Layout, PageCode, PageLayout, Panel, Style
from examgen.pages.paper import has_answer_sheets
from examgen.problems import FIXED
from examgen.record.database import to_json
from examgen.typeset import model
from examgen.typeset.figures.drawing import qr_runs
from examgen.typeset.stamping import Rectangle, TypesetPage, stamped

_WIDEST_TICK_BOX = 8
_TOP_OF_PAGE = model.TOP_MARGIN + 10  # A heading above this leaves no room for the problem before it.


def stamp(exam: Exam, paper: Paper, pdf: bytes) -> tuple[bytes, Layout]:
    """Print the codes and marks on a paper, and give its layout.

    `pdf` has the paper's pages in reading order, and ends with its answer sheets if it has any.
    """
    layouts = []

    def stamps(pages: list[TypesetPage]) -> list[list[Rectangle]]:
        layout = _layout(exam, paper, pages)
        layouts.append(layout)
        return [
            _frame_shapes(page.frame, PageCode(paper.code, layout.name, number))
            for number, page in enumerate(layout.pages, 1)
        ]

    return stamped(pdf, stamps), layouts[0]


def questions_digest(exam: Exam, paper: Paper) -> int:
    """Hash what a paper asks. The teacher's own questions stay out, since their keys may be corrected."""
    problems = zip(exam.problems, paper.variants, strict=True)
    drawn = [v.given.get("origin") if p.pinned or p.type.name == FIXED else v.given for p, v in problems]
    return digest(to_json([drawn, [id for id, part in exam.parts.items() if part.name != WORKING_PART]]))


def _frame_shapes(frame: Frame, code: PageCode) -> list[Rectangle]:
    runs = qr_runs(frame.code.left, frame.code.top, frame.code.width, str(code))
    return [*((mark.left, mark.top, mark.width, mark.height) for mark in frame.marks), *runs]


def _layout(exam: Exam, paper: Paper, pages: list[TypesetPage]) -> Layout:
    sheets = sheets_of(exam, paper) if has_answer_sheets(exam, paper) else []
    asking = pages[: len(pages) - len(sheets)]
    problems = _problems_by_page(asking)
    dealt = (problem.on(variant) for problem, variant in zip(exam.problems, paper.variants, strict=True))
    parts = {part.id: part for problem in dealt for part in problem.parts}
    panels = [tuple(_panels(parts, page)) for page in asking]
    if not sheets:
        panels = _with_hand_marked(exam, asking, panels, problems)
    numbers = {part.id: problem.number for problem in exam.problems for part in problem.parts}
    problems += [tuple(dict.fromkeys(numbers[panel.part] for panel in sheet)) for sheet in sheets]
    frames = (Frame.of(page.width, page.height, number) for number, page in enumerate(pages, 1))
    sheet_numbers = [0] * len(asking) + list(range(1, len(sheets) + 1))
    laid_out = tuple(map(PageLayout, frames, panels + sheets, problems, sheet_numbers))
    layout = Layout("", questions_digest(exam, paper), laid_out)
    return replace(layout, name=f"{digest((exam.settings.title, layout.stored())) % 16**10:010X}")


def _headings(page: TypesetPage) -> dict[int, float]:
    """Give how far down the page each problem begins, from the first to the last."""
    tops = {int(name): top for name, (_, top, _, _) in page.places.items() if name.isdigit()}
    return dict(sorted(tops.items(), key=lambda item: item[1]))


def _problems_by_page(pages: Sequence[TypesetPage]) -> list[tuple[int, ...]]:
    found: list[tuple[int, ...]] = []
    for page in pages:
        headings = _headings(page)
        runs_on = min(headings.values(), default=page.height) > _TOP_OF_PAGE
        found.append((*(found[-1][-1:] if found and runs_on else ()), *headings))
    return found


def _panels(parts: Mapping[str, ExamPart], page: TypesetPage) -> Iterator[Panel]:
    by_part: defaultdict[str, dict[int, Area]] = defaultdict(dict)
    for name, place in page.places.items():
        part, _, index = name.partition("/")
        if index:
            by_part[part][int(index)] = Area(*place)
    for part, numbered in by_part.items():
        boxes = tuple(numbered[index] for index in sorted(numbered))
        style = _style(parts[part], boxes)
        area = _strip(page, min(box.top for box in boxes) - 6, max(box.bottom for box in boxes) + 3)
        if style != "ticks":  # A tick box is nothing without its choice.
            left, right = (
                max(min(box.left for box in boxes) - 25, area.left),
                max(box.right for box in boxes) + 3,
            )
            area = Area(left, area.top, right - left, area.height)
        yield Panel(part, style, area, boxes)


def _style(part: ExamPart, boxes: Sequence[Area]) -> Style:
    if part.kind.picked and boxes[0].width < _WIDEST_TICK_BOX:
        return "ticks"
    return "numbers" if part.kind.numeric and len(boxes) == prod(part.shape) else "free"


def _strip(page: TypesetPage, top: float, bottom: float) -> Area:
    margin = model.SIDE_MARGIN - 3
    return Area(margin, top, page.width - 2 * margin, bottom - top)


def _with_hand_marked(
    exam: Exam,
    pages: Sequence[TypesetPage],
    panels: Sequence[tuple[Panel, ...]],
    problems: Sequence[tuple[int, ...]],
) -> list[tuple[Panel, ...]]:
    """Give each part without a box a panel: the room that its problem takes on its last page."""
    boxed = {panel.part for page in panels for panel in page}
    last_page = {number: index for index, numbers in enumerate(problems) for number in numbers}
    completed = list(panels)
    for problem in exam.problems:
        for part in problem.parts:
            if part.id not in boxed and part.name != WORKING_PART and problem.number in last_page:
                index = last_page[problem.number]
                page, headings = pages[index], _headings(pages[index])
                top = headings.get(problem.number, model.TOP_MARGIN)
                bottom = min((y for y in headings.values() if y > top), default=page.height - 12)
                completed[index] += (Panel(part.id, "free", _strip(page, top - 5, bottom), ()),)
    return completed
