"""`examgen generate`, `keys` and `solve`"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from examgen.cli.outcomes import say_timing, sheets_text
from examgen.cli.terminal import (
    FILE,
    NEW_FILE,
    NEW_FOLDER,
    engine_option,
    folder_argument,
    jobs_option,
    json_option,
    main,
    print_json,
    print_table,
    progress_bars,
    say,
    table_options,
)

if TYPE_CHECKING:
    from examgen.api.setting import Generated

PURPOSES = {
    "answers": "blank, for typing in the answers",
    "papers": "one PDF per student, to hand out",
    "print": "to print double-sided and hand out",
    "solutions": "worked solutions, to keep",
    "marking": "keys for the marker, to keep",
    "candidates": "who is who, to keep from the markers",
}


@main.command()
@click.argument("exam_file", metavar="EXAM.toml", type=FILE)
@click.option("--roster", type=FILE, help="The class list, with columns id and name.")
@click.option(
    "--count", type=click.IntRange(1), help="Unnamed papers, known by their code; spares, with --roster."
)
@click.option("-o", "--out", type=NEW_FOLDER, help="The exam's folder.  [default: out/EXAM]")
@engine_option
@click.option("--pdf/--no-pdf", default=True, help="Without PDFs, only draw and record the variants.")
@click.option(
    "--solutions/--no-solutions", default=True, help="Without them, run the command again when you need them."
)
@jobs_option
@click.option("--replace", is_flag=True, help="Start afresh, keeping the earlier exam in a subfolder.")
@click.option(
    "--resit", is_flag=True, help="Give the students of --roster fresh papers, as a further sitting."
)
@table_options
def generate(exam_file: Path, roster: Path | None, count: int | None, **options: Any) -> None:
    """Make a paper, a key and a worked solution for every student."""
    if not roster and not count:
        raise click.UsageError("Give --roster FILE or --count N.")
    from examgen.api import setting

    said: list[Path] = []
    with ExitStack() as bars:
        show = bars.enter_context(progress_bars())

        def progress(task: str, done: int, total: int) -> None:
            show(task, done, total)

        def ready(result: "Generated") -> None:
            nonlocal show
            bars.close()  # or they would be drawn over the report
            _say_papers(result)
            said.extend(result.written)
            if options["pdf"]:
                say(
                    "The papers are ready to print."
                    + (" The solutions follow." if options["solutions"] else "")
                )
            show = bars.enter_context(progress_bars())

        result = setting.generate(
            exam_file, roster, count=count or 0, progress=progress, ready=ready, **options
        )
    _say_files(result.written[len(said) :])
    say(f"Next: `examgen serve {result.folder}` to sit it online; `examgen grade` once answers are in.")


def _say_papers(result: "Generated") -> None:
    for note in result.notes:
        say(note)
    if result.timing:
        say_timing(result.timing)
    papers = "1 paper" if result.papers == 1 else f"{result.papers} papers"
    say(f"{papers} in {result.folder}, {result.added} of them new.")
    if result.rendered > result.added:
        say(f"Earlier papers written again, with the same numbers: {result.rendered - result.added}.")
    if result.sheets:
        say(f"The class needs {sheets_text(result.sheets, result.paper)}.")
    _say_files(result.written)


def _say_files(paths: list[Path]) -> None:
    for path in paths:
        say(f"  {path!s:<40} {PURPOSES.get(path.stem.partition('-')[0], '')}".rstrip())


@main.command()
@folder_argument
@json_option
def keys(folder: Path, as_json: bool) -> None:
    """Show the keys of each student's latest paper."""
    from examgen.api import setting

    papers = setting.keys(folder, steps=as_json)
    if as_json:
        print_json(list(papers))
        return
    for paper in papers:
        say(f"{paper['student']}, paper {paper['paper']}")
        for part in (part for problem in paper["problems"] for part in problem["parts"]):
            say(f"  {part['id']:<4} {part['name']:<20} {part['key'] or '(marked by hand)'}")


@main.command()
@click.argument("case", metavar="CASE.json", type=FILE)
@json_option
@click.option("-o", "--out", type=NEW_FILE, help="Also write the worked solution to this PDF.")
@click.option("--language", default="en", show_default=True, help="Of the PDF.")
@engine_option
def solve(case: Path, as_json: bool, out: Path | None, language: str, engine: str) -> None:
    """Solve your own data, step by step."""
    from examgen.api import drafting

    solved = drafting.solve(case, out, language=language, engine=engine)
    if as_json:
        print_json({"steps": solved.steps})
    else:
        print_table(("Step", "Value"), solved.answers.items())
    if out:
        say(f"Wrote {out}.", aside=as_json)
