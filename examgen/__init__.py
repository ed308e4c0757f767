"""Exam generator and auto-grader for machine-learning problems worked by hand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.answers import check as check
    from examgen.api.appealing import appeal as appeal
    from examgen.api.combining import Component as Component
    from examgen.api.combining import combine as combine
    from examgen.api.correcting import correct as correct
    from examgen.api.deciding import Override as Override
    from examgen.api.deciding import enter_answers as enter_answers
    from examgen.api.deciding import override as override
    from examgen.api.deciding import rule as rule
    from examgen.api.deciding import set_attendance as set_attendance
    from examgen.api.deciding import waive_lateness as waive_lateness
    from examgen.api.demo import demo as demo
    from examgen.api.erasing import erase as erase
    from examgen.api.exporting import export as export
    from examgen.api.grading import grade as grade
    from examgen.api.grading import review as review
    from examgen.api.releasing import release as release
    from examgen.api.setting import generate as generate
    from examgen.api.setting import keys as keys
    from examgen.api.setting import links as links
    from examgen.api.setting import preview as preview
    from examgen.api.solving import solve as solve
    from examgen.api.solving import verify as verify
    from examgen.api.start import describe as describe
    from examgen.api.start import init as init
    from examgen.api.start import list_types as list_types
    from examgen.api.start import new_type as new_type
    from examgen.output.archive import archive as archive
    from examgen.practice_sets.personal import personal_practice as personal_practice
    from examgen.practice_sets.sets import practice as practice
    from examgen.web.server import serve as serve

# Imported on first use, so that `examgen --help` starts at once.
_HOMES = {
    "correct": "api.correcting",
    "waive_lateness": "api.deciding",
    "appeal": "api.appealing",
    "combine": "api.combining",
    "Component": "api.combining",
    "archive": "output.archive",
    "erase": "api.erasing",
    "init": "api.start",
    "new_type": "api.start",
    "list_types": "api.start",
    "describe": "api.start",
    "demo": "api.demo",
    "preview": "api.setting",
    "review": "api.grading",
    "release": "api.releasing",
    "override": "api.deciding",
    "Override": "api.deciding",
    "enter_answers": "api.deciding",
    "rule": "api.deciding",
    "set_attendance": "api.deciding",
    "check": "answers",
    "links": "api.setting",
    "practice": "practice_sets.sets",
    "personal_practice": "practice_sets.personal",
    "serve": "web.server",
    "export": "api.exporting",
    "generate": "api.setting",
    "grade": "api.grading",
    "keys": "api.setting",
    "solve": "api.solving",
    "verify": "api.solving",
}

__all__ = ["ExamgenError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'examgen' has no attribute {name!r}")
    return getattr(import_module(f"examgen.{_HOMES[name]}"), name)
