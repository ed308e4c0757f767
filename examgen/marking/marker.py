"""Marks one problem: against the key, against the student's own earlier answers, and against known mistakes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from examgen.answers import Reading, is_date_serial, links_agree, read, show
from examgen.authoring import ProblemType
from examgen.authoring.drawing import WIDEST_BAND, WIDEST_BAND_AT_ZERO
from examgen.authoring.keys import NUMERIC, Key, Variant
from examgen.authoring.rounding import UNDEFINED, bands
from examgen.exam.exam import Exam, ExamPart, ExamProblem
from examgen.marking.marks import Mark
from examgen.marking.soundness import Soundness, is_coarse, judge
from solvers.graph import Solution
from solvers.values import entries, shape, shaped_like

NEAR_MISS = 0.05  # within this share of a recomputed value, it is worth working out that value's own band


def mark_problem(
    exam: Exam, problem: ExamProblem, variant: Variant, answers: Mapping[str, str]
) -> list[Mark]:
    """`answers` holds typed text by part id. A part that it lacks is missing, which is not blank."""
    marker = _Marker(exam, problem, variant)
    marks: dict[str, Mark] = {}
    for index, ancestors in _plan(problem.type, tuple(part.name for part in problem.parts)):
        part = problem.parts[index]
        marks[part.id] = marker.mark(part, answers.get(part.id), [problem.parts[i] for i in ancestors])
    return [marks[part.id] for part in problem.parts]


def read_answer(exam: Exam, problem: ExamProblem, part: ExamPart, key: Key, typed: str) -> Reading:
    """How the marker reads a text. It uses the key's kind, choices and variables, never its value."""
    assert key.kind != "manual"
    choices = None
    if key.kind == "label":
        term = problem.type.wording(exam.settings.language, exam.templates).term
        choices = {choice: [term(choice)] for choice in key.choices}
    return read(
        typed,
        key.kind,
        variables=key.value.variables if key.kind == "expression" else (),
        choices=choices,
        decimal_mark=exam.settings.decimal_mark,
        evaluated=part.precision.evaluated,
    )


@cache
def _plan(kind: ProblemType, names: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    """Each part after those that it rests on, with their positions."""
    above = [kind.graph.ancestors.get(name, frozenset()) for name in names]
    order = sorted(range(len(names)), key=lambda index: len(above[index]))
    return [(index, [other for other in order if names[other] in above[index]]) for index in order]


class _Marker:
    """Takes a problem's parts in order, keeping the values that the student works with."""

    def __init__(self, exam: Exam, problem: ExamProblem, variant: Variant) -> None:
        self.exam = exam
        self.problem = problem
        self.variant = variant
        self.written: dict[str, Any] = {}
        self.standing: dict[str, Soundness] = {}
        self._working: Solution | None = None

    def mark(self, part: ExamPart, typed: str | None, ancestors: Sequence[ExamPart]) -> Mark:
        self.standing[part.name] = Soundness.UNKNOWN
        if part.kind == "manual":
            return Mark(part.id, typed or "", "unreadable", reason="by-hand", review=True)
        if typed is None:
            return Mark(part.id, "", "unreadable", reason="missing", review=True)
        key = self.variant.keys[part.name]
        reading = read_answer(self.exam, self.problem, part, key, typed)
        if reading.status == "blank":
            self.standing[part.name] = Soundness.BLANK
            return Mark(part.id, typed, "blank")
        if reading.status == "unreadable":
            return Mark(part.id, typed, "unreadable", reason="doubt", detail=reading.doubt, review=True)
        if reading.status == "unevaluated":
            self.standing[part.name] = Soundness.SLIPPED
            self._remember(part, key, _comparable(reading.value, key), key.value)
            return Mark(part.id, typed, "wrong", reason="unevaluated")
        if key.kind == "number" and is_date_serial(reading.value, key.value):
            return Mark(part.id, typed, "unreadable", reason="doubt", detail="date", review=True)
        mark = self._compare(part, key, typed, _comparable(reading.value, key), ancestors)
        if reading.earlier and not self._links_agree(part, key, reading, mark):
            return Mark(part.id, typed, "unreadable", reason="doubt", detail="chain", review=True)
        if key.conclusion and mark.points and self.exam.settings.conclusions_need_working:
            self._require_working(mark, ancestors)
        return mark

    def _compare(
        self, part: ExamPart, key: Key, typed: str, value: Any, ancestors: Sequence[ExamPart]
    ) -> Mark:
        if value is None:
            self.standing[part.name] = Soundness.UNSOUND
            misshapen = key.kind in NUMERIC
            return Mark(part.id, typed, "wrong", reason="shape" if misshapen else "")
        right = key.matches(value, key.value, key.band, part.precision)
        if all(right):
            self.standing[part.name] = Soundness.RIGHT
            self._remember(part, key, value, key.value)
            return Mark(part.id, typed, "right", part.points)

        mark = Mark(part.id, typed, "wrong")
        answered = [above for above in ancestors if above.name in self.written]
        weakest = max(ancestors, key=lambda above: self.standing[above.name], default=None)
        unsound = weakest is not None and self.standing[weakest.name] >= Soundness.DOUBTFUL
        slipped = any(self.standing[above.name] != Soundness.RIGHT for above in answered)
        expected, accepted = key.value, right
        if any(self.written[above.name] != self.variant.keys[above.name].value for above in answered):
            with suppress(*UNDEFINED):
                own = _comparable(self._work()[part.name], key)
                if own is not None:
                    near = self._near(self._work(), part, key, value, own)
                    expected, accepted = own, [a or b for a, b in zip(right, near, strict=True)]
        followed = sum(accepted) - sum(right)
        if unsound and followed:
            assert weakest
            mark.reason, mark.detail = "unsound", weakest.id
            mark.review = self.standing[weakest.name] == Soundness.DOUBTFUL and all(accepted)
        earned = right if unsound else accepted
        share = self.exam.settings.follow_through if slipped else 1
        mark.points = round(part.points * (sum(right) + (0 if unsound else share * followed)) / len(right), 4)
        mark.verdict = (
            ("follow-through" if slipped else "right")
            if all(earned)
            else "partial"
            if any(earned)
            else "wrong"
        )
        if slipped and not unsound and expected is not key.value:
            mark.expected = show(expected)

        standing = judge(key, value, expected, accepted) if slipped or not all(accepted) else Soundness.RIGHT
        if not all(accepted):
            if mistake := self._known_mistake(part, key, value):
                mark.reason, mark.detail, standing = "mistake", mistake, Soundness.SLIPPED
            elif is_coarse(key, value, expected, accepted):
                mark.reason, mark.detail, standing = "coarse", "", Soundness.SLIPPED
        self.standing[part.name] = standing
        self._remember(part, key, value, expected)
        return mark

    def _require_working(self, mark: Mark, ancestors: Sequence[ExamPart]) -> None:
        standings = [self.standing[above.name] for above in ancestors]
        for above, standing in zip(ancestors, standings, strict=True):
            if standing == Soundness.BLANK or standing >= Soundness.DOUBTFUL:
                mark.verdict, mark.points, mark.reason, mark.detail = "wrong", 0, "unsupported", above.id
                # Mostly right working suggests an honest gap rather than a guess.
                mark.review = 2 * standings.count(Soundness.RIGHT) >= len(standings)
                return

    def _links_agree(self, part: ExamPart, key: Key, reading: Reading, mark: Mark) -> bool:
        target = self.written[part.name] if mark.verdict == "follow-through" else key.value

        def accepts(link: Any) -> bool:
            value = _comparable(link, key)
            return value is not None and all(key.matches(value, target, key.band, part.precision))

        return links_agree(reading, accepts)

    def _remember(self, part: ExamPart, key: Key, value: Any, computed: Any) -> None:
        if value is None:
            return
        if key.kind in NUMERIC:
            pairs = zip(entries(value), entries(computed), strict=True)
            flat = [c if v is None else int(v) if type(c) is int and v == int(v) else v for v, c in pairs]
            value = shaped_like(value, flat)
        self.written[part.name] = value
        if self._working is not None:
            self._working = self._working.changed(part.name, value)

    def _work(self) -> Solution:
        """Made late, since a right answer needs no solver."""
        if self._working is None:
            kind = self.problem.type
            self._working = kind.solve(kind.given.model_validate(self.variant.given))
            self._working.update(self.written)
        return self._working

    def _near(self, working: Solution, part: ExamPart, key: Key, value: Any, target: Any) -> list[bool]:
        """Against a recomputed value: first with the key's band, and only after a near miss with its own."""
        if key.kind not in NUMERIC:
            return [value == target]
        sizes = [abs(float(entry)) for entry in entries(target)]
        borrowed = [min(band, WIDEST_BAND * size) for band, size in zip(key.band, sizes, strict=True)]
        close = key.matches(value, target, borrowed, part.precision)
        if all(close) or key.exact:
            return close
        reach = [
            NEAR_MISS * size + max(band, WIDEST_BAND_AT_ZERO)
            for band, size in zip(key.band, sizes, strict=True)
        ]
        if key.matches(value, target, reach, part.precision) == close:
            return close
        roundings = {p.name: p.precision.rounding for p in self.problem.parts if p.name in self.written}
        own = bands(working, self.variant.keys, [part.name], roundings)[part.name]
        return key.matches(value, target, list(map(max, borrowed, map(min, own, reach))), part.precision)

    def _known_mistake(self, part: ExamPart, key: Key, value: Any) -> str:
        kind = self.problem.type
        # A mistake further back than an answered part would have shown there.
        within_reach = kind.graph.reach(part.name, frozenset(self.written))
        for name, (replaces, step) in kind.mistakes.items():
            with suppress(*UNDEFINED):
                wrong = self._work().call(step) if replaces in within_reach else None
                if wrong is not None:
                    working = self._work().changed(replaces, wrong, keep=self.written)
                    target = _comparable(working[part.name], key)
                    if target is not None and all(self._near(working, part, key, value, target)):
                        return name
        return ""


def _comparable(value: Any, key: Key) -> Any:
    """The value in the key's form, or None if it has another shape or is no polynomial."""
    if hasattr(value, "polynomial"):
        return value.polynomial()
    return value if shape(value) == shape(key.value) else None
