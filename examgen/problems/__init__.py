"""Finds problem types: one module each in this folder, a teacher's own file, or an installed entry point."""

import hashlib
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from examgen.errors import ExamgenError, blame, suggestion

if TYPE_CHECKING:
    from examgen.authoring import ProblemType

ENTRY_POINTS = "examgen.problems"
FIXED = "fixed"
CALCULATED = "calculated"
CONCEPTS = "concepts"
OWN_OR_LISTED = 'A question of your own, in any form, has type = "fixed". `examgen list` shows the others.'


def built_in() -> list[str]:
    """The types that draw variants. Listing them imports none."""
    stems = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    return [stem.replace("_", "-") for stem in stems if stem not in (FIXED, CALCULATED)]


def installed() -> dict[str, str]:
    """Types that other packages offer, with their modules."""
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=ENTRY_POINTS)}


def load(name: str, folder: Path | None = None) -> "ProblemType":
    """Load a type by its name, or by the path of a Python file, relative to `folder`."""
    if not name.endswith(".py"):
        return _named(name)
    path = ((folder or Path()) / name).resolve()
    if not path.is_file():
        raise ExamgenError(f"the problem type's file {path} is missing.")
    return _from_file(path, path.read_bytes())


@cache
def _named(name: str) -> "ProblemType":
    if name == CALCULATED:
        raise ExamgenError("a calculated question is written in an exam file. Name that file instead.")
    if name == CONCEPTS:
        raise ExamgenError("concept questions are drawn from a bank, and take no data of your own.")
    if name in (FIXED, *built_in()):
        return _declared(import_module(f"{__name__}.{name.replace('-', '_')}"), name)
    if name in installed():
        return _declared(import_module(installed()[name]), name)
    own = [path.name for path in Path().glob("*.py")]
    hint = (
        suggestion(name, [FIXED, CALCULATED, CONCEPTS, *built_in(), *installed(), *own])
        or f" {OWN_OR_LISTED}"
    )
    raise ExamgenError(f"unknown problem type {name!r}.{hint}")


@cache
def _from_file(path: Path, code: bytes) -> "ProblemType":
    module = ModuleType(f"examgen_own_{hashlib.sha256(bytes(path) + code).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, path, "exec"), vars(module))
    except Exception as error:
        raise blame(error, [path]) from error
    return _declared(module, path.stem)


def _declared(module: ModuleType, name: str) -> "ProblemType":
    from examgen.authoring import ProblemType

    problem = getattr(module, "problem", None)
    if not isinstance(problem, ProblemType):
        raise ExamgenError(f"{module.__file__}: it must define `problem = ProblemType(...)`.")
    problem.name, problem.source = name, Path(str(module.__file__))
    problem.check_names()
    return problem
