import cv2
import numpy as np
import pytest

from benchmarks.scan_handwriting import Hand
from examgen.pages.page_layout import Area
from examgen.scan.handwriting import BLANK, read_number
from examgen.scan.recogniser import numbers_in

BOX = Area(1, 1, 42, 10)


def written(digits, seed, write):
    page = np.full((144, 528), 255, np.uint8)
    write(Hand(page, digits, np.random.default_rng(seed)))
    return 1 - cv2.resize(page, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA).astype("f4") / 255


@pytest.mark.parametrize("text", ["0.00006858", "-266.5344", "9/14", "-7", "1110"])
def test_reads_most_and_keeps_the_truth_among_the_possibilities(digits, text):
    readings = [read_number(written(digits, seed, lambda hand: hand.write(text, BOX))) for seed in range(8)]
    assert sum(reading.text == text for reading in readings) >= 5
    assert all(reading.flaw or reading.odds.get(text, 0) > 1e-5 for reading in readings)


@pytest.mark.parametrize("text", ["3", "48", "-0.5271"])
def test_crossed_out_writing_is_flawed(digits, text):
    for seed in range(9):
        assert read_number(written(digits, seed, lambda hand: hand.cross_out(*hand.write(text, BOX)))).flaw


@pytest.mark.parametrize(
    "places", [[Area(1, 1, 12, 10), Area(28, 1, 12, 10)], [Area(1, 1, 12, 5.4), Area(1, 6, 12, 5.4)]]
)
def test_two_numbers_side_by_side_or_stacked_are_flawed(digits, places):
    assert read_number(written(digits, 1, lambda hand: [hand.write("3", place) for place in places])).flaw


def test_dust_is_blank_but_faint_pencil_is_not(digits):
    dust = np.zeros((80, 330), np.float32)
    dust[40:43, 100:103] = 0.8
    assert read_number(dust) == BLANK
    pen = written(digits, 0, lambda hand: hand.write("35", BOX))
    assert read_number(pen / pen.max() * 0.17).text == "35"


def test_the_search_sums_every_path_to_a_text():
    frames = np.zeros((2, 14), np.float32)
    frames[:, 0], frames[:, 4] = 0.6, 0.4  # A gap or a 3, twice over.
    assert numbers_in(frames) == pytest.approx({"3": 1 - 0.6**2})
