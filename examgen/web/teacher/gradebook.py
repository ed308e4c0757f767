"""The gradebook on screen, and its downloads."""

from io import BytesIO
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, g, request, send_file
from flask.typing import ResponseReturnValue

from examgen.api.finishing import export
from examgen.api.grading import grade, points_sheet
from examgen.record.entries import RESULTS
from examgen.results.result import Result, counted
from examgen.results.seating import Seat
from examgen.web.teacher.access import record_of, served_exam
from examgen.web.teacher.lists import paged
from examgen.web.words import render

SYSTEMS = ("Moodle", "Canvas", "Blackboard", "Brightspace")

pages = Blueprint("gradebook", __name__)


def _by_problem(result: Result) -> list[tuple[float, bool]]:
    """Give each problem's points, and whether some of it awaits a person."""
    marks = iter(result.marks)
    groups = ([next(marks) for _ in problem.parts] for problem in g.exam.problems if result.marks)
    return [(sum(mark.points for mark in own), any(mark.review for mark in own)) for own in groups]


@pages.get("/<int:number>/gradebook")
def table(number: int) -> ResponseReturnValue:
    served = served_exam(number)
    results = counted(g.exam, [marked.result for marked in served.board.marked(record_of(served))])
    sat = [result for result in results if result.status == "marked"]
    return render(
        "teacher/gradebook",
        listed=paged(results, lambda result: Seat(result.student, result.sitting, result.paper)),
        by_problem=_by_problem,
        sat=len(sat),
        mean=fmean(result.score or 0 for result in sat) if sat else None,
        unfinished=sum(bool(result.pending) for result in sat),
        systems=SYSTEMS,
    )


@pages.get("/<int:number>/gradebook/download")
def download(number: int) -> ResponseReturnValue:
    folder, name = served_exam(number).folder, request.args["name"]
    with TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        if name in ("gradebook.xlsx", "gradebook.csv"):
            grade(folder, pdf=False)
            path = folder / RESULTS / name
        elif name == "points.xlsx":
            points_sheet(folder, path)
        elif name in (f"{system.lower()}-grades.csv" for system in SYSTEMS):
            export(folder, path.stem, path)
        else:
            abort(404)
        return send_file(BytesIO(path.read_bytes()), as_attachment=True, download_name=name)
