"""What the decisions in force do to one seat's answers and marks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart
from examgen.marking.marks import Mark
from examgen.record.entries import Entry, EntryKind
from examgen.record.page_images import UPLOAD, pages_in
from examgen.results.attempts import UNSURE, Cells, corrects
from examgen.results.marked_attempts import FairCopy, MarkedAttempt, without_doubt
from examgen.results.rubrics import RubricItem, items_named, points_with, rubric_in

Keys = dict[str, int | list[int]]
"""By question: the ids of the corrections of its key."""


class Decided:
    """One seat's decisions. `entries` are all in force for it, oldest first, with those on the whole class."""

    def __init__(
        self, exam: Exam, entries: Sequence[Entry], variants: Callable[[str], Sequence[Variant]]
    ) -> None:
        self.exam = exam
        self.entries = entries
        self.variants = variants
        last = {(entry.kind, entry.part): entry for entry in entries}
        self._last = {subject: entry for subject, entry in last.items() if entry.value is not None}

    def last(self, kind: EntryKind, part: str = "") -> Entry | None:
        """Find the decision that stands."""
        return self._last.get((kind, part))

    def _by_part(self, kind: EntryKind) -> dict[str, Entry]:
        return {part: entry for (its_kind, part), entry in self._last.items() if its_kind == kind}

    def _questions(self, paper: str) -> dict[str, str]:
        """Name the question at each part of a paper, where papers differ in that."""
        shuffled = [problem for problem in self.exam.problems if problem.pool]
        variants = self.variants(paper) if shuffled else ()
        return {
            part.id: problem.question_id(part, variants[problem.number - 1])
            for problem in shuffled
            for part in problem.parts
        }

    def _parts_holding(self, questions: Collection[str], paper: str) -> dict[str, str]:
        """Find where a paper holds these questions, which decisions on the class name: the question by the part."""
        items_named = self._questions(paper) if questions else {}
        return {
            part: items_named.get(part, part)
            for part in self.exam.parts
            if items_named.get(part, part) in questions
        }

    def _rulings(self, paper: str) -> dict[str, Entry]:
        rulings = self._by_part("ruling")
        return (
            {part: rulings[id] for part, id in self._parts_holding(rulings, paper).items()} if rulings else {}
        )

    @property
    def keys(self) -> Keys:
        """Name the corrections in force, by question. In format 1 the last stood for all."""
        keys: Keys = {}
        for part, last in self._by_part("correction").items():
            every = [entry.id for entry in self.entries if (entry.kind, entry.part) == ("correction", part)]
            keys[part] = every if "change" in last.value else last.id
        return keys

    def _rekeyed(self, earlier: Keys, paper: str) -> Collection[str]:
        changed = {id for id in earlier | self.keys if earlier.get(id) != self.keys.get(id)}
        return self._parts_holding(changed, paper)

    def fair_copy(self, cells: Cells, paper: str) -> FairCopy:
        """Apply the decisions that change what the marker sees."""
        answers, set_aside = dict(cells), list(self._rulings(paper))
        for entry in self.entries:
            if corrects(entry, cells.get(entry.part, ""), paper):
                answers[entry.part] = entry.value["text"]
        for part, override in self._by_part("override").items():
            # Points for a doubtful text settle it, so later parts follow through from it.
            text = answers.get(part, "")
            if text.startswith(UNSURE) and without_doubt(text) == without_doubt(override.value["typed"]):
                answers[part] = without_doubt(text)
                if override.value["points"]:
                    set_aside.append(part)
        return FairCopy(answers, sorted(set(set_aside)))

    def _charged(self, marked: MarkedAttempt) -> float:
        return 0 if self.last("waiver") else marked.penalty

    def _decided(self, marked: MarkedAttempt, marked_attempts: Sequence[MarkedAttempt]) -> list[Mark]:
        """Apply the rulings and overrides to one of the scripts that may count."""
        rulings, overrides = self._rulings(marked.paper), self._by_part("override")
        marks = list(marked.marks)
        for at, (mark, part) in enumerate(zip(marks, self.exam.parts.values(), strict=True)):
            if ruling := rulings.get(part.id):
                points = part.points if ruling.value == "credited" else 0
                marks[at] = replace(
                    mark, points=points, reason=ruling.value, detail=ruling.reason, review=False
                )
            elif override := overrides.get(part.id):
                typed = without_doubt(override.value["typed"])
                # Of several attempts, it belongs to those that have the answer which it was given for.
                if without_doubt(mark.typed) == typed or all(
                    s.marks[at].typed != typed for s in marked_attempts
                ):
                    items = list(self.items_given(override, marked.paper).values())
                    marks[at] = _overridden(mark, part, override, items)
                    is_for_another_paper = override.paper not in ("", marked.paper)
                    if is_for_another_paper or (part.kind.by_hand and self._has_page_since(override)):
                        marks[at] = replace(marks[at], review=True)
        return marks

    def _has_page_since(self, override: Entry) -> bool:
        """Say whether work on its problem has come that its author could not see, such as a missing page."""
        if not self.last("scan"):
            return False
        earlier = list(takewhile(lambda entry: entry is not override, self.entries))
        later = [entry for entry in self.entries[len(earlier) :] if entry.kind == "scan"]
        if not later:
            return False
        seen = {page.number or page.digest for page in pages_in(earlier)}
        # Points that came before any page were given from the paper itself, to which scanning adds nothing.
        news = pages_in(entry for entry in later if seen or entry.source == UPLOAD)
        number = next(p.number for p in self.exam.problems for part in p.parts if part.id == override.part)
        return any(page.may_hold(number) and (page.number or page.digest) not in seen for page in news)

    def items_given(self, override: Entry, paper: str) -> dict[str, RubricItem]:
        if "items" not in override.value:
            return {}
        question = self._questions(paper).get(override.part, override.part)
        rubric = rubric_in(self.entries, question, self.exam.parts[override.part].points)
        return items_named(rubric, override.value["items"])


def _overridden(mark: Mark, part: ExamPart, override: Entry, items: Sequence[RubricItem]) -> Mark:
    """Give a mark the teacher's points. They stand if the answer has changed since, but it returns to review."""
    points, out_of = override.value.get("start", override.value["points"]), override.value["out_of"]
    if out_of != part.points:
        points = round(points * part.points / (out_of or 1), 6)
    if "items" in override.value:
        points = points_with(points, items, part.points)
    if points == part.points:
        mark = replace(mark, verdict="right")
    else:
        mark = replace(mark, verdict="partial" if points else "wrong")
    return replace(
        mark,
        points=points,
        reason="override",
        detail="; ".join(filter(None, [*map(str, items), override.reason])),
        review=without_doubt(override.value["typed"]) != without_doubt(mark.typed),
    )
