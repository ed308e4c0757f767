"""All that lies behind one sitting's mark."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from examgen.answers.reading import MAX_LENGTH
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.pages.graded.feedback import CROP_WIDTH, mark_blocks
from examgen.pages.graded.marked_pages import HandedBack, handed_back_blocks
from examgen.pages.graded.shown_answers import shown
from examgen.pages.page_text import exam_document
from examgen.record.entries import Entry
from examgen.results.history import RawAnswer, summary
from examgen.results.result import Result
from examgen.text import restore
from examgen.typeset.fonts import printable
from examgen.typeset.markdown import inline
from examgen.typeset.model import Block, Document, Heading, Image, Paragraph, Table, Text
from examgen.wording import page


def appeal_document(
    exam: Exam,
    paper: Paper,
    result: Result,
    answers: Sequence[RawAnswer],
    decided: Sequence[Entry],
    back: HandedBack,
) -> Document:
    language = exam.settings.language
    words = page("appeal", language, exam.templates)

    def table(section: str, columns: str, rows: Iterable[Sequence[str]]) -> list[Block]:
        cells: list[list[Text]] = [
            [[printable(cell)] for cell in row] for row in (words(columns).split(" | "), *rows)
        ]
        return [Heading(inline(words(section))), Table(cells, ["left"] * len(cells[0]), align="left")]

    title = f"{exam.settings.title} · {words('heading')}"
    blocks: list[Block] = [
        Heading([title], 0),
        Heading(inline(words("sitting", position=result.sitting, code=paper.code))),
    ]
    if result.marks:
        blocks += mark_blocks(exam, paper, result, {}, language)
    else:
        blocks.append(Paragraph(inline(words(f"status {result.status}"))))
    blocks += table(
        "answers",
        "answer columns",
        (
            (
                _time(a.time),
                a.source if a.stands else restore(words("taken back", source=a.source)),
                a.part,
                shown(a.typed, MAX_LENGTH),
            )
            for a in _telling(answers)
        ),
    )
    for answer in answers:
        if answer.crop:
            blocks += [
                Heading([f"{answer.part}: {printable(shown(answer.typed))}"], 3),
                Image(answer.crop, CROP_WIDTH),
            ]
    rows = ((_time(d.time), words.term(d.kind), d.part, summary(d), d.reason) for d in decided)
    blocks += table("history", "history columns", rows)
    blocks += handed_back_blocks(exam, back, language)
    return exam_document(exam, blocks, title, language, replace(paper, student=result.student))


def _telling(answers: Sequence[RawAnswer]) -> Iterator[RawAnswer]:
    """Leave out each empty box, unless the same source had something there before."""
    written = set()
    for answer in answers:
        if answer.typed or (answer.source, answer.part) in written:
            written.add((answer.source, answer.part))
            yield answer


def _time(stamp: str) -> str:
    return stamp[: len("2000-01-01T00:00:00")].replace("T", " ")
