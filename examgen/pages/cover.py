"""The front of a paper: title and instructions, and for an exam office the cover and the sealed name strip."""

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.pages.page_text import PageText, identity
from examgen.pages.problem_blocks import all_evaluated, usual_rounding
from examgen.pages.questions.answer_boxes import evenly
from examgen.pages.section_headings import section_label
from examgen.precision import WORKING
from examgen.scores import score_text
from examgen.typeset import model
from examgen.typeset.figures.drawing import Drawing, Item, Label, Pen, line, qr_code, size_to_fit, text_width
from examgen.typeset.markdown import parse
from examgen.typeset.model import (
    Blank,
    Block,
    Heading,
    Paragraph,
    Picture,
    Space,
    Styled,
    Table,
    Text,
)

CAPTION_WIDTH, NARROWEST_SCORE = 26.0, 11.0
QR_SIZE = 24.0


def is_sealed(exam: Exam) -> bool:
    """Say whether names stand only in a strip that is bound shut for marking."""
    return exam.settings.cover and exam.settings.language.startswith("zh")


def has_cover_page(exam: Exam) -> bool:
    """Say whether the front has a page to itself. On a compact paper the questions begin under the score grid."""
    return exam.settings.cover and exam.settings.layout != "compact"


def front_blocks(
    exam: Exam, paper: Paper, words: PageText, link: str, width: float, sheets: bool
) -> list[Block]:
    """Set all that comes before the questions. `sheets` says whether the answers go on answer sheets."""
    settings = exam.settings
    extent = words.plain("extent", len(exam.problems), score_text(exam.points))
    duration = words.plain("minutes", settings.duration) if settings.duration else ""
    facts = {"course": settings.course, "date": str(settings.date), "duration": duration, "total": extent}
    facts = {name: value for name, value in facts.items() if value}
    title = Heading([settings.title], 0)
    ending = [*instruction_blocks(exam, words, sheets), *(_link_blocks(link, words) if link else [])]
    grids = _score_grid(exam, words, width) if settings.cover else []
    if not has_cover_page(exam):
        return [title, Paragraph([" · ".join(facts.values())], "center"), *grids, *ending]

    details = [(words.plain(name), value) for name, value in facts.items()]
    if not is_sealed(exam):
        details += identity(exam, paper, words)
    rows: list[list[Text]] = [
        [[Blank(0, 7, "none"), Styled("bold", [label])], [value or Blank(60, 0, "line")]]
        for label, value in details
    ]
    about = Table(rows, ["right", "left"], "none")
    return [Space(18), title, Space(3), about, Space(3), *grids, Space(3), *ending]


def instruction_blocks(exam: Exam, words: PageText, sheets: bool) -> list[Block]:
    settings = exam.settings
    try:
        own = parse(settings.instructions)
    except ExamgenError as error:
        raise ExamgenError(f"{exam.source}, instructions: {error}") from error
    rules = words.markdown(
        "instructions",
        sheets,
        words.rounding(WORKING),
        words.rounding(usual_rounding(exam)),
        all_evaluated(exam),
        settings.follow_through,
        settings.conclusions_need_working,
    )
    compact = f"\n- {words.markdown('other paper')}" if settings.layout == "compact" else ""
    return own + parse(str(rules) + compact)


def _link_blocks(link: str, words: PageText) -> list[Block]:
    code = Drawing(QR_SIZE + 6, QR_SIZE + 4, [qr_code(3, 2, QR_SIZE, link)])
    return [Picture(code), Paragraph(words.text("link"), "center", small=True)]


def _score_grid(exam: Exam, words: PageText, width: float) -> list[Block]:
    """Set the grid for the markers' scores: by section, or by problem if there are no sections."""
    by_section = len(exam.sections) > 1
    scores = [(str(problem.number), problem.points) for problem in exam.problems]
    if by_section:
        scores = [(section_label(section, words), section.points) for section in exam.sections]
    scores.append((words.plain("total"), exam.points))
    width -= CAPTION_WIDTH
    across = evenly(len(scores), int(width / NARROWEST_SCORE))
    room = Blank(min(14, width / across - 4), 6, "none")
    captions = ("section caption" if by_section else "problem", "available", "score", "marker")
    grids: list[Block] = []
    for start in range(0, len(scores), across):
        rows = [[words.text(name)] for name in captions]
        for name, points in scores[start : start + across]:
            cells: Text = [name, score_text(points), room, room]
            for row, cell in zip(rows, cells, strict=True):
                row.append([cell])
        grids.append(Table(rows, rules="grid"))
    return grids


def seal(exam: Exam, paper: Paper, words: PageText) -> tuple[list[Item], list[Item]]:
    """Draw the strip of an odd page and of an even one, which is its back."""
    width, height = model.PAPER_SIZES[exam.settings.page_size]
    fields = identity(exam, paper, words)
    share = (height - 70) / len(fields)
    warning = words.plain("seal")
    gap = text_width(warning) / 2 + 3

    def strip(fold: float, writing: float) -> list[Item]:
        dashes = Pen(0.25, dash=(1.5, 1))
        items: list[Item] = [
            line((fold, 10), (fold, height / 2 - gap), dashes),
            line((fold, height / 2 + gap), (fold, height - 10), dashes),
            Label(fold + 1.1, height / 2, warning, anchor="middle", upward=True),
        ]
        for at, (label, value) in enumerate(fields):
            start = height - 40 - at * share
            blank = start - text_width(label, 10.5) - 3
            size = size_to_fit(value, 66, 10.5)
            items += [
                Label(writing, start, label, 10.5, upward=True),
                line((writing + 1.2, blank), (writing + 1.2, blank - 70)),
                Label(writing, blank - 35, value, size, "middle", upward=True),
            ]
        return items

    fold = model.BINDING_MARGIN - 7
    return strip(fold, 16), strip(width - fold, width - 14)
