"""Which of a problem's parts are asked, and the points and precision of each."""

import math
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from examgen.authoring.drawing import Slot
from examgen.authoring.kinds import BY_HAND
from examgen.errors import ExamgenError, suggestion
from examgen.exam.settings import PartSettings, PrecisionSettings, ProblemSettings, RubricSettings
from examgen.precision import WORKING, Precision, Rounding, to_places

DEFAULT_POINTS = 10
WORKING_PART = "working"
"""The name of the hand-marked part that `working = N` adds. It has no key and no section in the template."""


def chosen_slots(offered: Sequence[Slot], entry: ProblemSettings) -> list[Slot]:
    names = [slot.name for slot in offered]
    for name in (*(entry.parts or ()), *entry.part):
        if name not in names:
            raise ExamgenError(
                f"it has no part {name!r}.{suggestion(name, names)} Its parts: {', '.join(names)}."
            )
    usual = [slot.name for slot in offered if slot.weight is not None or slot.name in entry.part]
    slots = [slot for slot in offered if slot.name in (entry.parts or usual)]
    if entry.working:
        slots.append(Slot(WORKING_PART, BY_HAND.name, (), 0))
    if not 0 < len(slots) <= len(ascii_lowercase):
        raise ExamgenError(f"a problem has 1 to {len(ascii_lowercase)} parts, not {len(slots)}.")
    return slots


def points_of(slots: Sequence[Slot], entry: ProblemSettings) -> list[float]:
    """Give each part its points. Those that the teacher set stand, and the rest are shared by weight."""
    settled = {name: part.points for name, part in entry.part.items() if part.points is not None}
    settled[WORKING_PART] = entry.working
    taken = sum(settled.get(slot.name, 0) for slot in slots)
    others = [slot for slot in slots if slot.name not in settled]
    left = round((entry.points or (DEFAULT_POINTS if others else taken)) - taken, 6)
    if left < 0 or bool(left) != bool(others):
        raise ExamgenError(
            f"the points set for its parts add up to {taken:g}, which does not fit its {taken + left:g}."
        )
    shares = iter(_share(left, [1 if slot.weight is None else slot.weight for slot in others]))
    return [settled[slot.name] if slot.name in settled else next(shares) for slot in slots]


def _share(points: float, weights: Sequence[float]) -> list[float]:
    """Share points by largest remainder, in the largest round steps that leave no part without any."""
    ideal = [points * weight / sum(weights) for weight in weights]
    fits = (
        s
        for s in (0.5, 0.25, 0.1, 0.05, 0.01)
        if round(points / s, 6) % 1 == 0 and s <= min(ideal, default=s)
    )
    step = next(fits, 1e-6)
    counts = [math.floor(round(share / step, 6)) for share in ideal]
    by_remainder = sorted(range(len(ideal)), key=lambda index: counts[index] * step - ideal[index])
    for index in by_remainder[: round(points / step) - sum(counts)]:
        counts[index] += 1
    return [round(count * step, 6) for count in counts]


def precision_of(
    levels: Sequence[PrecisionSettings], printed: Sequence[Rounding], is_fixed: bool
) -> Precision:
    """Settle a part's precision from the `levels` of settings, which run from the part to the exam."""
    rounding = WORKING
    # One figure cannot tell a slip or a guess from the key. A fixed question's text may ask for it, though.
    fewest = 1 if is_fixed else 2
    for level in reversed(levels):
        if level.figures:
            rounding = Rounding(level.places, level.figures)
        elif level.places is not None:
            rounding = to_places(level.places, fewest)

    def nearest(name: str) -> Any:
        return next((value for level in levels if (value := getattr(level, name)) is not None), 0)

    every_rounding = tuple(dict.fromkeys([*printed, rounding]))
    return Precision(
        rounding, every_rounding, nearest("absolute"), nearest("relative"), bool(nearest("evaluated"))
    )


def rubric_for(
    slot: Slot, points: float, slots: Sequence[Slot], entry: ProblemSettings
) -> tuple[RubricSettings, ...]:
    """Give a part's rubric.

    A problem's own rubric is for its working, or else for its one part that is marked by hand.
    """
    by_hand = [WORKING_PART] if entry.working else [s.name for s in slots if s.kind == BY_HAND.name]
    if entry.rubric and len(by_hand) != 1:
        raise ExamgenError(
            f"its `rubric` needs one part that is marked by hand, but it has {len(by_hand)}. "
            "Give it `working`, or put a rubric under each question."
        )
    rubric = entry.part.get(slot.name, PartSettings()).rubric
    if not rubric and slot.name in by_hand:
        rubric = entry.rubric
    for item in rubric:
        if abs(item.points) > points:
            raise ExamgenError(
                f"its rubric gives {item.points:g} for {item.text!r}, but the part carries {points:g}."
            )
    if len({item.text for item in rubric}) < len(rubric):
        raise ExamgenError("its rubric has the same text twice.")
    return tuple(rubric)
