"""Applies `banks.question_text` to all that an exam file holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from examgen.banks.question_text import macros_of, require_printable, standing_alone, texts_of


def exam_standing_alone(values: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """An exam file's values, with its instructions and each problem `standing_alone`."""
    macros = macros_of(values, path)
    problems = values.get("problem")
    exam = standing_alone({**values, "problem": None}, macros, path.parent, str(path))
    if not isinstance(problems, list):
        return dict(values)
    exam["problem"] = [
        standing_alone(problem, macros, path.parent, f"{path}, problem {number}")
        if _holds_markdown(problem)
        else problem
        for number, problem in enumerate(problems, 1)
    ]
    return exam


def _holds_markdown(problem: object) -> bool:
    """A type from the teacher's own Python file may mean anything by an option's name."""
    return isinstance(problem, dict) and not str(problem.get("type")).endswith(".py")


def require_printable_exam(
    values: Mapping[str, Any], source: str, issued: Mapping[str, Any] | None = None
) -> None:
    """Text that was already `issued` passes, since an earlier version took it and it can no longer be changed."""
    passed = set(texts_of(issued or {}))
    require_printable({"instructions": values["instructions"]}, source, passed)
    for number, problem in enumerate(values["problem"], 1):
        if _holds_markdown(problem):
            require_printable(problem, f"{source}, problem {number}", passed)
