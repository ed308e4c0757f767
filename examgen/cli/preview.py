"""`examgen preview`"""

import os
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import click

from examgen.cli.outcomes import plural, say_timing, sheets_text
from examgen.cli.terminal import NEW_FILE, engine_option, json_option, main, print_json, say
from examgen.errors import ExamgenError

POLL_SECONDS = 0.05


@main.command()
@click.argument("source", metavar="EXAM.toml|TYPE")
@click.option("-o", "--out", type=NEW_FILE, default="preview.pdf", show_default=True)
@engine_option
@json_option
@click.option("--watch", is_flag=True, help="Write it again whenever the file is saved, until Ctrl-C.")
def preview(source: str, out: Path, engine: str, as_json: bool, watch: bool) -> None:
    """Write one paper with its solution, and estimate its time. Nothing is recorded."""
    from examgen.api import drafting

    def redraw() -> list[Path]:
        result = drafting.preview(source, out, engine=engine)
        for note in result.notes:
            say(note, aside=as_json)
        if as_json:
            printed = {"pages": result.pages, "sheets": result.sheets, "paper": result.paper}
            print_json(printed | {"minutes": result.timing.minutes} | asdict(result.timing))
        else:
            say_timing(result.timing)
            say(f"A paper has {plural(result.pages, 'page')}: {sheets_text(result.sheets, result.paper)}.")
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
