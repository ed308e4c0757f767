"""A problem's question, prompts, keys and working as blocks, for any document or web page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup

from examgen.authoring.keys import Key, Variant
from examgen.authoring.kinds.labels import label_text
from examgen.authoring.narration import Narration
from examgen.errors import ExamgenError
from examgen.exam.exam import RECENT_NARRATIONS, Exam
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart, ExamProblem
from examgen.notation import shows_result
from examgen.pages.page_text import PageText, page_text
from examgen.precision import WORKING, Rounding
from examgen.text import protect
from examgen.typeset.markdown import inline, parse
from examgen.typeset.model import Blank, Block, Heading, Math, Paragraph, Styled, Text
from examgen.typeset.prose.latex_phrases import unread_in
from examgen.typeset.reuse import Memo
from solvers.values import entries

_prompts: Memo[list[Block]] = Memo(500)


@contextmanager
def naming_problem(problem: ExamProblem) -> Iterator[None]:
    """Begin any error's message with the problem's number and type."""
    try:
        yield
    except ExamgenError as error:
        raise ExamgenError(f"problem {problem.number} ({problem.type.name}): {error}") from error


_parsed = lru_cache(maxsize=1000)(parse)


def narrated(narration: Narration, markdown: str) -> list[Block]:
    """Parse any of a narration's text, and draw its figures."""
    has_figure = "![" in markdown
    blocks = parse(markdown, narration.figure, narration.wording.term) if has_figure else [*_parsed(markdown)]
    if not narration.problem.is_built_in and (causes := unread_in(blocks)):
        raise ExamgenError(f"{narration.wording.files[0]}: {causes[0]}")
    return blocks


def caption(narration: Narration, text: str) -> Text:
    """Set a row's or column's caption, or a choice."""
    return inline(text) if isinstance(text, Markup) else [label_text(text, narration.wording.term)]


@lru_cache(maxsize=RECENT_NARRATIONS)
def question_blocks(narration: Narration, words: PageText, number: int, aside: str = "") -> list[Block]:
    """Set a problem's heading and statement. The list is shared: do not change it."""
    title = words.text("heading", number, Markup(narration.title().strip()))
    return [Heading(title, 1, aside), *narrated(narration, narration.question())]


def usual_rounding(exam: Exam) -> Rounding:
    """Give the rounding that the instructions ask for. A part that differs says so itself."""
    roundings = [part.precision.rounding for part in exam.parts.values()]
    return max(dict.fromkeys(roundings), key=roundings.count)


def all_evaluated(exam: Exam) -> bool:
    return all(part.precision.evaluated for part in exam.parts.values())


def precision_note(part: ExamPart, key: Key, words: PageText, usual: Rounding | None, evaluated: bool) -> str:
    """Say what a part asks beyond the instructions, which state `usual` and whether all is to be `evaluated`."""
    if variables := key.kind.variables(key):
        return words.plain("formula in", ", ".join(f"${name}$" for name in variables))
    if not key.kind.numeric or all(type(entry) is int for entry in entries(key.value)):
        return ""
    notes = []
    if part.precision.evaluated and not evaluated:
        notes.append(words.plain("evaluated"))
    if key.exact:
        notes.append(words.plain("exactly"))
    elif part.precision.rounding != usual:
        notes.append(words.plain("round to", words.rounding(part.precision.rounding)))
    return " ".join(notes)


def note_text(note: str) -> Text:
    """Typeset the variables, which a note holds between dollar signs."""
    return [Math(piece) if at % 2 else piece for at, piece in enumerate(note.split("$")) if piece]


def prompt_blocks(
    narration: Narration, part: ExamPart, words: PageText, note: str = "", points: bool = True
) -> list[Block]:
    """Set a part's prompt after its letter, then the note, and the points at the right."""
    if part.name == WORKING_PART:
        return lettered(narrated(narration, words.markdown("working")), part, words, note, points)
    asking = lettered(narrated(narration, narration.ask(part.name)), part, words, note, points)
    return asking + listed_blocks(narration, part)


def listed_blocks(narration: Narration, part: ExamPart) -> list[Block]:
    """Set a part's numbered items and lettered choices, if it has any."""
    return narrated(narration, narration.listed(part.name))


def lettered(
    prompt: Sequence[Block], part: ExamPart, words: PageText, note: str = "", points: bool = True
) -> list[Block]:
    """Put a part's letter before a prompt, and its note and points after it."""
    blocks = list(prompt)
    letter = part.letter
    if letter:
        opening: Text = [Styled("bold", [f"({letter})"]), Blank(2, 0, "none")]
        first = blocks.pop(0) if blocks and isinstance(blocks[0], Paragraph) else None
        blocks.insert(0, Paragraph(opening + (first.text if isinstance(first, Paragraph) else [])))
    aside = f"[{words.points(part.points)}]" if letter and points else ""
    if note or aside:
        last = blocks.pop() if blocks and isinstance(blocks[-1], Paragraph) else None
        text = last.text if isinstance(last, Paragraph) else []
        joint = " " if text and not words.language.startswith("zh") else ""
        blocks.append(Paragraph([*text, *note_text(joint + note)] if note else text, aside=aside))
    return blocks


def key_markdown(narration: Narration, key: Key, words: PageText, rounding: Rounding = WORKING) -> Markup:
    """State a key on one line."""
    if key.kind.by_hand:
        return words.markdown("by hand")
    return key.kind.stated_markdown(key, rounding, narration.wording.term)


def _needs_answer_line(narration: Narration, part: ExamPart, key: Key, working: str) -> bool:
    """Say whether the working leaves the key unstated, or states it to other digits than the part asks for."""
    if key.kind.by_hand:
        return False
    value = protect(narration.wording.term(key.value)) if isinstance(key.value, str) else key.value
    return part.precision.rounding != WORKING or not shows_result(working, value)


def working_blocks(
    narration: Narration, parts: Sequence[ExamPart], variant: Variant, words: PageText, points: bool = True
) -> list[Block]:
    """Set every step up to the last part that is asked, since later working rests on the unasked ones too."""
    narration = narration.with_formulas
    asked = {part.name: part for part in parts}
    names = list(narration.parts)
    last = max((at for at, name in enumerate(names) if name in asked), default=-1)
    blocks: list[Block] = []
    for name in names[: last + 1]:
        worked = narration.working(name)
        working = narrated(narration, worked)
        if name not in asked:
            blocks += [Heading(words.text("step"), 3), *working]
            continue
        prompt = _shaded_prompt(narration, asked[name], words, points)
        if _needs_answer_line(narration, asked[name], variant.keys[name], worked):
            key = key_markdown(narration, variant.keys[name], words, asked[name].precision.rounding)
            working.append(Paragraph(words.text("answer", key)))
        blocks += [*prompt, *listed_blocks(narration, asked[name]), *working]
    if WORKING_PART in asked and points:
        blocks += _shaded(prompt_blocks(narration, asked[WORKING_PART], words))
    return blocks


def _shaded_prompt(narration: Narration, part: ExamPart, words: PageText, points: bool) -> list[Block]:
    asked = narration.ask(part.name)

    def blocks() -> list[Block]:
        return _shaded(lettered(narrated(narration, asked), part, words, points=points))

    return blocks() if "![" in asked else _prompts.get((asked, part.id, part.points, words, points), blocks)


def _shaded(prompt: Sequence[Block]) -> list[Block]:
    return [replace(block, shaded=True) if isinstance(block, Paragraph) else block for block in prompt]


def solution_blocks(exam: Exam, problem: ExamProblem, variant: Variant, language: str) -> list[Block]:
    """Set the question again, then its worked solution."""
    words = page_text(language, exam.templates)
    with naming_problem(problem):
        narration = exam.narrate(problem, variant, language).with_formulas
        question = question_blocks(narration, words, problem.number, words.points(problem.points))
        return question + working_blocks(narration, problem.on(variant).parts, variant, words)
