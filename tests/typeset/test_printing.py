import subprocess
from io import BytesIO

import pikepdf
import pytest

from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.output.paper_files import batched, write_markers_key, write_papers, write_solutions
from examgen.typeset.joining import can_append, join_pdfs
from examgen.typeset.model import Document, PageBreak, Paragraph
from examgen.typeset.pdf import to_pdf

STUDENTS = [Student(f"0{number}", f"Sample Student 0{number}") for number in (1, 2, 3)]


def test_each_student_gets_their_own_files(issue, engine, tmp_path, pages_of):
    exam, papers = issue(*STUDENTS)
    reports = []
    write_papers(exam, papers, tmp_path, engine, 1, lambda task, *counts: reports.append(counts))
    write_solutions(exam, papers, tmp_path, engine, 1)
    assert reports[-1] == (3, 3)
    for kind in ("papers", "solutions"):
        for paper in papers:
            path = tmp_path / kind / f"{paper.student.id}.pdf"
            assert all(paper.code in page for page in pages_of(path.read_bytes()))
            assert path.with_suffix(".tex").exists() == (engine == "latex")


def test_failure_names_the_student(issue, engine, tmp_path):
    exam, papers = issue(STUDENTS[0], Student("02", "Sample \U0010fff0"))
    with pytest.raises(ExamgenError, match=r"paper K7Q22 for 02 Sample .*No installed font"):
        write_papers(exam, papers, tmp_path, engine, 1)


@pytest.mark.parametrize("text", [r"$\alpah$", "\U0010fff0"])
def test_failure_names_the_problem(issue, tmp_path, text):
    exam, papers = issue(
        STUDENTS[0], problem=[{"type": "linear-regression"}, {"type": "fixed", "text": text}]
    )
    with pytest.raises(ExamgenError, match=r"for 01 Sample Student 01: problem 2 \(fixed\)"):
        write_papers(exam, papers, tmp_path)
    assert not list(tmp_path.rglob("*.pdf"))


def test_markers_key_has_one_page_per_paper_however_long_the_exam(issue, engine, tmp_path, pages_of):
    exam, papers = issue(STUDENTS[0], None, problem=[{"type": "linear-regression"}] * 20)
    write_markers_key(exam, papers, tmp_path / "key.pdf", engine)
    for paper, page in zip(papers, pages_of((tmp_path / "key.pdf").read_bytes()), strict=True):
        assert paper.code in page and "20f" in page
        assert all(str(variant.keys["det"].value) in page for variant in paper.variants)


def test_joined_papers_start_on_new_sheets_and_late_ones_are_appended(engine, tmp_path, pages_of):
    def source(text, pages):
        return BytesIO(to_pdf(Document([Paragraph([text]), PageBreak()] * pages), engine))

    target = tmp_path / "print.pdf"
    assert not can_append(target)
    join_pdfs([source("a", 1), source("b", 2)], target, double_sided=True)
    for late in ("c", "d"):
        join_pdfs([source(late, 1)], target, double_sided=True, append=True)
    assert pages_of(target.read_bytes()) == ["a", "", "b", "b", "c", "", "d", ""]
    with pikepdf.open(target, attempt_recovery=False, allow_overwriting_input=True) as pdf:
        assert pdf.check_pdf_syntax() == []
        pdf.save()
    assert not can_append(target)


def test_damaged_paper_leaves_the_print_file_alone(tmp_path):
    (tmp_path / "01.pdf").write_bytes(b"cut short")
    (tmp_path / "print.pdf").write_bytes(b"earlier")
    with pytest.raises(ExamgenError, match=r"01\.pdf is damaged"):
        join_pdfs([tmp_path / "01.pdf"], tmp_path / "print.pdf")
    assert (tmp_path / "print.pdf").read_bytes() == b"earlier"


@pytest.mark.tex
def test_preamble_loads_its_neighbours_and_the_kept_source_compiles_alone(issue, tmp_path, pages_of):
    (tmp_path / "own.tex").write_text(r"\usepackage{hyperref}\input{crest}", encoding="utf-8")
    (tmp_path / "crest.tex").write_text(r"\renewcommand\ExamTitle[2]{Our school: #1\par}", encoding="utf-8")
    exam, papers = issue(STUDENTS[0], folder=tmp_path, preamble="own.tex")
    write_solutions(exam, papers, tmp_path, "latex")
    subprocess.run(["pdflatex", "-interaction=batchmode", "solutions/01.tex"], cwd=tmp_path, check=True)
    pages = pages_of((tmp_path / "solutions/01.pdf").read_bytes())
    assert "Ourschool:Sampleexam" in pages[0]
    assert pages_of((tmp_path / "01.pdf").read_bytes()) == pages


@pytest.mark.parametrize(
    ("count", "jobs", "sizes"),
    [
        (0, 2, []),
        (5, 2, [5]),
        (30, 8, [12, 12, 6]),
        (75, 2, [38, 37]),
        (120, 2, [30] * 4),
        (100, 1, [50, 50]),
    ],
)
def test_batches_keep_every_worker_busy(count, jobs, sizes):
    batches = list(batched(range(count), (12, 50), jobs))
    assert [len(batch) for batch in batches] == sizes
    assert [item for batch in batches for item in batch] == list(range(count))
