"""`examgen review`, `override`, `drop`, `attendance`, `assign` and `release`"""

from pathlib import Path
from typing import Any

import click

import examgen
from examgen.cli.terminal import (
    FILE,
    FOLDER,
    NEW_FILE,
    json_option,
    main,
    print_json,
    print_table,
    say,
)
from examgen.scores import score_text

folder_argument = click.argument("folder", metavar="DIR", type=FOLDER)


def say_how_to_refresh(folder: Path) -> None:
    say(f"Recorded. `examgen grade {folder}` brings the files in results/ up to date.")


def say_question(folder: Path, part: str) -> None:
    from examgen.api.deciding import question_text

    if text := question_text(folder, part):
        say(text)


def say_moves(moved: dict[str, tuple[float | None, float | None]]) -> None:
    for student, scores in moved.items():
        say(
            f"  {student}: "
            + " → ".join("no score" if score is None else score_text(score) for score in scores)
        )


@main.command()
@folder_argument
@json_option
@click.option("-o", "--out", type=NEW_FILE, help="Write a sheet to fill in for `examgen override --from`.")
@click.option("--by-question", is_flag=True, help="With -o: a row per student, and a column per question.")
def review(folder: Path, as_json: bool, out: Path | None, by_question: bool) -> None:
    """List the answers on which a person should decide."""
    from examgen.api import grading, marking

    if by_question:
        if not out or as_json:
            raise click.UsageError("--by-question needs -o FILE, and gives no JSON.")
        marking.points_sheet(folder, out)
        say(f"Fill in {out}, then: examgen override {folder} --from {out}")
        return
    pending = grading.review(folder, out)
    if as_json:
        print_json([item._asdict() for item in pending])
    elif out:
        say(f"Awaiting review: {len(pending)}. Fill in {out}, then: examgen override {folder} --from {out}")
    elif not pending:
        say("Nothing awaits review.")
    else:
        moved = any(item.question != item.part for item in pending)
        print_table(
            ("Student", "Part", *["In exam file"] * moved, "Typed", "Key", "Why"),
            (
                (
                    i.student + f" +{i.writers - 1}" * (i.writers > 1),
                    i.part,
                    *[i.question] * moved,
                    i.typed,
                    i.key,
                    i.why,
                )
                for i in pending
            ),
        )
        say(f"Decide in the browser with `examgen serve {folder}`, or here with `examgen override`.")
        if word := next((item for item in pending if item.writers), None):
            say(
                f'Decide a word for all who wrote it: examgen correct {folder} {word.question} "WORD" '
                '--also (or --wrong) --reason "…"' + ". It takes the part's number in the exam file." * moved
            )


@main.command()
@folder_argument
@click.argument("student", required=False)
@click.argument("part", required=False)
@click.argument("points", type=float, required=False)
@click.option("--reason", default="", help="Needed with POINTS. Logged, and shown to the student.")
@click.option(
    "--from",
    "sheet",
    type=FILE,
    help="A sheet with a column per question, or with student, part, points and reason.",
)
@click.option("--read-as", metavar="TEXT", help="In place of POINTS: mark this text as the student's answer.")
@click.option("--undo", is_flag=True, help="In place of POINTS: go back to the automatic mark.")
@click.option("--sitting", type=int, help="[default: the latest that the student sat]")
def override(
    folder: Path,
    student: str | None,
    part: str | None,
    points: float | None,
    reason: str,
    sheet: Path | None,
    read_as: str | None,
    undo: bool,
    sitting: int | None,
) -> None:
    """Set a mark yourself. It survives regrading."""
    from examgen.api import deciding

    if sheet and not student:
        overrides = deciding.read_overrides(folder, sheet)
        results = deciding.override(folder, overrides)
        if parts := dict.fromkeys(one.part for one in overrides):
            say(f"Read points for {', '.join(parts)} in {sheet}, and for no other part.")
        if not results:
            say(f"No points are filled in on {sheet}, so nothing changed.")
            return
    elif sheet or not student or not part or (points is not None) + (read_as is not None) + undo != 1:
        raise click.UsageError("Give STUDENT PART and one of POINTS, --read-as and --undo; or --from alone.")
    elif read_as is not None:
        results = [deciding.enter_answers(folder, student, {part: read_as}, sitting)]
    else:
        results = deciding.override(folder, [examgen.Override(student, part, points, reason, sitting)])
    for result in results:
        say(f"{result.student.id}: {score_text(result.score or 0)} out of {score_text(result.out_of)}")
    say_how_to_refresh(folder)


@main.command()
@folder_argument
@click.argument("part")
@click.option(
    "--credit", "ruling", flag_value="credited", help="Keep the part, and give everyone its points."
)
@click.option("--undo", "ruling", flag_value="undo", help="Mark the part as usual again.")
@click.option("--reason", required=True, help="Logged, and shown in the students' feedback.")
def drop(folder: Path, part: str, ruling: Any, reason: str) -> None:
    """Take a part out of the exam, or give everyone its points."""
    from examgen.api import deciding

    deciding.rule(folder, part, None if ruling == "undo" else ruling or "dropped", reason)
    say_question(folder, part)
    say_how_to_refresh(folder)


@main.command()
@folder_argument
@click.argument("status", type=click.Choice(["absent", "excused", "present"]))
@click.argument("students", metavar="STUDENT...", nargs=-1, required=True)
@click.option("--reason", default="", help="Logged.")
@click.option("--sitting", type=int, help="[default: each student's latest]")
def attendance(
    folder: Path, status: Any, students: tuple[str, ...], reason: str, sitting: int | None
) -> None:
    """Say who was absent, excused, or present though they wrote nothing."""
    from examgen.api import deciding

    deciding.set_attendance(folder, students, status, reason, sitting)
    say_how_to_refresh(folder)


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


@main.command()
@folder_argument
@click.argument("student")
@click.argument("paper", metavar="CODE")
@click.option("--sitting", type=int, help="Needed if the student has had a resit.")
def assign(folder: Path, student: str, paper: str, sitting: int | None) -> None:
    """Say that a student sat a spare, or a classmate's paper."""
    result = examgen.assign(folder, student, paper, sitting)
    say(f"{result.student.id} sat {paper.upper()}.")
    say_how_to_refresh(folder)
