"""Which bubbles are filled, and which boxes are ticked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from examgen.pages.answer_sheet_layout import BUBBLE_RADIUS
from examgen.pages.page_layout import Area
from examgen.scan.geometry import OUTLINE_REACH, PIXELS_PER_MM, darkness, in_pixels
from examgen.scan.handwriting import BLANK, Recognition
from examgen.scan.ink import SPECK
from examgen.scan.pictures import Pixels
from examgen.scan.recogniser import Ink

CHOSEN = Recognition({"chosen": 1.0})

_AROUND_A_TICK_BOX = 1.1
_PEN, _RUBBED_OUT = 0.25, 0.12  # Darkness.
_TICK, _STRAY_INK = 0.1, 0.035  # Shares of the box.


def read_bubble(square: Ink) -> Recognition:
    """Read whether a bubble is filled. A tick, a cross or a rubbed-out fill may mean yes or no."""
    offsets = (np.arange(len(square)) - (len(square) - 1) / 2) / PIXELS_PER_MM
    radius = np.hypot(*np.meshgrid(offsets, offsets))
    paper = np.median(square[radius > BUBBLE_RADIUS + 1])
    core = square[radius < BUBBLE_RADIUS - 0.7] - paper
    if np.count_nonzero(square[radius > BUBBLE_RADIUS + 1] > 0.3) > SPECK:
        return replace(BLANK if core.mean() < 0.07 or np.mean(core > _PEN) > 0.9 else CHOSEN, flaw="crossed")
    if core.mean() < 0.07:
        return BLANK
    return CHOSEN if np.mean(core > _PEN) > 0.75 else replace(CHOSEN, flaw="half filled")


def read_ticks(view: Pixels, boxes: Sequence[Area]) -> list[Recognition]:
    """Read a part's tick-boxes. A tick, a cross or a fill each choose one, as long as all are alike."""
    insides = [darkness(view, box.grown(-OUTLINE_REACH)) for box in boxes]
    shares = [float(np.mean(inside > _PEN)) for inside in insides]
    ticked = [share for share in shares if share > _TICK]
    recognitions = []
    for box, inside, share in zip(boxes, insides, shares, strict=True):
        if share <= _TICK:
            unclear = share > _STRAY_INK or np.mean(inside > _RUBBED_OUT) > 2 * _TICK or _is_grazed(view, box)
            recognitions.append(replace(BLANK, flaw="unclear") if unclear else BLANK)
        elif share > 1.6 * min(ticked):
            recognitions.append(replace(CHOSEN, flaw="crossed out"))
        elif len(ticked) == len(boxes):
            recognitions.append(replace(CHOSEN, flaw="a cross may mean no"))
        else:
            recognitions.append(CHOSEN)
    return recognitions


def _is_grazed(view: Pixels, box: Area) -> bool:
    """Say whether a tick has missed the box, or a ring goes round it."""
    around = darkness(view, box.grown(_AROUND_A_TICK_BOX)) > 0.3
    rim = in_pixels(_AROUND_A_TICK_BOX - OUTLINE_REACH)
    around[rim:-rim, rim:-rim] = False
    return bool(np.count_nonzero(around) > 0.6 * SPECK)
