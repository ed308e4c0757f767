"""An empty box goes to a person if its answer may stand outside it, and is otherwise blank."""

import io
import shutil

import numpy as np
import pytest
from PIL import Image

import examgen
from benchmarks.scan_class import printed_sides
from benchmarks.scan_handwriting import Hand, spoil
from examgen.exam.student import Student
from examgen.pages.page_layout import Area
from examgen.record.connection import Record
from examgen.results.scanned import check_boxes, doubt_crops, doubts_of
from examgen.scan import scan
from tests.scan.test_scripts import dossier, marks
from tests.scripts import save, scanned

EXAM = """
seed = "empty boxes"
[[problem]]
type = "fixed"
text = "What is 6 times 8?"
answer = 48
[[problem]]
type = "fixed"
text = "Give the matrix."
answer = "[[30, 45], [60, 8]]"
"""


@pytest.fixture(scope="module")
def printed(issue):
    folder, _, (paper, _) = issue(EXAM)
    side, ((_, page),) = next(printed_sides(folder, paper))
    return folder, side, {panel.part: panel.boxes for panel in page.panels}


@pytest.fixture
def folder(printed, tmp_path):
    return shutil.copytree(printed[0], tmp_path / "exam")


@pytest.fixture
def hand(printed, digits):
    return Hand(printed[1].copy(), digits, np.random.default_rng(0))


def doubts_after_scanning(folder, picture):
    assert scan(folder, [save(folder / "a.png", picture)]).pages[0].status == "read"
    with Record(folder) as record:
        return doubts_of(dossier(record))


def check(folder, doubt, text):
    with Record(folder) as record:
        check_boxes(record, [(doubt, text)])
    return marks(folder)[doubt.part]


@pytest.mark.parametrize("where", ["left", "right", "above", "below"])
def test_an_answer_outside_its_box_is_shown_and_earns_its_marks(printed, folder, hand, where):
    part = "2" if where == "below" else "1"
    box = printed[2][part][-1]
    left, top = {
        "left": (box.left - 30, box.top + 4),
        "right": (box.right + 1, box.top),
        "above": (box.left, box.top - 9),
        "below": (box.left, box.bottom + 2),
    }[where]
    place = Area(left, top, 11, 7)
    hand.write("48", place)
    (doubt,) = doubts_after_scanning(folder, scanned(hand.page))
    assert doubt.part == part and marks(folder)[part].review
    shown = np.multiply(doubt.area, (210, 297, 210, 297))
    assert all(shown[:2] <= (place.left, place.top)) and all(shown[2:] >= (place.right, place.bottom))
    with Record(folder) as record, Image.open(io.BytesIO(next(doubt_crops(record, [doubt])))) as crop:
        assert crop.width > 1200
    assert check(folder, doubt, {"1": "48", "2": "[30 45; 60 8]"}[part]).verdict == "right"


def test_one_entry_of_a_matrix_may_stand_outside(printed, folder, hand):
    *filled, last = printed[2]["2"]
    for text, box in zip(("30", "45", "60"), filled, strict=True):
        hand.write(text, box)
    hand.write("8", Area(last.left, last.bottom + 2, 11, 7))
    (doubt,) = doubts_after_scanning(folder, scanned(hand.page))
    assert (doubt.part, doubt.box, doubt.area[0], doubt.area[2]) == ("2", 3, 0, 1)
    assert check(folder, doubt, "8").verdict == "right"


def test_a_number_that_is_crossed_out_is_shown_with_the_one_beside_it(printed, folder, hand):
    (box,) = printed[2]["1"]
    hand.cross_out(*hand.write("42", box))
    hand.write("48", Area(box.right + 1, box.top, 11, 7))
    (doubt,) = doubts_after_scanning(folder, scanned(hand.page))
    assert doubt.area[2] * 210 > box.right + 12


@pytest.mark.parametrize("spoiler", ["scanner", "copier", "phone"])
def test_print_other_answers_and_distant_working_leave_a_blank_settled(printed, folder, hand, spoiler):
    (box,) = printed[2]["1"]
    hand.write("48", box)
    hand.write("1234", Area(30, printed[2]["2"][-1].top, 30, 9))
    doubts = doubts_after_scanning(folder, spoil(hand.page, spoiler, np.random.default_rng(1), dpi=200))
    assert "2" not in {doubt.part for doubt in doubts}
    assert (marks(folder)["2"].verdict, marks(folder)["2"].review) == ("blank", False)


def test_a_blank_stays_settled_after_the_paper_is_laid_out_anew(folder, hand):
    (folder / "exam.toml").write_text(f'instructions = "{"Read on. " * 150}"{EXAM}', encoding="utf-8")
    examgen.generate(folder / "exam.toml", [Student("s1", "Sample Student 01")], folder, jobs=1)
    doubts_after_scanning(folder, scanned(hand.page))
    assert (
        marks(folder)["2"].verdict == "blank"
    )  # The print near part 1 has changed, and may pass for writing.


def test_without_the_pdf_a_person_says_what_is_blank(folder, hand):
    (folder / "papers/s1.pdf").unlink()
    number, matrix = doubts_after_scanning(folder, scanned(hand.page))
    assert [check(folder, doubt, "").verdict for doubt in (number, matrix)] == ["blank", "blank"]
