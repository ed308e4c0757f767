"""Solves a teacher's own data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from examgen import problems
from examgen.authoring import ProblemType, Refusal
from examgen.authoring.export import plain
from examgen.errors import ExamgenError
from examgen.exam.settings import read_case
from examgen.validation import validated


@dataclass(frozen=True)
class Solved:
    problem: ProblemType
    given: dict[str, Any]
    steps: dict[str, Any]


def solve(case: Path | str) -> Solved:
    """Every step for a case file, in JSON's types."""
    path = Path(case)
    name, values = read_case(path)
    try:
        problem = problems.load(name, path.parent.resolve())
        given = validated(problem.given, values, "given")
        with problem.running():
            steps = problem.solve(given).steps()
    except (Refusal, ExamgenError) as error:
        raise ExamgenError(
            f"{path}: {str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}"
        ) from error
    return Solved(problem, given.model_dump(mode="json"), plain(steps))
