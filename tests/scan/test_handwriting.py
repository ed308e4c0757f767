import cv2
import numpy as np
import pytest

from benchmarks.scan_handwriting import DOTS_PER_MM, Hand
from examgen.pages.page_layout import Area
from examgen.scan.handwriting import BLANK, read_number
from examgen.scan.recogniser import numbers_in
from examgen.scan.settling import CHANCE_OF_GAIN

BOX = Area(1, 1, 42, 10)


def written(digits, seed, write):
    page = np.full((240, 528), 255, np.uint8)
    write(Hand(page, digits, np.random.default_rng(seed)))
    return 1 - cv2.resize(page, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA).astype("f4") / 255


@pytest.mark.parametrize("text", ["0.00006858", "-266.5344", "9/14", "-7", "1110"])
def test_reads_most_and_keeps_the_truth_among_the_possibilities(digits, text):
    readings = [read_number(written(digits, seed, lambda hand: hand.write(text, BOX))) for seed in range(8)]
    assert sum(reading.text == text for reading in readings) >= 5
    assert all(reading.flaw or reading.odds.get(text, 0) > CHANCE_OF_GAIN for reading in readings)


@pytest.mark.parametrize("text", ["3", "48", "-0.5271"])
def test_crossed_out_writing_is_flawed(digits, text):
    for seed in range(9):
        assert read_number(written(digits, seed, lambda hand: hand.cross_out(*hand.write(text, BOX)))).flaw


@pytest.mark.parametrize(
    "places", [[Area(1, 1, 12, 10), Area(28, 1, 12, 10)], [Area(1, 1, 7, 7), Area(1, 9, 7, 7)]]
)
def test_two_numbers_side_by_side_or_with_no_bar_between_them_are_flawed(digits, places):
    assert read_number(written(digits, 1, lambda hand: [hand.write("3", place) for place in places])).flaw


def line(hand, *ends):
    cv2.polylines(hand.page, [np.int32(np.array(ends) * DOTS_PER_MM)], False, 40, 4, cv2.LINE_AA)


@pytest.mark.parametrize("text", ["1/4", "-35/8", "9/140"])
@pytest.mark.parametrize("gap", [1.2, -0.1])
def test_a_stacked_fraction_is_read_even_if_it_stands_on_its_bar(digits, text, gap):
    above, below = text.lstrip("-").split("/")

    def write(hand):
        _, top, _, height = hand.write(above, Area(11, 1, 4.5 * len(above) + 2, 7))
        level = (top + height) / DOTS_PER_MM + gap
        line(hand, (10, level), (25, level))
        hand.write(below, Area(11, level + 0.6, 4.5 * len(below) + 2, 7))
        if text.startswith("-"):
            line(hand, (5, level), (8, level))

    readings = [read_number(written(digits, seed, write)) for seed in range(6)]
    assert sum(reading.text == text and not reading.flaw for reading in readings) >= 4
    assert all(reading.flaw or reading.odds.get(text, 0) > CHANCE_OF_GAIN for reading in readings)


def test_a_mixed_number_and_a_correction_above_a_crossing_out_are_flawed(digits):
    def mixed(hand):
        hand.write("2", Area(2, 5.5, 7, 7))
        hand.write("1", Area(11, 1, 7, 7))
        line(hand, (10, 9), (19, 9))
        hand.write("4", Area(11, 10, 7, 7))

    def corrected(hand):
        hand.write("35", Area(11, 1, 12, 7))
        hand.cross_out(*hand.write("48", Area(11, 9, 12, 7)))

    assert all(
        read_number(written(digits, seed, write)).flaw for seed in range(8) for write in (mixed, corrected)
    )


def test_a_decimal_comma_is_a_point(digits):
    def write(hand):
        left, top, width, height = np.array(hand.write("3", Area(2, 4, 7, 7))) / DOTS_PER_MM
        line(hand, (left + width + 1.4, top + height - 1), (left + width + 0.6, top + height + 2))
        hand.write("25", Area(left + width + 1.5, 4, 11, 7))

    assert sum(read_number(written(digits, seed, write)).text == "3.25" for seed in range(6)) >= 5


@pytest.mark.parametrize("text", ["2e-3", "45%", "x=3", "2+3", "ln2"])
def test_what_is_no_plain_number_is_flawed(digits, text):
    def write(hand):
        cv2.putText(hand.page, text, (60, 140), cv2.FONT_HERSHEY_SIMPLEX, 2.5, 40, 2, cv2.LINE_AA)

    assert read_number(written(digits, 0, write)).flaw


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
