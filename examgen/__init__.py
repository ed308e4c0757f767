"""Exam generator and auto-grader for machine-learning problems worked by hand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from examgen.errors import ExamgenError

if TYPE_CHECKING:
    from examgen.answers import check as check
    from examgen.api.deciding import assign as assign
    from examgen.api.deciding import correct as correct
    from examgen.api.deciding import enter_answers as enter_answers
    from examgen.api.deciding import override as override
    from examgen.api.deciding import rule as rule
    from examgen.api.deciding import set_attendance as set_attendance
    from examgen.api.deciding import waive_lateness as waive_lateness
    from examgen.api.demo import demo as demo
    from examgen.api.drafting import preview as preview
    from examgen.api.drafting import solve as solve
    from examgen.api.drafting import verify as verify
    from examgen.api.drafting import verify_exam as verify_exam
    from examgen.api.finishing import export as export
    from examgen.api.finishing import release as release
    from examgen.api.grading import grade as grade
    from examgen.api.grading import review as review
    from examgen.api.grading import withdraw as withdraw
    from examgen.api.linking import links as links
    from examgen.api.linking import markers as markers
    from examgen.api.mending import backup as backup
    from examgen.api.mending import history as history
    from examgen.api.mending import undo as undo
    from examgen.api.setting import generate as generate
    from examgen.api.setting import keys as keys
    from examgen.api.start import describe as describe
    from examgen.api.start import init as init
    from examgen.api.start import list_types as list_types
    from examgen.api.start import new_type as new_type
    from examgen.output.appeal_file import appeal as appeal
    from examgen.output.archive import archive as archive
    from examgen.output.course_gradebook import Component as Component
    from examgen.output.course_gradebook import combine as combine
    from examgen.output.erasing import erase as erase
    from examgen.practice_sets.personal import personal_practice as personal_practice
    from examgen.practice_sets.sets import practice as practice
    from examgen.results.decisions import Override as Override
    from examgen.web.server import serve as serve

# Imported on first use, so that `examgen --help` starts at once.
_HOMES = {
    "assign": "api.deciding",
    "history": "api.mending",
    "undo": "api.mending",
    "withdraw": "api.grading",
    "backup": "api.mending",
    "correct": "api.deciding",
    "waive_lateness": "api.deciding",
    "appeal": "output.appeal_file",
    "combine": "output.course_gradebook",
    "Component": "output.course_gradebook",
    "archive": "output.archive",
    "erase": "output.erasing",
    "init": "api.start",
    "new_type": "api.start",
    "list_types": "api.start",
    "describe": "api.start",
    "demo": "api.demo",
    "preview": "api.drafting",
    "markers": "api.linking",
    "review": "api.grading",
    "release": "api.finishing",
    "override": "api.deciding",
    "Override": "results.decisions",
    "enter_answers": "api.deciding",
    "rule": "api.deciding",
    "set_attendance": "api.deciding",
    "check": "answers",
    "links": "api.linking",
    "practice": "practice_sets.sets",
    "personal_practice": "practice_sets.personal",
    "serve": "web.server",
    "export": "api.finishing",
    "generate": "api.setting",
    "grade": "api.grading",
    "keys": "api.setting",
    "solve": "api.drafting",
    "verify": "api.drafting",
    "verify_exam": "api.drafting",
}

__all__ = ["ExamgenError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'examgen' has no attribute {name!r}")
    return getattr(import_module(f"examgen.{_HOMES[name]}"), name)
