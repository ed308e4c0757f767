"""What is printed is read back from the PDF, so these check the plan against the engines."""

import re
from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest

from examgen.api.drafting import draft
from examgen.exam.exam import new_exam
from examgen.exam.exam_file import read_settings
from examgen.exam.student import Student
from examgen.output.printed_paper import printed_papers
from examgen.pages.markers_key import key_document
from examgen.pages.paper import paper_document, planned_pages
from examgen.pages.solutions import solution_document
from examgen.typeset.model import Listing, Paragraph, Table
from examgen.typeset.pdf import to_pdf
from examgen.typeset.planning.columns import side_by_side
from examgen.typeset.planning.heights import Ruler

EXAMS = Path(__file__).parents[1] / "data/exams"
STUDENT = Student("007", "Sample Student 01")
CHOICE = {
    "type": "fixed",
    "points": 2,
    "text": "Which?",
    "choices": ["one", "two", "three", "four"],
    "answer": "B",
}
ESSAY = {"type": "fixed", "points": 4, "text": "Why?"}


def printed(exam, paper, engine="typst"):
    return printed_papers(exam, [paper], engine, {})[0]


def boxes_of(result):
    """Each part's page number and boxes."""
    pages = enumerate(result.layout.pages, 1)
    return {
        panel.part: (number, panel.boxes) for number, page in pages for panel in page.panels if panel.boxes
    }


def sizes_of(pdf):
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return {tuple(round(side * 25.4 / 72) for side in page.get_size()) for page in document}


@pytest.mark.parametrize(
    ("name", "changes", "most"),
    [
        ("core", {}, 16),
        pytest.param("core", {"language": "zh"}, 16, marks=pytest.mark.cjk),
        pytest.param("final", {"layout": "compact"}, 8, marks=pytest.mark.cjk),
    ],
)
def test_long_exams_are_short_and_no_problem_goes_overleaf(name, changes, most, engine):
    path = EXAMS / f"{name}.toml"
    exam = new_exam(read_settings(path).model_copy(update=changes), path)
    result = printed(exam, paper := draft(exam), engine)
    assert result.pages == planned_pages(paper_document(exam, paper))[0] <= most
    for problem in exam.problems:
        pages = [
            number for number, page in enumerate(result.layout.pages, 1) if problem.number in page.problems
        ]
        assert len({number // 2 for number in pages}) == 1


def test_room_follows_the_work_and_the_teacher_can_set_it(issue):
    def gap_above(id, previous, **options):
        exam, (paper,) = issue(STUDENT, problem=[{"type": "svm", **options}], cover=True)
        boxes = boxes_of(printed(exam, paper))
        (page, below), (earlier_page, above) = boxes[id], boxes[previous]
        return below[0].top - (above[-1].bottom if page == earlier_page else 24)

    assert gap_above("1b", "1a") > 100 > 2 * gap_above("1g", "1f")
    assert 60 < gap_above("1g", "1f", part={"score": {"room": 6}}) < 75
    assert gap_above("1b", "1a", room=0) < 15


def test_room_beyond_a_page_is_all_given(issue):
    exam, (paper,) = issue(STUDENT, problem=[ESSAY | {"room": 70}])
    assert printed(exam, paper).pages in (4, 5)


def test_data_are_printed_again_where_a_problem_must_go_overleaf(issue, pages_of):
    exam, (paper,) = issue(STUDENT, problem=[{"type": "knn", "room": 60}], cover=True)
    result = printed(exam, paper)
    pages = pages_of(result.pdf)
    first_row = "".join(paper.variants[0].given["data"]["rows"][0])
    openings = {number // 2 for number, _ in boxes_of(result).values()}
    assert len(openings) > 1
    assert all(first_row in "".join(pages[2 * at - 1 : 2 * at + 1]) for at in openings)


def test_a_solution_keeps_each_heading_on_the_page_of_its_table(issue, engine, pages_of):
    # Each question is a little longer than the last, so that some heading falls at the foot of a page.
    table = "| x |\n|---|\n" + "| 1 |\n" * 9
    texts = [f"Begin{n}x\n\n{table}| End{n}x |\n\n" + "Why?\n\n" * n for n in range(12)]
    exam, (paper,) = issue(STUDENT, problem=[ESSAY | {"text": text} for text in texts])
    pages = pages_of(to_pdf(solution_document(exam, paper), engine))
    assert [re.findall(r"Begin(\d+)x", page) for page in pages] == [
        re.findall(r"End(\d+)x", page) for page in pages
    ]
    assert "End11x" in pages[-1] + pages[-2]


def test_choices_stand_side_by_side_where_they_fit_and_a_box_in_its_blank(issue, engine, pages_of):
    long = CHOICE | {"choices": [f"{word} " * 20 for word in CHOICE["choices"]]}
    blank = {"type": "fixed", "points": 2, "text": "Add ____ to ____.", "answer": ["one", "it"]}
    exam, (paper,) = issue(STUDENT, problem=[CHOICE, long, blank])
    result = printed(exam, paper, engine)
    tops = {part: [round(box.top) for box in boxes] for part, (_, boxes) in boxes_of(result).items()}
    assert (len(set(tops["1"])), len(set(tops["2"]))) == (1, 4)
    assert tops["3a"] == tops["3b"] and "_" not in pages_of(result.pdf)[0]


def test_sections_have_headings_with_points_and_make_the_score_grid(issue, pages_of):
    problems = [CHOICE | {"section": "Choose"}, CHOICE, ESSAY | {"section": "Part II: Explain (4 points)"}]
    exam, (paper,) = issue(STUDENT, problem=problems, cover=True)
    cover, questions = pages_of(printed(exam, paper).pdf)
    assert "SectionAIITotalPoints448" in cover
    assert "SectionA.Choose(2pointseach,4pointsinall)1." in questions
    assert "PartII:Explain(4points)3." in questions and "SectionB" not in questions


@pytest.mark.cjk
def test_chinese_sections_are_numbered_once(issue, pages_of):
    problems = [CHOICE | {"section": "一、选择题（每题2分）"}, CHOICE | {"section": "多分类"}, CHOICE]
    exam, (paper,) = issue(STUDENT, problem=problems, language="zh")
    (page,) = pages_of(printed(exam, paper).pdf)
    assert "不得分。一、选择题（每题2分）1." in page and "二、多分类（每题2分，共4分）" in page


def test_a3_is_a_booklet_and_its_answer_sheets_come_apart(issue, engine):
    problems = [ESSAY | {"room": 18}] * 6
    exam, (paper,) = issue(STUDENT, problem=problems, cover=True, paper="a3", answer_sheets=True)
    result = printed(exam, paper, engine)
    assert sizes_of(result.pdf) == {(420, 297)} and result.sheets == 3
    with closing(pypdfium2.PdfDocument(result.pdf)) as document:
        halves = [
            page.get_textpage().get_text_bounded(left=left, right=left + page.get_width() / 2)
            for page in document
            for left in (0, page.get_width() / 2)
        ]
    numbers = [re.search(r"Page (\d+) of", half) for half in halves[:8]]
    assert [int(number[1]) for number in numbers] == [8, 1, 2, 7, 6, 3, 4, 5]
    assert len(halves) == 12 and "Answer sheet 1" in halves[9]


def test_large_print_is_for_the_named_student_alone(issue, engine, ink_of):
    exam, papers = issue(STUDENT, Student("008"), large_print=["007"], answer_sheets=True)
    large, usual = printed_papers(exam, papers, engine, {})

    def height_of_a_capital(result):
        with closing(pypdfium2.PdfDocument(result.pdf)) as document:
            text = document[0].get_textpage()
            _, bottom, _, top = text.get_charbox(text.search("Show your").get_next()[0])
            return top - bottom

    assert height_of_a_capital(large) / height_of_a_capital(usual) == pytest.approx(18 / 10.5, rel=0.03)
    assert sizes_of(large.pdf) == {(210, 297)}
    assert all(left > 4 and right < 206 for left, _, right, _ in ink_of(large.pdf))
    assert set(boxes_of(large)) == set(exam.parts)
    assert all(box.height > 20 and box.right < 191 for _, boxes in boxes_of(large).values() for box in boxes)


@pytest.mark.tex
def test_a_paper_that_overflows_is_planned_again(issue, tmp_path):
    (tmp_path / "own.tex").write_text(r"\linespread{1.25}", encoding="utf-8")
    problems = [{"type": "naive-bayes"}, {"type": "logistic-regression"}] * 2
    exam, (paper,) = issue(STUDENT, problem=problems, folder=tmp_path, preamble="own.tex", cover=True)
    first_plan = paper_document(exam, paper)
    with closing(pypdfium2.PdfDocument(to_pdf(first_plan, "latex"))) as overflowing:
        assert len(overflowing) > planned_pages(first_plan)[0]
    pages = printed(exam, paper, "latex").layout.pages
    for number in range(1, 5):
        assert len({at // 2 for at, page in enumerate(pages, 1) if number in page.problems}) == 1


def test_markers_see_the_points_for_working_and_the_written_solutions(issue, engine, pages_of):
    problems = [ESSAY | {"solution": "Because of **variance**."}, {"type": "linear-regression", "working": 2}]
    exam, (paper,) = issue(STUDENT, problem=problems)
    scheme = "".join(pages_of(to_pdf(solution_document(exam, paper), engine)))
    assert "(g)Foryourworking,markedbyhand.[2points]" in scheme
    (key,) = pages_of(to_pdf(key_document(exam, [paper]), engine))
    assert "1Becauseofvariance.[4points]" in key


@pytest.mark.parametrize(
    "settings", [{}, {"large_print": ["007"]}, {"large_print": ["007"], "layout": "compact"}]
)
def test_room_never_outgrows_its_page_nor_a_written_answer_loses_it(issue, settings):
    problems = [ESSAY | {"points": 30}, {"type": "svm"}, ESSAY, CHOICE]
    exam, (paper,) = issue(STUDENT, problem=problems, cover=True, **settings)
    document = paper_document(exam, paper)
    with closing(pypdfium2.PdfDocument(to_pdf(document))) as pdf:
        assert len(pdf) == planned_pages(document)[0]
    written = [block.blocks for block in document.blocks if "Why?" in str(block)]
    assert len(written) == 2 and all(blocks[-1].height > 25 for blocks in written)


def test_a_note_follows_the_question_and_is_not_said_twice(issue, pages_of):
    formula = {
        "type": "fixed",
        "text": "$$f = x^2$$\n\nDifferentiate it.",
        "answer": "2x",
        "variables": ["x"],
    }
    several = [CHOICE | {"text": text, "answer": ["A", "B"]} for text in ("Select all that apply.", "Which?")]
    exam, (paper,) = issue(STUDENT, problem=[formula, *several])
    text = pages_of(printed(exam, paper).pdf)[0]
    assert "Differentiateit.Yourformulamayuse𝑥." in text
    assert text.count("allthatapply") == 2


def test_a_list_does_not_trail_on_in_a_narrow_column_beside_a_table():
    table, ruler = Table([[["a wide cell"]] * 4] * 12), Ruler(170, 250)
    short, long = (Listing([[Paragraph(["A rule of a few words."])]] * count) for count in (4, 16))
    assert [len(side_by_side([table, rules], ruler)) for rules in (short, long)] == [1, 2]
