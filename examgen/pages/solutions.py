"""Documents that hold keys: worked solutions and the practice booklet."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from examgen.authoring import ProblemType
from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds import Boxes
from examgen.authoring.narration import Narration
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.pages.page_text import GAP, PageText, exam_document, page_text
from examgen.pages.problem_blocks import (
    key_markdown,
    naming_problem,
    narrated,
    prompt_blocks,
    question_blocks,
    solution_blocks,
    working_blocks,
)
from examgen.pages.section_headings import section_heading
from examgen.precision import Precision
from examgen.typeset.markdown import inline
from examgen.typeset.model import (
    Block,
    Document,
    Heading,
    PageBreak,
    Paragraph,
    Styled,
    Text,
    Together,
)
from examgen.typeset.planning.columns import EXHIBITS

OPENING_BLOCKS = 4


def solution_language(exam: Exam) -> str:
    return exam.settings.solution_language or exam.settings.language


def solution_document(exam: Exam, paper: Paper) -> Document:
    language = solution_language(exam)
    words = page_text(language, exam.templates)
    title = words.plain("solutions", exam.settings.title)
    blocks: list[Block] = [Heading([title], 0)]
    for section in exam.sections:
        blocks += section_heading(section, words)
        for problem in section.problems:
            solved = solution_blocks(exam, problem, paper.variants[problem.number - 1], language)
            blocks += _heading_with_data(solved)
    return exam_document(exam, blocks, title, language, paper)


def _heading_with_data(blocks: Sequence[Block]) -> list[Block]:
    """Keep a problem's heading and first words on the page of the table or figure that they lead into."""
    for count, block in enumerate(blocks[:OPENING_BLOCKS], 1):
        if isinstance(block, EXHIBITS):
            return [Together(blocks[:count]), *blocks[count:]]
    return list(blocks)


def case_document(problem: ProblemType, given: Mapping[str, Any], language: str = "en") -> Document:
    """Set the worked solution of a teacher's own data."""
    words = page_text(language)
    narration = Narration(problem, problem.wording(language), given)
    with problem.running():
        keys = {
            name: Key.of(part, "" if part.by_hand else narration.solution[name])
            for name, part in narration.parts.items()
        }
    parts = [
        ExamPart(letter, name, key.kind, (), 0, Precision())
        for letter, (name, key) in zip(ascii_lowercase, keys.items(), strict=False)
    ]
    blocks = [
        Heading(inline(narration.title()), 0),
        *narrated(narration, narration.question()),
        *working_blocks(narration, parts, Variant(dict(given), keys), words, points=False),
    ]
    return Document(blocks, narration.title().strip(), language, footer=([], words.page_of()))


def _how_to_choose(narration: Narration, part: ExamPart, words: PageText) -> str:
    """Say what a paper's tick-boxes would show, since a booklet has none."""
    if part.kind.boxes is Boxes.TICK_ALL and narration.choices(part.name):
        return words.plain("tick all")
    return f"({' / '.join(map(narration.wording.term, part.kind.choices))})" if part.kind.choices else ""


def practice_document(exam: Exam, drawn: Sequence[tuple[ExamProblem, Variant]]) -> Document:
    """Set the problems in the order given, then short answers, then worked solutions."""
    language = exam.settings.language
    words = page_text(language, exam.templates)
    questions: list[Block] = [Heading(words.text("practice"), 0)]
    answers: list[Block] = [PageBreak(), Heading(words.text("short answers"), 0)]
    solutions: list[Block] = [PageBreak(), Heading(words.text("worked solutions"), 0)]
    for position, (problem, variant) in enumerate(drawn, 1):
        with naming_problem(problem):
            narration = exam.narrate(problem, variant)
            parts = [part for part in problem.parts if part.name != WORKING_PART]
            heading, *question = question_blocks(narration, words, position)
            questions += _heading_with_data([heading, *question])
            short: Text = [Styled("bold", [f"{position}."])]
            for part in parts:
                questions += prompt_blocks(
                    narration, part, words, _how_to_choose(narration, part, words), points=False
                )
                letter = part.letter
                key = inline(key_markdown(narration, variant.keys[part.name], words))
                short += [" ", GAP, letter and f"({letter})\u00a0", *key]
            answers.append(Paragraph(short))
            solutions += [heading, *working_blocks(narration, parts, variant, words, points=False)]
    return exam_document(exam, questions + answers + solutions, words.plain("practice"), language)
