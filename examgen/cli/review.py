"""`examgen review`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from examgen.cli.terminal import (
    NEW_FILE,
    folder_argument,
    json_option,
    main,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from examgen.api.grading import Pending


@main.command()
@folder_argument
@json_option
@click.option("-o", "--out", type=NEW_FILE, help="Write a sheet to fill in for `examgen override --from`.")
@click.option("--by-question", is_flag=True, help="With -o: a row per student, and a column per question.")
def review(folder: Path, as_json: bool, out: Path | None, by_question: bool) -> None:
    """List the answers on which a person should decide."""
    from examgen.api import grading

    if by_question:
        if not out or as_json:
            raise click.UsageError("--by-question needs -o FILE, and gives no JSON.")
        grading.points_sheet(folder, out)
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
        _list(pending, folder)


def _list(pending: "list[Pending]", folder: Path) -> None:
    is_shuffled = any(item.question != item.part for item in pending)
    rows = []
    for item in pending:
        who = f"{item.student} +{item.writers - 1}" if item.writers > 1 else item.student
        ids = (item.part, item.question) if is_shuffled else (item.part,)
        rows.append((who, *ids, item.typed, item.key, item.why))
    id_titles = ("Part", "In exam file") if is_shuffled else ("Part",)
    print_table(("Student", *id_titles, "Typed", "Key", "Why"), rows)
    say(f"Decide in the browser with `examgen serve {folder}`, or here with `examgen override`.")
    if word := next((item for item in pending if item.writers), None):
        caution = ". It takes the part's number in the exam file." if is_shuffled else ""
        say(
            f'Decide a word for all who wrote it: examgen correct {folder} {word.question} "WORD" '
            f'--also (or --wrong) --reason "…"{caution}'
        )
