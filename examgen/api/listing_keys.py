"""The keys of issued papers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from examgen.answers import show
from examgen.authoring.export import plain
from examgen.authoring.keys import Variant
from examgen.exam import papers
from examgen.exam.exam import ExamProblem
from examgen.exam.integrity import require_same_keys
from examgen.exam.record import Record


def keys(folder: Path | str, *, steps: bool = True) -> Iterator[dict[str, Any]]:
    """Each student's latest paper, then the spares under their codes, in JSON's types."""
    with Record(folder) as record:
        require_same_keys(record)
        latest = {head.owner or head.code: head.code for head in papers.issued(record).values()}
        for student, code in latest.items():
            pairs = zip(record.exam.problems, papers.variants(record, code), strict=True)
            yield {"student": student, "paper": code, "problems": [_problem(*pair, steps) for pair in pairs]}


def _problem(problem: ExamProblem, variant: Variant, steps: bool) -> dict[str, Any]:
    kind = problem.type
    parts = [
        {
            "id": part.id,
            "name": part.name,
            "kind": part.kind,
            "points": part.points,
            "key": None if part.kind == "manual" else show(variant.keys[part.name].value),
        }
        for part in problem.parts
    ]
    solved = {"steps": plain(kind.solve_stored(variant.given).steps())} if steps else {}
    return {"type": kind.name, "given": variant.given, **solved, "parts": parts}
