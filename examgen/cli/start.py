"""`examgen demo`, `init`, `list` and `new`"""

from pathlib import Path

import click

from examgen.cli.grade import summary
from examgen.cli.outcomes import say_timing
from examgen.cli.terminal import NEW_FOLDER, json_option, main, print_json, print_table, progress_bars, say


@main.command()
@click.option("-o", "--out", type=NEW_FOLDER, default="out/demo", show_default=True)
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", show_default=True)
def demo(out: Path, language: str) -> None:
    """Generate an exam, have simulated students sit it, and grade them."""
    from examgen.api.demo import COMPACT, HABIT_OF
    from examgen.api.demo import demo as run_demo
    from examgen.api.drafting import estimate
    from examgen.scores import score_text

    with progress_bars() as progress:
        graded = run_demo(out, language=language, progress=progress)
    rows = []
    for result in graded.results:
        score = "" if result.score is None else f"{score_text(result.score)} of {score_text(result.out_of)}"
        followed = sum(mark.verdict == "follow-through" for mark in result.marks)
        flags = ", ".join(f"{flag.kind} of {flag.classmate}" for flag in result.flags)
        rows.append((result.student.id, HABIT_OF[result.student.id], score, followed or "", flags))
    print_table(("Student", "Simulated habit", "Score", "Followed through", "Flags"), rows)
    for line in summary(graded, out):
        say(line)
    say(f"The papers are in {out / 'print.pdf'}, and their worked solutions in {out / 'solutions'}.")
    say(f"s06 has large print. {out / COMPACT}.pdf is the same exam without room to work, on folded A3.")
    say_timing(estimate(out / "exam.toml"), each=False)
    say("To start your own exam: examgen init")


@main.command()
@click.argument("names", metavar="[DIR] [TYPE]...", nargs=-1)
@click.option(
    "--minutes",
    type=click.IntRange(1, 1000),
    help="Choose the difficulties, parts and points of the types to fit this time.",
)
@click.option("-o", "--out", type=NEW_FOLDER, help="The folder to write to.  [default: this one]")
def init(names: tuple[str, ...], minutes: int | None, out: Path | None) -> None:
    """Write an exam file and a sample roster to edit."""
    from examgen.api import start

    if names and not out and (not minutes or _is_folder(names[0])):
        out, names = Path(names[0]), names[1:]
    exam, roster = start.init(out or Path(), names, minutes)
    if minutes:
        from examgen.api.drafting import estimate

        say_timing(estimate(exam))
    say(f"Wrote {exam} and {roster}. Edit them, and then:")
    say(f"  examgen preview {exam}\n  examgen generate {exam} --roster {roster}")


def _is_folder(name: str) -> bool:
    """Tell a folder from a type, when it comes first."""
    from examgen.problems import CONCEPTS, built_in

    return (
        name not in (CONCEPTS, *built_in())
        and not name.endswith(".py")
        and (Path(name).is_dir() or "/" in name)
    )


@main.command("list")
@click.argument("type", required=False)
@json_option
def list_types(type: str | None, as_json: bool) -> None:
    """List the problem types, or show one's parts and options."""
    from examgen.api import start

    if as_json:
        print_json(start.describe(type) if type else start.list_types())
    elif type:
        about = start.describe(type)
        say(f"{about['type']}: {about['about']}\n")
        print_table(
            ("Part", "Kind", "Points"), ((p["name"], p["kind"], f"{p['points']:g}") for p in about["parts"])
        )
        if about["tasks"]:
            tasks = about["tasks"].items()
            rows = ((task, _spelled(*own["parts"]), _spelled(*own["offered"])) for task, own in tasks)
            say("")
            print_table(("Task", "Parts", "Asked only if named"), rows)
        elif about["offered"]:
            say(f"Asked only if named: {_spelled(*about['offered'])}")
        say("")
        options = (
            (
                o["name"],
                _spelled(*o["values"]),
                "" if o["default"] is None else _spelled(o["default"]),
                o["about"],
            )
            for o in about["options"]
        )
        print_table(("Option", "Values", "Default", ""), options)
    else:
        for entry in start.list_types():
            say(f"{entry['type']:<22} {entry['title']}")


def _spelled(*values: object) -> str:
    return ", ".join(str(value).lower() if isinstance(value, bool) else str(value) for value in values)


@main.command()
@click.argument("name")
@click.option("-o", "--out", type=NEW_FOLDER, default=".", help="The folder to write to.")
def new(name: str, out: Path) -> None:
    """Start a problem type of your own."""
    from examgen.api import start

    code, wording = start.new_type(name, out)
    say(f"Wrote {code} and {wording}. Edit them, and then:")
    say(f"  examgen preview {code}\n  examgen verify {code}")
    say(f'In an exam file beside them, ask it with: type = "{code.name}"')
