"""`examgen grade`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from examgen.cli.terminal import (
    FILE,
    FOLDER,
    engine_option,
    jobs_option,
    json_option,
    main,
    print_json,
    progress_bars,
    say,
)

if TYPE_CHECKING:
    from examgen.api.grading import Graded


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option("--exam", "exam_file", type=FILE, help="Take new points or tolerances from this exam file.")
@click.option(
    "--by", default="", metavar="COLUMN", help="Group the class report by this column of the roster."
)
@json_option
@click.option("--pdf/--no-pdf", default=True, help="Whether to write each student's feedback.")
@engine_option
@jobs_option
def grade(folder: Path, files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Take in sheets of answers, and mark everything handed in."""
    from examgen.api import grading

    with progress_bars() as progress:
        graded = grading.grade(folder, files, progress=progress, **options)
    for line in summary(graded, folder):
        say(line, aside=as_json)
    if as_json:
        print_json([result.to_json() for result in graded.results])


def summary(graded: "Graded", folder: Path) -> Iterator[str]:
    from examgen.api.grading import naming

    results = graded.results
    marked = [result for result in results if result.status == "marked"]
    mean = (
        f": mean {sum(r.score or 0 for r in marked) / len(marked):.1f} out of {marked[0].out_of:g}"
        if marked
        else ""
    )
    yield f"Marked {len(marked)} of {len(results)} papers{mean}."
    yield from graded.notes
    for status, text in (
        ("absent", "Absent, with no score"),
        ("excused", "Excused"),
        ("blank", "Blank rows, scored 0 (if they did not sit, use `examgen attendance`)"),
    ):
        yield from naming(text, [result.student.id for result in results if result.status == status])
    moves = [
        f"{student} {old:g} → {'none' if new is None else f'{new:g}'}"
        for student, (old, new) in graded.moved.items()
    ]
    yield from naming("Scores that moved", moves, len(moves))
    yield from naming(
        "Flagged in the report", [result.student.id for result in graded.sittings if result.flags]
    )
    if pending := sum(
        mark.review for result in graded.sittings if result.status == "marked" for mark in result.marks
    ):
        yield f"Awaiting review: {pending}. See `examgen review {folder}`."
    yield from (f"  {path}" for path in graded.written)
