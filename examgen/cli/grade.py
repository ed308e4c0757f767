"""`examgen grade` and `withdraw`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import examgen
from examgen.cli.terminal import (
    FILE,
    engine_option,
    folder_argument,
    jobs_option,
    json_option,
    main,
    print_json,
    progress_bars,
    say,
    table_options,
)
from examgen.errors import naming
from examgen.scores import score_text

if TYPE_CHECKING:
    from examgen.api.grading import Graded
    from examgen.intake.filing import Undecided

MOST_TABLES_SHOWN = 5


@main.command()
@folder_argument
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option(
    "--replaces",
    metavar="OLD",
    multiple=True,
    help="Take back this earlier file's answers in favour of FILE's.",
)
@click.option(
    "--also", is_flag=True, help="Keep the earlier answers too. A row that differs is a further attempt."
)
@click.option(
    "--sitting", type=click.IntRange(1), help="The sitting of new and changed rows that have no paper code."
)
@click.option("--exam", "exam_file", type=FILE, help="Take new points or tolerances from this exam file.")
@click.option(
    "--by", default="", metavar="COLUMN", help="Group the class report by this column of the roster."
)
@table_options
@click.option(
    "--dates",
    default="",
    metavar="ORDER",
    help="How to read a time such as 4/12/2026: day-first, month-first, year-first, or ignore.",
)
@json_option
@click.option("--pdf/--no-pdf", default=True, help="Whether to write each student's feedback.")
@engine_option
@jobs_option
def grade(folder: Path, files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Take in sheets of answers, and mark everything handed in."""
    from examgen.intake.filing import Undecided

    try:
        graded = _grade(folder, files, options)
    except Undecided as question:
        if not sys.stdin.isatty():
            raise
        graded = _grade(folder, files, options | _ask(question, options["replaces"]))
    for line in summary(graded, folder):
        say(line, aside=as_json)
    if as_json:
        print_json([result.to_json() for result in graded.results])


def _grade(folder: Path, files: tuple[Path, ...], options: dict[str, Any]) -> "Graded":
    with progress_bars() as progress:
        return examgen.grade(folder, files, progress=progress, **options)


def _ask(question: "Undecided", replaces: tuple[str, ...]) -> dict[str, Any]:
    from examgen.intake.filing import FURTHER_ATTEMPT

    for fact in question.facts:
        say(fact, aside=True)
    ways = {"also": f"Keep both: {FURTHER_ATTEMPT}", "stop": "Store nothing."}
    if question.sources:
        ways = {"replace": f"Take back the earlier answers of {', '.join(question.sources)}."} | ways
    for word, meaning in ways.items():
        say(f"  {word:<9}{meaning}", aside=True)
    answer = click.prompt("What should happen?", type=click.Choice(list(ways)), default="stop", err=True)
    if answer == "stop":
        raise click.Abort
    return {"also": True} if answer == "also" else {"replaces": (*replaces, *question.sources)}


@main.command()
@folder_argument
@click.argument("file")
@jobs_option
def withdraw(folder: Path, file: str, jobs: int | None) -> None:
    """Take back all the answers that a graded or scanned file gave."""
    with progress_bars() as progress:
        graded = examgen.withdraw(folder, file, jobs=jobs, progress=progress)
    say(f"Took back {file}. Its answers stay in the history, and `examgen undo` brings them back.")
    for line in summary(graded, folder):
        say(line)


def summary(graded: "Graded", folder: Path) -> Iterator[str]:
    from examgen.results.moves import move_notes

    results = graded.results
    marked = [result for result in results if result.status == "marked"]
    mean = (
        f": mean {score_text(sum(r.score or 0 for r in marked) / len(marked))} out of {score_text(marked[0].out_of)}"
        if marked
        else ""
    )
    # With a file for each student, a few lines tell enough, and those with a guess to check come first.
    read = sorted(graded.read, key=lambda line: "--encoding" not in line)
    yield from read[:MOST_TABLES_SHOWN]
    if len(read) > MOST_TABLES_SHOWN:
        yield f"Read {len(read) - MOST_TABLES_SHOWN} more."
    yield f"Marked {len(marked)} of {len(results)} papers{mean}."
    yield from graded.notes
    for status, text in (
        ("absent", "Absent, with no score"),
        ("excused", "Excused"),
        ("blank", "Blank rows, scored as unanswered (if they did not sit, use `examgen attendance`)"),
    ):
        yield from naming(text, [result.student.id for result in results if result.status == status])
    yield from move_notes("Scores that moved", graded.moved)
    yield from naming(
        "Flagged in the report", [result.student.id for result in graded.sittings if result.flags]
    )
    if pending := sum(len(result.pending) for result in graded.sittings):
        yield f"Awaiting review: {pending}. See `examgen review {folder}`."
    yield from (f"  {path}" for path in graded.written)
