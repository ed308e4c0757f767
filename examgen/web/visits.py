"""What each of a student's pages starts from: their exam, their paper and what they have saved."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flask import abort, current_app, g, request

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.results import online
from examgen.web import student_news
from examgen.web.fields import AskedProblem, Field, ask
from examgen.web.saving import SavedPaper
from examgen.web.served import ServedExam, Standing
from examgen.web.words import render, speak_as, t

PAPERS_KEPT = 1000


class Shown(NamedTuple):
    variants: Sequence[Variant]
    problems: Sequence[AskedProblem]

    @property
    def layout(self) -> dict[str, Field]:
        """By part."""
        return {field.part.id: field for problem in self.problems for field in problem.fields}


@lru_cache(maxsize=PAPERS_KEPT)
def shown_paper(served: ServedExam, exam: Exam, code: str) -> Shown:
    variants = served.ask(lambda record: papers.variants(record, code))
    return Shown(variants, [ask(exam, *pair) for pair in zip(exam.problems, variants, strict=True)])


def served_to_student(number: int) -> tuple[ServedExam, str]:
    """Find one of the student's exams, and what it calls them."""
    if number not in g.exams and request.method == "GET":
        abort(current_app.make_response((list_of_exams(t("unknown exam")), 404)))
    found: tuple[ServedExam, str] = g.exams.get(number) or abort(404)
    return found


def list_of_exams(notice: str = "") -> str:
    standings = {
        number: served.ask(partial(served.standing, holder=holder, time=g.arrived))
        for number, (served, holder) in g.exams.items()
    }
    return render("exams", standings=standings, notice=notice, news=student_news.news)


class Visit(NamedTuple):
    """A student's sitting, as one page shows it."""

    served: ServedExam
    standing: Standing
    shown: Shown
    saved: SavedPaper
    version: int
    """The ledger's. A plain form sends it back, to say what it showed."""

    def render(
        self, template: str, phases: Sequence[str], reload_on_news: bool = False, **values: Any
    ) -> str:
        number, standing = self.served.number, self.standing
        state = student_news.page_state(number, standing, self.saved, phases, reload_on_news=reload_on_news)
        return render(template, number=number, standing=standing, exam=standing.exam, state=state, **values)


def visit(number: int, *, start: bool = False) -> Visit:
    """Open a student's sitting. An exam without a duration starts when it is opened."""
    (served, holder), time = served_to_student(number), g.arrived

    def job(record: Record) -> tuple[Standing, int]:
        standing = served.standing(record, holder, time)
        if standing.phase == "ready" and (start or not standing.exam.settings.duration):
            entries.append(record, [standing.desk.entry("start", time=time)._replace(author=online.STUDENT)])
            standing = served.standing(record, holder, time)
        return standing, entries.version(record)

    standing, version = served.ask(job)
    speak_as(standing.exam)
    shown = shown_paper(served, standing.exam, standing.desk.seat.paper)
    return Visit(served, standing, shown, SavedPaper(standing.dossier, standing.desk, shown.layout), version)
