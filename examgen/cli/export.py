"""`examgen export`"""

from pathlib import Path
from typing import Any

import click

from examgen.cli.terminal import (
    FILE,
    engine_option,
    folder_argument,
    jobs_option,
    main,
    progress_bars,
    say,
)

GRADES = [f"{system}-grades" for system in ("moodle", "canvas", "blackboard", "brightspace")]
TARGETS = ["moodle", "qti", *GRADES, "moodle-feedback", "form-titles", "docx"]


@main.command()
@folder_argument
@click.option("--to", required=True, type=click.Choice(TARGETS), metavar="FORMAT", help="One of those above.")
@click.option(
    "--out",
    "-o",
    required=True,
    type=click.Path(path_type=Path),
    help="The file to write; for docx, a folder.",
)
@click.option("--variants", "-n", type=int, help="A bank's variants of each problem.  [default: 20]")
@click.option("--fresh", is_flag=True, help="Give a bank new variants, not those exported before.")
@click.option(
    "--ask", multiple=True, metavar="PART", help="The part of a problem that Canvas asks, such as 2c."
)
@click.option("--per-problem", is_flag=True, help="A column of grades for each problem, not the total.")
@click.option("--percent", is_flag=True, help="Give grades out of 100.")
@click.option("--roster", type=FILE, help="The LMS's class list or grading worksheet, to match students by.")
@click.option("--reference-doc", type=FILE, help="For docx: the department's template.")
@click.option("--student", multiple=True, metavar="ID", help="For docx: this student's own paper.")
@engine_option
@jobs_option
def export(folder: Path, to: str, out: Path, **options: Any) -> None:
    """Write questions, grades or feedback for a learning system, a form or Word.

    \b
    moodle           a question bank (.xml)
    qti              a Canvas quiz (.zip)
    moodle-grades, canvas-grades, blackboard-grades, brightspace-grades
                     grades to import (.csv)
    moodle-feedback  feedback PDFs for an assignment (.zip)
    form-titles      question titles for Google Forms, Microsoft Forms or wjx (.txt)
    docx             each version's paper and marking scheme, for Word (a folder)
    """
    from examgen.api import finishing

    with progress_bars() as progress:
        exported = finishing.export(folder, to, out, progress=progress, **options)
    for line in (*exported.notes, f"  {exported.path}"):
        say(line)
