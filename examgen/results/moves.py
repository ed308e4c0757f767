"""Whose scores have moved since the class was last graded."""

from collections.abc import Mapping, Sequence

from examgen.errors import naming
from examgen.exam.paper import stem_of
from examgen.record.connection import Record
from examgen.results.result import Result, counted
from examgen.scores import score_text

SCORES = "scores"


def note_scores(record: Record, results: Sequence[Result]) -> None:
    marked = (result for result in results if result.status == "marked")
    record.set_fact(SCORES, {stem_of(r.student.id, r.sitting): r.score for r in marked})


def moved_scores(record: Record, sittings: Sequence[Result]) -> dict[str, tuple[float, float | None]]:
    """Give, by student, the score that counted when scores were last noted, and now."""
    noted = record.fact(SCORES, {})
    if not noted:
        return {}
    # Another of the student's sittings may have counted then. Format 1 noted them all.
    before: dict[str, float] = {}
    for result in sittings:
        if (score := noted.get(stem_of(result.student.id, result.sitting))) is not None:
            before[result.student.id] = max(score, before.get(result.student.id, score))
    scores = ((result.student.id, result.score) for result in counted(record.exam, sittings))
    return {id: (before[id], score) for id, score in scores if before.get(id, score) != score}


def move_notes(text: str, moved: Mapping[str, tuple[float, float | None]]) -> list[str]:
    moves = [
        f"{student} {score_text(old)} → {'none' if new is None else score_text(new)}"
        for student, (old, new) in moved.items()
    ]
    return naming(text, moves, len(moves))
