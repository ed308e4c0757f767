"""Exam generator and auto-grader for machine-learning problems worked by hand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.answers import check as check
    from examgen.api.catalogue import describe as describe
    from examgen.api.catalogue import list_types as list_types
    from examgen.api.deciding import Override as Override
    from examgen.api.deciding import enter_answers as enter_answers
    from examgen.api.deciding import override as override
    from examgen.api.deciding import rule as rule
    from examgen.api.deciding import set_attendance as set_attendance
    from examgen.api.demonstrating import demo as demo
    from examgen.api.generating import generate as generate
    from examgen.api.grading import grade as grade
    from examgen.api.listing_keys import keys as keys
    from examgen.api.printing import preview as preview
    from examgen.api.releasing import release as release
    from examgen.api.reviewing import review as review
    from examgen.api.solving import solve as solve
    from examgen.api.starting import init as init
    from examgen.api.starting import new_type as new_type
    from examgen.api.verifying import verify as verify

# Imported on first use, so that `examgen --help` starts at once.
_HOMES = {
    "init": "api.starting",
    "new_type": "api.starting",
    "list_types": "api.catalogue",
    "describe": "api.catalogue",
    "demo": "api.demonstrating",
    "preview": "api.printing",
    "review": "api.reviewing",
    "release": "api.releasing",
    "override": "api.deciding",
    "Override": "api.deciding",
    "enter_answers": "api.deciding",
    "rule": "api.deciding",
    "set_attendance": "api.deciding",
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
