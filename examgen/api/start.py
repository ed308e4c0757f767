"""The problem types that there are, and the files that a teacher starts from."""

import json
import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from examgen import problems
from examgen.errors import ExamgenError
from examgen.files import write_whole
from examgen.sections import BUILT_IN, read_sections

if TYPE_CHECKING:
    from examgen.exam.problem import ExamProblem

START = BUILT_IN / "start"


def init(folder: Path | str = ".", types: Sequence[str] = (), minutes: int | None = None) -> list[Path]:
    """Write exam.toml, with a secret seed, and a sample roster.csv.

    With `minutes`, the exam has one problem of each of the `types`, and fits that time by examgen's estimate.
    """
    seed = secrets.token_hex(24)
    exam = (START / "exam.toml").read_text(encoding="utf-8").replace("SEED", seed)
    if bool(types) != bool(minutes):
        raise ExamgenError(
            "Give the minutes and the types together, as in: examgen init --minutes 20 knn pca"
        )
    if minutes:
        exam = exam[: exam.index("[[problem]]")].replace("\n\n", f"\nduration = {minutes}\n\n", 1)
        exam += _fitted_problems(types, minutes, seed, Path(folder))
    roster = (START / "roster.csv").read_bytes()
    return _write_new({Path(folder, "exam.toml"): exam.encode(), Path(folder, "roster.csv"): roster})


def _fitted_problems(types: Sequence[str], minutes: int, seed: str, folder: Path) -> str:
    from examgen.api.drafting import draft
    from examgen.exam.time_budget import fitted_problems

    tables = []
    for entry in fitted_problems(types, minutes, seed, lambda exam: draft(exam).variants):
        if entry["type"].endswith(".py"):
            entry["type"] = Path(os.path.relpath(entry["type"], folder)).as_posix()
        lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in entry.items())
        tables.append("[[problem]]\n" + "".join(lines))
    return "\n".join(tables)


def new_type(name: str, folder: Path | str = ".") -> list[Path]:
    """Write a working problem type to edit: NAME.py and NAME.md."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"\w[\w-]{0,60}", name):
        raise ExamgenError(f"{name!r} cannot name a type: use letters, digits, - and _.")
    code, wording = ((START / file).read_bytes() for file in ("type.py.txt", "type.md"))
    return _write_new({Path(folder, f"{name}.py"): code, Path(folder, f"{name}.md"): wording})


def _write_new(files: dict[Path, bytes]) -> list[Path]:
    for path in files:
        if path.exists():
            raise ExamgenError(f"{path} exists, so nothing was written. Move it, or name another folder.")
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def list_types() -> list[dict[str, str]]:
    """List each type's name and title. It loads no built-in type, so it is quick."""
    found = []
    for name in sorted([*problems.built_in(), problems.CONCEPTS]):
        sections = dict(read_sections(BUILT_IN / "problems" / name / "en.md"))
        found.append({"type": name, "title": sections["title"].strip()})
    return found + [
        {"type": name, "title": f"from {module}"} for name, module in problems.installed().items()
    ]


def describe(type: str) -> dict[str, Any]:
    """Give a type's summary, options and known mistakes, its parts by default, and those of each task."""
    import inspect

    from examgen.concepts.options import ConceptOptions
    from examgen.exam.exam import exam_of

    problem = exam_of(type).problems[0]
    problem_type = problem.type
    is_concepts = type == problems.CONCEPTS
    settable = ConceptOptions if is_concepts else problem_type.options
    options = [
        {
            "name": name,
            "values": settable.choices(name),
            "default": None if isinstance(field.default, tuple) else field.default,
            "about": field.description or "",
        }
        for name, field in settable.model_fields.items()
    ]
    return {
        "type": type if is_concepts else problem_type.name,
        "about": inspect.getdoc(inspect.getmodule(settable if is_concepts else problem_type.sample)) or "",
        "options": options,
        "parts": [{"name": part.name, "kind": part.kind, "points": part.points} for part in problem.parts],
        "offered": _part_names(problem)["offered"],
        "tasks": {task: _part_names(exam_of(type, {"task": task}).problems[0]) for task in settable.tasks()},
        "mistakes": list(problem_type.mistakes),
    }


def _part_names(problem: "ExamProblem") -> dict[str, list[str]]:
    """Name the parts that are asked, and those that are only offered."""
    offered = [slot.name for slot in problem.standard.slots if slot.weight is None]
    return {"parts": [part.name for part in problem.parts], "offered": offered}
