"""The class report."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from examgen import figures
from examgen.analysis.items import analyse, choices_made
from examgen.exam.problem import ExamPart
from examgen.exam.revision import own_keys
from examgen.pages.graded.analysis_form import FormTable, analysis_form
from examgen.pages.graded.explanation import awaiting_review
from examgen.pages.graded.shown_answers import shown
from examgen.record import papers
from examgen.record.connection import Record
from examgen.results.result import Result, counted
from examgen.results.words import to_review
from examgen.scores import score_text
from examgen.typeset.figures.diagrams import draw
from examgen.typeset.markdown import inline, parse
from examgen.typeset.model import Block, Document, Heading, Paragraph, Picture, Table, Text
from examgen.wording import page

BARS = 10
MOST_LABELS = 6
MOST_MISTAKES = 12
MOST_PENDING = 200
LONGEST_QUOTED = 45  # characters


def report_document(
    record: Record, results: Sequence[Result], by: str = "", form: Sequence[FormTable] = ()
) -> Document:
    """Make the class report.

    `by` names a column of the roster to group by, in place of `group_by`. `form` is the analysis form, if at hand.
    """
    group_by = record.exam.settings.group_by
    if group_by and not by:
        by = papers.roster_column(record, group_by)
    report = _Report(record, results)
    title = f"{record.exam.settings.title} · {report.words('heading')}"
    blocks: list[Block] = [Heading([title], 0), *report.summary()]
    if report.analysis.scores:
        blocks += [*report.distribution(), *(report.groups(by) if by else ()), *report.mistakes()]
        blocks += [*report.flags(), *report.pending(), *report.items(), *report.choices()]
        for table in form or analysis_form(record.exam, report.counted):
            blocks += _form_blocks(table)
    return Document(blocks, title, record.exam.settings.language)


class _Report:
    def __init__(self, record: Record, results: Sequence[Result]) -> None:
        self.record = record
        self.exam = record.exam
        self.results = results
        self.counted = counted(self.exam, results)
        self.analysis = analyse(self.exam, self.counted)
        self.words = page("report", self.exam.settings.language, self.exam.templates)
        self.axes = self.words("axes").split(" | ")

    def summary(self) -> list[Block]:
        counts = Counter(result.status for result in self.counted)
        values: dict[str, object] = {
            status: counts[status] for status in ("marked", "blank", "absent", "excused")
        }
        if scores := self.analysis.scores:
            values |= zip(("mean", "median", "lowest", "highest"), _location(scores), strict=True)
            values |= {
                "spread": score_text(statistics.pstdev(scores)),
                "out_of": score_text(self.results[0].out_of),
            }
        return parse(self.words("summary", **values, reliability=_two_places(self.analysis.reliability)))

    def distribution(self) -> list[Block]:
        width = (self.results[0].out_of or 1) / BARS
        counts = Counter(min(math.floor(score / width + 1e-9), BARS - 1) for score in self.analysis.scores)
        bars: list[figures.Layer] = []
        for bar, count in counts.items():
            corners = [
                (bar * width, 0),
                (bar * width, count),
                ((bar + 1) * width, count),
                ((bar + 1) * width, 0),
            ]
            bars += [figures.Region(corners), figures.Curve(corners)]
        plot = figures.Plot(
            bars, self.axes[0], self.axes[1], (0, BARS * width), (0, max(5, 1.1 * max(counts.values())))
        )
        return [self._heading("distribution"), Picture(draw(plot, str))]

    def groups(self, column: str) -> list[Block]:
        scores = defaultdict(list)
        for result in self.counted:
            if result.status == "marked":
                scores[result.student.columns.get(column, "")].append(result.score or 0)
        rows = ([group, str(len(own)), *_location(own)] for group, own in sorted(scores.items()))
        return [self._heading("groups", column=column), self._table("group columns", rows)]

    def items(self) -> list[Block]:
        items = self.analysis.items
        placed = [item for item in items if item.facility is not None and item.discrimination is not None]
        # Only the parts worth a second look are named, or the labels would cover each other.
        named = sorted(placed, key=lambda i: min(i.facility or 0, i.discrimination or 0))[:MOST_LABELS]
        labels = [item.part.id if item in named else "" for item in placed]
        points = figures.Points([(i.facility, i.discrimination) for i in placed], labels=labels)
        lowest = min([0, *(item.discrimination or 0 for item in placed)])
        layers: list[figures.Layer] = [figures.Line(0, 1, -0.2, "dashed"), points]
        plot = figures.Plot(layers, self.axes[2], self.axes[3], (0, 1.05), (lowest - 0.05, 1.05))
        rows: Iterable[list[str | Text]] = (
            [
                *(item.part.id, self._asks_for(item.part), score_text(item.part.points)),
                *("" if item.facility is None else f"{item.facility:.0%}", _two_places(item.discrimination)),
                *(
                    str(item.verdicts[verdict])
                    for verdict in ("right", "imprecise", "follow-through", "blank")
                ),
            ]
            for item in items
        )
        return [
            self._heading("items"),
            *parse(self.words("items note")),
            Picture(draw(plot, str)),
            self._table("item columns", rows),
        ]

    def _asks_for(self, part: ExamPart) -> str | Text:
        problem = self.exam.questions[part.id][0]
        return _opening(problem.pinned.given["text"]) if problem.pinned and problem.forms else part.name

    def choices(self) -> list[Block]:
        """Show how many ticked each choice, right or wrong."""
        made = choices_made(self.exam, self.counted, partial(papers.variants, self.record))
        rows: list[list[str | Text]] = []
        for item in (item for item in self.analysis.items if item.part.id in made):
            key = own_keys(self.exam.questions[item.part.id][0])[item.part.name]
            right = {letter for value in (key.value, *key.leeway.accepted) for letter in value}
            for letter, text in zip(key.choices, key.texts, strict=True):
                count = made[item.part.id][letter]
                rows.append(
                    [
                        item.part.id if letter == key.choices[0] else "",
                        [f"{letter}. ", *_opening(text)],
                        self.words("right choice") if letter in right else "",
                        str(count),
                        f"{count / item.verdicts.total():.0%}",
                    ]
                )
        if not rows:
            return []
        return [
            self._heading("choices"),
            *parse(self.words("choices note")),
            self._table("choice columns", rows),
        ]

    def mistakes(self) -> list[Block]:
        variants = papers.variants(self.record, self.results[0].paper)
        rows: list[list[str | Text]] = []
        for (problem_number, name), count in self.analysis.mistakes.most_common(MOST_MISTAKES):
            problem = self.exam.problems[problem_number - 1]
            narration = self.exam.narrate(problem, variants[problem_number - 1])
            words = inline(narration.feedback(name)) if name in problem.type.mistakes else name
            rows.append([[f"{problem_number}. ", *inline(narration.title())], str(count), words])
        return [self._heading("mistakes"), self._table("mistake columns", rows)]

    def flags(self) -> list[Block]:
        rows: list[list[str | Text]] = [
            [
                _who(result),
                inline(
                    self.words(f"flag {flag.kind}", classmate=flag.classmate, parts=", ".join(flag.parts))
                ),
            ]
            for result in self.results
            for flag in result.flags
        ]
        note = parse(self.words("flags note")) if rows else []
        return [self._heading("flags"), *note, self._table("flag columns", rows)]

    def pending(self) -> list[Block]:
        rows: list[list[str | Text]] = [
            [
                f"{_who(result)} +{writers - 1}" if writers > 1 else _who(result),
                item.part.id,
                shown(item.mark.typed),
                item.key,
                inline(item.why),
            ]
            for result, item, writers in islice(awaiting_review(self.record, self.results), MOST_PENDING)
        ]
        more = sum(1 for _ in to_review(self.results)) - len(rows)
        rest = parse(self.words("more", count=more)) if more else []
        return [self._heading("review"), self._table("review columns", rows), *rest]

    def _heading(self, section: str, **values: object) -> Heading:
        return Heading(inline(self.words(section, **values)))

    def _table(self, columns: str, rows: Iterable[Sequence[str | Text]]) -> Block:
        body: list[list[Text]] = [[[cell] if isinstance(cell, str) else cell for cell in row] for row in rows]
        header: list[Text] = [[title] for title in self.words(columns).split(" | ")]
        return (
            Table([header, *body], ["left"] * len(header), align="left")
            if body
            else Paragraph([self.words("nothing")])
        )


def _form_blocks(table: FormTable) -> list[Block]:
    cells: list[list[Text]] = [[[_form_text(cell)] for cell in row] for row in table.rows]
    return [Heading([table.title]), Table(cells, ["left"] * len(cells[0]), align="left")]


def _form_text(cell: str | float | None) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else score_text(cell)


def _opening(markdown: str) -> Text:
    """Quote the first words of a teacher's text."""
    pieces = next((block.text for block in parse(markdown) if isinstance(block, Paragraph)), [])
    quoted: Text = []
    room = LONGEST_QUOTED
    for piece in pieces:
        if isinstance(piece, str) and len(piece) > room:
            return [*quoted, piece[: max(room, 0)] + "…"]
        quoted.append(piece)
        room -= len(piece) if isinstance(piece, str) else 10
    return quoted


def _who(result: Result) -> str:
    return f"{result.student.id} {result.student.name}".strip()


def _location(scores: Sequence[float]) -> list[str]:
    return [score_text(measure(scores)) for measure in (statistics.fmean, statistics.median, min, max)]


def _two_places(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
