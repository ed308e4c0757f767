"""Documents that hold keys: worked solutions, the marker's key and the practice booklet."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from examgen import notation
from examgen.answers import show
from examgen.authoring import ProblemType
from examgen.authoring.keys import NUMERIC, Key, Variant
from examgen.authoring.narration import Narration
from examgen.documents.markdown import inline
from examgen.documents.model import (
    Align,
    Block,
    Document,
    Heading,
    LineBreak,
    Math,
    PageBreak,
    Paragraph,
    Styled,
    Table,
    Text,
)
from examgen.documents.page_text import GAP, PageText, exam_document, identity_line, number, page_text
from examgen.documents.problem_blocks import (
    key_markdown,
    naming,
    narrated,
    prompt_blocks,
    question_blocks,
    solution_blocks,
    working_blocks,
)
from examgen.exam.exam import WORKING_PART, Exam, ExamPart, ExamProblem
from examgen.exam.paper import Paper
from examgen.precision import Precision, Rounding
from solvers.values import Number, each, entries

KEYS_IN_ONE_COLUMN = 4
LONGEST_EXACT_KEY = 24


def solution_language(exam: Exam) -> str:
    return exam.settings.solution_language or exam.settings.language


def solution_document(exam: Exam, paper: Paper) -> Document:
    language = solution_language(exam)
    title = page_text(language, exam.templates).plain("solutions", exam.settings.title)
    blocks: list[Block] = [Heading([title], 0)]
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        blocks += solution_blocks(exam, problem, variant, language)
    return exam_document(exam, blocks, title, language, paper)


def case_document(problem: ProblemType, given: Mapping[str, Any], language: str = "en") -> Document:
    """The worked solution of a teacher's own data."""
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


def practice_document(exam: Exam, drawn: Sequence[tuple[ExamProblem, Variant]]) -> Document:
    """The problems in the order given, then short answers, then worked solutions."""
    language = exam.settings.language
    words = page_text(language, exam.templates)
    questions: list[Block] = [Heading(words.text("practice"), 0)]
    answers: list[Block] = [PageBreak(), Heading(words.text("short answers"), 0)]
    solutions: list[Block] = [PageBreak(), Heading(words.text("worked solutions"), 0)]
    for position, (problem, variant) in enumerate(drawn, 1):
        with naming(problem):
            narration = exam.narrate(problem, variant)
            parts = [part for part in problem.parts if part.name != WORKING_PART]
            heading, *question = question_blocks(narration, words, position)
            questions += [heading, *question]
            short: Text = [Styled("bold", [f"{position}."])]
            for part in parts:
                questions += prompt_blocks(narration, part, words, points=False)
                letter = part.id.lstrip("0123456789")
                key = inline(key_markdown(narration, variant.keys[part.name], words))
                short += [" ", GAP, letter and f"({letter})\u00a0", *key]
            answers.append(Paragraph(short))
            solutions += [heading, *working_blocks(narration, parts, variant, words, points=False)]
    return exam_document(exam, questions + answers + solutions, words.plain("practice"), language)


def key_document(exam: Exam, papers: Sequence[Paper]) -> Document:
    """One page for each paper."""
    language = exam.settings.language
    words = page_text(language, exam.templates)
    blocks: list[Block] = []
    for paper in papers:
        owner = identity_line(exam, paper, words) if paper.student else words.text("spare")
        code = words.text("paper", paper.code, paper.version)
        blocks += [
            PageBreak(),
            Heading([*code, GAP, *owner], 2, f"#{paper.number}"),
            _keys(exam, paper, words),
        ]
    document = exam_document(exam, blocks[1:], words.plain("key", exam.settings.title), language)
    document.footer = document.footer and (document.footer[0], words.text("key legend"))
    return document


def _keys(exam: Exam, paper: Paper, words: PageText) -> Table:
    """A cell for each problem, and in it a line for each part."""
    cells: list[Text] = []
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        wording = problem.type.wording(words.language, exam.templates)
        lines: Text = []
        for part in problem.parts:
            key = variant.keys.get(part.name)
            if not key or key.kind == "manual":
                text = words.text("by hand")
            elif key.kind in NUMERIC:
                text = [_numeric_key(key, part.precision.rounding).replace("-", "−")]
            else:
                text = [wording.term(key.value)] if key.kind == "label" else [Math(notation.tex(key.value))]
            lines += [LineBreak(), Styled("bold", [part.id]), f" ({number(part.points)})\u2003", *text]
        cells.append(lines[1:])
    across = 1 if len(cells) <= KEYS_IN_ONE_COLUMN else 2
    rows = [[*cells[start : start + across], []][:across] for start in range(0, len(cells), across)]
    columns: list[Align] = ["left"]
    return Table(rows, columns * across, "grid", "left", one_page=True)


def _numeric_key(key: Key, rounding: Rounding) -> str:
    """In decimals as asked, after the fractions if those are short or were asked for."""

    def decimal(entry: Number) -> str:
        text = rounding.text(entry)
        return text.rstrip("0").rstrip(".") if "." in text and rounding.rounded(entry) == entry else text

    decimals = str(each(decimal, key.value)).replace("'", "")
    numbers = entries(key.value)
    if float in map(type, numbers) or all(rounding.rounded(entry) == entry for entry in numbers):
        return decimals
    exact = show(key.value)
    return exact if key.exact else f"{exact} ≈ {decimals}" if len(exact) <= LONGEST_EXACT_KEY else decimals
