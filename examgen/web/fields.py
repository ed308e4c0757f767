"""A problem as a form: its boxes, and the text that they stand for.

Of a key, only what the printed paper shows is used here: its kind, shape, choices, variables and rounding.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import (
    all_evaluated,
    caption,
    lettered,
    naming_problem,
    narrated,
    precision_note,
    prompt_blocks,
    question_blocks,
    usual_rounding,
)
from examgen.typeset.model import Heading, Paragraph
from examgen.web.words import html, line_html
from solvers.formulas.variables import LETTERS

LONGEST_ANSWER = 20_000
EMPTY_SET = "{}"


@dataclass(frozen=True)
class Field:
    part: ExamPart
    prompt: Markup
    rows: Sequence[Markup] = ()
    columns: Sequence[Markup] = ()
    choices: Mapping[str, Markup] = field(default_factory=dict)
    lettered: bool = False
    greek: Mapping[str, str] = field(default_factory=dict)
    """How to type each Greek letter among its variables."""

    @cached_property
    def keys(self) -> list[str]:
        """What tells the part's cells or tick-boxes apart; none if it is written in one box."""
        if self.part.shape:
            return list(map(str, range(math.prod(self.part.shape))))
        if self.part.kind.boxes is Boxes.TICK_ALL and self.choices:
            return [*self.choices, EMPTY_SET]
        return ["choice"] if self.choices else []

    def box(self, key: str | int) -> str:
        return f"{self.part.id}/{key}"

    @cached_property
    def box_names(self) -> set[str]:
        """The part's id names a box too. It holds an answer that was typed in as one line, and fits no others."""
        return {self.part.id, *map(self.box, self.keys)}

    def split(self, typed: str) -> dict[str, str]:
        """Give the text in each box that an answer fills."""
        part = self.part
        texts = part.kind.to_boxes(typed, part.shape) if typed and self.keys else None
        if texts is None or (self.choices and not set(texts) <= {*self.choices, ""}):
            line = typed if part.kind.by_hand else "; ".join(typed.splitlines())
            return {part.id: line} if typed else {}
        if not part.shape and part.kind.boxes is Boxes.TICK_ALL:
            return {self.box(text): text for text in texts or [EMPTY_SET]}
        return {self.box(key): text for key, text in zip(self.keys, texts, strict=False) if text}

    def counting(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Leave out the one line, if any other box is filled."""
        return {name: text for name, text in texts.items() if name != self.part.id} or dict(texts)

    def joined(self, texts: Mapping[str, str]) -> str:
        """Undo `split`. `texts` has no empty ones."""
        if set(texts) <= {self.part.id}:
            return _typed(self.part, list(texts.values()), is_line=True)
        return _typed(self.part, [texts.get(self.box(key), "") for key in self.keys])


class AskedProblem(NamedTuple):
    """One problem, as its student sees it."""

    number: int
    title: Markup
    points: str
    question: Markup
    fields: list[Field]


def ask(exam: Exam, problem: ExamProblem, variant: Variant) -> AskedProblem:
    """Set a problem for the browser."""
    words = page_text(exam.settings.language, exam.templates)
    usual, evaluated = usual_rounding(exam), all_evaluated(exam)
    with naming_problem(problem):
        narration = exam.narrate(problem, variant)
        heading, *question = question_blocks(narration, words, problem.number)
        assert isinstance(heading, Heading)
        fields = []
        for part in problem.on(variant).parts:
            key = variant.keys.get(part.name)
            note = precision_note(part, key, words, usual, evaluated) if key else ""
            if key and key.texts and not part.shape:  # the choices' texts stand beside their tick-boxes
                prompt = lettered(narrated(narration, narration.ask(part.name)), part, words, note)
            else:
                prompt = prompt_blocks(narration, part, words, note)
            fields.append(replace(_field(narration, part, html(prompt)), greek=_greek(key) if key else {}))
    return AskedProblem(
        problem.number, line_html(heading.text), words.points(problem.points), html(question), fields
    )


def _field(narration: Narration, part: ExamPart, prompt: Markup) -> Field:
    if part.kind.by_hand:
        return Field(part, prompt)

    def captions(texts: Iterable[str]) -> list[Markup]:
        return [line_html(caption(narration, text)) for text in texts]

    asked = narration.parts[part.name]
    choices = asked.choices if part.kind.picked else ()
    labelled = dict(zip(map(str, choices), captions(choices), strict=True))
    labelled |= {
        letter: _choice(narration, letter, text) for letter, text in narration.choices(part.name).items()
    }
    return Field(part, prompt, captions(asked.rows), captions(asked.columns), labelled, bool(asked.texts))


def _greek(key: Key) -> dict[str, str]:
    variables = [*key.kind.variables(key), *(name for term in key.kind.terms(key) for name in term.variables)]
    stems = {stem for variable in variables for stem in re.findall("[A-Za-z]+|.", variable)}
    return {letter: name for name, letter in LETTERS.items() if stems & {name, letter}}


def _choice(narration: Narration, letter: str, text: str) -> Markup:
    blocks = narrated(narration, f"**{letter}.** {text}")
    return (
        line_html(blocks[0].text) if len(blocks) == 1 and isinstance(blocks[0], Paragraph) else html(blocks)
    )


def posted_answers(exam: Exam, variants: Sequence[Variant], form: MultiDict[str, str]) -> dict[str, str]:
    """Give the text to record for each part that the form names. All of a part's boxes go by its id."""
    held = (problem.on(variant) for problem, variant in zip(exam.problems, variants, strict=True))
    parts = {part.id: part for problem in held for part in problem.parts}
    answers = {id: _typed(part, form.getlist(id)) for id, part in parts.items() if id in form}
    if any(len(typed) > LONGEST_ANSWER for typed in answers.values()):
        raise RequestEntityTooLarge
    return answers


def _typed(part: ExamPart, values: list[str], is_line: bool = False) -> str:
    filled = [text for value in values if (text := value.replace("\r\n", "\n").strip())]
    if not filled:
        return ""
    is_whole_text = is_line or (len(values) == 1 and filled[0].startswith("["))
    if part.shape and len(values) == math.prod(part.shape) and not is_whole_text:
        return part.kind.from_boxes(values, part.shape)
    if len(values) == 1:
        return filled[0]
    if part.kind.boxes is Boxes.TICK_ALL:  # tick-boxes, after an empty field
        return part.kind.from_boxes([member for member in filled if member != EMPTY_SET], part.shape)
    raise BadRequest


def as_written(part: ExamPart, typed: str) -> str:
    """Show a grid's text as it stood in the cells, without the quotes and stand-ins with which it is recorded."""
    cells = part.kind.to_boxes(typed, part.shape) if typed and part.shape and part.kind.numeric else None
    if cells is None:
        return typed
    # A comma within a cell must not look like the end of it.
    comma, across = "; " if any("," in cell for cell in cells) else ", ", part.shape[-1]
    rows = [
        f"[{comma.join(cell or '□' for cell in cells[at : at + across])}]"
        for at in range(0, len(cells), across)
    ]
    return rows[0] if len(part.shape) == 1 else f"[{comma.join(rows)}]"
