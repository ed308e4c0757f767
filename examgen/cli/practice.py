"""`examgen practice`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from examgen.cli.outcomes import plural
from examgen.cli.terminal import (
    FILE,
    FOLDER,
    NEW_FILE,
    engine_option,
    json_option,
    main,
    print_json,
    print_table,
    progress_bars,
    say,
)

if TYPE_CHECKING:
    from examgen.practice_sets.sets import PracticeSet


@main.command()
@click.argument("types", metavar="[TYPE]...", nargs=-1)
@click.option("-n", "--count", type=int, help="How many problems.  [default: 6]")
@click.option("--seed", help="Makes the same set again.  [default: a new one]")
@click.option(
    "--difficulty", type=click.Choice(["easy", "standard", "hard"]), help="[default: from easy to hard]"
)
@click.option("--language", default="en", show_default=True)
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path),
    help="The booklet; with --from, a folder.  [default: practice-SEED.pdf, or DIR/practice]",
)
@click.option("--sheet", type=NEW_FILE, help="Also write a blank .xlsx file to type the answers in.")
@click.option("--grade", "sheet_to_grade", type=FILE, help="Mark the answers in this sheet. Needs --seed.")
@click.option(
    "-a", "--answer", "answers", metavar="PART=TEXT", multiple=True, help="Mark one answer: 1a=3/4."
)
@click.option(
    "--from",
    "folder",
    metavar="DIR",
    type=FOLDER,
    help="Write each student a set on what they missed in DIR.",
)
@json_option
@engine_option
def practice(
    out: Path | None,
    sheet: Path | None,
    sheet_to_grade: Path | None,
    answers: tuple[str, ...],
    folder: Path | None,
    as_json: bool,
    engine: str,
    **choice: Any,
) -> None:
    """Write a practice booklet, or mark the answers to one."""
    marking = sheet_to_grade or answers
    if folder:
        if marking or sheet or any(choice[name] for name in ("types", "count", "seed", "difficulty")):
            raise click.UsageError("With --from, the exam decides the problems: give only -o and --engine.")
        _write_personal_sets(folder, out, engine, as_json)
        return
    if marking and not choice["seed"]:
        raise click.UsageError(
            "To mark answers, repeat the command under the booklet's title, with its --seed."
        )
    from examgen.practice_sets import sets

    chosen = sets.practice(**choice)
    if marking:
        _mark(chosen, sheet_to_grade, answers, as_json)
        return
    from examgen.files import file_stem

    out = out or Path(f"practice-{file_stem(chosen.seed)}.pdf")
    if sheet:
        chosen.write_blank_sheet(sheet)
    chosen.write(out, engine)
    say(f"Wrote {out}: {plural(chosen.count, 'problem')}, seed {chosen.seed}.", aside=as_json)
    say(f"To make it again:  {chosen.command}", aside=as_json)
    say(f"To mark answers:   the same, with --grade {sheet or 'FILE'} or -a 1a=TEXT", aside=as_json)
    if as_json:
        print_json({"file": str(out), "types": chosen.types, "count": chosen.count, "seed": chosen.seed})


def _write_personal_sets(folder: Path, out: Path | None, engine: str, as_json: bool) -> None:
    from examgen.practice_sets.personal import personal_practice

    with progress_bars() as progress:
        written = personal_practice(folder, out, engine=engine, progress=progress)
    say(f"Personal sets written to {written.folder}: {len(written.sets)}.", aside=as_json)
    if as_json:
        print_json({"folder": str(written.folder), "students": list(written.sets)})


def _mark(chosen: "PracticeSet", sheet: Path | None, typed: tuple[str, ...], as_json: bool) -> None:
    from examgen.exam.student import Student
    from examgen.results.result import Result
    from examgen.scores import score_text
    from examgen.text import restore

    if not all("=" in text for text in typed):
        raise click.UsageError("Give an answer after its part, as in -a 1a=3/4.")
    given = {part: text for part, _, text in (text.partition("=") for text in typed)}
    results = [
        Result(Student(who), 1, chosen.seed, "marked", chosen.exam.points, chosen.mark(answers | given))
        for who, answers in (chosen.read_answers(sheet) if sheet else [("", {})])
    ]
    if as_json:
        print_json([result.to_json() for result in results])
        return
    for result in results:
        rows = [
            (
                part.id,
                mark.typed,
                key,
                f"{score_text(mark.points)} of {score_text(part.points)}",
                restore(why).strip(),
            )
            for part, mark, _, key, why in chosen.explain(result.marks)
            if mark.verdict != "blank"
        ]
        print_table(("Part", "Answer", "Key", "Points", "Verdict"), rows)
        who = f"{result.student.id}: " if len(results) > 1 else ""
        say(
            f"{who}{score_text(result.score or 0)} of {score_text(result.out_of)} points, "
            f"with {len(result.marks) - len(rows)} parts blank."
        )
