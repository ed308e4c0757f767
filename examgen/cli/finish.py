"""`examgen release`, `appeal`, `combine`, `archive` and `erase`"""

from pathlib import Path
from typing import Any

import click

import examgen
from examgen.cli.outcomes import say_moves
from examgen.cli.terminal import (
    FILE,
    NEW_FILE,
    engine_option,
    folder_argument,
    jobs_option,
    main,
    progress_bars,
    say,
)


@main.command()
@folder_argument
@click.argument("student")
@click.option("-o", "--out", type=NEW_FILE, required=True)
@engine_option
def appeal(folder: Path, student: str, out: Path, engine: str) -> None:
    """Write a student's paper, answers, marks and history as one PDF."""
    examgen.appeal(folder, student, out, engine=engine)
    say(f"Wrote {out}.")


@main.command()
@click.argument("components", metavar="DIR[,DIR...][=WEIGHT]...", nargs=-1, required=True)
@click.option("-o", "--out", type=NEW_FILE, required=True, help="An .xlsx or .csv file.")
@click.option(
    "--drop-lowest", type=click.IntRange(0), default=0, metavar="N", help="Within each group of exams."
)
@click.option(
    "--same", metavar="ID", multiple=True, help="This id is one student, though their name differs."
)
def combine(components: tuple[str, ...], out: Path, drop_lowest: int, same: tuple[str, ...]) -> None:
    """Merge exams into a weighted course gradebook.

    For example: examgen combine out/hw1,out/hw2=30 out/final=70 --drop-lowest 1 -o course.xlsx
    """
    from examgen.output.course_gradebook import class_attainment

    if len({"=" in text for text in components}) > 1:
        raise click.UsageError("Give a weight to every group of exams, or to none.")
    parsed = []
    for text in components:
        folders, _, weight = text.rpartition("=") if "=" in text else (text, "", "1")
        parsed.append(examgen.Component(folders.split(","), click.FLOAT(weight.rstrip("%"))))
    totals = examgen.combine(parsed, out, drop_lowest=drop_lowest, same=same)
    say(f"Wrote {out}, with {len(totals)} students.")
    if attainment := class_attainment(totals):
        say(f"Attainment: {', '.join(f'{outcome} {share:.2f}' for outcome, share in attainment.items())}.")
    marked = [(f, r) for one in totals for f, r in one.results.items() if r.status == "marked"]
    for folder in (Path(name) for component in parsed for name in component.folders):
        results = [result for source, result in marked if source == folder]
        if not results:
            say(f"{folder} has no answers yet, so it counts as 0 for everyone.")
        elif any(mark.review for result in results for mark in result.marks):
            say(f"Not final, since answers await review: see `examgen review {folder}`.")


@main.command()
@folder_argument
@click.option("-o", "--out", type=NEW_FILE, required=True, help="A .zip file.")
@jobs_option
def archive(folder: Path, out: Path, jobs: int | None) -> None:
    """Write papers, keys, answers, marks and history as PDF and CSV, with checksums."""
    with progress_bars() as progress:
        count = examgen.archive(folder, out, jobs=jobs, progress=progress)
    say(f"Wrote {out}, with {count} files.")


@main.command()
@folder_argument
@click.argument("student")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@jobs_option
def erase(folder: Path, student: str, yes: bool, jobs: int | None) -> None:
    """Remove a student's name, answers and crops from the record and every file in DIR."""
    from examgen.output import erasing

    who = next(iter(erasing.find_student(folder, student).values()))
    if not yes:
        say(f"This erases {f'{who.id} {who.name}'.strip()} from {folder}, and cannot be undone.")
        click.confirm("Go on?", abort=True)
    with progress_bars() as progress:
        own_files = erasing.erase(folder, student, jobs=jobs, progress=progress)
    say("Erased. Your roster, scans, exports, backups and archives are yours to clear.")
    for path in own_files:
        say(f"  Also yours to clear: {path}")


@main.command()
@folder_argument
@click.option(
    "--regrade",
    "regrade_for",
    default="",
    metavar="REASON",
    help="Mark released papers again, logging each change.",
)
@click.option("--exam", "exam_file", type=FILE, help="Take new points or tolerances from this exam file.")
@click.option("--only", metavar="STUDENT", multiple=True, help="Release this student, and no one else.")
@click.option("--cut-off", is_flag=True, help="Release although students still have time online.")
@click.option(
    "--relook-days", type=int, metavar="N", help="Let students ask online for a second look, for N days."
)
@click.option("--yes", is_flag=True, help="Release although parts await review, without asking.")
def release(folder: Path, yes: bool, **options: Any) -> None:
    """Freeze the marks, and show them to students online."""

    def confirm(pending: int) -> None:
        say(
            f'Awaiting review: {pending} (`examgen review {folder}`). Students will see "not yet marked" there.'
        )
        if not yes:
            click.confirm("Release all the same? (--yes skips this question)", abort=True)

    outcome = examgen.release(folder, confirm=confirm, **options)
    if options["regrade_for"]:
        say(f"Marked again. Scores that moved: {len(outcome.moved)}.")
    if outcome.frozen or not options["regrade_for"]:
        say(f"Papers newly released: {outcome.frozen}.")
    say_moves(outcome.moved)
    for note in outcome.notes:
        say(note)
