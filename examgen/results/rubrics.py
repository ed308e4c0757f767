"""A question's rubric: comments with points. A mark that was given with items follows every later edit of them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.paper import digest
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.record.entries import Entry, EntryKind
from examgen.scores import score_text
from examgen.text import restore

RUBRIC_KINDS: tuple[EntryKind, ...] = ("rubric", "item")


class RubricItem(NamedTuple):
    text: str
    points: float
    """Below zero for a deduction."""

    @property
    def version(self) -> str:
        return f"{digest((self.text, float(self.points))):014x}"[:8]

    @property
    def signed(self) -> str:
        if not self.points:
            return score_text(0)
        return ("−" if self.points < 0 else "+") + score_text(abs(self.points))

    def __str__(self) -> str:
        return f"{self.text} ({self.signed})" if self.points else self.text


Rubric = dict[str, RubricItem | None]
"""By id, in the order of writing. A removed item keeps its place, so that the others keep their keys."""


def starting_rubric(
    exam: Exam, problem: ExamProblem, part: ExamPart, variant: Variant, language: str | None = None
) -> list[RubricItem]:
    """Give the exam file's rubric, or else for the working that of the problem's type."""
    if part.rubric or part.name != WORKING_PART:
        return [RubricItem(item.text, item.points) for item in part.rubric]
    offered = exam.narrate(problem, variant, language).rubric()
    return [RubricItem(restore(item.text), round(item.share * part.points, 6)) for item in offered]


def rubric_in(found: Iterable[Entry], question: str, out_of: float) -> Rubric:
    """Apply the entries in force in turn. Points follow the part's, if those have changed since."""
    rubric: Rubric = {}
    for entry in found:
        if entry.kind in RUBRIC_KINDS and entry.part == question:
            scale = out_of / (entry.value["out_of"] or 1)
            for id, item in entry.value["items"].items():
                new = RubricItem(item[0], round(item[1] * scale, 6)) if item else None
                if new and (only := entry.value.get("only", {}).get(id)):
                    edited = rubric.get(id, new)
                    new = edited and edited._replace(**{only: getattr(new, only)})
                rubric[id] = new
    return rubric


def changing(kind: EntryKind, question: str, out_of: float, items: Rubric, reason: str = "") -> Entry:
    return Entry(kind, part=question, value={"out_of": out_of, "items": items}, reason=reason)


def usual_start(items: Sequence[RubricItem], out_of: float) -> float:
    """Give the points to which these items are added: all for deductions alone, and otherwise none."""
    points = [item.points for item in items]
    return out_of if points and min(points) < 0 and max(points) <= 0 else 0


def points_with(start: float, items: Iterable[RubricItem], out_of: float) -> float:
    return round(min(max(start + sum(item.points for item in items), 0), out_of), 6)


def items_named(rubric: Mapping[str, RubricItem | None], ids: Iterable[str]) -> dict[str, RubricItem]:
    return {id: item for id in ids if (item := rubric.get(id))}


def following_exam_file(of_class: Sequence[Entry], exam: Exam) -> list[Entry]:
    """Make the entries that carry a changed exam file into the rubrics that are in use."""
    stated = [entry for entry in of_class if entry.kind == "rubric"]
    made = []
    for question in dict.fromkeys(entry.part for entry in stated):
        part = exam.questions[question][1]
        filed = [RubricItem(item.text, item.points) for item in part.rubric]
        own = [entry for entry in stated if entry.part == question]
        ever = {item[0]: id for entry in own for id, item in entry.value["items"].items() if item}
        before = rubric_in(own, question, part.points)
        if filed and (changes := _differences(before, ever, filed)):
            made.append(changing("rubric", question, part.points, changes, "The exam file changed."))
            made[-1].value["only"] = _halves_changed(before, changes)
    return made


def _halves_changed(before: Rubric, changes: Rubric) -> dict[str, str]:
    """Find the items of which only the text or only the points changed. The other may have been edited on screen."""
    return {
        id: "points" if new.text == old.text else "text"
        for id, new in changes.items()
        if new and (old := before.get(id)) and (new.text == old.text or new.points == old.points)
    }


def _differences(before: Rubric, ever: Mapping[str, str], filed: Sequence[RubricItem]) -> Rubric:
    """Know an item by its text. A new text that stands where a vanished one stood is that item, reworded.

    `ever` gives the id of each text that the rubric has had, so that an item which is put back is the same item.
    """
    old = {id: item for id, item in before.items() if item}
    removed = {text: id for text, id in ever.items() if id not in old}
    by_text = removed | {item.text: id for id, item in old.items()}
    texts = {item.text for item in filed}
    vanished = {at: id for at, (id, item) in enumerate(old.items()) if item.text not in texts}
    fresh = map(str, count(len(before) + 1))
    after: Rubric = dict.fromkeys(old)
    for at, item in enumerate(filed):
        id = by_text.get(item.text) or vanished.get(at)
        after[id if id and not after.get(id) else next(fresh)] = item
    return {id: item for id, item in after.items() if item != old.get(id)}
