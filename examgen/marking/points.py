"""From what was found about each part to its verdict and points."""

from collections.abc import Sequence

from examgen.exam.settings import Settings
from examgen.marking.diagnosis import Finding, Fit, Soundness
from examgen.marking.imprecision import FEWEST, figures_of
from examgen.marking.marks import Mark, Verdict
from solvers.values import entries

_FOLLOWING = (Fit.FOLLOWS, Fit.FOLLOWS_ROUNDED)
_ROUNDED = (Fit.ROUNDED, Fit.FOLLOWS_ROUNDED)


def marks_of(findings: Sequence[Finding], settings: Settings, practice: bool) -> list[Mark]:
    """Mark each part. The problem's one deduction is taken from the first imprecise entries that count."""
    due = settings.imprecision * sum([finding.part.points for finding in findings])
    marks = []
    for finding in findings:
        if finding.mark:
            marks.append(finding.mark)
            continue
        if finding.expected is finding.key.value and _is_plainly_right(finding):
            marks.append(Mark(finding.part.id, finding.typed, "right", round(float(finding.part.points), 4)))
            continue
        weakest = _weakest(finding)
        fits = finding.fits if practice else _earning(finding, weakest, findings)
        worths = _worths(finding, fits, settings.follow_through)
        mark = _mark(finding, weakest, fits, sum(worths))
        if finding.key.conclusion and mark.points and settings.conclusions_need_working and not practice:
            mark = _with_working(mark, finding.ancestors)
        if mark.points and not finding.set_aside and _has_rounded(fits):
            at_stake = sum(worth for worth, fit in zip(worths, fits, strict=True) if fit in _ROUNDED)
            mark.deduction = round(min(due, at_stake), 4)
            mark.points = round(mark.points - mark.deduction, 4)
            due = max(due - mark.deduction, 0)
        marks.append(mark)
    return marks


def _is_plainly_right(finding: Finding) -> bool:
    """Say whether it earns its points whatever else was written."""
    return finding.soundness is Soundness.RIGHT and not finding.key.conclusion


def _has_rounded(fits: list[Fit]) -> bool:
    return Fit.ROUNDED in fits or Fit.FOLLOWS_ROUNDED in fits


def _weakest(finding: Finding) -> Finding | None:
    """Find the earlier part that keeps this one from being followed through, if one does."""
    unsound = [above for above in finding.ancestors if above.soundness >= Soundness.DOUBTFUL]
    return max(unsound, key=lambda above: above.soundness) if unsound else None


def _stands_alone(finding: Finding, every: Sequence[Finding]) -> bool:
    """Say whether the problem's other calculations were tried, and most of each is wrong."""
    others = [
        other.fits
        for other in every
        if other is not finding and other.fits and other.key.kind.numeric and not other.key.conclusion
    ]
    return bool(others) and all(2 * fits.count(Fit.WRONG) > len(fits) for fits in others)


def _earning(finding: Finding, weakest: Finding | None, every: Sequence[Finding]) -> list[Fit]:
    """Strike out entries that may be luck: mere zeros, what follows from unsound work, and short estimates."""
    fits = finding.fits
    if Fit.WRONG in fits and finding.key.kind.numeric and not any(entries(finding.value)):
        return [Fit.WRONG] * len(fits)
    if weakest:
        fits = [Fit.WRONG if fit in _FOLLOWING else fit for fit in fits]
        if Fit.WRONG in fits and finding.key.kind.numeric:
            earning = (e for fit, e in zip(fits, entries(finding.value), strict=True) if fit is not Fit.WRONG)
            fits = fits if any(earning) else [Fit.WRONG] * len(fits)
    if not _has_rounded(fits):
        return fits
    slips = fits.count(Fit.WRONG)
    is_backed = finding.ground <= Soundness.IMPRECISE and not (slips and _stands_alone(finding, every))
    slips_allowed = max(1, len(fits) // 4) if is_backed else 0
    if finding.key.kind.numeric and (weakest or slips > slips_allowed):
        pairs = zip(fits, entries(finding.value), strict=True)
        fits = [Fit.WRONG if fit in _ROUNDED and figures_of(entry) <= FEWEST else fit for fit, entry in pairs]
    return fits


def _worths(finding: Finding, fits: list[Fit], follow_through: float) -> list[float]:
    each = following = finding.part.points / len(fits)
    if follow_through < 1 and any(
        Fit.WRONG in above.fits and not above.set_aside for above in finding.ancestors
    ):
        following = each * follow_through
    return [0 if fit is Fit.WRONG else following if fit in _FOLLOWING else each for fit in fits]


def _verdict(fits: list[Fit]) -> Verdict:
    if Fit.WRONG in fits:
        return "wrong" if fits.count(Fit.WRONG) == len(fits) else "partial"
    if _has_rounded(fits):
        return "imprecise"
    return "follow-through" if Fit.FOLLOWS in fits else "right"


def _mark(finding: Finding, weakest: Finding | None, fits: list[Fit], points: float) -> Mark:
    key = finding.key
    mark = Mark(finding.part.id, finding.typed, _verdict(fits), round(points, 4))
    mark.wrong_entries = [index for index, fit in enumerate(fits) if fit is Fit.WRONG]
    if mark.verdict == "wrong" and (credit := key.kind.partial_credit(key, finding.value)):
        mark.verdict, mark.points = "partial", round(finding.part.points * credit, 4)
    if finding.mistake:
        mark.reason, mark.detail = "mistake", finding.mistake
    elif weakest and any(fit in _FOLLOWING for fit in finding.fits):
        mark.reason, mark.detail = "unsound", weakest.part.id
        mark.review = weakest.soundness is Soundness.DOUBTFUL and Fit.WRONG not in finding.fits
    if not weakest and finding.ground > Soundness.IMPRECISE and finding.expected != key.value:
        mark.expected = key.kind.typed(key, finding.expected)
    return mark


def _with_working(mark: Mark, ancestors: Sequence[Finding]) -> Mark:
    """Let a conclusion score only if the parts that lead to it are answered and sound."""
    needed = [above for above in ancestors if not above.set_aside]
    for above in needed:
        if above.soundness >= Soundness.BLANK:
            # Mostly right working suggests an honest gap rather than a guess.
            right = sum(other.soundness <= Soundness.IMPRECISE for other in needed)
            review = 2 * right >= len(needed)
            return Mark(mark.part, mark.typed, "wrong", 0, "unsupported", above.part.id, review)
    # With no working that could be read, it may be a guess.
    mark.review |= bool(needed) and all(
        above.soundness is Soundness.UNKNOWN and not above.part.kind.by_hand for above in needed
    )
    return mark
