"""What may change in the questions once papers are out: the wording, and nothing that a mark rests on."""

from collections.abc import Sequence

from examgen.authoring.keys import Key
from examgen.authoring.kinds.words import WORD, same_word
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamProblem
from examgen.exam.shuffling import movable
from examgen.exam.written.rewording import asked_in, first_move, first_replaced, own_words

_REDRAFT = "Use `examgen preview` while drafting, another folder, or `generate --replace`."


def own_keys(problem: ExamProblem) -> dict[str, Key]:
    """Give the keys that the teacher wrote, by part name, with the choices in the exam file's order."""
    return dict(problem.pinned.keys if problem.pinned and problem.forms else problem.extra_keys)


def require_only_rewording(issued: Exam, revised: Exam, source: str) -> None:
    if move := first_move(own_words(issued.settings), own_words(revised.settings)):
        raise ExamgenError(
            f"{source} moves {move[0]} to the place of {move[1]}, but papers were issued before, and answers "
            "stay with their numbers. Put it back. If both are only reworded, change one at a time."
        )
    for before, after in zip(issued.problems, revised.problems, strict=True):
        if change := _rearrangement(before, after):
            raise ExamgenError(f"{source} {change}, but papers were issued before. {_REDRAFT}")
        for old, new in zip(own_keys(before).values(), own_keys(after).values(), strict=True):
            if _answers(old) != _answers(new):
                raise ExamgenError(
                    f"{source} gives the answer of problem {before.number} as {_answers(new)!r}, and the record as "
                    f"{_answers(old)!r}. If the record is wrong, repair it with `examgen correct`; "
                    "if the file is, edit it."
                )


def replaced_question(issued: Exam, revised: Exam) -> str:
    """Name a question of the teacher's own whose words are now those of another, if there is one."""
    place = first_replaced(own_words(issued.settings), own_words(revised.settings))
    id = first_replaced(_asked(issued), _asked(revised))
    return place or (f"question {id}" if id else "")


def _asked(exam: Exam) -> dict[str, str]:
    return {p.origin: asked_in(p.pinned.given) for p, _ in exam.questions.values() if p.forms and p.pinned}


def is_only_reworded(issued: Exam, revised: Exam) -> bool:
    """Say whether every question that a paper may hold has kept its place, its form and its key."""
    before, after = (
        {p.origin: p for p, _ in exam.questions.values() if p.forms} for exam in (issued, revised)
    )
    if before.keys() != after.keys() or first_move(_asked(issued), _asked(revised)):
        return False
    pairs = zip(before.values(), after.values(), strict=True)
    return all(not _rearrangement(old, new) and _all_answers(old) == _all_answers(new) for old, new in pairs)


def _all_answers(problem: ExamProblem) -> list[str]:
    return list(map(_answers, own_keys(problem).values()))


def _rearrangement(before: ExamProblem, after: ExamProblem) -> str:
    """Say what would make the students' numbers or letters mean something else, if anything."""
    name, old, new = f"problem {before.number}", own_keys(before), own_keys(after)
    if before.shuffles != after.shuffles:
        return "changes `shuffle`"
    if list(map(_outline, old.values())) != list(map(_outline, new.values())):
        return f"changes the form or the parts of {name}"
    if (before.peers, list(before.pool)) != (after.peers, list(after.pool)):
        return f"changes which questions can stand at {name}, as these must keep equal points"
    if _lettering(before) != _lettering(after):
        return f"changes the parts of {name}"
    lists = [(a.texts, b.texts) for a, b in zip(old.values(), new.values(), strict=True)]
    lists += [(tuple(a.items), tuple(b.items)) for a, b in zip(before.forms, after.forms, strict=True)]
    if any(_is_reordered(*pair) for pair in lists):
        return f"puts the choices of {name} in another order (a choice can be reworded, but must keep its letter)"
    forms = zip(before.forms, after.forms, strict=True)
    if before.shuffles and any(set(movable(a)) - set(movable(b)) for a, b in forms):
        return f"names a choice of {name} by its letter or place, which differs from paper to paper"
    return ""


def _lettering(problem: ExamProblem) -> dict[str, str]:
    """Give what each id asks. Even a setting for one part can change that, by switching the part on."""
    return {part.id: part.name for part in problem.parts}


def _outline(key: Key) -> object:
    return key.kind, len(key.band), len(key.choices), key.leeway.partial, key.leeway.conditions


def _is_reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """Say whether a choice has taken another's words, as they were or reworded."""
    if any(text != was and text in old for was, text in zip(old, new, strict=False)):
        return True
    return bool(first_move(dict(enumerate(old)), dict(enumerate(new))))


def _answers(key: Key) -> str:
    """Write all that a key accepts and rejects, in one order."""

    def listed(values: Sequence[object]) -> list[str]:
        texts = (key.kind.typed(key, value) for value in values)
        return sorted(set(map(same_word, texts) if key.kind is WORD else texts))

    (answer,) = listed([key.value])
    others = [text for text in listed(key.leeway.accepted) if text != answer]
    return " or ".join([answer, *others]) + "".join(f", not {text}" for text in listed(key.leeway.rejected))
