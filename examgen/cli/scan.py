"""`examgen scan`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from examgen.cli.terminal import (
    FILE,
    folder_argument,
    jobs_option,
    json_option,
    main,
    print_json,
    progress_bars,
    say,
)

if TYPE_CHECKING:
    from examgen.scan import ScanReport


@main.command()
@folder_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@click.option(
    "--replace", is_flag=True, help="Let these pictures take the place of earlier ones of the same pages."
)
@click.option(
    "--page", "pages", type=int, multiple=True, metavar="N", help="Read only this page of FILE. Repeatable."
)
@click.option(
    "--student", default="", metavar="ID", help="Give pages without a code to this student, as loose sheets."
)
@click.option(
    "--problem",
    "problems",
    type=int,
    multiple=True,
    metavar="N",
    help="The problem that the loose sheets are for.",
)
@click.option("--sitting", type=int, metavar="N", help="The sitting that they are for, if not the latest.")
@jobs_option
@json_option
def scan(folder: Path, files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Read handwritten scripts and answer sheets from PDFs and photos."""
    try:
        from examgen import scan as scanner
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'Scanning needs {error.name}, from the scan extra. In examgen\'s folder, run: pip install ".[scan]"'
        ) from None

    with progress_bars() as progress:
        report = scanner.scan(folder, files, progress=progress, **options)
    if as_json:
        pages = [
            {
                "place": page.place,
                "status": page.status,
                "cause": page.cause,
                "paper": page.paper or None,
                "page": page.number or None,
                "sheet": page.sheet or None,
                "problems": page.problems,
                "answers": {part: answer.typed for part, answer in page.answers.items()},
            }
            for page in report.pages
        ]
        print_json({"pages": pages, "missing": [missing._asdict() for missing in report.missing]})
    else:
        _describe(report, folder)


def _describe(report: "ScanReport", folder: Path) -> None:
    counts = Counter(page.status for page in report.pages)
    for page in report.pages:
        if page.cause:
            say(f"{page.status.capitalize()}: {page.place}: {page.cause}.")
    if counts["repeated"]:
        say("The first picture of a repeated page counts. To use another, scan it with --replace.")
    if counts["unreadable"]:
        say(f"To give a loose sheet to a student: examgen scan {folder} FILE --page N --student ID")
    for paper, student, sheets, out_of, pages, nothing_seen in report.missing:
        which = [f"page {', '.join(map(str, pages))}"] if pages else []
        which += [f"sheet {', '.join(map(str, sheets))} of {out_of}"] if sheets else []
        everything = "every page" if pages else "every sheet"
        say(
            f"Missing: {student or 'a spare'}, paper {paper}: {everything if nothing_seen else '; '.join(which)}."
        )
    names = {"known": "scanned before"}
    say(
        "Pages: "
        + ", ".join(f"{count} {names.get(status, status)}" for status, count in counts.items())
        + "."
    )
    answers = [answer for page in report.pages if page.status == "read" for answer in page.answers.values()]
    if answers:
        doubtful = sum(bool(answer.doubtful) for answer in answers)
        say(f"Answers: {len(answers) - doubtful} settled, {doubtful} for review.")
        if report.released:
            say("Released marks do not move. To mark them again: examgen release --regrade REASON")
        review = f"examgen serve {folder} to review, then " if doubtful else ""
        say(f"Next: {review}examgen grade {folder}")
