"""What several commands report alike: moved scores, the estimated time and the sheets to print."""

from pathlib import Path
from typing import TYPE_CHECKING

from examgen.cli.terminal import (
    say,
)
from examgen.scores import score_text

if TYPE_CHECKING:
    from examgen.exam.timing import Timing


def say_how_to_refresh(folder: Path) -> None:
    say(f"Recorded. `examgen grade {folder}` brings the files in results/ up to date.")


def say_question(folder: Path, part: str) -> None:
    from examgen.api.deciding import question_text

    if text := question_text(folder, part):
        say(text)


def say_moves(moved: dict[str, tuple[float | None, float | None]]) -> None:
    for student, scores in moved.items():
        say(
            f"  {student}: "
            + " → ".join("no score" if score is None else score_text(score) for score in scores)
        )


def plural(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def sheets_text(sheets: int, paper: str) -> str:
    text = plural(sheets, f"{paper.capitalize()} sheet") + ", printed on both sides"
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
    total = f"Estimated time: {plural(timing.minutes, 'minute')}"
    if timing.duration is None:
        say(f"{total}. Set `duration` to compare it with the time allowed.")
    elif timing.minutes > timing.duration:
        say(
            f"Too long. {total}, which is {timing.minutes - timing.duration:g} more than the {timing.duration} allowed."
        )
    else:
        say(f"{total} of the {timing.duration} allowed.")
