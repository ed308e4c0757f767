"""Takes a changed exam file into a record."""

from contextlib import suppress
from pathlib import Path

from examgen.authoring.keys import Key
from examgen.errors import ExamgenError
from examgen.exam.differences import differences
from examgen.exam.exam import Exam
from examgen.exam.exam_file import read_settings
from examgen.exam.pools import Bank
from examgen.exam.revision import is_only_reworded, own_keys, replaced_question, require_only_rewording
from examgen.exam.settings import Settings
from examgen.exam.written.own_text import require_printable_exam
from examgen.record.connection import Record
from examgen.record.entries import Entry, append, flag_results, headings, version
from examgen.record.integrity import require_same_keys, require_same_questions
from examgen.record.papers import revise_variants
from examgen.results.ledger import Ledger
from examgen.results.rubrics import following_exam_file

REWEIGHED = "reweighed"
"""A fact: the ledger's version when the parts' points last changed, or a regrade brought other rules."""


def take_exam_file(record: Record, exam_file: Path, *, printed: bool, resit: bool = False) -> list[str]:
    """Check a changed exam file and store it. Returns notes for the teacher."""
    notes = try_exam_file(record, exam_file, resit=resit)
    store_revision(record, record.exam, printed=printed)
    return notes


def try_exam_file(
    record: Record, exam_file: Path, *, regrading: bool = False, resit: bool = False
) -> list[str]:
    """Make an exam file `record.exam`, without storing it. Points, tolerance and looks may change, but no key."""
    settings = read_settings(exam_file, record.settings.time_zone)
    stored, source = record.settings, str(exam_file)
    settings = settings.model_copy(update={"seed": settings.seed or stored.seed})
    require_same_questions(record, settings, source)
    issued = record.revised(stored, exam_file.parent, str(record.path))
    ledger = Ledger(record)
    is_sat = resit or bool(ledger.released)
    banks, notes = _banks(record, issued, settings, is_sat)
    notes += [sentence for bank in stored.banks.values() for sentence in bank.skipped]
    require_printable_exam(settings.model_dump(), source, stored.model_dump())
    settings = settings.model_copy(update={"banks": banks, "corrections": stored.corrections})
    exam = record.revised(settings, exam_file.parent, source)
    as_filed = (
        record.revised(_with_filed_keys(settings), exam_file.parent, source) if stored.corrections else exam
    )
    require_only_rewording(issued, as_filed, source)
    if is_sat and (place := replaced_question(issued, exam)):
        raise ExamgenError(
            f"{source} changes most of the words of {place}, but papers with it have been sat, and feedback and "
            "appeals must show what was asked. Put it back. For a resit with other questions, make another exam."
        )
    is_reweighed = _weighing(exam) != _weighing(issued) or following_exam_file(ledger.of_class, exam)
    if is_reweighed and ledger.released and not regrading:
        raise ExamgenError(
            f"{exam_file} changes the points, their rounding, a rubric or the rule for resits, "
            "but marks are released. To move them, run "
            f'`examgen release {record.folder} --exam {exam_file} --regrade "the reason"`.'
        )
    record.exam = exam
    return notes + require_same_keys(record)


def _banks(
    record: Record, issued: Exam, settings: Settings, is_sat: bool
) -> tuple[dict[str, Bank], list[str]]:
    """Take each bank that is only reworded. For the others, keep the record's copy and give a note."""
    banks, notes = dict(issued.settings.banks), []
    for name, stored in issued.settings.banks.items():
        bank = settings.banks.get(name, stored)
        if bank.questions != stored.questions:
            cause = "in more than its wording"
            with suppress(ExamgenError):
                trial = issued.settings.model_copy(update={"banks": banks | {name: bank}})
                revised = record.revised(trial, issued.folder, name)
                if is_only_reworded(issued, revised):
                    if not (is_sat and replaced_question(issued, revised)):
                        banks[name] = bank
                        continue
                    cause = "in most of a question's words since it was sat"
            notes.append(f"The bank {name} has changed {cause}. The record's copy of it is used.")
    return banks, notes


def _with_filed_keys(settings: Settings) -> Settings:
    """Forget the replaced keys that the exam file must hold itself. One from a bank, such as 6.12, is kept."""
    corrections = {
        origin: {
            name: correction if "." in origin else correction.model_copy(update={"answer": None})
            for name, correction in parts.items()
        }
        for origin, parts in settings.corrections.items()
    }
    return settings.model_copy(update={"corrections": corrections})


def own_key(exam: Exam, question: str) -> Key | None:
    """Give a part's key, if the teacher wrote it."""
    problem, part = exam.questions[question]
    return own_keys(problem).get(part.name)


def store_revision(record: Record, exam: Exam, *, printed: bool, regrading: bool = False) -> None:
    """Store a revised exam, and carry the teacher's own keys and wording into every paper's variants."""
    before, after = record.settings, exam.settings
    entries = enumerate(zip(before.problem, after.problem, strict=True), 1)
    changed = {str(number) for number, (old, new) in entries if old.model_extra != new.model_extra}
    changed |= {
        origin for origin, parts in after.corrections.items() if parts != before.corrections.get(origin)
    }
    if before.banks != after.banks:
        changed |= {origin for problem in exam.problems for origin in problem.pool}
    with record.transaction():
        for problem in exam.problems:
            if own_keys(problem) and changed & {problem.origin, *problem.pool}:
                revise_variants(record, problem.number, problem.revised)
        if exam.settings != record.settings:
            flag_results(record)
        basis = _marking_rules if regrading else _points
        if before != after and basis(exam) != basis(record.revised(before, exam.folder, str(record.path))):
            record.set_fact(REWEIGHED, version(record))
        record.store_exam(exam, printed=printed)
        if changes := differences(before, after):
            append(record, [Entry("revision", value={"text": "; ".join(changes)})])
        append(record, following_exam_file(Ledger(record).of_class, exam))
        if changes:
            record.action = 0  # a sheet or a release that comes with it can be undone by itself


def _weighing(exam: Exam) -> object:
    """Gather the settings that would move a released score, frozen though its marks are."""
    settings = exam.settings
    return _points(exam), settings.resit, settings.resit_cap, settings.round_totals


def _marking_rules(exam: Exam) -> object:
    """Gather the settings that frozen marks were given by, and that a late script would be marked by."""
    rules = {
        "follow_through",
        "imprecision",
        "conclusions_need_working",
        "decimal_mark",
        "submission",
        "late",
    }
    return (
        _points(exam),
        [part.precision for part in exam.parts.values()],
        exam.settings.model_dump(include=rules),
    )


def _points(exam: Exam) -> list[float]:
    return [part.points for part in exam.parts.values()]


def require_todays_rules(record: Record) -> None:
    """Refuse released marks that were given before the points or rules last changed, as an undo may bring back."""
    standing = {entry.place: entry.id for entry in headings(record, ["marks"])}
    if standing and min(standing.values()) <= record.fact(REWEIGHED, 0):
        raise ExamgenError(
            "That would bring back marks that were released before the points or rules were changed. "
            "Nothing was undone. Put those that you want in the exam file, and run "
            f'`examgen release {record.folder} --exam FILE --regrade "the reason"`.'
        )
