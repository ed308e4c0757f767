"""Repairs the key of a fixed question."""

from pathlib import Path

from examgen import problems
from examgen.api.deciding import require_reason
from examgen.api.releasing import refreeze
from examgen.errors import ExamgenError
from examgen.marking.marker import mark_problem
from examgen.output.folder import held
from examgen.record.connection import Record
from examgen.record.decisions import Decision, decide
from examgen.record.submissions import seats
from examgen.results.frozen import frozen
from examgen.results.grader import Grader
from examgen.results.revising import store_revision
from examgen.tables.headers import find_part


def correct(
    folder: Path | str, part: str, answer: str, reason: str
) -> dict[str, tuple[float | None, float | None]]:
    """Log the right key, and mark that part again, released or not. Returns the scores that moved."""
    require_reason(reason)
    with Record(folder) as record, held(record.folder):
        id = find_part(record.exam.parts, part).id
        index = next(p.number - 1 for p in record.exam.problems if id in (q.id for q in p.parts))
        entries = list(record.exam.settings.problem)
        wrong = (entries[index].model_extra or {}).get("answer")
        if entries[index].type != problems.FIXED or wrong is None:
            raise ExamgenError(
                f"Part {id} has no key of yours to correct. `examgen drop` takes a faulty part out."
            )
        every_seat, grader = seats(record), Grader(record)
        before = [grader.grade(seat).score for seat in every_seat]
        entries[index] = entries[index].model_copy(update={"answer": answer})
        settings = record.exam.settings.model_copy(update={"problem": entries})
        exam = record.revised(settings, record.exam.folder, "The correction")
        # Students' saves wait for the transaction, so the class is marked before and after it.
        with record.transaction():
            store_revision(record, exam, printed=False)
            decide(record, Decision("correction", {"from": wrong, "to": answer}, reason, part=id))
            grader, problem = Grader(record), exam.problems[index]
            assert problem.pinned
            for seat, score in zip(every_seat, before, strict=True):
                if (script := frozen(record, seat)) and script.marks:
                    typed = {mark.part: mark.typed for mark in script.marks if mark.reason != "missing"}
                    again = {mark.part: mark for mark in mark_problem(exam, problem, problem.pinned, typed)}
                    marks = [again.get(mark.part, mark) for mark in script.marks]
                    refreeze(grader, seat, script._replace(marks=marks), score, reason)
        scores = zip(every_seat, before, (grader.grade(seat).score for seat in every_seat), strict=True)
        return {seat.student.id: (old, new) for seat, old, new in scores if new != old}
