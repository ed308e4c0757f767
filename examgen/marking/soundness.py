"""Whether an answer is honest enough for later parts to be followed through from it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from examgen.marking.diagnosis import Finding, Fit, Soundness
from solvers.values import Number, as_float, entries

EASY_VALUES = (0, 1, -1)  # these would make later steps trivial
REAL_WORK = 2  # numbers worked out correctly, and none of them easy


class Comparison(NamedTuple):
    """One number of an answer, beside the number that was due."""

    written: Number
    expected: Number

    @property
    def is_easy(self) -> bool:
        """Say whether it would make later steps trivial. A wrong sign saves no work."""
        return as_float(self.written) in EASY_VALUES and self.written != -self.expected

    @property
    def is_plausible(self) -> bool:
        return bool(abs(self.written - self.expected) <= abs(self.expected) / 2)


def judge(finding: Finding) -> Soundness:
    """Judge one answer, from its own entries and the answers before it."""
    if finding.mistake:
        return Soundness.SLIPPED
    if Fit.WRONG in finding.fits:
        return _judge_slips(finding)
    if finding.fits.count(Fit.RIGHT) == len(finding.fits):
        return Soundness.RIGHT
    follows = Fit.FOLLOWS in finding.fits or Fit.FOLLOWS_ROUNDED in finding.fits
    return Soundness.SLIPPED if follows and finding.ground > Soundness.IMPRECISE else Soundness.IMPRECISE


def settle_doubts(findings: Sequence[Finding], practice: bool) -> None:
    """Take an answer that may be invented for a slip, where the rest shows real work or nothing is at stake."""
    suspects = [finding for finding in findings if finding.soundness >= Soundness.DOUBTFUL]
    counted = [finding for finding in suspects if not finding.set_aside]
    for finding in suspects:
        if practice or finding.set_aside or _is_one_slip_amid_work(finding, counted, findings):
            finding.soundness = Soundness.SLIPPED


def _is_one_slip_amid_work(finding: Finding, suspects: Sequence[Finding], every: Sequence[Finding]) -> bool:
    if finding.soundness is not Soundness.DOUBTFUL:
        return False
    worked = [other for other in every if other.fits and Fit.WRONG not in other.fits]
    numbers = [
        written
        for other in worked
        if not other.key.conclusion
        for written, _ in _entries(other)[0]
        if written not in EASY_VALUES
    ]
    return len(numbers) >= REAL_WORK and len(worked) > 2 * (len(suspects) - 1)


def _entries(finding: Finding) -> tuple[list[tuple[Number, Number]], list[bool]]:
    """List an answer's numbers beside those that were due, and say which are accepted."""
    if pairs := finding.key.kind.coefficients(finding.value, finding.expected):
        return pairs, [written == wanted for written, wanted in pairs]
    if not finding.key.kind.numeric:
        return [], []
    return list(zip(entries(finding.value), entries(finding.expected), strict=True)), finding.accepted


def _judge_slips(finding: Finding) -> Soundness:
    """Allow one slip, or one for every two entries, if they are not to easy values."""
    every, accepted = _entries(finding)
    wrong = [
        Comparison(*pair)
        for pair, good in zip(every, accepted, strict=True)
        if not good and pair[0] is not None
    ]
    allowed = max(1, len(every) // 2)
    if finding.key.conclusion:
        return Soundness.SLIPPED if len(wrong) <= allowed else Soundness.UNSOUND
    if any(entry.is_easy for entry in wrong):
        if len(wrong) == 1:
            # Beside right entries an easy value is a slip like any other; alone, it may be invented.
            return Soundness.SLIPPED if sum(accepted) >= 2 else Soundness.DOUBTFUL
        is_pair = len(wrong) == 2 and not all(entry.is_easy for entry in wrong)
        return Soundness.DOUBTFUL if is_pair and _are_off_alike(*wrong) else Soundness.UNSOUND
    if len(wrong) <= allowed or _causes(wrong) <= allowed:
        return Soundness.SLIPPED
    # One slip deep inside a step, such as an elimination, spoils all its entries but seldom their size.
    is_grounded = any(above.fits for above in finding.ancestors) and finding.ground <= Soundness.IMPRECISE
    is_plausible = is_grounded and 2 * sum(entry.is_plausible for entry in wrong) >= len(wrong)
    is_constrained = len(wrong) == 2 and _are_off_alike(*wrong)
    return Soundness.DOUBTFUL if is_plausible or is_constrained else Soundness.UNSOUND


def _causes(wrong: list[Comparison]) -> int:
    """Count slips, taking as one those entries that a slip in a normaliser or a mean spoils alike."""
    return sum(
        not any(_are_off_alike(entry, other) and not _agree_anyway(entry, other) for other in wrong[:at])
        for at, entry in enumerate(wrong)
    )


def _are_off_alike(first: Comparison, second: Comparison) -> bool:
    """Say whether two entries are off by one factor or one amount."""
    a, x, b, y = map(float, (*first, *second))
    return math.isclose(a * y, b * x, rel_tol=2e-3) or math.isclose(abs(a - x), abs(b - y), rel_tol=2e-3)


def _agree_anyway(first: Comparison, second: Comparison) -> bool:
    """Say whether two entries are twins or round numbers, which are off alike in anyone's answers."""
    a, x, b, y = map(float, (*first, *second))
    return abs(x) == abs(y) or all(round(number, 1) == number for number in (a, x, b, y))
