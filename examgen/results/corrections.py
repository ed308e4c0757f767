"""Changes to the key of a teacher's own question after the exam. The ledger's entries say what each key is."""

from collections.abc import Collection, Sequence
from string import ascii_lowercase
from typing import Any, Literal

from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.authoring.kinds.lettered import read_letters
from examgen.authoring.kinds.words import WORD, same_word
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.settings import Correction
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import Entry, in_force
from examgen.results.revising import own_key, store_revision
from examgen.tables.headers import find_part, named_part

How = Literal["instead", "also", "wrong"]


def find_question(exam: Exam, name: str) -> str:
    """Find the part that a decision on the whole class names: by the exam file's numbers, not by a paper's."""
    for id in name.strip().lower(), named_part(name):
        if id and id in exam.questions:
            return id
    part = find_part(exam.parts, name)
    drawn = list(exam.problems[int(part.id.rstrip(ascii_lowercase)) - 1].pool)
    raise ExamgenError(
        f"Papers hold different questions at {part.id}. Name one by its place in the bank, "
        f"{drawn[0]} to {drawn[-1]}, as the marker's key and the report do."
    )


def find_questions(exam: Exam, name: str) -> list[str]:
    """Find what a ruling names. The number of a concept question names all its variants in the first sitting."""
    for problem in exam.problems:
        for part in problem.parts:
            if problem.sittings and part.id in (name.strip().lower(), named_part(name)):
                return [id + part.letter for id in problem.sittings[0]]
    return [find_question(exam, name)]


def correct_key(record: Record, question: str, answer: str, how: How, reason: str) -> None:
    """Log a change to a key, and make it."""
    key = own_key(record.exam, question)
    if key is None or key.kind.by_hand:
        raise ExamgenError(
            f"Part {question} has no key of yours to correct. `examgen drop` takes a faulty part out."
        )
    if not answer.strip():
        raise ExamgenError("Give the answer.")
    shown = {"instead": answer, "also": f"{key.text} + {answer}", "wrong": f"{key.text} ≠ {answer}"}[how]
    value = {"from": key.text, "to": shown, "change": _change(key, answer.strip(), how)}
    entries.append(record, [Entry("correction", part=question, value=value, reason=reason)])
    restore_keys(record, [question])


def _change(key: Key, answer: str, how: How) -> dict[str, Any]:
    if how == "wrong":
        if key.kind is not WORD:
            raise ExamgenError(
                "Only a word is listed as wrong: any other answer that is not right is wrong already."
            )
        if same_word(answer) == same_word(key.value):
            raise ExamgenError(f"{answer!r} is the key. Give the right key in its place first.")
        return {"reject": [answer]}
    right = [answer]
    if key.texts and key.kind.boxes is Boxes.TICK_ONE:  # several letters mean that each is right
        right = read_letters(answer, key, str).value or right
    if how == "also":
        return {"accept": right}
    first = key.text if key.text in right else right[0]
    return {"answer": first, "accept": [text for text in right if text != first]}


def restore_keys(record: Record, questions: Collection[str]) -> None:
    """Give these parts the keys that their corrections in force leave them with."""
    if not questions:
        return
    exam, logged = record.exam, entries.of_kinds(record, ["correction"])
    corrections = {origin: dict(parts) for origin, parts in exam.settings.corrections.items()}
    for question in questions:
        problem, part = exam.questions[question]
        own = [entry for entry in logged if entry.part == question]
        corrections.setdefault(problem.origin, {})[part.name] = _folded(own, part.kind is WORD)
    settings = exam.settings.model_copy(update={"corrections": corrections})
    store_revision(record, record.revised(settings, exam.folder, "The correction"), printed=False)


def _folded(logged: Sequence[Entry], is_word: bool) -> Correction:
    """Apply the corrections in force in turn. The exam file may hold an undone key by now, so start from the log."""
    issued = (entry.value["from"] for entry in logged if entry.value and "answer" in _change_in(entry))
    answer: Any = next(issued, None)
    accept: list[str] = []
    reject: list[str] = []
    for change in map(_change_in, in_force(logged)):
        if "answer" in change:
            answer = change["answer"]
            if not is_word:
                accept = []
        right, wrong = change.get("accept", []), change.get("reject", [])
        named = {same_word(str(text)) for text in (*right, *wrong, answer or "")} if is_word else set()
        accept = [text for text in accept if same_word(text) not in named] + right
        reject = [text for text in reject if same_word(text) not in named] + wrong
    return Correction(answer=answer, accept=accept, reject=reject)


def _change_in(entry: Entry) -> dict[str, Any]:
    """Format 1 could only replace a key."""
    change: dict[str, Any] = entry.value.get("change", {"answer": entry.value["to"]})
    return change
