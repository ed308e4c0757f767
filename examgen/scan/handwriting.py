"""What may be written in one box. Nothing here knows the key."""

import math
import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from examgen.scan.geometry import PIXELS_PER_MM
from examgen.scan.recogniser import NUMBER, Ink, Odds, recognise

_FAINTEST_PEN = 0.1
SPECK = 0.45 * PIXELS_PER_MM**2  # The largest grain of dust, by area.
_SLASH_CERTAINTY = 0.9
_STRAY_MARK = 1e-4


@dataclass(frozen=True)
class Reading:
    """The possible texts of a box, likeliest first. A `flaw` is a reason to trust none of them."""

    odds: Odds
    flaw: str = ""

    @property
    def text(self) -> str:
        return next(iter(self.odds), "")


BLANK = Reading({"": 1.0})


@dataclass(frozen=True, eq=False)
class _Blob:
    """Connected ink: usually one character."""

    left: int
    top: int
    width: int
    height: int
    mask: Ink


def has_writing(darkness: Ink) -> bool:
    """Even faint pencil counts: a box that is wrongly taken for blank would never be looked at."""
    smooth = cv2.GaussianBlur(darkness, (0, 0), 1)
    faint = (smooth > np.median(smooth) + _FAINTEST_PEN).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(faint)[2][1:, cv2.CC_STAT_AREA]
    return bool((areas > 2 * SPECK).any())


def read_number(darkness: Ink) -> Reading:
    if not has_writing(darkness):
        return BLANK
    ink = _full_contrast(darkness)
    blobs = _without_dust(_blobs(ink))
    if not blobs:
        return Reading({}, "faint")
    odds, is_number = recognise(_line(ink, blobs))
    reading = Reading(_with_stray_marks(_weighed_by_shape(_with_slash(odds, blobs), blobs), blobs))
    return replace(reading, flaw=_flaw(blobs, reading, len(ink)) if is_number else "not a number")


def _full_contrast(darkness: Ink) -> Ink:
    pen = float(cv2.GaussianBlur(darkness, (0, 0), 0.7).max())
    paper = float(np.median(darkness)) + 0.1 * pen
    return np.clip((darkness - paper) / max(pen - paper, _FAINTEST_PEN), 0, 1).astype(np.float32)


def _blobs(ink: Ink) -> list[_Blob]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0.3).astype(np.uint8))
    blobs = [
        _Blob(x, y, width, height, (labels[y : y + height, x : x + width] == label).astype(np.float32))
        for label, (x, y, width, height, area) in enumerate(stats.tolist())
        if label and area > 3
    ]
    return sorted(blobs, key=lambda blob: 2 * blob.left + blob.width)


def _tall(blobs: list[_Blob]) -> list[_Blob]:
    """Digits and slashes, as opposed to points, signs and loose strokes."""
    tallest = max(blob.height for blob in blobs)
    return [blob for blob in blobs if blob.height > 0.45 * tallest]


def _without_dust(blobs: list[_Blob]) -> list[_Blob]:
    """Drop specks that are too far from the writing to be its decimal point."""
    strokes = [blob for blob in blobs if blob.mask.sum() > SPECK]
    if not strokes:
        return []
    left, top, right, bottom = _bounds(strokes)
    reach = bottom - top
    return [b for b in blobs if left - reach < b.left < right and top <= b.top < bottom + reach / 3]


def _bounds(blobs: list[_Blob]) -> tuple[int, int, int, int]:
    left, top = min(blob.left for blob in blobs), min(blob.top for blob in blobs)
    return left, top, max(b.left + b.width for b in blobs), max(b.top + b.height for b in blobs)


def _line(ink: Ink, blobs: list[_Blob]) -> Ink:
    """The writing alone, with narrow gaps widened so that 111 does not run together."""
    left, top, right, bottom = _bounds(blobs)
    height = max(bottom - top, 2 * PIXELS_PER_MM)
    line = np.pad(ink[top:bottom, left:right], ((height // 6,) * 2, (height // 3,) * 2))
    pieces = np.split(line, np.flatnonzero(np.diff(line.max(axis=0) > 0.3)) + 1, axis=1)
    gap = round(0.3 * height)
    return np.hstack(
        [p if p.max() > 0.3 else np.zeros((len(p), max(p.shape[1], gap)), np.float32) for p in pieces]
    )


def _weighed_by_shape(odds: Odds, blobs: list[_Blob]) -> Odds:
    """Signs, points and the count of digits are plainer in the ink than to the model."""
    tall = _tall(blobs)
    height = float(np.median([blob.height for blob in tall]))
    first, small = blobs[0], [blob for blob in blobs if blob not in tall]
    signed = first in small and first.width > max(1.7 * first.height, 0.25 * height)
    # A sign or point may touch a digit, and so may another digit; then the blob is wide.
    unsigned = first in tall and first.width < 0.95 * height
    apart = all(blob.width < 1.05 * height for blob in tall)
    marks = small[signed:]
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
            (count < len(tall), 0.02),
            (count > len(tall) and apart, 0.1),
        ]
        return math.prod(factor for conflict, factor in conflicts if conflict)

    weights = {text: chance * weight(text) for text, chance in odds.items()}
    total = sum(weights.values())
    return {text: weighed / total for text, weighed in weights.items()}


def _with_stray_marks(odds: Odds, blobs: list[_Blob]) -> Odds:
    """What is left if some of the ink is no part of the answer. Likeliest first.

    A 1 may be a slip of the pen, a point dust or the comma of thousands, and the first digits struck out.
    """
    text = max(odds, key=odds.__getitem__, default="")
    dusty = any(blob.mask.sum() < SPECK / 2 for blob in blobs)
    stray = "1." if dusty or re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else "1"
    rests = [text[:at] + text[at + 1 :] for at, character in enumerate(text) if character in stray]
    rests += [text[at:] for at in range(1, len(text)) if text[at - 1].isdigit() and text[at] != "."]
    odds = odds | {rest: max(odds.get(rest, 0), _STRAY_MARK) for rest in rests if NUMBER.fullmatch(rest)}
    return dict(sorted(odds.items(), key=lambda item: -item[1]))


def _with_slash(odds: Odds, blobs: list[_Blob]) -> Odds:
    """The model takes many a slash for a 1. A straight, leaning stroke that outgrows the digits is a slash."""
    tall = _tall(blobs)
    place = max(range(len(tall)), key=lambda index: tall[index].height)
    others = [blob.height for blob in tall if blob is not tall[place]]
    if not 0 < place < len(tall) - 1 or tall[place].height < 1.12 * np.median(others):
        return odds
    rows, columns = np.nonzero(tall[place].mask)
    if np.corrcoef(columns + 1e-3 * rows, rows)[0, 1] > -0.85:
        return odds
    shifted = dict(odds)
    for text, chance in odds.items():
        at = place + text.startswith("-")
        if text.lstrip("-").isdigit() and text[at : at + 1] == "1" and text[at + 1 :]:
            fraction = f"{text[:at]}/{text[at + 1 :]}"
            shifted[text] -= chance * _SLASH_CERTAINTY
            shifted[fraction] = shifted.get(fraction, 0) + chance * _SLASH_CERTAINTY
    return shifted


def _flaw(blobs: list[_Blob], reading: Reading, floor: int) -> str:
    """The model reads straight through a crossing-out and skips what it cannot place, so check the shapes."""
    tall = _tall(blobs)
    height = float(np.median([blob.height for blob in tall]))
    if any(_is_crossed_out(blob) for blob in tall if blob.height > 0.8 * height or blob.width > 1.9 * height):
        return "crossed out"
    text = reading.text
    if len(tall) == len(text) == 1 and tall[0].width > 0.85 * height and reading.odds[text] < 0.9:
        return "a scribble"
    if len(tall) > sum(character not in "-." for character in text):
        return "more marks than digits"
    left, top, _, bottom = _bounds(blobs)
    if bottom - top > 1.9 * height:
        return "more than one line"
    if bottom == floor and len(tall) > 1 and text.lstrip("-").isdigit():
        return "the outline may hide a point"
    reached = left
    for blob in sorted(blobs, key=lambda blob: blob.left):
        if blob.left - reached > 0.9 * height:
            return "more than one number"
        reached = max(reached, blob.left + blob.width)
    return ""


def _is_crossed_out(blob: _Blob) -> bool:
    holes = cv2.connectedComponentsWithStats(np.pad(blob.mask == 0, 1, constant_values=True).astype(np.uint8))
    many_holes = np.count_nonzero(holes[2][2:, cv2.CC_STAT_AREA] > 2) > 2 + blob.width / blob.height
    return bool(many_holes or blob.width > 1.9 * blob.height or _is_struck_through(blob) or _has_cross(blob))


def _has_cross(blob: _Blob) -> bool:
    rows, columns = (np.linspace(1, size - 2, 24).round().astype(int) for size in blob.mask.shape)
    if blob.width < 0.85 * blob.height or blob.height < 8:
        return False
    return bool(min(blob.mask[rows, columns].mean(), blob.mask[rows, columns[::-1]].mean()) > 0.95)


def _is_struck_through(blob: _Blob) -> bool:
    """Whether a straight stroke crosses the middle. Unlike the bar of a 4, it is long or juts out both ways."""
    if blob.width < 0.9 * blob.height:
        return False
    for slope in np.linspace(-0.35, 0.35, 11):
        shear = np.array([[1, 0, 0], [slope, 1, -slope * blob.width / 2]])
        level = cv2.warpAffine(blob.mask, shear, (blob.width, blob.height)) > 0.4
        first = blob.height // 4
        row = first + int(level[first : blob.height * 4 // 5 + 1].sum(axis=1).argmax())
        if level[row].mean() > 0.93:
            band, ends = max(blob.height // 7, 3), max(blob.height // 9, 2)
            above, below = level[: max(row - band, 0)], level[row + band + 1 :]
            rest = np.vstack([above, below])
            juts_out = not (rest[:, :ends].any() or rest[:, -ends:].any())
            if min(above.sum(), below.sum()) > 0.15 * rest.sum() and (
                juts_out or blob.width > 1.45 * blob.height
            ):
                return True
    return False
