"""`examgen serve` and `links`"""

import sys
from pathlib import Path

import click

from examgen.cli.terminal import FOLDER, NEW_FILE, main, say, url_option


@main.command()
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=FOLDER)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one."
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Where to listen; 0.0.0.0 lets other computers in."
)
@url_option
@click.option(
    "--type",
    "types",
    metavar="TYPE",
    multiple=True,
    help="A topic of the practice site: a name, or your own .py file; may be repeated.  [default: all]",
)
def serve(folders: tuple[Path, ...], port: int, host: str, url: str | None, types: tuple[str, ...]) -> None:
    """Serve exams to browsers; without a folder, the practice site."""
    from examgen.web.server import Server

    with Server(folders, host=host, port=port, url=url, types=types) as server:
        say(f"Serving {', '.join(map(str, folders)) or 'practice'} at {server.address}/")
        if folders:
            say(f"  Students' links:  {server.links_file}")
            # Output that is not a terminal is likely a log.
            shown = server.teacher_link if sys.stdout.isatty() else f"open the link in {server.teacher_file}"
            say(f"  Teacher's pages:  {shown}")
            if server.is_exposed:
                say("  Links travel unencrypted. Outside a network that you trust, put HTTPS in front.")
        say("Press Ctrl+C to stop.")
        server.run()


@main.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=FOLDER)
@url_option
@click.option("-o", "--out", type=NEW_FILE, help="A .csv or .xlsx file.  [default: DIR/links.csv]")
@click.option(
    "--renew", metavar="STUDENT", multiple=True, help="Withdraw a student's link, and make a new one."
)
def links(folders: tuple[Path, ...], url: str | None, out: Path | None, renew: tuple[str, ...]) -> None:
    """Write each student's private link to a sheet for mailing."""
    from examgen.api import linking
    from examgen.output import folder

    out = out or folders[0] / folder.LINKS
    say(f"Wrote {len(linking.links(folders, out, url=url, renew=renew))} links to {out}.")
