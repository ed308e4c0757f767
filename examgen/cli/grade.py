"""`examgen grade`"""

from pathlib import Path
from typing import Any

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


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option("--exam", "exam_file", type=FILE, help="Take new points or tolerances from this exam file.")
@json_option
@click.option("--pdf/--no-pdf", default=True, help="Whether to write each student's feedback.")
@engine_option
@jobs_option
def grade(folder: Path, files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Take in sheets of answers, and mark everything handed in."""
    from examgen.api import grading

    with progress_bars() as progress:
        graded = grading.grade(folder, files, progress=progress, **options)
    for note in graded.notes:
        say(note, aside=True)
    if as_json:
        print_json([result.to_json() for result in graded.results])
