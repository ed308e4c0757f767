"""Which readings can be trusted with a mark.

The stored text is always the likeliest reading, chosen without the key. The key only decides whether a person
must look: they must if another plausible reading would change any mark of the problem, follow-through included.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from examgen.answers import read
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Boxes
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.marking.marker import mark_problem
from examgen.results.attempts import UNSURE
from examgen.scan.handwriting import Recognition
from solvers.values import shaped_like

# Most answers are right, so a faint chance of a better mark weighs as much as a fair chance of a worse one.
CHANCE_OF_GAIN = 3e-4
CHANCE_OF_LOSS = 0.4
# The model rules out too much in writing that it finds unclear, and in long numbers, which are written small.
_CHANCE_OF_GAIN_IF_HARD = 3e-6
_CLEAR, _LONG = 0.9, 5
_SURE = 0.95
_CHANCE_IF_KEY = 0.01
_MOST_TRIALS = 5  # For one box. Marking a problem takes as long as reading a box.


@dataclass
class ScannedAnswer:
    """One part's likeliest text, and the boxes that a person must look at."""

    text: str
    doubtful: set[int] = field(default_factory=set)

    @property
    def typed(self) -> str:
        return f"{UNSURE} {self.text}".strip() if self.doubtful else self.text


def settle(
    exam: Exam, problem: ExamProblem, variant: Variant, boxes: Mapping[str, Sequence[Recognition]]
) -> dict[str, ScannedAnswer]:
    """Give each part's likeliest text, and its doubtful boxes. `boxes` has only the parts that are at hand."""
    problem = problem.on(variant)
    parts = [part for part in problem.parts if part.id in boxes]
    answers = {part.id: _likeliest(part, variant.keys[part.name], boxes[part.id]) for part in parts}
    trial = _Trial(exam, problem, variant, {id: answer.text for id, answer in answers.items()})
    unlike_key = []
    for part in parts:
        key, recognitions = variant.keys[part.name], boxes[part.id]
        if _is_boxed(key, recognitions):
            for index, is_key in enumerate(
                _matches_key(part, key, [recognition.text for recognition in recognitions])
            ):
                answer, recognition = answers[part.id], recognitions[index]
                if not recognition.flaw and trial.could_differ(part, recognitions, index, is_key):
                    answer.doubtful.add(index)
                if recognition.text and not is_key:
                    unlike_key.append((part, index, recognition.odds[recognition.text]))

    unseen = {part.name for part in problem.parts if part.id not in boxes and not part.kind.by_hand}
    graph = problem.type.graph
    # Whoever answers a part has worked out those that it rests on: perhaps elsewhere, or too faintly for the scan.
    empty = [part for part in parts if all(recognition.is_empty for recognition in boxes[part.id])]
    answered = {part.name for part in parts if part not in empty and not part.kind.by_hand}
    for part in empty:
        if (answered | unseen).intersection(graph.descendants.get(part.name, ())):
            answers[part.id].doubtful.update(range(len(boxes[part.id])))

    # The trials changed one box at a time, and may have lacked a sheet. Follow-through may rest on more than that.
    unsettled = {part.name for part in parts if answers[part.id].doubtful}
    for part, index, chance in unlike_key:
        related = {*graph.ancestors.get(part.name, ()), *graph.descendants.get(part.name, ())}
        if unseen & related or (chance < _SURE and unsettled & related):
            answers[part.id].doubtful.add(index)
    return answers


def _is_boxed(key: Key, recognitions: Sequence[Recognition]) -> bool:
    return key.kind.numeric and len(recognitions) == len(key.band)


def _likeliest(part: ExamPart, key: Key, recognitions: Sequence[Recognition]) -> ScannedAnswer:
    flawed = {index for index, recognition in enumerate(recognitions) if recognition.flaw}
    if _is_boxed(key, recognitions):
        return ScannedAnswer(
            key.kind.from_boxes([recognition.text for recognition in recognitions], part.shape), flawed
        )
    if not key.kind.picked or len(recognitions) < len(key.choices) or not key.choices:
        return ScannedAnswer("", flawed)
    if key.kind.boxes is Boxes.TICK_EACH:
        return _one_in_each_row(part, key, recognitions, flawed)
    filled = [index for index, recognition in enumerate(recognitions) if recognition.text]
    if not filled:  # The student may have ringed or underlined the printed text instead.
        return ScannedAnswer("", flawed or set(range(len(recognitions))))
    chosen = [key.choices[index] for index in filled if index < len(key.choices)]
    if len(filled) > 1 and (key.kind.boxes is Boxes.TICK_ONE or len(chosen) < len(filled)):
        return ScannedAnswer("", flawed | set(filled))
    return ScannedAnswer(key.kind.from_boxes(chosen, part.shape), flawed)


def _one_in_each_row(
    part: ExamPart, key: Key, recognitions: Sequence[Recognition], flawed: set[int]
) -> ScannedAnswer:
    letters = []
    for start in range(0, len(recognitions), len(key.choices)):
        row = range(start, start + len(key.choices))
        filled = [index for index in row if recognitions[index].text]
        letters.append(key.choices[filled[0] - start] if len(filled) == 1 else "")
        if len(filled) != 1:
            flawed = flawed.union(filled or row)
    return ScannedAnswer(key.kind.from_boxes(letters, part.shape), flawed)


@lru_cache(maxsize=1024)
def _value(text: str) -> Any:
    return read(text, "number", decimal_mark=".").value


def _matches_key(part: ExamPart, key: Key, texts: Sequence[str]) -> list[bool]:
    value = shaped_like(key.value, list(map(_value, texts)))
    return key.matches(value, key.value, key.band, part.precision)


class _Trial:
    """Marks a problem again with one box read differently."""

    def __init__(self, exam: Exam, problem: ExamProblem, variant: Variant, texts: dict[str, str]) -> None:
        self.exam, self.problem, self.variant, self.texts = exam, problem, variant, texts
        self.marks = mark_problem(exam, problem, variant, texts)

    def could_differ(
        self, part: ExamPart, recognitions: Sequence[Recognition], index: int, is_key: bool
    ) -> bool:
        (likeliest, certainty), *others = recognitions[index].odds.items()
        if is_key and certainty > 1 - CHANCE_OF_LOSS:
            return False
        is_hard = certainty < _CLEAR or sum(map(str.isdigit, likeliest)) >= _LONG
        if is_key:
            least = _CHANCE_IF_KEY
        elif is_hard:
            least = _CHANCE_OF_GAIN_IF_HARD
        else:
            least = CHANCE_OF_GAIN
        cells = [recognition.text for recognition in recognitions]
        plausible = [(text, chance) for text, chance in others if chance >= least]
        # With another box misread too, mending this one alone may gain nothing.
        if not is_key:
            for text, _ in plausible:
                cells[index] = text
                if _matches_key(part, self.variant.keys[part.name], cells)[index]:
                    return True
        losing = 0.0
        for text, chance in plausible[:_MOST_TRIALS]:
            cells[index] = text
            texts = {**self.texts, part.id: part.kind.from_boxes(cells, part.shape)}
            pairs = list(
                zip(mark_problem(self.exam, self.problem, self.variant, texts), self.marks, strict=True)
            )
            if any(new.points != old.points for new, old in pairs):
                losing += chance
            if losing > CHANCE_OF_LOSS or any(new.points > old.points for new, old in pairs):
                return True
        return False
