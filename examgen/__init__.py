"""Exam generator and auto-grader for machine-learning problems worked by hand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.answers import check as check
    from examgen.api.appealing import appeal as appeal
    from examgen.api.archiving import archive as archive
    from examgen.api.catalogue import describe as describe
    from examgen.api.catalogue import list_types as list_types
    from examgen.api.combining import Component as Component
    from examgen.api.combining import combine as combine
    from examgen.api.correcting import correct as correct
    from examgen.api.deciding import Override as Override
    from examgen.api.deciding import enter_answers as enter_answers
    from examgen.api.deciding import override as override
    from examgen.api.deciding import rule as rule
    from examgen.api.deciding import set_attendance as set_attendance
    from examgen.api.deciding import waive_lateness as waive_lateness
    from examgen.api.demonstrating import demo as demo
    from examgen.api.erasing import erase as erase
    from examgen.api.exporting import export as export
    from examgen.api.generating import generate as generate
    from examgen.api.grading import grade as grade
    from examgen.api.links import links as links
    from examgen.api.listing_keys import keys as keys
    from examgen.api.practice import practice as practice
    from examgen.api.practice_personal import personal_practice as personal_practice
    from examgen.api.printing import preview as preview
    from examgen.api.releasing import release as release
    from examgen.api.reviewing import review as review
    from examgen.api.solving import solve as solve
    from examgen.api.starting import init as init
    from examgen.api.starting import new_type as new_type
    from examgen.api.verifying import verify as verify
    from examgen.web.server import serve as serve

# Imported on first use, so that `examgen --help` starts at once.
_HOMES = {
    "correct": "api.correcting",
    "waive_lateness": "api.deciding",
    "appeal": "api.appealing",
    "combine": "api.combining",
    "Component": "api.combining",
    "archive": "api.archiving",
    "erase": "api.erasing",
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
    "links": "api.links",
    "practice": "api.practice",
    "personal_practice": "api.practice_personal",
    "serve": "web.server",
    "export": "api.exporting",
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
