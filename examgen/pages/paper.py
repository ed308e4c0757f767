"""The paper that a student is handed."""

from collections.abc import Iterator

from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.student import Student
from examgen.pages.answer_sheet import answer_sheets
from examgen.pages.cover import front_blocks, has_cover_page, is_sealed, seal
from examgen.pages.page_text import exam_document, identity_line, page_text
from examgen.pages.problem_blocks import naming_problem
from examgen.pages.questions.asking import Asking
from examgen.pages.section_headings import points_each, section_heading
from examgen.record.candidates import unmasked
from examgen.typeset.model import FONT_SIZE, Block, Document, PageBreak, Paragraph, Styled, WholePage
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.pagination import paginate
from examgen.typeset.planning.pieces import Piece, Unit

LARGE_PRINT = 18.0
"""The size of the text, in points."""
SLACK = 2.0
"""What every page keeps free for errors in the plan."""


def is_large_print(exam: Exam, code: str, owner: Student | None) -> bool:
    named = exam.settings.large_print
    return code in named or bool(owner and unmasked(owner).id in named)


def has_answer_sheets(exam: Exam, paper: Paper) -> bool:
    """Say whether a paper has answer sheets. They cannot be enlarged, so one in large print has none."""
    return exam.settings.answer_sheets and not is_large_print(exam, paper.code, paper.student)


def paper_document(exam: Exam, paper: Paper, link: str = "", caution: float = 0) -> Document:
    """Plan the paper's pages, leaving the share `caution` of each unplanned.

    `link` is the student's private address, printed as a QR code.
    """
    words = page_text(exam.settings.language, exam.templates)
    document = _empty_document(exam, paper)
    ruler = Ruler.of(document)
    ruler = ruler._replace(page=(1 - caution) * ruler.page - SLACK)
    front = front_blocks(exam, paper, words, link, ruler.width, has_answer_sheets(exam, paper))
    units = list(_units(exam, paper, ruler))
    pages = paginate(
        Piece(front).within_pages(ruler), units, _remark(exam, "end"), ruler, has_cover_page(exam)
    )
    sheets = answer_sheets(exam, paper) if has_answer_sheets(exam, paper) else []
    if sheets and len(pages) % 2:  # so that they can be taken off a paper printed on both sides
        pages.append([])
    blocks = [block for page in pages for block in (*(page or [_remark(exam, "empty page")]), PageBreak())]
    document.blocks = [*blocks[:-1], *sheets]
    return document


def planned_pages(document: Document) -> tuple[int, int]:
    """Count the pages that a paper's plan has: those of the questions, and the answer sheets."""
    types = [type(block) for block in document.blocks]
    return types.count(PageBreak) + 1, types.count(WholePage)


def flowing_blocks(exam: Exam, paper: Paper) -> list[Block]:
    """Give the paper's content for a writer that breaks pages by itself. Its boxes are beside the questions."""
    words, ruler = page_text(exam.settings.language, exam.templates), Ruler.of(_empty_document(exam, paper))
    blocks = front_blocks(exam, paper, words, "", ruler.width, sheets=False)
    if has_cover_page(exam):
        blocks.append(PageBreak())
    for unit in _units(exam, paper, ruler, boxes=True):
        blocks += unit.blocks()
    return [*blocks, _remark(exam, "end")]


def _empty_document(exam: Exam, paper: Paper) -> Document:
    settings = exam.settings
    words = page_text(settings.language, exam.templates)
    document = exam_document(exam, [], settings.title, settings.language, paper)
    if is_sealed(exam) and document.header:
        document.header = [], document.header[1]
        document.binding = seal(exam, paper, words)
    if is_large_print(exam, paper.code, paper.student):
        document.zoom = LARGE_PRINT / FONT_SIZE
        # An enlarged line holds little: the code takes the title's place, and leaves the header to the name.
        document.header = None if is_sealed(exam) else (identity_line(exam, paper, words, share=0.62), [])
        document.footer = words.text("paper", paper.code, paper.version), words.page_of()
    return document


def _units(exam: Exam, paper: Paper, ruler: Ruler, boxes: bool = False) -> Iterator[Unit]:
    words = page_text(exam.settings.language, exam.templates)
    boxes = boxes or not has_answer_sheets(exam, paper)
    for section in exam.sections:
        heading = section_heading(section, words)
        for problem in section.problems:
            with naming_problem(problem):
                asking = Asking(exam, problem, paper.variants[problem.number - 1], ruler, boxes)
                unit = asking.unit(heading, section.title, points=not points_each(section))
            yield unit
            heading = []


def _remark(exam: Exam, section: str) -> Paragraph:
    text = page_text(exam.settings.language, exam.templates).text(section)
    return Paragraph([Styled("italic", text)], "center", small=True)
