"""The answer sheets that go with a record of format 1, which kept no layouts. Nothing here may change."""

import re
from math import prod
from typing import NamedTuple, Self

from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper, digest
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart
from examgen.pages.answer_sheet_layout import PanelGrid, PanelRequest, Panels
from examgen.pages.page_layout import Area, Frame, PageLayout
from examgen.record.database import to_json

_MARKS = tuple(Area(x - 3, y - 3, 6, 6) for x, y in Area(15, 14, 180, 252).corners)
_FRAME = Frame(Area(0, 0, 210, 279), _MARKS, Area(161, 11, 25, 25))
_GRID = PanelGrid(Area(11, 56, 192, 204), caption=4.0, clearance=2.0, gutter=4.0)
_MOST_ROWS = 11


class SheetCode(NamedTuple):
    """What the QR code says. `exam` and `boxes` are digests."""

    exam: str
    paper: str
    number: int
    boxes: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match = re.fullmatch(r"EG:([0-9A-F]{8}):([0-9A-Z]{5}):([1-9][0-9]{0,2}):([0-9A-F]{6})", text)
        return cls(match[1], match[2], int(match[3]), match[4]) if match else None


def sheets_named_by(code: SheetCode, exam: Exam, paper: Paper) -> tuple[PageLayout, ...] | None:
    """Give all the paper's sheets, or None if the code is not that of one of them."""
    drawn = [v.given for problem, v in zip(exam.problems, paper.variants, strict=True) if not problem.pinned]
    issue = to_json([paper.student and paper.student.id, drawn])
    sheets = first_sheets(exam, paper)
    panels = sheets[code.number - 1].panels if code.number <= len(sheets) else ()
    places = [(panel.part, [f"{x:.1f}" for box in panel.boxes for x in box.centre]) for panel in panels]
    digests = f"{digest(issue) % 16**8:08X}", f"{digest(places) % 16**6:06X}"
    return sheets if digests == (code.exam, code.boxes) else None


def first_sheets(exam: Exam, paper: Paper) -> tuple[PageLayout, ...]:
    sheets: list[Panels] = []
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        requests = [_request(p, variant.keys[p.name]) for p in problem.parts if p.name != WORKING_PART]
        below = _GRID.placed(requests, max(panel.area.bottom for panel in sheets[-1])) if sheets else ()
        if sheets and len(below) == len(requests):
            sheets[-1] += below
            continue
        while requests:
            sheets.append(_GRID.placed(requests, _GRID.body.top))
            requests = requests[len(sheets[-1]) :]
    numbers = {part.id: problem.number for problem in exam.problems for part in problem.parts}
    return tuple(
        PageLayout(_FRAME, sheet, tuple(dict.fromkeys(numbers[panel.part] for panel in sheet)), number)
        for number, sheet in enumerate(sheets, 1)
    )


def _request(part: ExamPart, key: Key) -> PanelRequest:
    def free(rows: int) -> PanelRequest:
        return PanelRequest(part.id, "free", 1, 1, 1, 18 * rows - 8)

    if part.kind.numeric:
        count = prod(part.shape)
        across = part.shape[1] if part.kind.boxes is Boxes.GRID else min(count, 4)
        request = PanelRequest(part.id, "numbers", count, across, max(across, 4), 10)
    elif part.kind.picked and key.choices:
        several, longest = part.kind.boxes is Boxes.TICK_ALL, max(map(len, key.choices))
        count = len(key.choices) + several
        per_line = 8 if several else 4 if longest <= 22 else 2 if longest <= 55 else 1
        request = PanelRequest(part.id, "bubbles", count, min(count, per_line), per_line, 10)
    else:
        return free(3 if part.kind.by_hand else 1)
    too_wide = request.style == "numbers" and request.across > 6
    return free(5) if too_wide or request.rows > _MOST_ROWS else request
