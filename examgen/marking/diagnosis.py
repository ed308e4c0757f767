"""What an answer is, entry by entry: right, following from earlier answers, imprecise, or a known mistake."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from itertools import filterfalse
from operator import sub
from types import NoneType
from typing import Any

from examgen.authoring.keys import Key
from examgen.exam.problem import ExamPart
from examgen.marking.imprecision import FEWEST, Digits, figures_of
from examgen.marking.marks import Mark
from examgen.marking.target import Target, either
from examgen.marking.working import Working
from solvers.values import entries, floats_of


class Fit(Enum):
    RIGHT = "right"
    FOLLOWS = "follows from earlier answers that are not right"
    ROUNDED = "the key, with too few digits"
    FOLLOWS_ROUNDED = "follows from earlier answers, with too few digits"
    WRONG = "wrong"


class Soundness(IntEnum):
    """From the best ground for later parts to the worst."""

    RIGHT = 0
    IMPRECISE = 1
    SLIPPED = 2
    UNKNOWN = 3
    """Awaiting review; the student has the benefit of the doubt."""
    BLANK = 4
    DOUBTFUL = 5
    """It may be one slip, or invented: unsound unless the rest shows real work."""
    UNSOUND = 6


@dataclass(slots=True)
class Finding:
    """All that the stages of marking learn about one part."""

    part: ExamPart
    typed: str
    ancestors: list["Finding"]
    key: Key = field(init=False)
    """A part that is marked by hand has none."""
    soundness: Soundness = Soundness.RIGHT
    mark: Mark | None = None
    """Set early, if reading the text settles it."""
    value: Any = None
    links: tuple[Any, ...] = ()
    """The values before the last, in a chain such as 11/15 = 0.73."""
    expected: Any = None
    """What the earlier answers lead to."""
    fits: list[Fit] = field(default_factory=list)
    """For each entry. It is empty if there is no value to compare."""
    accepted: list[bool] = field(init=False)
    """Which of the `fits` are not wrong. It is set with them."""
    mistake: str = ""
    set_aside: bool = False

    @property
    def ground(self) -> Soundness:
        """The least sound of the earlier answers that were worked on from."""
        ground = Soundness.RIGHT
        for above in self.ancestors:
            if above.fits and above.soundness > ground:
                ground = above.soundness
        return ground


class Inquiry:
    """An answer of which only the entries `right` match the key. Each stage says whether it has settled it."""

    def __init__(self, finding: Finding, right: list[bool], working: Working) -> None:
        finding.fits = [Fit.RIGHT if good else Fit.WRONG for good in right]
        finding.accepted = right.copy()
        self.finding, self.working, self.ground = finding, working, finding.ground
        self.after_error = self.ground is not Soundness.RIGHT
        self.follows = Fit.FOLLOWS if self.after_error else Fit.RIGHT

    def work_on(self) -> bool:
        finding = self.finding
        self.key = self.working.key(finding.part)
        has_ground = any(above.fits for above in finding.ancestors)
        self.own = self.working.own(self.key, self.after_error) if has_ground else None
        finding.expected = (self.own or self.key).value
        return finding.key.kind.many_answers

    def try_following(self) -> bool:
        finding, own = self.finding, self.own
        return own is not None and _accept(
            finding, self.follows, own.matches(finding.value, finding.accepted)
        )

    def try_routes(self) -> bool:
        finding, own = self.finding, self.own
        value, accepted = finding.value, finding.accepted
        if (self.after_error or not own) and _accept(
            finding, Fit.RIGHT, self.key.matches_by_routes(value, accepted)
        ):
            return True
        return own is not None and _accept(finding, self.follows, own.matches_by_routes(value, accepted))

    def try_mistakes(self) -> bool:
        finding, part = self.finding, self.finding.part
        self.mistakes = _showing(finding, self.working.mistaken(part))
        # The student may have gone on with more digits than they wrote.
        self.from_key = (
            (bool(self.mistakes) or not part.precision.is_usual)
            and self.own is not None
            and self.ground <= Soundness.IMPRECISE
        )
        if self.from_key:
            self.mistakes += _showing(finding, self.working.mistaken(part, from_key=True))
        return _blame(finding, _first_giving(finding, self.mistakes))

    def try_rounding(self) -> bool:
        return _accept_rounded(self.finding, self.key, self.own)

    def try_less_likely_mistakes(self) -> bool:
        finding = self.finding
        # They worked earlier parts again, and made it only then. A choice would fit that by chance.
        if self.from_key and not finding.key.kind.picked:
            redone = _showing(finding, self.working.mistaken(finding.part, from_key=True, redone=True))
            if _blame(finding, _first_giving(finding, redone)):
                return True
            self.mistakes += redone
        rounded = (name for name, target in self.mistakes if _fits_as_written(finding, target))
        return _blame(finding, next(rounded, ""))


def diagnose(inquiries: Sequence[Inquiry]) -> None:
    """Fill in the fits of these answers, and any mistake that each shows."""
    for stage in (
        Inquiry.work_on,
        Inquiry.try_following,
        Inquiry.try_routes,
        Inquiry.try_mistakes,
        Inquiry.try_rounding,
        Inquiry.try_less_likely_mistakes,
    ):
        inquiries = list(filterfalse(stage, inquiries))


def _blame(finding: Finding, mistake: str) -> bool:
    """Put the answer down to this mistake, if one is named."""
    if mistake and any(above.mistake == mistake for above in finding.ancestors):
        # It is carried on from the part in which it has already cost marks.
        finding.expected = finding.value
        _accept(finding, Fit.FOLLOWS, [True] * len(finding.fits))
    else:
        finding.mistake = mistake
    return bool(mistake)


def _first_giving(finding: Finding, mistakes: list[tuple[str, Target]]) -> str:
    for name, target in mistakes:
        if all(target.matches(finding.value, [False] * len(finding.fits))):
            return name
    return ""


def _accept(finding: Finding, fit: Fit, found: list[bool]) -> bool:
    """Give this fit to the entries found that have none yet, and say whether all now have one."""
    accepted = finding.accepted
    if found != accepted:
        for at, is_found in enumerate(found):
            if is_found and not accepted[at]:
                finding.fits[at], accepted[at] = fit, True
    return all(accepted)


def _accept_rounded(finding: Finding, key: Target, own: Target | None) -> bool:
    """Accept the entries that fewer digits explain, and say whether all now have a fit."""
    if "/" in finding.typed and "." not in finding.typed and not finding.links:
        return False  # fractions claim to be exact
    if not finding.key.kind.numeric:
        return _accept_rounded_coefficients(finding)
    digits = Digits(entries(finding.value), finding.accepted)
    ground = finding.ground
    if not any(digits.written) and ground is not Soundness.IMPRECISE:
        return False  # zeros pass for small values only from someone who has been rounding
    follows = Fit.FOLLOWS_ROUNDED if ground > Soundness.IMPRECISE else Fit.ROUNDED
    # After a slip, two digits in the key's band are more likely an estimate than work that went round it.
    may_skip_slip = follows is Fit.ROUNDED or digits.figures > FEWEST
    return (
        _accept(finding, Fit.ROUNDED, digits.rounded_from(entries(_most_like(digits, finding.key))))
        or (own is not None and _accept(finding, follows, own.explains(digits)))
        or (may_skip_slip and _accept(finding, Fit.ROUNDED, key.explains(digits)))
    )


def _most_like(digits: Digits, key: Key) -> Any:
    """Choose, of the values that the teacher accepts, the one of which most entries were written rounded."""
    if not key.leeway.accepted:
        return key.value
    whole = Digits(digits.written)
    return max(key.value, *key.leeway.accepted, key=lambda value: sum(whole.rounded_from(entries(value))))


def _accept_rounded_coefficients(finding: Finding) -> bool:
    """Compare the numbers inside an answer that is marked whole, such as a polynomial."""
    key, precision = finding.key, finding.part.precision
    for target, full, short in (
        (key.value, Fit.RIGHT, Fit.ROUNDED),
        (finding.expected, Fit.FOLLOWS, Fit.FOLLOWS_ROUNDED),
    ):
        if rounding := key.kind.rounding_in(finding.value, target):
            return _accept(finding, full if rounding == "full" else short, [True])
        pairs = key.kind.coefficients(finding.value, target)
        close = [abs(written - wanted) <= key.tolerance(wanted, precision) for written, wanted in pairs]
        rounded = Digits([written for written, _ in pairs]).rounded_from([wanted for _, wanted in pairs])
        if pairs and all(either(close, rounded)):
            return _accept(finding, full if all(close) else short, [True])
    return False


def _showing(finding: Finding, mistakes: list[tuple[str, Target]]) -> list[tuple[str, Target]]:
    """Keep the mistakes that change this part, and lie nearer to the answer than the expected value does."""
    key, expected = finding.key, finding.expected
    if mistakes and key.kind.numeric:
        if NoneType in map(type, entries(finding.value)):
            return []
        written = floats_of(finding.value)
        furthest = _distance(written, expected)
        mistakes = [
            (name, target) for name, target in mistakes if _distance(written, target.value) < furthest
        ]
    return [
        (name, target)
        for name, target in mistakes
        if not all(key.matches(target.value, expected, key.band, finding.part.precision))
    ]


def _distance(written: list[float], target: Any) -> float:
    distance: float = sum(map(abs, map(sub, written, floats_of(target))))
    return distance


def _fits_as_written(finding: Finding, mistaken: Target) -> bool:
    """Say whether the answer is a mistake's value rounded, with too many digits to be so by chance."""
    if not finding.key.kind.numeric:
        return False
    written = entries(finding.value)
    telling = sum(
        figures_of(entry) for entry, good in zip(written, finding.accepted, strict=True) if not good
    )
    return telling > FEWEST and all(Digits(written).rounded_from(entries(mistaken.value)))
