"""Checks a problem type before it is trusted with a class."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from examgen.api.progress import Progress, silent
from examgen.exam.exam import Exam
from examgen.exam.settings import Settings
from examgen.marking.verification import Sweep, Verification
from examgen.validation import validated

MOST_FAULTS = 10


def exam_of(type: str, options: Mapping[str, Any] | None = None, **settings: Any) -> Exam:
    """An exam of one problem."""
    values = {"problem": [{**(options or {}), "type": type}], **settings}
    return Exam(validated(Settings, values, type), Path(), source="the options")


def verify(
    type: str, seeds: int = 200, options: Mapping[str, Any] | None = None, *, progress: Progress = silent
) -> Verification:
    """Draw, word and mark `seeds` variants of a type, as for one class."""
    exam = exam_of(type, options, seed="verify")
    sweep = Sweep(exam, ("en", "zh"))
    for seed in range(seeds):
        sweep.add(seed)
        progress(f"Verifying {type}", seed + 1, seeds)
        if len(sweep.result.faults) >= MOST_FAULTS:
            break
    return sweep.finish()
