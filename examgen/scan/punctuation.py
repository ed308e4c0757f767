"""Decimal points, commas and slashes, which are plainer from their size and place than to the recogniser."""

import math

import cv2
import numpy as np

from examgen.scan.ink import Blob, blobs_in, digit_height, only, tall_ones
from examgen.scan.recogniser import Ink

_WORTH_TRYING = 0.02
_SUREST = 0.999


def with_plain_points(ink: Ink) -> tuple[Ink, list[Blob]]:
    """Redraw a comma or a dot between digits as a dot on the line. A comma would pass for a 1."""
    blobs = blobs_in(ink)
    if len(blobs) < 3:
        return ink, blobs
    height = digit_height(blobs)
    radius = max(round(height / 13), 2)
    for before, blob, after in zip(blobs, blobs[1:], blobs[2:], strict=False):
        top, line = (before.top + after.top) / 2, (before.bottom + after.bottom) / 2
        between_digits = min(before.height, after.height) > 0.55 * height
        comma = blob.top > top + 0.55 * (line - top) and blob.bottom > line - 1 and blob.width < 0.7 * height
        size = max(blob.width, blob.height)
        dot = 0.09 * height < size < 0.3 * height and blob.top > top + 0.3 * (line - top)
        if between_digits and (comma or dot) and blob.mask.sum() > 8:
            ink = ink - only(ink, [blob])
            x = (before.right + after.left) // 2
            if before.right <= after.left:
                ink, x = np.insert(ink, [x] * 4 * radius, 0, axis=1), x + 2 * radius
            ink = np.ascontiguousarray(ink)
            cv2.circle(ink, (x, round(line) - radius), radius, (1,), -1)
            return ink, blobs_in(ink)
    return ink, blobs


def likeliest_slash(blobs: list[Blob]) -> tuple[Blob | None, float]:
    """Find the stroke between digits that is likeliest a slash, not a 1, by how it outgrows them and leans."""
    tall = tall_ones(blobs)
    best: tuple[Blob | None, float] = None, _WORTH_TRYING
    for blob in tall[1:-1]:
        lean, bend = _lean_and_bend(blob)
        others = [other for other in tall if other is not blob]
        growth = blob.height / np.median([other.height for other in others])
        slant = np.median([_lean_and_bend(other)[0] for other in others])
        evidence = 14 * (growth - 1.15) + 14 * (lean - 0.5 * slant - 0.12)
        chance = min(1 / (1 + math.exp(-min(evidence, 20))), _SUREST)
        if bend < 0.055 and chance > best[1]:
            best = blob, chance
    return best


def _lean_and_bend(blob: Blob) -> tuple[float, float]:
    rows, columns = np.nonzero(blob.mask)
    rows, columns = rows - rows.mean(), columns - columns.mean()
    slope = float(rows @ columns / max(rows @ rows, 1))
    return -slope, float(np.std(columns - slope * rows) / blob.height)
