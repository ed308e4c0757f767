"""Whether writing is crossed out. The recogniser reads straight through a crossing-out."""

import cv2
import numpy as np

from examgen.scan.ink import Blob, digit_height, tall_ones


def is_crossed_out(blobs: list[Blob], text: str) -> bool:
    """Say whether writing is crossed out. Its likeliest `text` tells what to expect: an 8's holes, a 4's bar."""
    height, tall = digit_height(blobs), tall_ones(blobs)
    digits = text.replace("-", "").replace(".", "")
    for index, blob in enumerate(tall):
        if blob.height < 0.8 * height and blob.width < 1.9 * height:
            continue
        digit = digits[index] if len(digits) == len(tall) else ""
        barred = digit in ("4", "7") and blob.width < 1.3 * blob.height
        if _holes(blob) > 2 + (digit == "8") + blob.width / blob.height or blob.width > 2.3 * blob.height:
            return True
        if _has_cross(blob) or (not barred and _is_struck_through(blob)):
            return True
    return False


def _holes(blob: Blob) -> int:
    paper = np.pad(blob.mask == 0, 1, constant_values=True).astype(np.uint8)
    return int(np.count_nonzero(cv2.connectedComponentsWithStats(paper)[2][2:, cv2.CC_STAT_AREA] > 2))


def _has_cross(blob: Blob) -> bool:
    rows, columns = (np.linspace(1, size - 2, 24).round().astype(int) for size in blob.mask.shape)
    if blob.width < 0.85 * blob.height or blob.height < 8:
        return False
    return bool(min(blob.mask[rows, columns].mean(), blob.mask[rows, columns[::-1]].mean()) > 0.95)


def _is_struck_through(blob: Blob) -> bool:
    """Say whether a straight stroke crosses the middle. Unlike a 4's bar, it is long or juts out both ways."""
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
