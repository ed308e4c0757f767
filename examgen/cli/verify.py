"""`examgen verify`"""

from typing import TYPE_CHECKING

import click

from examgen.cli.terminal import main, progress_bars, say

if TYPE_CHECKING:
    from examgen.marking.verification import Verification


def _option(text: str) -> tuple[str, object]:
    import tomllib

    name, _, value = text.partition("=")
    try:
        return name.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.strip(), value.strip()


@main.command()
@click.argument("type", metavar="TYPE|EXAM.toml")
@click.option(
    "--seeds", type=click.IntRange(1, 100_000), default=200, show_default=True, help="Variants to draw."
)
@click.option(
    "--option", "options", multiple=True, metavar="NAME=VALUE", help="An option of the type; may be repeated."
)
def verify(type: str, seeds: int, options: tuple[str, ...]) -> None:
    """Check that the variants of a type, or of an exam file, are well posed and fairly marked."""
    from examgen.api import drafting

    is_file = type.lower().endswith(".toml")
    if is_file and options:
        raise click.UsageError("--option goes with a type. An exam file holds its own options.")
    with progress_bars() as progress:
        if is_file:
            results = drafting.verify_exam(type, seeds, progress=progress)
        else:
            results = [drafting.verify(type, seeds, dict(map(_option, options)), progress=progress)]
    faults = []
    for result in results:
        place = f"problem {result.problem}, " if is_file else ""
        _report(result, place)
        faults += [place + fault for fault in result.faults]
    if faults:
        raise click.ClickException("\n".join(["the sweep found faults:", *faults]))
    say("No faults.")


def _report(result: "Verification", place: str) -> None:
    from examgen.problems import CONCEPTS

    say(f"{place}{result.type}: {result.seeds} seeds, {result.distinct_answers} different sets of answers")
    if result.is_exhausted:
        say(f"  it has only {result.seeds} variants, so it can serve at most that many papers")
    if result.type != CONCEPTS:
        say(f"  digits to write: {result.effort[0]:g} to {result.effort[2]:g}, median {result.effort[1]:g}")
    for part, share in result.balance.items():
        say(f"  {part} is its first choice in {share:.0%}")
    say("  scores with " + ", ".join(f"{student} {share:.0%}" for student, share in result.scores.items()))
    if result.type != CONCEPTS:
        say(f"  mistakes recognised: {', '.join(sorted(result.named_mistakes)) or 'none'}")
