"""`examgen review`"""

from pathlib import Path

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
