"""Writes the files that Moodle, Canvas and form tools take."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from examgen.errors import ExamgenError, suggestion
from examgen.lms.banks import USUAL_VARIANTS, export_bank
from examgen.lms.form_titles import write_form_titles
from examgen.output.folder import held
from examgen.output.grade_files import export_feedback, export_grades
from examgen.progress import Progress, silent
from examgen.record.connection import Record

_GRADES = (".csv", ("per_problem", "percent", "roster"))
_FORMATS = {
    "moodle": (".xml", ("variants", "fresh")),
    "qti": (".zip", ("variants", "fresh", "ask")),
    "moodle-grades": _GRADES,
    "canvas-grades": _GRADES,
    "blackboard-grades": _GRADES,
    "brightspace-grades": _GRADES,
    "moodle-feedback": (".zip", ("roster",)),
    "form-titles": (".txt", ()),
    "docx": ("", ("reference_doc", "student")),
}
"""Each file's suffix (none for a folder), and the options that apply to it."""


@dataclass
class Exported:
    path: Path
    notes: list[str]


def export(
    folder: Path | str,
    to: str,
    out: Path | str,
    *,
    variants: int | None = None,
    fresh: bool = False,
    ask: Sequence[str] = (),
    per_problem: bool = False,
    percent: bool = False,
    roster: Path | str | None = None,
    reference_doc: Path | str | None = None,
    student: Sequence[str] = (),
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> Exported:
    """`to` is moodle, qti, moodle-feedback, form-titles, docx, or a system's grades, such as blackboard-grades.

    A bank has `variants` of each problem: those exported before, unless `fresh`. `ask` names the parts that
    Canvas is to ask. `roster` is a class list from the LMS, if the exam was not generated from one.
    For docx, `out` is a folder, `reference_doc` the department's template, and `student` whose papers to write.
    """
    if to not in _FORMATS:
        raise ExamgenError(f"Cannot export to {to!r}.{suggestion(to, _FORMATS)} Use {', '.join(_FORMATS)}.")
    out, roster = Path(out), Path(roster) if roster else None
    suffix, applicable = _FORMATS[to]
    given = {"variants": variants, "fresh": fresh, "ask": ask, "per_problem": per_problem, "roster": roster}
    given |= {"percent": percent, "reference_doc": reference_doc, "student": student}
    for option in (name for name, value in given.items() if value and name not in applicable):
        raise ExamgenError(f"--{option.replace('_', '-')} does not apply to --to {to}.")
    if suffix and out.suffix.lower() != suffix:
        raise ExamgenError(f"Cannot write {out}: the name of a {to} file must end in {suffix}.")
    if roster and out.exists() and out.samefile(roster):
        raise ExamgenError(f"{out} is the roster. Name another file to write.")
    with Record(folder) as record, held(record.folder):
        if to in ("moodle", "qti"):
            count = USUAL_VARIANTS if variants is None else variants
            notes = export_bank(
                record, to, out, count, fresh, [ask] if isinstance(ask, str) else ask, progress
            )
        elif to == "docx":
            from examgen.output.word_files import export_word

            students = [student] if isinstance(student, str) else student
            notes = export_word(
                record, out, students, Path(reference_doc) if reference_doc else None, jobs, progress
            )
        elif to == "form-titles":
            write_form_titles(out, record.exam)
            notes = ["Make each line the title of a short-answer question, and keep its tag."]
        elif to == "moodle-feedback":
            notes = export_feedback(record, out, roster, engine, jobs, progress)
        else:
            notes = export_grades(record, to, out, per_problem, percent, roster, jobs, progress)
    return Exported(out, notes)
