"""Dossiers made by hand, with no record. The questions' keys are their points: 2, 3 and 5."""

import tomllib
from functools import cache

from examgen.exam.exam import Exam
from examgen.exam.settings import Settings
from examgen.exam.student import Student
from examgen.record.entries import Entry
from examgen.record.page_images import ScannedPage
from examgen.results.dossier import Dossier
from examgen.results.seating import Seat
from tests.school import number_questions

EARLY, LATE, LATER = (f"2030-03-0{day}T11:00:00.000000+00:00" for day in (1, 2, 3))
ESSAY = '[[problem]]\ntype = "fixed"\ntext = "Explain."\npoints = 4\n'


@cache
def exam(rule="latest", more="", top=""):
    late = "[late]\ndue = 2030-03-01T12:00:00Z\npenalty = 0.1"
    return Exam(
        Settings(**tomllib.loads(f'submission = "{rule}"\n{top}\n{late}\n{number_questions(2, 3, 5)}{more}'))
    )


def cells(texts):
    """`2_-` is a right answer, an empty cell and no column."""
    return {str(part): text.strip("_") for part, text in enumerate(texts, 1) if text != "-"}


def row(texts, source="a.csv", time="", turn=0, paper=""):
    value = {"answers": cells(texts), "time": time, "attempt": [time, turn]}
    return Entry("row", value=value, source=source, paper=paper, time=LATER)


def save(texts, time=EARLY):
    return Entry("save", "s1", value={"answers": cells(texts)}, source="web", time=time)


def scan(answers, *pages, source="scan"):
    return Entry("scan", value={"answers": answers, "sheets": pages}, source=source)


def page(number, digest="picture", problems=(4,)):
    """Number 0 is a loose sheet."""
    return ScannedPage(number, digest, "pile.pdf", "printing" if number else "", problems)


def override(points, typed, part="1", out_of=2, **more):
    return Entry("override", part=part, value={"points": points, "out_of": out_of, "typed": typed, **more})


def reading(part, text, over):
    return Entry("reading", part=part, value={"text": text, "over": [over]})


def dossier(*entries, rule="latest", more="", top="", sitting=1):
    own = exam(rule, more, top)
    numbered = [entry._replace(id=id) for id, entry in enumerate(entries, 1)]
    return Dossier(
        own, Seat(Student("s1"), sitting, "OWN"), numbered, lambda _: [p.pinned for p in own.problems]
    )


def released(before):
    return before.after([before.releasing()._replace(id=100, time=LATE)])
