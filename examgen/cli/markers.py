"""`examgen markers`"""

from pathlib import Path

import click

import examgen
from examgen.cli.terminal import folder_argument, json_option, main, print_json, say, url_option


@main.command()
@folder_argument
@click.option("--add", metavar="NAME", help="Make a link for this marker, or change their questions.")
@click.option(
    "--questions", default="", metavar="LIST", help="With --add, such as 6,7,16-18.  [default: all]"
)
@click.option("--withdraw", metavar="NAME", multiple=True, help="End this marker's link. Their marks stand.")
@url_option
@json_option
def markers(
    folder: Path, add: str | None, questions: str, withdraw: tuple[str, ...], url: str | None, as_json: bool
) -> None:
    """Give each assistant a link to mark their own questions."""
    if questions and add is None:
        raise click.UsageError("--questions needs --add NAME.")
    team = examgen.markers(folder, {} if add is None else {add: questions}, withdraw=withdraw, url=url)
    if as_json:
        print_json([marker._asdict() for marker in team])
        return
    for marker in team:
        say(f"{marker.name}, questions {', '.join(map(str, marker.questions))}:\n  {marker.link}")
    if team:
        say(f"The links work while `examgen serve {folder}` runs. For another address, give --url.")
    else:
        say(f"There are no markers. Add one: examgen markers {folder} --add NAME --questions 1-3")
