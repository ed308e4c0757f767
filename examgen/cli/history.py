"""`examgen history`, `undo` and `backup`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import examgen
from examgen.cli.outcomes import say_how_to_refresh, say_moves
from examgen.cli.terminal import folder_argument, json_option, main, print_json, print_table, say
from examgen.errors import listing

if TYPE_CHECKING:
    from examgen.results.history import Action

LONGEST_DETAIL = 60


@main.command()
@folder_argument
@click.argument("student", default="")
@json_option
def history(folder: Path, student: str, as_json: bool) -> None:
    """List what was handed in and decided, by whom, with the numbers for `undo`."""
    actions = examgen.history(folder, student)
    if as_json:
        print_json([action._asdict() for action in actions])
    elif actions:
        print_table(("Number", "Time", "By", "What", "Students", "Detail", "Reason"), map(_row, actions))
    else:
        say("Nothing has been handed in or decided yet.")


def _row(action: "Action") -> tuple[object, ...]:
    from datetime import datetime

    from examgen.pages.graded.history import action_text

    time = f"{datetime.fromisoformat(action.time).astimezone():%Y-%m-%d %H:%M}" if action.time else ""
    whose = listing(action.students, 3) + (f" (sitting {action.sitting})" if action.sitting > 1 else "")
    detail = action.detail if len(action.detail) <= LONGEST_DETAIL else f"{action.detail[:LONGEST_DETAIL]}…"
    return action.number, time, action.author, action_text(action, "en"), whose, detail, action.reason


@main.command()
@folder_argument
@click.argument("number", type=int)
@click.option("--student", default="", help="Undo it for this student alone.")
@click.option("--reason", default="", help="Logged.")
def undo(folder: Path, number: int, student: str, reason: str) -> None:
    """Take back an action, by its number in `examgen history`."""
    from examgen.pages.graded.history import action_text

    listed = [action for action in examgen.history(folder, student) if action.number == number]
    moved = examgen.undo(folder, number, student=student, reason=reason)
    for action in listed:
        say(f"Undid action {number} ({action_text(action._replace(taken_back_in=0), 'en')}).")
    say_moves(moved)
    say_how_to_refresh(folder)


@main.command()
@folder_argument
@click.option("-o", "--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
def backup(folder: Path, out: Path) -> None:
    """Copy the record to one file, even while it is being served."""
    examgen.backup(folder, out)
    say(f"Wrote {out}. To restore it, copy it into an empty folder under the name record.sqlite.")
