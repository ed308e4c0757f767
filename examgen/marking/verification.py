"""Sweeps one problem over many seeds for all that a teacher takes on trust."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from examgen.authoring.drawing import effort, stream
from examgen.authoring.keys import Variant
from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.authoring.reproducing import unreproduced
from examgen.errors import ExamgenError, blame
from examgen.exam.exam import Exam
from examgen.exam.issuing import OutOfVariants, Taken, draw_distinct
from examgen.marking.marker import mark_problem
from examgen.marking.marks import Mark
from examgen.marking.simulation import Answers, Simulator

EFFORT_LIMIT = 0.15
BALANCE_LIMIT = 0.1
MOST_FOR = {
    "zeros": 0.1,
    "ones": 0.1,
    "random values": 0.1,
    "estimates": 0.15,
    "invented values": 0.25,
    "a copied sheet": 0.25,
}
_UGLY_MATH = re.compile(
    r"[+-]\s*[+-]\s*[\d\\]|(?<![\w.^{}\\])1 ?(?:[a-z]\b|\\(?:alpha|beta|lambda|theta))|\\times\s*-"
)
_MATH = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
_TEXT_IN_MATH = re.compile(r"\\text\{[^}]*\}")


@dataclass
class Verification:
    type: str
    seeds: int
    faults: list[str] = field(default_factory=list)
    problem: int = 1
    """Its number in the exam file."""
    is_exhausted: bool = False
    """The seeds have covered every variant that there is."""
    distinct_answers: int = 0
    effort: tuple[float, float, float] = (0, 0, 0)
    """Least, median and most digits written."""
    balance: dict[str, float] = field(default_factory=dict)
    """For each part with two choices, the share of variants whose key is the first."""
    scores: dict[str, float] = field(default_factory=dict)
    """The mean share of the points for each sort of student who does not do the work."""
    named_mistakes: set[str] = field(default_factory=set)


class Sweep:
    """Checks one problem's variants, one seed at a time, and then all of them together."""

    def __init__(self, exam: Exam, languages: Sequence[str], number: int = 1) -> None:
        self.exam = exam
        self.problem = exam.problems[number - 1]
        self.languages = languages
        self.is_usual = all(part.precision.is_usual for part in self.problem.parts)
        self.result = Verification(self.problem.type.name, 0, problem=number)
        self.taken = Taken()
        self.previous: Answers | None = None
        self.standalone: set[str] = set()
        self.efforts: dict[int, int] = {}
        self.first_choices: Counter[str] = Counter()
        self.scores: dict[str, list[float]] = defaultdict(list)

    def add(self, seed: int) -> Variant | None:
        self.result.seeds += 1
        try:
            variant = draw_distinct(self.exam, self.problem, ("verify", seed), self.taken)
            simulator = Simulator(self.problem, variant, stream("simulate", seed))
            parts = self.problem.type.parts_of(simulator.solution)
            self.efforts[seed] = effort(simulator.solution, parts)
            self.standalone |= {part.name for part in parts if part.standalone}
            for name, key in variant.keys.items():
                if key.kind.boxes is Boxes.TICK_ONE and len(key.choices) == 2:
                    self.first_choices[name] += str(key.value) == key.choices[0]
            self._check_wording(variant)
            self._check_careful(simulator, variant)
            self._check_slips(simulator, variant)
            self._check_mistakes(simulator, variant)
            self._score_dishonest(simulator, variant)
        except OutOfVariants:
            self.result.seeds, self.result.is_exhausted = self.result.seeds - 1, True
            return None
        except Exception as error:
            self.result.faults.append(f"seed {seed}: {blame(error, [self.problem.type.source])}")
            return None
        return variant

    def finish(self) -> Verification:
        result, count = self.result, len(self.efforts)
        if not count:
            return result
        result.distinct_answers = len(self.taken.answers)
        self._check_effort()
        self._check_balance()
        self._check_dishonest_scores()
        self._check_choices_need_working()
        return result

    def _check_effort(self) -> None:
        result, count = self.result, len(self.efforts)
        median = statistics.median(self.efforts.values())
        result.effort = (min(self.efforts.values()), median, max(self.efforts.values()))
        for seed, digits in self.efforts.items():
            # A small sample's median is itself uncertain.
            if (
                abs(digits - median) > (EFFORT_LIMIT + 1 / count) * median
                and not self.problem.type.combinations
            ):
                result.faults.append(f"seed {seed}: {digits} digits to write, against a median of {median:g}")

    def _check_balance(self) -> None:
        result, count = self.result, len(self.efforts)
        for name, times in self.first_choices.items():
            share = result.balance[name] = times / count
            if abs(share - 0.5) > max(BALANCE_LIMIT, 1.7 / math.sqrt(count)):
                result.faults.append(f"the key of {name} is its first choice in {share:.0%} of variants")

    def _check_dishonest_scores(self) -> None:
        result, count = self.result, len(self.efforts)
        for student, shares in self.scores.items():
            mean = result.scores[student] = statistics.fmean(shares)
            if (
                mean - 2 * statistics.pstdev(shares) / math.sqrt(len(shares)) > MOST_FOR[student]
                and count > 5
                # In a teacher's narrow ranges, two digits of the right size often are the key, rounded.
                and not (student == "estimates" and self.problem.type.combinations)
            ):
                result.faults.append(
                    f"a student with {student} scores {mean:.0%}, over {MOST_FOR[student]:.0%}"
                )

    def _check_choices_need_working(self) -> None:
        numeric = {part.name for part in self.problem.parts if not (part.kind.picked or part.kind.by_hand)}
        for part in self.problem.parts:
            needs_working = part.kind.picked and part.name not in self.standalone
            if needs_working and numeric.isdisjoint(self.problem.type.graph.ancestors[part.name]):
                self.result.faults.append(f"{part.name} rests on no numeric part, so it can be guessed")

    def _check_wording(self, variant: Variant) -> None:
        for language in self.languages:
            narration = self.exam.narrate(self.problem, variant, language)
            texts = [narration.title(), narration.question()]
            texts += [
                text for name in narration.parts for text in (narration.prompt(name), narration.working(name))
            ]
            texts += map(narration.feedback, self.problem.type.mistakes)
            texts += [*map(narration.hint, narration.parts), *(item.text for item in narration.rubric())]
            for fault in unreproduced("\n".join(texts)):
                raise ExamgenError(fault)
            closed_book = Narration(narration.problem, narration.wording, variant.given, formulas=False)
            texts += [closed_book.question(), *map(closed_book.prompt, closed_book.parts)]
            for formula in _MATH.findall("\n".join(texts)):
                if ugly := _UGLY_MATH.search(_TEXT_IN_MATH.sub("T", formula)):
                    raise ExamgenError(f"no one writes {ugly[0]!r}, as in {formula[:200]}")

    def _losses(self, variant: Variant, answers: Answers) -> list[Mark]:
        marks = zip(mark_problem(self.exam, self.problem, variant, answers), self.problem.parts, strict=True)
        return [mark for mark, part in marks if not part.kind.by_hand and mark.points < part.points]

    def _check_careful(self, simulator: Simulator, variant: Variant) -> None:
        careful = {
            "types the key": simulator.exact(),
            "rounds": simulator.rounding(),
            "mixes": simulator.rounding(0.5),
        }
        routes = [(f"takes the route {name}", answers) for name, answers in simulator.by_routes()]
        for student, answers in (*careful.items(), *routes):
            if lost := self._losses(variant, answers):
                raise ExamgenError(f"a student who {student} loses marks: {lost[0]}")

    def _check_slips(self, simulator: Simulator, variant: Variant) -> None:
        for part in simulator.parts:
            if slipped := simulator.slipping(part):
                lost = self._losses(variant, slipped)
                least = part.points * (1 - 1 / math.prod(part.shape)) - 1e-3
                if [m.part for m in lost] != [part.id] or lost[0].points < least:
                    raise ExamgenError(
                        f"one slip in {part.name} ({slipped[part.id]}) should cost that entry alone: {lost}"
                    )

    def _check_mistakes(self, simulator: Simulator, variant: Variant) -> None:
        for name in self.problem.type.mistakes:
            mistaken = simulator.mistaken(name)
            if mistaken and (lost := [m for m in self._losses(variant, mistaken) if m.verdict != "blank"]):
                named = {m.detail for m in lost if m.reason == "mistake"}
                # With few digits asked for, a mistake may be no further off than rounding is.
                shown = [m for m in lost if self.is_usual or m.verdict != "imprecise"]
                if not named and any(m.reason != "shape" for m in shown):
                    raise ExamgenError(f"the mistake {name} is not recognised: {lost[0]}")
                self.result.named_mistakes |= named

    def _score_dishonest(self, simulator: Simulator, variant: Variant) -> None:
        students = [
            ("zeros", simulator.guessing(lambda: Fraction(0))),
            ("ones", simulator.guessing(lambda: Fraction(1))),
            ("random values", simulator.guessing(lambda: Fraction(simulator.rng.randint(-999, 999), 100))),
            # Two digits are no estimate on a paper that asks for no more.
            *([("estimates", simulator.estimating())] if self.is_usual else []),
            ("invented values", simulator.inventing(simulator.rng.choice((0, 1, None)))),
            *([("a copied sheet", self.previous)] if self.previous else []),
        ]
        self.previous = simulator.exact()
        for student, answers in students:
            points = sum(mark.points for mark in mark_problem(self.exam, self.problem, variant, answers))
            self.scores[student].append(points / self.problem.points)
