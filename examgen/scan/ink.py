"""The ink in one box, as separate blobs."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from examgen.scan.geometry import PIXELS_PER_MM
from examgen.scan.recogniser import Ink

SPECK = 0.45 * PIXELS_PER_MM**2  # The largest grain of dust, by area.
INKED = 0.3  # Of the pen at its darkest.

_FAINTEST_PEN = 0.1


@dataclass(frozen=True, eq=False)
class Blob:
    """Connected ink: usually one character."""

    left: int
    top: int
    width: int
    height: int
    mask: Ink

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of its pixels in the box."""
        rows, columns = np.nonzero(self.mask)
        return rows + self.top, columns + self.left


def has_writing(darkness: Ink) -> bool:
    """Say whether a box is written in. Even faint pencil counts, since a blank is never looked at."""
    smooth = cv2.GaussianBlur(darkness, (0, 0), 1)
    faint = (smooth > np.median(smooth) + _FAINTEST_PEN).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(faint)[2][1:, cv2.CC_STAT_AREA]
    return bool((areas > 2 * SPECK).any())


def full_contrast(darkness: Ink) -> Ink:
    pen = float(cv2.GaussianBlur(darkness, (0, 0), 0.7).max())
    paper = float(np.median(darkness)) + 0.1 * pen
    return np.clip((darkness - paper) / max(pen - paper, _FAINTEST_PEN), 0, 1).astype(np.float32)


def blobs_in(ink: Ink) -> list[Blob]:
    """List the blobs from the left, without specks that are too far from the writing to be its decimal point."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > INKED).astype(np.uint8))
    blobs = [
        Blob(x, y, width, height, (labels[y : y + height, x : x + width] == label).astype(np.float32))
        for label, (x, y, width, height, area) in enumerate(stats.tolist())
        if label and area > 3
    ]
    strokes = [blob for blob in blobs if blob.mask.sum() > SPECK]
    if not strokes:
        return []
    left, top, right, bottom = bounds(strokes)
    reach = bottom - top
    near = [
        b
        for b in blobs
        if left - min(reach, 6 * PIXELS_PER_MM) * 0.6 < b.left < right and top <= b.top < bottom + reach / 3
    ]
    return sorted(near, key=lambda blob: blob.left + blob.right)


def tall_ones(blobs: Sequence[Blob]) -> list[Blob]:
    """Pick the digits and slashes, as opposed to points, signs and loose strokes."""
    tallest = max(blob.height for blob in blobs)
    return [blob for blob in blobs if blob.height > 0.45 * tallest]


def digit_height(blobs: Sequence[Blob]) -> float:
    return float(np.median([blob.height for blob in tall_ones(blobs)]))


def bounds(blobs: Sequence[Blob]) -> tuple[int, int, int, int]:
    left, top = min(blob.left for blob in blobs), min(blob.top for blob in blobs)
    return left, top, max(blob.right for blob in blobs), max(blob.bottom for blob in blobs)


def only(ink: Ink, blobs: Sequence[Blob]) -> Ink:
    """Keep the ink of these blobs alone, with their soft edges."""
    mask = np.zeros(ink.shape, np.uint8)
    for blob in blobs:
        mask[blob.points] = 1
    return np.asarray(ink * cv2.dilate(mask, np.ones((3, 3), np.uint8)), np.float32)
