"""Exports question banks. Their variants are in the record before any file holds them."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.lms.canvas_bank import Group, write_canvas_bank
from examgen.lms.canvas_items import is_guessable, usual_part
from examgen.lms.gaps import is_typed
from examgen.lms.moodle_bank import write_moodle_bank
from examgen.progress import Progress
from examgen.record import bank
from examgen.record.bank import Banked
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.scores import score_text
from examgen.tables.headers import find_part

USUAL_VARIANTS = 20
MOST_VARIANTS = 1000
DRAWS_PER_CANVAS_ITEM = 10


def export_bank(
    record: Record, system: str, out: Path, size: int, fresh: bool, ask: Sequence[str], progress: Progress
) -> list[str]:
    """Write a bank of `size` variants of each problem. Returns notes for the teacher."""
    if not 1 <= size <= MOST_VARIANTS:
        raise ExamgenError(f"A bank holds 1 to {MOST_VARIANTS:,} variants of each problem, not {size}.")
    exam = record.exam
    asked = _asked_parts(record, ask)
    notes = require_same_keys(record)
    record.store_exam(exam)  # the rounding that the bank asks for must be accepted from now on
    if fresh:
        bank.start_edition(record, system)
    groups: list[Group] = []
    for problem in exam.problems:
        if system == "qti":
            groups.append(_canvas_group(record, problem, size, asked.get(problem.number)))
        else:
            groups.append((list(islice(bank.supply(record, system, problem), size)), problem.parts[0]))
        progress("Drawing variants", problem.number, len(exam.problems))
    every = [banked for group, _ in groups for banked in group]
    written = count(1)

    def advance() -> None:
        progress("Writing questions", next(written), len(every))

    notes.append(f"{len(every)} questions, with their keys and solutions: keep the file from students.")
    keys = [key for banked in every for key in banked.variant.keys.values()]
    if any(is_typed(key) and not key.kind.many_forms for key in keys):
        notes.append("An LMS accepts a word only as it is listed. Look over those that it marks wrong.")
    if system == "qti" and any(part.kind.many_forms for _, part in groups):
        notes.append(
            "Canvas cannot compare formulas or check conditions, so it asks them as essays, which you mark."
        )
    elif system != "qti" and any(key.kind.many_forms for key in keys):
        notes.append(
            "Moodle cannot compare formulas or check conditions. "
            "Mark its download of the responses with `examgen grade`."
        )
    if system == "qti":
        write_canvas_bank(out, exam, groups, advance)
        parts = ", ".join(part.id for _, part in groups)
        return [*notes, f"Canvas takes one answer a problem, so it asks {parts}. Choose others with --ask."]
    write_moodle_bank(out, exam, every, advance)
    return notes + list(_moodle_notes(exam.problems))


def _asked_parts(record: Record, names: Sequence[str]) -> dict[int, ExamPart]:
    asked: dict[int, ExamPart] = {}
    for part in (find_part(record.exam.parts, name) for name in names):
        problem = next(problem for problem in record.exam.problems if part in problem.parts)
        if part.name == WORKING_PART:
            raise ExamgenError(f"--ask: part {part.id} is the working, which Canvas cannot ask.")
        if asked.setdefault(problem.number, part) != part:
            raise ExamgenError(
                f"--ask: Canvas takes one part of a problem, not {asked[problem.number].id} and {part.id}."
            )
    return asked


def _canvas_group(record: Record, problem: ExamProblem, size: int, part: ExamPart | None) -> Group:
    """Draw a problem's variants, passing over those whose one answer is 0 or ±1 while there are others."""
    supply = islice(bank.supply(record, "qti", problem), DRAWS_PER_CANVAS_ITEM * size)
    usable: list[Banked] = []
    guessable: list[Banked] = []
    for banked in supply:
        part = part or usual_part(problem, banked)
        if is_guessable(banked, part) and not problem.pinned:
            guessable.append(banked)
        else:
            usable.append(banked)
        if len(usable) == size:
            break
    assert part
    return usable or guessable[:size], part


def _moodle_notes(problems: Sequence[ExamProblem]) -> Iterator[str]:
    marks, left_out = [], []
    for problem in problems:
        gapped = any(not part.kind.by_hand for part in problem.parts)
        by_hand = [part for part in problem.parts if gapped and part.kind.by_hand]
        marks.append(score_text(problem.points - sum(part.points for part in by_hand)))
        left_out += [part.id for part in by_hand]
    yield f"Add one random question from each category, with the maximum marks {', '.join(marks)}."
    if left_out:
        yield f"Left out, since they are marked by hand: {', '.join(left_out)}."
