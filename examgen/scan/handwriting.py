"""What may be written in one box. Nothing here knows the key."""

import math
import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from examgen.scan.crossings import is_crossed_out
from examgen.scan.fraction_bar import stacked
from examgen.scan.geometry import PIXELS_PER_MM
from examgen.scan.ink import (
    Blob,
    blobs_in,
    bounds,
    digit_height,
    full_contrast,
    has_writing,
    only,
    tall_ones,
)
from examgen.scan.punctuation import likeliest_slash, with_plain_points
from examgen.scan.recogniser import NUMBER, Ink, Odds, recognise

_MISTAKEN_FOR = {"7": ("1",), "9": ("2",), "1": ("", "/", "7"), ".": ("",), "/": ("1",)}
_BLIND_SPOT = 6e-4
_DECIMAL_OVER_A_SLASH = 0.05


@dataclass(frozen=True)
class Recognition:
    """The possible texts of a box, likeliest first. A `flaw` is a reason to trust none of them."""

    odds: Odds
    flaw: str = ""

    @property
    def text(self) -> str:
        return next(iter(self.odds), "")

    @property
    def is_empty(self) -> bool:
        """Whether the inside of the box was seen, and holds no ink."""
        return self.odds == BLANK.odds


BLANK = Recognition({"": 1.0})


def read_number(darkness: Ink) -> Recognition:
    if not has_writing(darkness):
        return BLANK
    ink = full_contrast(darkness)
    blobs = blobs_in(ink)
    if blobs and (stack := stacked(ink, blobs)):
        recognition = _fraction(_read_line(stack.above), _read_line(stack.below), stack.negative)
        flaw = stack.flaw or recognition.flaw
    else:
        recognition = _read_line(ink)
        on_the_outline = re.fullmatch(r"-?\d\d+", recognition.text) and bounds(blobs)[3] == len(ink)
        flaw = "the outline may hide a point" if on_the_outline else recognition.flaw
    return Recognition(_with_blind_spots(recognition.odds), flaw)


def _fraction(above: Recognition, below: Recognition, negative: bool) -> Recognition:
    odds: Odds = {}
    for (top, top_chance), (bottom, bottom_chance) in product(above.odds.items(), below.odds.items()):
        sign = "-" if negative != top.startswith("-") else ""
        text = f"{sign}{top.lstrip('-')}/{bottom}"
        chance = top_chance * bottom_chance * (0.01 if "." in text else 1)
        if NUMBER.fullmatch(text) and chance > 1e-12:
            odds[text] = odds.get(text, 0) + chance
    return Recognition(_ranked(odds), above.flaw or below.flaw or ("" if odds else "not a number"))


def _ranked(weights: Odds) -> Odds:
    total = sum(weights.values())
    return {text: weight / total for text, weight in sorted(weights.items(), key=lambda item: -item[1])}


def _read_line(ink: Ink) -> Recognition:
    ink, blobs = with_plain_points(ink)
    if not blobs:
        return Recognition({}, "faint")
    slash, chance = likeliest_slash(blobs)
    if not slash:
        return _read_digits(ink, blobs)
    before, after = blobs[: blobs.index(slash)], blobs[blobs.index(slash) + 1 :]
    above, below = (_read_digits(only(ink, side), side) for side in (before, after))
    split = _fraction(above, below, negative=False)
    whole = _read_digits(ink, blobs)
    # Few fractions hold a decimal, and many decimals a leaning 1.
    if "." in split.text and "." in whole.text:
        chance = min(chance, _DECIMAL_OVER_A_SLASH)
    odds = {
        text: chance * split.odds.get(text, 0) + (1 - chance) * whole.odds.get(text, 0)
        for text in split.odds | whole.odds
    }
    return Recognition(_ranked(odds), split.flaw if chance > 0.5 else whole.flaw)


def _read_digits(ink: Ink, blobs: list[Blob]) -> Recognition:
    line = _line(ink, blobs)
    margin = len(line) // 10
    # A digit or two give the model little to go by, and cost little to read again, larger.
    odds, is_number = recognise([line, line[margin:-margin]] if len(tall_ones(blobs)) < 3 else [line])
    recognition = Recognition(_weighed_by_shape(odds, blobs))
    return replace(recognition, flaw=_flaw(blobs, recognition) if is_number else "not a number")


def _line(ink: Ink, blobs: list[Blob]) -> Ink:
    """Cut out the writing, with narrow gaps widened so that 111 does not run together."""
    left, top, right, bottom = bounds(blobs)
    height = max(bottom - top, 2 * PIXELS_PER_MM)
    line = np.pad(ink[top:bottom, left:right], ((height // 3,) * 2, (height // 3,) * 2))
    pieces = np.split(line, np.flatnonzero(np.diff(line.max(axis=0) > 0.3)) + 1, axis=1)
    gap = round(0.3 * height)
    return np.hstack(
        [p if p.max() > 0.3 else np.zeros((len(p), max(p.shape[1], gap)), np.float32) for p in pieces]
    )


def _weighed_by_shape(odds: Odds, blobs: list[Blob]) -> Odds:
    """Weigh the texts by their signs, points and count of digits, which are plainer in the ink than to the model."""
    tall = tall_ones(blobs)
    height = digit_height(blobs)
    first, small = blobs[0], [blob for blob in blobs if blob not in tall]
    signed = first in small and first.width > max(1.7 * first.height, 0.25 * height)
    # A sign or point may touch a digit, and so may another digit; then the blob is wide.
    unsigned = first in tall and first.width < 0.95 * height
    apart = all(blob.width < 1.05 * height for blob in tall)
    marks = small[1:] if signed else small
    point = None
    if len(marks) == 1 and marks[0].top > np.median([blob.top for blob in tall]) + height / 2:
        point = sum(blobs.index(blob) < blobs.index(marks[0]) for blob in tall)

    def weight(text: str) -> float:
        digits = text.replace("-", "")
        count = len(digits.replace(".", ""))
        conflicts = [
            (unsigned if text.startswith("-") else signed, 0.003),
            (point is not None and digits.find(".") != point and count == len(tall), 0.01),
            (not marks and "." in text, 0.1),
            (re.match(r"\.|0\d", digits), 0.02),
            (count < len(tall), 0.02),
            (count > len(tall) and apart, 0.1),
        ]
        return math.prod(factor for conflict, factor in conflicts if conflict)

    return _ranked({text: chance * weight(text) for text, chance in odds.items()})


def _with_blind_spots(odds: Odds) -> Odds:
    """Add the readings that the model rules out too firmly. Likeliest first.

    A 7 may be a 1 with an upstroke, a 9 a looped 2, and a 1 a narrow 7, a slash or a slip of the pen. A point may be
    dust or the comma of thousands. A point or slash may hide in a digit that it touches. The first digits may be
    struck out.
    """
    text = max(odds, key=odds.__getitem__, default="")
    others = [text.replace("7", "1")]
    for at, character in enumerate(text):
        others += [text[:at] + other + text[at + 1 :] for other in _MISTAKEN_FOR.get(character, ())]
        if at and text[at - 1].isdigit() and character != ".":
            others += [text[at:], f"{text[:at]}.{text[at:]}", f"{text[:at]}/{text[at:]}"]
    return _ranked(odds | {t: max(odds.get(t, 0), _BLIND_SPOT) for t in others if NUMBER.fullmatch(t)})


def _flaw(blobs: list[Blob], recognition: Recognition) -> str:
    """Name any shape that makes the text unsafe. The model reads through a crossing-out, and skips what is odd."""
    tall = tall_ones(blobs)
    height = digit_height(blobs)
    if is_crossed_out(blobs, recognition.text):
        return "crossed out"
    text = recognition.text
    if len(tall) == len(text) == 1 and tall[0].width > 0.85 * height and recognition.odds[text] < 0.9:
        return "a scribble"
    if len(tall) > sum(character not in "-." for character in text):
        return "more marks than digits"
    left, top, _, bottom = bounds(blobs)
    if bottom - top > 1.9 * height or any(a.bottom <= b.top for a in tall for b in tall):
        return "more than one line"
    reached = left
    for blob in sorted(blobs, key=lambda blob: blob.left):
        if blob.left - reached > (0.9 if text.isdigit() else 1.3) * height:
            return "more than one number"
        reached = max(reached, blob.left + blob.width)
    return ""
