"""Exam generator and auto-grader for machine-learning problems worked by hand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.answers import check as check
    from examgen.api.generating import generate as generate
    from examgen.api.grading import grade as grade
    from examgen.api.listing_keys import keys as keys
    from examgen.api.solving import solve as solve
    from examgen.api.verifying import verify as verify

# Imported on first use, so that `examgen --help` starts at once.
_HOMES = {
    "check": "answers",
    "generate": "api.generating",
    "grade": "api.grading",
    "keys": "api.listing_keys",
    "solve": "api.solving",
    "verify": "api.verifying",
}

__all__ = ["ExamgenError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'examgen' has no attribute {name!r}")
    return getattr(import_module(f"examgen.{_HOMES[name]}"), name)
