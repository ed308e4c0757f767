"""Takes a stacked fraction apart at its bar."""

from typing import NamedTuple

import cv2
import numpy as np

from examgen.scan.geometry import PIXELS_PER_MM
from examgen.scan.ink import INKED, Blob, blobs_in, bounds, digit_height, only
from examgen.scan.recogniser import Ink

_LOWEST_DIGIT = 1.6 * PIXELS_PER_MM
_SHORTEST_BAR = round(1.8 * PIXELS_PER_MM)


class Stack(NamedTuple):
    above: Ink
    below: Ink
    negative: bool
    """A minus sign stands before the bar."""
    flaw: str


def stacked(ink: Ink, blobs: list[Blob]) -> Stack | None:
    """Give a fraction's halves, if there is a straight stroke with writing both above and below it."""
    bars = [
        blob
        for blob in blobs
        if blob.width > max(0.8 * blob.height, _SHORTEST_BAR / 1.5) and _is_straight(blob)
    ]
    for bar in sorted(bars, key=lambda blob: -blob.width):
        stack = _split(ink, bar, [blob for blob in blobs if blob is not bar])
        if stack and (bar.width > 1.5 * bar.height or not stack.flaw):  # Or else it is a slash.
            return stack
    return _split_where_touching(ink, blobs)


def _is_straight(blob: Blob) -> bool:
    thickness, length = np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(blob.mask))).clip(0))
    return bool(thickness < 0.17 * length + 0.1 * PIXELS_PER_MM)


def _split(ink: Ink, bar: Blob, others: list[Blob]) -> Stack | None:
    rows, columns = bar.points
    slope, level = np.polyfit(columns, rows, 1)

    def depth(blob: Blob) -> float:
        return float(
            (blob.top + blob.bottom) / 2
            - level
            - slope * np.clip((blob.left + blob.right) / 2, bar.left, bar.right)
        )

    signs = [
        blob
        for blob in others
        if blob.right <= bar.left + 2
        and blob.width > 1.5 * blob.height
        and abs(depth(blob)) < 2.5 * PIXELS_PER_MM
    ]
    rest = [blob for blob in others if blob not in signs[:1]]
    halves = [blob for blob in rest if depth(blob) < 0], [blob for blob in rest if depth(blob) >= 0]
    for half in halves:
        over_the_bar = [b for b in half if b.left < bar.right + 4 and b.right > bar.left - 4]
        if not any(
            blob.height > _LOWEST_DIGIT and abs(depth(blob)) > 0.4 * blob.height for blob in over_the_bar
        ):
            return None
    heights = [digit_height(half) for half in halves]
    beside = any(blob.height > _LOWEST_DIGIT and abs(depth(blob)) < 0.3 * blob.height for blob in rest)
    flaw = ""
    if beside:
        flaw = "a mixed number"
    elif max(heights) > 2.2 * min(heights):
        flaw = "unlike halves"
    return Stack(only(ink, halves[0]), only(ink, halves[1]), bool(signs), flaw)


def _split_where_touching(ink: Ink, blobs: list[Blob]) -> Stack | None:
    """Split a fraction whose digits touch the bar, which is the longest level run of ink near the middle."""
    left, top, right, bottom = bounds(blobs)
    height = bottom - top
    if height < 7.5 * PIXELS_PER_MM:
        return None
    writing = (only(ink, blobs) > INKED).astype(np.uint8)
    best: tuple[int, np.ndarray] = 0, writing
    for slope in (0, -0.06, 0.06, -0.12, 0.12, -0.2, 0.2):
        shear = np.array([[1, 0, 0], [slope, 1, -slope * (left + right) / 2]])
        level = cv2.warpAffine(writing, shear, writing.shape[::-1], flags=cv2.INTER_NEAREST)
        runs = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_BAR | 1), np.uint8))
        runs[: top + height // 4] = runs[bottom - height // 4 :] = 0
        _, labels, stats, _ = cv2.connectedComponentsWithStats(runs)
        for label, (_, _, width, _, _) in enumerate(stats.tolist()):
            if label and width > best[0]:
                run = (labels == label).astype(np.uint8)
                best = width, cv2.warpAffine(run, shear, run.shape[::-1], flags=cv2.WARP_INVERSE_MAP)
    width, run = best
    if width < 0.6 * (right - left):
        return None
    bars = blobs_in(run.astype(np.float32))
    rest = np.asarray(ink * (1 - cv2.dilate(run, np.ones((3, 5), np.uint8))), np.float32)
    stack = (
        _split(rest, bars[0], [b for b in blobs_in(rest) if not _is_a_shred(b, bars[0])]) if bars else None
    )
    near = cv2.dilate(run, np.ones((5, 1), np.uint8)) > 0
    touching = [half for half in stack[:2] if half[near].max() > INKED] if stack else []
    if stack and len(touching) == 2:
        return stack._replace(flaw="crossed out")
    if stack and any(width < 1.1 * np.count_nonzero(half.max(axis=0) > INKED) for half in touching):
        return stack._replace(flaw="the bar may be part of a digit")
    return stack


def _is_a_shred(blob: Blob, bar: Blob) -> bool:
    """Say whether a blob is what remains of a bar that is not quite straight."""
    near = blob.bottom > bar.top - 4 and blob.top < bar.bottom + 4 and blob.right > bar.left - 4
    return near and blob.height < PIXELS_PER_MM
