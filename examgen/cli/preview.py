"""`examgen preview`, and how a command tells of an exam's estimated time."""

import os
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examgen.cli.terminal import NEW_FILE, engine_option, json_option, main, print_json, say
from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.exam.timing import Timing

POLL_SECONDS = 0.05


@main.command()
@click.argument("source", metavar="EXAM.toml|TYPE")
@click.option("-o", "--out", type=NEW_FILE, default="preview.pdf", show_default=True)
@engine_option
@json_option
@click.option("--watch", is_flag=True, help="Write it again whenever the file is saved, until Ctrl-C.")
def preview(source: str, out: Path, engine: str, as_json: bool, watch: bool) -> None:
    """Write one paper with its solution, and estimate its time. Nothing is recorded."""
    from examgen.api import previewing

    def redraw() -> list[Path]:
        result = previewing.preview(source, out, engine=engine)
        for note in result.notes:
            say(note, aside=as_json)
        if as_json:
            printed = {"pages": result.pages, "sheets": result.sheets, "paper": result.paper}
            print_json(printed | {"minutes": result.timing.minutes} | asdict(result.timing))
        else:
            say_timing(result.timing)
            say(f"A paper has {counted(result.pages, 'page')}: {sheets_text(result.sheets, result.paper)}.")
        say(f"Wrote {out}.", aside=as_json)
        return result.sources

    if not watch:
        redraw()
        return
    watched = [Path(source)]
    say(f"Watching {source}. Press Ctrl-C to stop.", aside=as_json)
    try:
        while True:
            seen = _versions(watched)  # before reading, so that a save during the redraw is not missed
            try:
                watched = redraw()
            except (ExamgenError, OSError) as error:
                say(f"Error: {error}", aside=True)
            if any(path.suffix == ".md" for path in _changed(_versions(watched) | seen)):
                # Wording is read once in a process.
                os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    except KeyboardInterrupt:
        return


def _versions(paths: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    def version(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:  # editors save by renaming, so a file may be gone for a moment
            return None
        return status.st_mtime_ns, status.st_size

    return {path: version(path) for path in paths}


def _changed(seen: dict[Path, tuple[int, int] | None]) -> list[Path]:
    """Wait until files have changed and are at rest again."""
    latest = seen
    while True:
        time.sleep(POLL_SECONDS)
        earlier, latest = latest, _versions(seen)
        if latest == earlier != seen:
            return [path for path in seen if latest[path] != seen[path]]


def counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def sheets_text(sheets: int, paper: str) -> str:
    text = counted(sheets, f"{paper.capitalize()} sheet") + ", printed on both sides"
    return text + " (flip on the short edge) and folded" if paper == "a3" else text


def say_timing(timing: "Timing", each: bool = True) -> None:
    """Tell the total against the duration, after `each` problem's minutes."""
    if each:
        width = max(len(problem.type) for problem in timing.problems)
        say(f"Problem  {'Type':<{width}}  Points  Minutes (estimated)")
        for problem in timing.problems:
            own = "" if problem.estimated else "  your own estimate"
            say(
                f"{problem.number:>7}  {problem.type:<{width}}  {problem.points:>6g}  {problem.minutes:>7g}{own}"
            )
    total = f"Estimated time: {counted(timing.minutes, 'minute')}"
    if timing.duration is None:
        say(f"{total}. Set `duration` to compare it with the time allowed.")
    elif timing.minutes > timing.duration:
        say(
            f"Too long. {total}, which is {timing.minutes - timing.duration:g} more than the {timing.duration} allowed."
        )
    else:
        say(f"{total} of the {timing.duration} allowed.")
