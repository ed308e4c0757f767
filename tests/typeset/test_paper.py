from contextlib import closing

import pypdfium2
import pytest
import zxingcpp

from examgen.exam.student import Student
from examgen.pages.paper import paper_document
from examgen.pages.solutions import case_document, practice_document, solution_document
from examgen.typeset.html_writer import to_html
from examgen.typeset.pdf import to_pdf

STUDENT = Student("007", "Sample Student 01")


def prediction(paper):
    return f"{float(paper.variants[0].keys['prediction'].value[0]):.4f}"[:-1].rstrip("0")


def test_paper_names_its_owner_on_every_page_and_only_the_solution_has_the_key(issue, engine, pages_of):
    exam, (paper,) = issue(STUDENT)
    pdf = to_pdf(paper_document(exam, paper), engine)
    pages = pages_of(pdf)
    assert len(pages) > 1
    for number, page in enumerate(pages, 1):
        assert all(
            piece in page for piece in ["SampleStudent01", "007", paper.code, f"Page{number}of{len(pages)}"]
        )
    assert "[3points]" in "".join(pages) and "4decimalplaces" in pages[0]
    assert prediction(paper) not in "".join(pages) and b"secret-seed" not in pdf
    assert prediction(paper) in "".join(pages_of(to_pdf(solution_document(exam, paper), engine)))


def test_part_states_a_precision_of_its_own(issue):
    exam, (paper,) = issue(
        STUDENT, problem=[{"type": "linear-regression", "part": {"theta": {"figures": 3}}}]
    )
    assert to_html(paper_document(exam, paper).blocks).count("Round to 3 significant figures.") == 1


def test_anonymous_and_spare_papers(issue, pages_of):
    exam, papers = issue(Student("4711"), None, anonymous=True, cover=True, course="ML 101", duration=90)
    named, spare = (pages_of(to_pdf(paper_document(exam, paper)))[0] for paper in papers)
    assert (
        "Candidatenumber:4711" in named and "Name" not in named and "ML101" in named and "90minutes" in named
    )
    assert "Candidatenumber:Paper" in spare


@pytest.mark.cjk
def test_sealed_paper_has_the_name_only_in_the_strip(issue, engine):
    exam, (paper,) = issue(Student("007", "示例学生"), language="zh", cover=True)
    with closing(pypdfium2.PdfDocument(to_pdf(paper_document(exam, paper), engine))) as pdf:
        for index, page in enumerate(pdf):
            text, fold = page.get_textpage(), 25 * 72 / 25.4
            left, right = (page.get_width() - fold, page.get_width()) if index % 2 else (0, fold)
            assert text.get_text_range().count("示例学生") == 1
            assert "示例学生" in "".join(text.get_text_bounded(left=left, right=right).split())


def test_link_can_be_scanned(issue, engine):
    exam, (paper,) = issue(STUDENT)
    link = "https://exams.example/s/0123456789abcdefghijklmnopqrstuv"
    with closing(pypdfium2.PdfDocument(to_pdf(paper_document(exam, paper, link), engine))) as pdf:
        assert [code.text for code in zxingcpp.read_barcodes(pdf[0].render(scale=2).to_pil())] == [link]


def test_answer_sheets_replace_the_boxes_and_start_a_leaf(issue, pages_of):
    exam, (paper,) = issue(STUDENT, answer_sheets=True)
    document = paper_document(exam, paper)
    pages = pages_of(to_pdf(document))
    assert "blank box" not in to_html(document.blocks)
    assert next(index for index, page in enumerate(pages) if "Page" not in page) % 2 == 0


def test_solution_in_another_language_works_the_unasked_steps_too(issue):
    exam, (paper,) = issue(
        STUDENT, problem=[{"type": "linear-regression", "parts": ["det"]}], solution_language="zh"
    )
    html = to_html(solution_document(exam, paper).blocks)
    assert html.count("中间步骤") == 2 and html.count("行列式。") == 1


def test_fixed_questions_and_points_for_working(issue, pages_of):
    choice = {"type": "fixed", "text": "Which?", "choices": ["$x$", "$y$"], "answer": "B"}
    exam, (paper,) = issue(
        STUDENT,
        problem=[choice, {"type": "fixed", "text": "Explain."}, {"type": "linear-regression", "working": 2}],
    )
    asked, solved = (
        "".join(pages_of(to_pdf(make(exam, paper)))) for make in (paper_document, solution_document)
    )
    assert "A.𝑥B.𝑦" in asked and "Foryourworking,markedbyhand.[2points]" in asked
    assert "Answer:B" in solved


def test_practice_keeps_answers_off_the_question_pages(issue, pages_of):
    exam, papers = issue(None, None)
    pages = pages_of(
        to_pdf(practice_document(exam, [(exam.problems[0], paper.variants[0]) for paper in papers]))
    )
    answers = next(index for index, page in enumerate(pages) if page.startswith("Answers"))
    for paper in papers:
        assert prediction(paper) in pages[answers] and prediction(paper) not in "".join(pages[:answers])
    assert pages[answers + 1].startswith("Workedsolutions")


def test_own_data_is_solved(issue, pages_of):
    exam, (paper,) = issue(None)
    document = case_document(exam.problems[0].type, paper.variants[0].given)
    assert prediction(paper) in "".join(pages_of(to_pdf(document)))
