"""`examgen verify`"""

import click

from examgen.cli.terminal import main, progress_bars, say


def _option(text: str) -> tuple[str, object]:
    import tomllib

    name, _, value = text.partition("=")
    try:
        return name.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.strip(), value.strip()


@main.command()
@click.argument("type")
@click.option(
    "--seeds", type=click.IntRange(1, 100_000), default=200, show_default=True, help="Variants to draw."
)
@click.option(
    "--option", "options", multiple=True, metavar="NAME=VALUE", help="An option of the type; may be repeated."
)
def verify(type: str, seeds: int, options: tuple[str, ...]) -> None:
    """Check that a type's variants are well posed, equally hard and fairly marked."""
    from examgen.api import solving

    with progress_bars() as progress:
        result = solving.verify(type, seeds, dict(map(_option, options)), progress=progress)
    say(f"{result.type}: {result.seeds} seeds, {result.distinct_answers} different sets of answers")
    say(f"  digits to write: {result.effort[0]:g} to {result.effort[2]:g}, median {result.effort[1]:g}")
    for part, share in result.balance.items():
        say(f"  {part} is its first choice in {share:.0%}")
    say("  scores with " + ", ".join(f"{student} {share:.0%}" for student, share in result.scores.items()))
    say(f"  mistakes recognised: {', '.join(sorted(result.named_mistakes)) or 'none'}")
    if result.faults:
        raise click.ClickException("\n".join(["the sweep found faults:", *result.faults]))
    say("No faults.")
