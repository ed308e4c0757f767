"""The exam office's analysis form (试卷分析表), as tables for a workbook and for the class report."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from examgen.analysis.breakdown import Breakdown, Tallies, Tally, measures, reaches
from examgen.exam.exam import Exam
from examgen.results.result import Result
from examgen.scores import rounded_score
from examgen.text import restore
from examgen.wording import page

FormLine = list[str | float | None]


class FormTable(NamedTuple):
    title: str
    rows: list[FormLine]
    """The first is the header."""


def analysis_form(exam: Exam, results: Sequence[Result]) -> list[FormTable]:
    """Make the form's tables from the results that count. A class in which no one has a mark has none."""
    form = _Form(exam, results)
    if not form.marked:
        return []
    parts = form.breakdown
    tables = {
        "overview": list(form.overview()),
        "bands": list(form.bands()),
        "sections": list(form.measured(parts.sections, parts.by_section)),
        "problems": list(form.measured(parts.problems, parts.by_problem)),
        "outcomes": list(form.measured(parts.outcomes, parts.by_outcome)),
    }
    return [
        FormTable(form.say(name), [list(form.say(f"{name} columns").split(" | ")), *rows])
        for name, rows in tables.items()
        if rows
    ]


def _percent(share: float) -> float:
    return rounded_score(100 * share)


class _Form:
    def __init__(self, exam: Exam, results: Sequence[Result]) -> None:
        self.settings, self.results = exam.settings, results
        self.marked = [result for result in results if result.status == "marked"]
        self.totals = [Tally(rounded_score(result.score or 0), result.out_of) for result in self.marked]
        self.scores = [total.earned for total in self.totals]
        self.breakdown = Breakdown(exam)
        self.words = page("analysis", exam.settings.language, exam.templates)

    def say(self, section: str) -> str:
        return restore(self.words(section)).strip()

    def overview(self) -> Iterator[FormLine]:
        settings, scores = self.settings, self.scores
        whole = measures(self.totals, scores, settings.pass_mark)
        statuses = Counter(result.status for result in self.results)
        facts: dict[str, str | float | None] = {
            "exam": settings.title,
            "course": settings.course or None,
            "date": str(settings.date) or None,
            "enrolled": len(self.results),
            "marked": len(scores),
            "absent": statuses["absent"] + statuses["blank"],
            "excused": statuses["excused"],
            "pending": sum(len(result.pending) for result in self.marked) or None,
            "out of": whole.out_of,
            "mean": whole.mean,
            "median": statistics.median(scores),
            "highest": max(scores),
            "lowest": min(scores),
            "spread": statistics.pstdev(scores),
            "pass mark": settings.pass_mark,
            "pass rate": _percent(whole.passing),
            "difficulty": whole.share,
            "discrimination": whole.discrimination,
        }
        for name, value in facts.items():
            if value is not None:
                yield [self.words.term(name), value if isinstance(value, str) else rounded_score(value)]

    def bands(self) -> Iterator[FormLine]:
        floors = sorted({*self.settings.grade_bands, 0}, reverse=True)
        counts = Counter(next(floor for floor in floors if reaches(t.share, floor)) for t in self.totals)
        for ceiling, floor in zip([None, *floors], floors, strict=False):
            if ceiling is None:
                band = f"≥ {floor:g}"
            elif floor:
                band = f"{floor:g} – < {ceiling:g}"
            else:
                band = f"< {ceiling:g}"
            yield [band, counts[floor], _percent(counts[floor] / len(self.totals))]

    def measured(self, groups: Sequence[str], tallies_of: Callable[[Result], Tallies]) -> Iterator[FormLine]:
        tallied = list(map(tallies_of, self.marked)) if groups else []
        for group in groups:
            # With a pool, an outcome may not be on every paper.
            had = [
                (own[group], score) for own, score in zip(tallied, self.scores, strict=True) if group in own
            ]
            if had:
                found = measures(
                    [tally for tally, _ in had], [score for _, score in had], self.settings.pass_mark
                )
                numbers = (None if value is None else rounded_score(value) for value in found[:4])
                yield [group or "–", *numbers, _percent(found.passing)]
