"""`examgen override`, `drop`, `attendance`, `assign`, `correct` and `waive`"""

from pathlib import Path
from typing import Any

import click

import examgen
from examgen.cli.outcomes import say_how_to_refresh, say_moves, say_question
from examgen.cli.terminal import (
    FILE,
    folder_argument,
    main,
    say,
)
from examgen.errors import naming
from examgen.scores import score_text


@main.command()
@folder_argument
@click.argument("student", required=False)
@click.argument("part", required=False)
@click.argument("points", type=float, required=False)
@click.option("--reason", default="", help="Needed with POINTS or --undo. Logged, and shown to the student.")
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
        overrides = [
            one._replace(sitting=one.sitting or sitting) for one in deciding.read_overrides(folder, sheet)
        ]
        results = deciding.override(folder, overrides)
        if parts := dict.fromkeys(one.part for one in overrides):
            say(f"Read points for {', '.join(parts)} in {sheet}, and for no other part.")
        if not results:
            say(f"No points are filled in on {sheet}, so nothing changed.")
            return
    elif sheet or not student or not part or [points is not None, read_as is not None, undo].count(True) != 1:
        raise click.UsageError("Give STUDENT PART and one of POINTS, --read-as and --undo; or --from alone.")
    elif read_as is not None:
        results = [deciding.enter_answers(folder, student, {part: read_as}, sitting)]
    else:
        results = deciding.override(folder, [examgen.Override(student, part, points, reason, sitting)])
    for result in results:
        say(f"{result.student.id}: {score_text(result.score or 0)} out of {score_text(result.out_of)}")
    ruled = (
        m for r in results for m in r.marks if m.part in r.overrides and m.reason in ("dropped", "credited")
    )
    for id, ruling in {mark.part: mark.reason for mark in ruled}.items():
        say(f"Part {id} is {ruling} for the whole class, so points set by hand count only if that is undone.")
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
@click.argument("student")
@click.argument("paper", metavar="CODE")
@click.option("--sitting", type=int, help="Needed if the student has had a resit.")
def assign(folder: Path, student: str, paper: str, sitting: int | None) -> None:
    """Say that a student sat a spare, or a classmate's paper."""
    result = examgen.assign(folder, student, paper, sitting)
    say(f"{result.student.id} sat {paper.upper()}.")
    say_how_to_refresh(folder)


@main.command(context_settings={"ignore_unknown_options": True})  # an answer may be negative
@folder_argument
@click.argument("part")
@click.argument("answer")
@click.option("--reason", required=True, help="Logged with every mark that moves.")
@click.option("--also", is_flag=True, help="Accept this answer as well as the key.")
@click.option("--wrong", is_flag=True, help="Mark this word wrong, for all who wrote it.")
def correct(folder: Path, part: str, answer: str, reason: str, also: bool, wrong: bool) -> None:
    """Repair the key of your own question, and mark it again.

    PART and any letters are those of the exam file. For a single choice, "A,B" accepts either.
    """
    if also and wrong:
        raise click.UsageError("Give --also or --wrong, not both.")
    if also or wrong:
        moved = examgen.correct(folder, part, answer, reason, "also" if also else "wrong")
    else:
        moved = examgen.correct(folder, part, answer, reason)
    say_moves(moved)
    say_question(folder, part)
    from examgen.api import deciding

    kept = "These keep the points that you set (to mark them by the key: examgen override --undo)"
    for line in naming(kept, deciding.overridden_at(folder, part)):
        say(line)
    say_how_to_refresh(folder)
    if not (also or wrong or "." in part):
        say(
            "If the key itself changed, put it in the exam file too; `examgen generate` rewrites the solutions."
        )


@main.command()
@folder_argument
@click.argument("student")
@click.option("--reason", required=True, help="Logged.")
@click.option("--undo", is_flag=True, help="Apply the penalty again.")
def waive(folder: Path, student: str, reason: str, undo: bool) -> None:
    """Let a student off the late penalty."""
    examgen.waive_lateness(folder, student, reason, undo=undo)
    say_how_to_refresh(folder)
