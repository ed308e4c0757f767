"""Applies `banks.question_text` to all that an exam file holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from examgen.banks.question_text import require_printable, standing_alone, texts_of
from examgen.exam.pools import Bank
from examgen.typeset.macros import Macros


def exam_standing_alone(values: Mapping[str, Any], macros: Macros, path: Path) -> dict[str, Any]:
    """An exam file's values, with its instructions and each problem `standing_alone`."""
    exam = standing_alone({**values, "problem": None}, macros, path.parent, str(path))
    exam["problem"] = [
        standing_alone(problem, macros, path.parent, f"{path}, problem {number}")
        if _holds_markdown(problem)
        else problem
        for number, problem in enumerate(values["problem"], 1)
    ]
    return exam


def bank_standing_alone(bank: Bank, macros: Macros, path: Path) -> Bank:
    """Make each question of the teacher's own bank stand alone. A fault is an error, and is not passed over."""

    def checked(tables: list[dict[str, Any]], word: str) -> list[dict[str, Any]]:
        questions = []
        for number, table in enumerate(tables, 1):
            questions.append(standing_alone(table, macros, path.parent, f"{path}, {word} {number}"))
            require_printable(questions[-1], f"{path}, {word} {number}")
        return questions

    calculated = checked(bank.calculated, "calculated question")
    return bank.model_copy(
        update={"questions": checked(bank.questions, "question"), "calculated": calculated}
    )


def _holds_markdown(problem: object) -> bool:
    """Say whether a problem's texts are Markdown.

    A type from the teacher's own Python file may mean anything by an option's name.
    """
    return isinstance(problem, dict) and not str(problem.get("type")).endswith(".py")


def require_printable_exam(
    values: Mapping[str, Any], source: str, issued: Mapping[str, Any] | None = None
) -> None:
    """Refuse any text that could not be printed.

    Text that was already `issued` passes, since an earlier version took it and it can no longer be changed.
    """
    passed = set(texts_of(issued or {}))
    require_printable({"instructions": values["instructions"]}, source, passed)
    for number, problem in enumerate(values["problem"], 1):
        if _holds_markdown(problem):
            require_printable(problem, f"{source}, problem {number}", passed)
