"""Finds problem types: one module each in this folder, a teacher's own file, or an installed entry point."""

import hashlib
import sys
from functools import cache
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from examgen.errors import ExamgenError, blame, suggestion

if TYPE_CHECKING:
    from examgen.authoring import ProblemType

ENTRY_POINTS = "examgen.problems"
FIXED = "fixed"


def built_in() -> list[str]:
    """The types that draw variants. Listing them imports none."""
    stems = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    return [stem.replace("_", "-") for stem in stems if stem != FIXED]


def installed() -> dict[str, str]:
    """Types that other packages offer, with their modules."""
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=ENTRY_POINTS)}


@cache
def load(name: str, folder: Path | None = None) -> "ProblemType":
    """`name` is a type's name, or the path of a Python file, relative to `folder`."""
    from examgen.authoring import ProblemType

    if name.endswith(".py"):
        module = _run_file(((folder or Path()) / name).resolve())
    elif name in (FIXED, *built_in()):
        module = import_module(f"{__name__}.{name.replace('-', '_')}")
    elif name in installed():
        module = import_module(installed()[name])
    else:
        hint = suggestion(name, [FIXED, *built_in(), *installed()]) or " `examgen list` shows the types."
        raise ExamgenError(f"unknown problem type {name!r}.{hint}")
    problem = getattr(module, "problem", None)
    if not isinstance(problem, ProblemType):
        raise ExamgenError(f"{module.__file__}: it must define `problem = ProblemType(...)`.")
    problem.source = Path(str(module.__file__))
    problem.name = problem.source.stem if name.endswith(".py") else name
    problem.check_names()
    return problem


def _run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise ExamgenError(f"the problem type's file {path} is missing.")
    spec = util.spec_from_file_location(f"examgen_own_{hashlib.sha256(bytes(path)).hexdigest()[:12]}", path)
    assert spec
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    try:
        # Compiled afresh: cached bytecode misses an edit that keeps the file's size and second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise blame(error, [path]) from error
    return module
