"""Whole scripts, with the answers in the boxes on the paper itself."""

import io
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import examgen
from benchmarks.scan_class import printed_sides
from benchmarks.scan_handwriting import DOTS_PER_MM, Hand
from examgen.cli import main
from examgen.exam.student import Student
from examgen.record import papers
from examgen.record.connection import Record
from examgen.record.page_images import page_image
from examgen.results.decisions import Stale
from examgen.results.ledger import Ledger
from examgen.results.scanned import check_boxes, doubt_crops, doubts_of, pages_of
from examgen.scan import scan
from examgen.scan.first_sheets import first_sheets
from tests.scripts import right_answers, save, scanned, script_sides

DATA = Path(__file__).parents[1] / "data"
EXAM = """
seed = "scripts"
[[problem]]
type = "fixed"
text = "Which are even?"
choices = ["two", "three", "four", "five"]
answer = ["A", "C"]
[[problem]]
type = "fixed"
text = "Give the matrix."
answer = "[[30, 45], [60, 8]]"
[[problem]]
type = "fixed"
text = "Explain."
points = 8
[[problem]]
type = "fixed"
text = "Explain further."
points = 8
[[problem]]
type = "fixed"
text = "What is 6 times 8?"
answer = 48
"""


@pytest.fixture(scope="module")
def script(issue):
    """An issued exam, and the scans of the first student's two pages: all right, but two boxes are crossed out."""
    folder, _, issued = issue(EXAM)
    sides = script_sides(folder, "s1", right_answers(folder, "s1"), crossed_out=[("2", 1), ("2", 2)])
    return folder, issued[0], [scanned(side, seed) for seed, side in enumerate(sides)]


@pytest.fixture
def folder(script, tmp_path):
    return shutil.copytree(script[0], tmp_path / "exam")


def dossier(record, student="s1"):
    ledger = Ledger(record)
    return ledger.dossier(ledger.seat(student))


def marks(folder, student="s1"):
    with Record(folder) as record:
        return {mark.part: mark for mark in dossier(record, student).result().marks}


def assert_right_or_for_a_person(folder, settled):
    found = marks(folder)
    assert all(mark.verdict == "right" or mark.review for mark in found.values())
    assert sum(mark.verdict == "right" for mark in found.values()) >= settled


@pytest.mark.parametrize(
    ("settings", "engine", "settled"),
    [
        ('layout = "compact"\npaper = "a3"', "typst", 11),
        ("answer_sheets = true", "typst", 11),
        pytest.param('paper = "letter"', "latex", 11, marks=pytest.mark.tex),
        pytest.param(
            'large_print = ["s1"]\nlanguage = "zh"\ncover = true', "typst", 11, marks=pytest.mark.cjk
        ),
    ],
)
def test_every_form_of_question_is_read_or_goes_to_a_person(tmp_path, settings, engine, settled):
    shutil.copy(DATA / "exams/bank.toml", tmp_path)
    forms = (DATA / "exams/forms.toml").read_text(encoding="utf-8")
    (tmp_path / "exam.toml").write_text(f"shuffle = true\n{settings}\n{forms}", encoding="utf-8")
    examgen.generate(tmp_path / "exam.toml", [Student("s1", "Sample")], tmp_path, engine=engine, jobs=1)
    sides = script_sides(tmp_path, "s1", right_answers(tmp_path, "s1"))[::-1]
    report = scan(tmp_path, [save(tmp_path / "a.pdf", *(scanned(s, n) for n, s in enumerate(sides)))], jobs=1)
    assert {page.status for page in report.pages} <= {"read", "empty"} and not report.missing
    assert_right_or_for_a_person(tmp_path, settled)
    with Record(tmp_path) as record:
        unsure = {part for part, mark in marks(tmp_path).items() if mark.reason == "unsure"}
        assert {doubt.part for doubt in doubts_of(dossier(record))} == unsure != set()
        assert all(pages_of(dossier(record), problem.number) for problem in record.exam.problems)


def test_doubts_are_checked_box_by_box(script, folder):
    scan(folder, [save(folder / "a.pdf", *script[2])])
    with Record(folder) as record:
        first, second = doubts = doubts_of(dossier(record))
        assert [(doubt.part, doubt.box) for doubt in doubts] == [("2", 1), ("2", 2)]
        for crop in doubt_crops(record, doubts):
            with Image.open(io.BytesIO(crop)) as picture:
                assert picture.width < 300 and np.array(picture)[30:-30, 30:-30].min() < 150
        check_boxes(record, [(first, "45")])
        assert doubts_of(dossier(record)) == [second] and marks(folder)["2"].review
        with pytest.raises(Stale):
            check_boxes(record, [(second, "60"), (first, "46")])
        check_boxes(record, [(second, "60")])
        assert not doubts_of(dossier(record))
    assert [mark.verdict for mark in marks(folder).values() if not mark.review] == ["right"] * 3


def test_a_missing_page_is_listed_and_its_parts_are_not_blank(script, folder):
    _, paper, (first, _) = script
    output = CliRunner().invoke(main, ["scan", str(folder), str(save(folder / "a.png", first))]).output
    assert f"Missing: s1, paper {paper.code}: page 2." in output and ": every page." in output
    assert (marks(folder)["5"].reason, marks(folder)["5"].review) == ("missing", True)


def test_loose_sheets_join_a_students_pages_and_are_erased_with_them(script, folder):
    loose = np.full((1754, 1240), 255, np.uint8)
    cv2.putText(loose, "4. Because", (200, 400), cv2.FONT_HERSHEY_SIMPLEX, 3, 0, 4)
    stack = save(folder.parent / "stack.pdf", script[2][1], loose, script[2][0], loose[::-1])
    assert [page.status for page in scan(folder, [stack]).pages] == ["read", "unreadable"] * 2
    command = ["scan", str(folder), str(stack), "--page", "2", "--student", "s1", "--problem", "4"]
    assert "Pages: 1 attached." in CliRunner().invoke(main, command).output
    assert "Pages: 1 scanned before." in CliRunner().invoke(main, command).output
    with Record(folder) as record:
        numbers = [[page.number for page in pages_of(dossier(record), problem)] for problem in (1, 4, 5)]
        images = [page_image(record, page) for page in pages_of(dossier(record))]
    assert numbers == [[1], [2, 0], [2]]
    assert all(5_000 < len(image) < 400_000 for image in images)
    assert any(image[-200:] in (folder / "record.sqlite").read_bytes() for image in images)
    examgen.erase(folder, "s1")
    kept = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert not any(image[-200:] in kept for image in images)
    assert scan(folder, [stack], pages=[1]).pages[0].status == "foreign"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pages": [2]}, "no page 2"),
        ({"student": "s9"}, "s9"),
        ({"student": "s1", "problems": [6]}, "no problem 6"),
        ({"problems": [1]}, "--student"),
    ],
)
def test_a_slip_in_naming_a_loose_sheet_is_refused(script, folder, options, cause):
    with pytest.raises(examgen.ExamgenError, match=cause):
        scan(folder, [save(folder / "a.jpg", script[2][0])], **options)


def test_pages_scan_after_the_paper_is_laid_out_anew_and_one_undo_takes_them_back(script, folder):
    before = (folder / "papers/s1.pdf").read_bytes()
    (folder / "exam.toml").write_text(f'instructions = "{"Read on. " * 150}"{EXAM}', encoding="utf-8")
    examgen.generate(folder / "exam.toml", [Student("s1", "Sample Student 01")], folder, jobs=1)
    assert (folder / "papers/s1.pdf").read_bytes() != before
    scan(folder, [save(folder / "a.pdf", *script[2])])
    assert_right_or_for_a_person(folder, 2)
    examgen.undo(folder, examgen.history(folder)[-1].number)
    with Record(folder) as record:
        assert not pages_of(dossier(record))


@pytest.mark.parametrize("third", ["scribbled out", "missed"])
def test_an_unclear_tick_goes_to_a_person(script, folder, digits, third):
    side, ((_, page),) = next(printed_sides(folder, script[1]))
    boxes, hand = page.panels[0].boxes, Hand(side, digits, np.random.default_rng(0))
    hand.tick(boxes[0])
    if third == "scribbled out":
        hand.fill_bubble(boxes[2].centre, 2.4)
    else:
        corner = np.array([boxes[2].left - 0.9, boxes[2].top]) * DOTS_PER_MM
        cv2.polylines(side, [np.int32(np.add(corner, [(-14, 20), (0, 40), (2, -10)]))], False, 40, 4)
    answer = scan(folder, [save(folder / "a.jpg", scanned(side))]).pages[0].answers["1"]
    assert answer.doubtful == {2}


def test_a_sheet_that_goes_with_a_record_of_format_1_is_read(tmp_path, digits):
    folder = shutil.copytree(DATA / "scan/format-1", tmp_path / "exam")
    with Record(folder) as record:
        ledger = Ledger(record)
        (code,) = papers.issued(record)
        (sheet,) = first_sheets(ledger.exam, papers.paper(record, code))
    with Image.open(folder / "sheet.png") as picture:
        side = np.array(picture.convert("L").resize((210 * DOTS_PER_MM, 297 * DOTS_PER_MM)))
    Hand(side, digits, np.random.default_rng(0)).write("35", sheet.panels[-1].boxes[0])
    report = scan(folder, [save(folder / "a.jpg", scanned(side))])
    assert report.pages[0].answers["2"].typed == "35" and not report.missing


def test_work_on_the_blank_half_of_a_folded_sheet_is_kept(issue):
    folder, _, (paper, _) = issue(
        'seed = "s"\npaper = "a3"\n[[problem]]\ntype = "fixed"\ntext = "?"\nanswer = 1'
    )
    side, _ = next(printed_sides(folder, paper))
    assert [page.status for page in scan(folder, [save(folder / "a.jpg", scanned(side))]).pages] == ["read"]
    cv2.putText(side, "1 + 0 = 1", (400, 900), cv2.FONT_HERSHEY_SIMPLEX, 5, 0, 6)
    scan(folder, [save(folder / "b.jpg", scanned(side, 1))])
    with Record(folder) as record:
        assert [page.number for page in pages_of(dossier(record), 1)] == [1, 0]


def test_blank_pages_do_not_make_the_missing_ones_blank(issue):
    folder, _, (paper, _) = issue(
        'seed = "s"\nanswer_sheets = true\n[[problem]]\ntype = "fixed"\ntext = "?"\nanswer = 1'
    )
    side, _ = next(printed_sides(folder, paper))
    report = scan(folder, [save(folder / "a.jpg", scanned(side))])
    assert (report.missing[0].pages, report.missing[0].sheets) == ([2], [1])
    assert (marks(folder)["1"].reason, marks(folder)["1"].review) == ("missing", True)
