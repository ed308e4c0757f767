"""A question bank in Moodle XML: a category for each problem, and a cloze question for each variant."""

import math
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from examgen.authoring.kinds import Boxes
from examgen.authoring.rounding import UNDEFINED
from examgen.exam.exam import Exam
from examgen.exam.problem import ExamPart
from examgen.files import whole_file
from examgen.lms.bank_question import BankQuestion
from examgen.lms.gaps import GapTarget, gap_count, is_typed, other_targets, right_texts, right_ticks, targets
from examgen.lms.html import LmsHtml, Raw, xml_text
from examgen.marking.soundness import EASY_VALUES
from examgen.pages.problem_blocks import caption, naming_problem
from examgen.precision import WORKING, Rounding, decimal_text
from examgen.record.bank import Banked
from examgen.typeset.markdown import inline
from examgen.typeset.model import Block, Paragraph, Table, Text
from solvers.values import Number, shape

LARGEST_TOTAL_WEIGHT = 50_000  # Moodle stores a question's total in five digits
GAPS_ACROSS = 4
NARROWEST_GAP = 10
NARROWEST_TEXT_GAP = 30
_FILES = "@@PLUGINFILE@@"


def write_moodle_bank(path: Path, exam: Exam, bank: Sequence[Banked], advance: Callable[[], None]) -> None:
    """Write the bank, which is in order of problem. `advance` is called after each question."""
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
        problem = None
        for banked in bank:
            with naming_problem(banked.problem):
                question = BankQuestion(exam, banked)
                elements = [] if banked.problem is problem else [_category(question, bank[0].code)]
                elements.append(_question(question))
            problem = banked.problem
            file.writelines(tostring(element, "unicode") + "\n" for element in elements)
            advance()
        file.write("</quiz>\n")


def _category(question: BankQuestion, first_code: str) -> Element:
    """Start a problem's category. The code keeps two banks with one title apart."""
    names = [f"{xml_text(question.exam.settings.title)} [{first_code}]", question.heading[:200]]
    path = "/".join(name.strip(" /").replace("/", "//") for name in names)
    element = Element("question", type="category")
    SubElement(SubElement(element, "category"), "text").text = f"$course$/top/{path}"
    return element


def _question(question: BankQuestion) -> Element:
    gapped = [part for part in question.parts if not part.kind.by_hand]
    element = Element("question", type="cloze" if gapped else "essay")
    SubElement(SubElement(element, "name"), "text").text = question.name
    blocks = question.opening()
    if gapped:
        blocks += _Cloze(question, gapped).blocks()
    else:
        blocks += [block for part in question.parts for block in question.prompt(part)]
        SubElement(element, "defaultgrade").text = f"{question.problem.points:g}"
        SubElement(element, "responseformat").text = "plain"
    _add_html(element, "questiontext", blocks)
    _add_html(element, "generalfeedback", question.solution(gapped or question.parts))
    SubElement(element, "idnumber").text = question.code
    return element


def _add_html(question: Element, tag: str, blocks: Sequence[Block]) -> None:
    html, field = LmsHtml(_FILES), SubElement(question, tag, format="html")
    SubElement(field, "text").text = html.blocks(blocks)
    for name, content in html.files.items():
        SubElement(field, "file", name=name, path="/", encoding="base64").text = b64encode(content).decode()


def whole_weights(shares: Sequence[Fraction], counts: Sequence[int]) -> list[int]:
    """Give whole numbers in proportion to the shares, each of which is used `count` times."""
    scale = Fraction(math.lcm(*(share.denominator for share in shares)))
    total = sum(share * count for share, count in zip(shares, counts, strict=True))
    if total * scale > LARGEST_TOTAL_WEIGHT:
        scale = Fraction(LARGEST_TOTAL_WEIGHT) / total
    return [max(round(share * scale), bool(share)) for share in shares]


class _Cloze:
    def __init__(self, question: BankQuestion, parts: list[ExamPart]) -> None:
        self.question = question
        self.parts = parts
        self.html = LmsHtml(_FILES, typeset=False)
        counts = [gap_count(question.key(part)) for part in parts]
        shares = [
            Fraction(round(part.points * 10**6), 10**6 * count)
            for part, count in zip(parts, counts, strict=True)
        ]
        self.weights = dict(zip(parts, whole_weights(shares, counts), strict=True))
        total = sum(self.weights[part] * count for part, count in zip(parts, counts, strict=True))
        self.marks_per_point = total / (sum(part.points for part in parts) or 1)
        self.numerals = {part: self._numerals(part) for part in parts}
        # A box is as wide as its longest answer, right or wrong. This one keeps the widths from being a hint.
        lengths = (
            len(n.partition(":")[0]) for gaps in self.numerals.values() for gap in gaps for n, _ in gap
        )
        self.filler = "9" * max([NARROWEST_GAP, *lengths])

    def blocks(self) -> list[Block]:
        question = self.question
        blocks = question.rules("moodle") if any(self.numerals.values()) else []
        if self.marks_per_point and not math.isclose(self.marks_per_point, 1):
            blocks += question.says("moodle marks", f"{self.marks_per_point:.5g}")
        for part in self.parts:
            advice = question.says("many answers") if part.kind.many_answers else []
            blocks += [*question.prompt(part, points=True), *advice, *self._boxes(part)]
        return blocks

    def _boxes(self, part: ExamPart) -> list[Block]:
        question = self.question
        if part.kind.boxes is Boxes.TICK_ONE:
            return [Paragraph([self._choice_gap(part)])]
        if part.kind.boxes is Boxes.TICK_ALL:
            return [Paragraph(question.words.text("tick all")), Paragraph([self._choice_gap(part)])]
        if part.kind.boxes is Boxes.TICK_EACH:
            places = range(part.shape[0])
            return [Table([[[f"{at + 1}."], [self._choice_gap(part, at)]] for at in places], rules="none")]
        if is_typed(question.key(part)):
            advice = question.says("typed formula") if part.kind.many_forms else []
            return [*advice, Paragraph([self._text_gap(part)])]
        gaps: list[Text] = [[self._number_gap(part, numerals)] for numerals in self.numerals[part]]
        asked = question.narration.parts[part.name]
        columns = [caption(question.narration, text) for text in asked.columns]
        if part.kind.boxes is Boxes.GRID:
            across = part.shape[1]
            rows = [gaps[start : start + across] for start in range(0, len(gaps), across)]
            if asked.rows:
                names = (caption(question.narration, text) for text in asked.rows)
                rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
                columns = columns and [[], *columns]
            return [Table([columns, *rows] if columns else rows, rules="none")]
        terms = question.term_captions(part)
        opening, columns = (question.says("coefficients"), terms) if terms else ([], columns)
        starts = range(0, len(gaps), GAPS_ACROSS)
        rows = [cells[start : start + GAPS_ACROSS] for start in starts for cells in (columns, gaps) if cells]
        return [*opening, Table(rows, rules="none")]

    def _choice_gap(self, part: ExamPart, row: int = 0) -> Raw:
        ticks, choices = right_ticks(self.question.key(part)), self.question.choices(part)
        if part.kind.boxes is Boxes.TICK_ALL:
            # One wrong tick cancels all the right ones, so ticking everything earns nothing.
            gap_type, wrong, right = "MULTIRESPONSE_H", "%-100%", set(ticks[0])
        else:
            gap_type, wrong, right = "MULTICHOICE", "%0%", {answer[row] for answer in ticks}
        options = (
            ("=" if choice in right else wrong) + _within_gap(self.html.text([text]))
            for choice, text in choices.items()
        )
        return Raw(f"{{{self.weights[part]}:{gap_type}:{'~'.join(options)}}}")

    def _text_gap(self, part: ExamPart) -> Raw:
        """Make a short-answer gap. Moodle takes an unescaped `*` in it for any text."""
        texts = right_texts(self.question.key(part))
        options = [
            "=" + _within_gap(text.replace("*", "\\*")).replace("<", "&lt;") for text in map(xml_text, texts)
        ]
        filler = "9" * max(NARROWEST_TEXT_GAP, *map(len, texts))
        return Raw(f"{{{self.weights[part]}:SHORTANSWER:{'~'.join(options)}~%0%{filler}}}")

    def _number_gap(self, part: ExamPart, numerals: list[tuple[str, str]]) -> Raw:
        options = [
            f"%0%{numeral}#{feedback}" if feedback else f"={numeral}" for numeral, feedback in numerals
        ]
        return Raw(f"{{{self.weights[part]}:NUMERICAL:{'~'.join(options)}~%0%{self.filler}}}")

    def _numerals(self, part: ExamPart) -> list[list[tuple[str, str]]]:
        """List for each gap the right answers, and then the known wrong answers with their feedback."""
        right = targets(part, self.question.key(part))
        if not right:
            return []
        others = other_targets(part, self.question.key(part))
        gaps = [[(_numeral(target), "") for target in same] for same in zip(right, *others, strict=True)]
        for numbers, feedback in self._mistakes(part):
            for gap, target, number in zip(gaps, right, numbers, strict=True):
                # A guess of 0 or 1 is no sign of this mistake.
                if abs(number - target.value) > target.tolerance and number not in EASY_VALUES:
                    tolerance = max(target.tolerance, 2 * WORKING.unit(number))
                    gap.append((_numeral(GapTarget(number, tolerance)), feedback))
        return gaps

    def _mistakes(self, part: ExamPart) -> Iterator[tuple[list[Number], str]]:
        """Yield the numbers and the feedback of each known mistake that first shows in this part."""
        problem_type, narration, key = (
            self.question.problem.type,
            self.question.narration,
            self.question.key(part),
        )
        within_reach = problem_type.graph.reach(
            part.name, frozenset(p.name for p in self.parts if p is not part)
        )
        for name, (replaces, step) in problem_type.mistakes.items():
            try:
                wrong = narration.solution.call(step) if replaces in within_reach else None
                value = None if wrong is None else narration.solution.changed(replaces, wrong)[part.name]
                if value is None or shape(value) != shape(key.value):
                    continue
                numbers = key.kind.gap_numbers(key, value)
                if not all(map(math.isfinite, numbers)):
                    continue
            except UNDEFINED:
                continue
            yield numbers, _within_gap(self.html.text(inline(narration.feedback(name))))


def _numeral(target: GapTarget) -> str:
    """Write `value:tolerance`, with so many digits that writing the two down moves neither end noticeably."""
    decimals = (
        max(Rounding(None, 3).decimals(target.tolerance), 0)
        if target.tolerance
        else WORKING.decimals(target.value)
    )
    decimals = min(decimals, Rounding(0, 14).decimals(target.value))
    value = decimal_text(target.value, decimals)
    value = value.rstrip("0").rstrip(".") if "." in value else value
    return f"{value}:{target.tolerance * 1.01:.3g}"


def _within_gap(html: str) -> str:
    """Escape HTML for a gap.

    Moodle decodes entities once, then unescapes `}` and `#`. It has no escape for `~` or a last backslash.
    """
    html = html.replace("~", "&#126;")
    html = html[:-1] + "&#92;" if html.endswith("\\") else html
    return html.replace("&", "&amp;").replace("#", "\\#").replace("}", "\\}")
