"""Sets a problem on the paper: its data, then each part with room to work and its boxes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from examgen.authoring.keys import Variant
from examgen.authoring.kinds import Boxes
from examgen.authoring.workload import PART
from examgen.exam.exam import Exam
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.exam.timing import minutes_by_part
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import (
    all_evaluated,
    lettered,
    narrated,
    precision_note,
    prompt_blocks,
    question_blocks,
    usual_rounding,
)
from examgen.pages.questions import own_questions
from examgen.pages.questions.answer_boxes import HEIGHT, ROOMY_HEIGHT, answer_boxes, entries_asked, tick_note
from examgen.pages.questions.choices import choice_blocks, on_one_line
from examgen.problems import FIXED
from examgen.text import restore
from examgen.typeset.fitting import HEADING_ROOM
from examgen.typeset.model import Blank, Block, Columns, Heading, Listing, Paragraph
from examgen.typeset.planning.columns import GUTTER, NARROWEST_PROSE, can_hold, natural_width, side_by_side
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.pieces import Piece, Unit
from examgen.typeset.reuse import Memo

ROOM_PER_MINUTE = 10.0
MOST_ROOM = 170.0
"""Unless the teacher sets more."""
LEAST_WRITTEN_SHARE = 0.7
"""Of the room for a written answer, which unlike working cannot go elsewhere."""
POINTS_WITHOUT_ROOM = 3
"""A teacher's own question needs no room for up to this many points for each blank or box."""
_SAYS_SELECT_ALL = re.compile("(?i)all that apply|[(（]多选题?[)）]")
_parts: Memo[Piece] = Memo(500)


class Asking:
    """Sets one problem. `boxes` says whether answers go on the paper itself, and not on an answer sheet."""

    def __init__(self, exam: Exam, problem: ExamProblem, variant: Variant, ruler: Ruler, boxes: bool) -> None:
        self.exam, self.variant, self.ruler, self.boxes = exam, variant, ruler, boxes
        self.problem = problem.on(variant)
        self.words = page_text(exam.settings.language, exam.templates)
        self.narration = exam.narrate(problem, variant)
        self.entry = exam.settings.problem[problem.number - 1]
        self.compact = exam.settings.layout == "compact"
        self.is_own = problem.type.name == FIXED
        self.precision = usual_rounding(exam), all_evaluated(exam)

    def unit(self, heading: Sequence[Block] = (), section: str = "", points: bool = True) -> Unit:
        """Set the problem under a section's `heading`. A short question leaves out the title of its `section`."""
        if self.is_own:
            return self._own_question(heading, section, points)
        title, *data = question_blocks(
            self.narration, self.words, self.problem.number, self.words.points(self.problem.points)
        )
        assert isinstance(title, Heading)
        data = side_by_side(data, self.ruler)
        return self._with_data([*heading, replace(title, text=[self._mark(), *title.text])], data)

    def _mark(self) -> Blank:
        """Tell a scanner where the problem begins."""
        return Blank(0.1, 3, "none", str(self.problem.number))

    def _own_question(self, heading: Sequence[Block], section: str, points: bool) -> Unit:
        parts = self.problem.parts
        stem = narrated(self.narration, self.narration.question())
        title = self.narration.title().strip()
        opening = [self._mark(), *own_questions.opening(self.problem.number, title, section, self.words)]
        aside = f"[{self.words.points(self.problem.points)}]" if points else ""
        blanks = own_questions.count_blanks(stem)
        asked_by_stem = list(takewhile(lambda part: part.name != WORKING_PART and not self._ask(part), parts))
        others = parts[len(asked_by_stem) :]
        if filled := own_questions.with_boxes_in_blanks(stem, asked_by_stem, self.boxes):
            notes = " ".join(dict.fromkeys(filter(None, map(self._note, asked_by_stem))))
            piece = Piece(own_questions.framed(filled, opening, notes, aside))
            return self._whole(heading, self._with_room(piece, asked_by_stem, blanks), others)
        stem = own_questions.with_wide_blanks(stem, parts[0].kind.by_hand and self.boxes)
        first = parts[0]
        if len(parts) == 1:
            prompt = own_questions.framed([*stem, *self._ask(first)], opening, self._note(first), aside)
        elif len(asked_by_stem) == 1:
            prompt = own_questions.framed(lettered(stem, first, self.words, self._note(first)), opening)
        else:
            opened, *rest = own_questions.framed(stem, opening, aside=aside)
            return self._with_data([*heading, opened], rest)
        piece = self._with_room(self._part(first, prompt, self.ruler), [first], blanks)
        return self._whole(heading, piece, parts[1:])

    def _whole(self, heading: Sequence[Block], piece: Piece, others: Sequence[ExamPart]) -> Unit:
        """Make a unit of a question that is its own first part."""
        piece = replace(piece, above=[*heading, *piece.above], tight=piece.tight and [*heading, *piece.tight])
        return Unit([], self._pieces(piece.within_pages(self.ruler), others), self._again([]))

    def _with_data(self, heading: Sequence[Block], data: Sequence[Block]) -> Unit:
        stated = Piece([*heading, *data]).within_pages(self.ruler)
        return Unit(stated, self._pieces([], self.problem.parts), self._again(data))

    def _again(self, data: Sequence[Block]) -> list[Piece]:
        heading = Heading(self.words.text("continued", self.problem.number), 1)
        return [Piece([heading, *_worth_repeating(data, self.ruler)])]

    def _pieces(self, earlier: Sequence[Piece], parts: Sequence[ExamPart]) -> list[Piece]:
        pieces, waiting = list(earlier), list(parts)
        while waiting:
            part = waiting.pop(0)
            piece = self._with_room(self._lettered(part, self.ruler), [part])
            if self.compact and waiting and (pair := self._pair(piece, part, waiting[0])):
                piece = pair
                waiting.pop(0)
            if part.name == WORKING_PART and not pieces[-1].room > self.ruler.page / 2:
                last = pieces.pop()
                tight = last.tight and [*last.tight, *piece.above]
                piece = replace(last, below=[*last.below, *piece.above], tight=tight)
            pieces += piece.within_pages(self.ruler)
        return pieces

    def _pair(self, alone: Piece, first: ExamPart, second: ExamPart) -> Piece | None:
        """Set two parts side by side, if that is shorter and neither needs room."""
        other = self._with_room(self._lettered(second, self.ruler), [second])
        half = self.ruler.within((self.ruler.width - GUTTER) / 2)
        if (
            alone.room
            or other.room
            or not (alone.below and other.below)
            or half.width < 1.5 * NARROWEST_PROSE
        ):
            return None
        halves = [self._lettered(part, half).blocks() for part in (first, second)]
        both = Columns([half.width] * 2, halves)
        is_shorter = self.ruler.height([both]) + 2 < self.ruler.height([*alone.blocks(), *other.blocks()])
        return (
            Piece([both]) if is_shorter and all(can_hold(blocks, half.width) for blocks in halves) else None
        )

    def _note(self, part: ExamPart) -> str:
        key = self.variant.keys.get(part.name)
        if part.kind.boxes is Boxes.TICK_EACH:
            return self.words.plain("tick each" if self.narration.items(part.name) else "tick in order")
        if part.kind.boxes is Boxes.TICK_ALL and self.narration.choices(part.name):
            asked = self.narration.ask(part.name) or self.narration.question()
            return "" if _SAYS_SELECT_ALL.search(restore(asked)) else tick_note(part, self.words)
        return precision_note(part, key, self.words, *self.precision) if key else ""

    def _ask(self, part: ExamPart) -> list[Block]:
        return narrated(self.narration, self.narration.ask(part.name))

    def _lettered(self, part: ExamPart, ruler: Ruler) -> Piece:
        if part.name == WORKING_PART:
            return Piece(prompt_blocks(self.narration, part, self.words))
        narration, note = self.narration, self._note(part)
        wording = narration.prompt(part.name)

        def piece() -> Piece:
            return self._part(part, lettered(self._ask(part), part, self.words, note), ruler)

        if "![" in wording:  # A figure is drawn from the student's own data.
            return piece()
        shown = (
            wording,
            note,
            repr(narration.parts[part.name]),
            part.id,
            part.points,
            part.kind.name,
            part.shape,
        )
        return _parts.get((*shown, narration.wording, self.words, ruler, self.boxes), piece)

    def _part(self, part: ExamPart, prompt: Sequence[Block], ruler: Ruler) -> Piece:
        """Put a part's boxes under its prompt, and beside it where no room comes between."""
        ticked_in_place = self.boxes and part.kind.boxes is not Boxes.TICK_EACH
        if choices := choice_blocks(self.narration, part, ruler.width, ticked_in_place):
            if ticked_in_place and (line := on_one_line(choices)):
                return Piece(prompt, [line], tight=_shortest(prompt, line, ruler))
            prompt = [*prompt, *choices]
            if ticked_in_place or not self.boxes:
                return Piece(prompt)
        if not self.boxes:
            return Piece([*prompt, *entries_asked(self.narration, part, self.words)])
        boxes, roomy = (
            answer_boxes(self.narration, part, self.words, ruler.width, height)
            for height in (HEIGHT, ROOMY_HEIGHT)
        )
        if not (boxes and roomy):
            return Piece(prompt)
        spare = ruler.height([roomy]) * max(0, 1 - natural_width(roomy) / ruler.width)
        return Piece(prompt, [roomy], spare=spare, tight=_shortest(prompt, boxes, ruler))

    @cached_property
    def _minutes(self) -> dict[str, float]:
        return minutes_by_part(self.exam, self.problem, self.narration.solution)

    def _with_room(self, piece: Piece, parts: Sequence[ExamPart], blanks: int = 0) -> Piece:
        """Give parts the room that the teacher set, or else room in proportion to their work."""
        names = [part.name for part in parts if part.name != WORKING_PART]
        if not names:
            return piece
        rooms = {name: part.room for name, part in self.entry.part.items() if part.room is not None}
        if self.entry.room is not None:
            others = {name: minutes for name, minutes in self._minutes.items() if name not in rooms}
            left = max(0, self.entry.room - sum(rooms.values()))
            rooms |= {name: left * minutes / sum(others.values()) for name, minutes in others.items()}
        if rooms.keys() & set(names):
            return replace(piece, room=10 * sum(rooms.get(name, 0) for name in names), stretches=False)
        is_written = self.boxes and parts[0].kind.by_hand
        if self.is_own and (blanks or not is_written):
            points = sum(part.points for part in parts)
            is_short = self.entry.working == 0 and points <= POINTS_WITHOUT_ROOM * max(1, blanks)
            if is_short or all(part.kind.picked for part in parts):
                return piece
        if self.compact and not is_written:
            return piece
        minutes = sum(self._minutes[name] for name in names) - PART / 2
        room = min(MOST_ROOM, ROOM_PER_MINUTE * minutes)
        # Even a compact paper must hold a written answer.
        if self.compact:
            return replace(piece, room=room / 2, stretches=False)
        return replace(piece, room=room, least_stretch=LEAST_WRITTEN_SHARE if is_written else 0)


def _shortest(prompt: Sequence[Block], boxes: Block, ruler: Ruler) -> Sequence[Block]:
    """Put boxes beside their prompt, unless they take less height under it."""
    across = natural_width(boxes) + 1
    left = ruler.width - across - GUTTER
    settings: list[Sequence[Block]] = [[*prompt, boxes]]
    if left >= NARROWEST_PROSE and can_hold(prompt, left):
        settings.append([Columns([left, across], [prompt, [boxes]])])
    return min(settings, key=ruler.height)


def _worth_repeating(data: Sequence[Block], ruler: Ruler) -> Sequence[Block]:
    """Choose as much of a problem's statement as one page holds: lists of rules go first, and then the prose."""
    without_lists = [block for block in data if not isinstance(block, Listing)]
    without_prose = [block for block in without_lists if not isinstance(block, Paragraph)]
    choices: tuple[Sequence[Block], ...] = (data, without_lists, without_prose, [])
    return next(blocks for blocks in choices if ruler.height(blocks) < ruler.page - HEADING_ROOM / 2)
