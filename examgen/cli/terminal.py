"""What all commands share: errors, progress and output."""

import atexit
import gc
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from examgen.errors import ExamgenError

url_option = click.option(
    "--url", help="The address under which students reach the server.  [default: `url` under [online]]"
)


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value)
        if path.exists() and not path.is_file():
            self.fail(f"{path} is not an ordinary file.", param, ctx)
        if not self.exists and path.exists() and path.suffix.lower() in (".sqlite", ".toml", ".json", ".py"):
            self.fail(f"{path} would be overwritten.", param, ctx)
        return super().convert(value, param, ctx)


FILE = _File(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = _File(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

folder_argument = click.argument("folder", metavar="DIR", type=FOLDER)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["typst", "latex"]),
    default="typst",
    show_default=True,
    help="What makes the PDFs.",
)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 64), help="Worker processes.  [default: one per core]"
)


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for a roster or a sheet that examgen cannot read unaided. The exam remembers them."""
    for name, metavar, text in (
        ("--name-column", "HEADER", "The column of names, if examgen does not find it."),
        ("--id-column", "HEADER", "The column of student ids, if examgen does not find it."),
        ("--encoding", "NAME", "The text's encoding, such as gbk or windows-1252, if the guess is wrong."),
    ):
        command = click.option(name, metavar=metavar, default="", help=text)(command)
    return command


# Escape sequences in a student's text must not drive the teacher's terminal.
_CONTROLS = {code: " " for code in (*range(0x20), *range(0x7F, 0xA0)) if code != ord("\n")}


STAGES = {
    "Start": "demo init list practice solve new verify",
    "Set an exam": "preview generate keys serve links",
    "Mark it": "scan grade markers review override drop correct attendance waive assign",
    "Mend a mistake": "history undo withdraw backup",
    "Finish": "release export appeal combine archive erase",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for stage, names in STAGES.items():
            with formatter.section(stage):
                formatter.write_dl(
                    [(f"{name:<10}", self.commands[name].get_short_help_str(100)) for name in names.split()]
                )

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        gc.set_threshold(50_000)  # At Python's 700, much of a long job goes on searching for cycles.
        atexit.register(gc.freeze)  # The last search takes a tenth of a second.
        try:
            return super().invoke(ctx)
        except ExamgenError as error:
            raise click.ClickException(str(error).translate(_CONTROLS)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            from examgen.files import cause_of

            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{cause_of(error)}".translate(_CONTROLS)) from error


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="examgen")
def main() -> None:
    """Generate, print and grade machine-learning exams. To see it work: examgen demo"""


def say(message: str, *, aside: bool = False) -> None:
    """Print a line. An aside goes to standard error, which leaves standard output to JSON."""
    click.echo(message.translate(_CONTROLS), err=aside)


def print_json(value: Any) -> None:
    import json

    click.echo(json.dumps(value, ensure_ascii=False).encode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(title, overflow="fold") for title in header), box=SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell).translate(_CONTROLS)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda task, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bars:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield advance
