"""What the Moodle and Canvas banks say alike about one variant."""

from markupsafe import Markup

from examgen import notation
from examgen.authoring.keys import Key
from examgen.authoring.kinds import Boxes
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.parts import WORKING_PART
from examgen.exam.problem import ExamPart
from examgen.lms.gaps import is_constant
from examgen.lms.html import xml_text
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import (
    narrated,
    precision_note,
    prompt_blocks,
    usual_rounding,
    working_blocks,
)
from examgen.pages.solutions import solution_language
from examgen.precision import WORKING
from examgen.record.bank import Banked
from examgen.typeset.markdown import parse
from examgen.typeset.model import Block, Heading, Math, Paragraph, Text
from examgen.wording import page


def lms_text(exam: Exam, section: str, *arguments: object) -> Markup:
    """Give a section of templates/pages/lms, as Markdown."""
    return page("lms", exam.settings.language, exam.templates).fill({})(section, *arguments).strip()


class BankQuestion:
    def __init__(self, exam: Exam, banked: Banked) -> None:
        self.exam = exam
        self.code, problem, self.variant = banked
        self.problem = problem.on(self.variant)
        self.words = page_text(exam.settings.language, exam.templates)
        self.narration = exam.narrate(self.problem, self.variant)
        self.parts = [part for part in self.problem.parts if part.name != WORKING_PART]

    @property
    def heading(self) -> str:
        """Plain text, such as "Problem 2. Linear regression"."""
        return xml_text(
            self.words.plain("heading", self.problem.number, Markup(self.narration.title().strip()))
        )

    @property
    def name(self) -> str:
        return f"{self.heading[:200]} [{self.code}]"

    def key(self, part: ExamPart) -> Key:
        return self.variant.keys[part.name]

    def says(self, section: str, *arguments: object) -> list[Block]:
        return parse(lms_text(self.exam, section, *arguments))

    def opening(self) -> list[Block]:
        """Set the code, heading and statement. The code is first, since Moodle's report cuts the rest short."""
        title = self.words.text("heading", self.problem.number, Markup(self.narration.title().strip()))
        question = narrated(self.narration, self.narration.question())
        return [Paragraph([f"[{self.code}]"]), Heading(title), *question]

    def rules(self, system: str) -> list[Block]:
        """Say how to round, and what this system takes for a number."""
        final = self.words.rounding(usual_rounding(self.exam))
        rounding = lms_text(self.exam, "rounding", self.words.rounding(WORKING), final)
        return self.says(f"{system} rules", rounding)

    def prompt(self, part: ExamPart, *, answered: bool = True, points: bool = False) -> list[Block]:
        """Set a part's prompt. One that is not `answered` is only a step on the way."""
        note = ""
        if self.narration.parts[part.name].exact:
            section = "exact answer" if answered else "exact step"
            note = xml_text(lms_text(self.exam, section, self.words.rounding(WORKING)))
        elif answered:
            note = precision_note(part, self.key(part), self.words, usual_rounding(self.exam), evaluated=True)
        return prompt_blocks(self.narration, part, self.words, note, points)

    def choices(self, part: ExamPart) -> dict[str, str]:
        """Give each choice with its plain text, in the type's own order."""
        key = self.key(part)
        if not key.choices:
            raise ExamgenError(f"an LMS asks the set {part.name!r} by choices, so its Part needs `choices`.")
        choices = {choice: self.narration.wording.term(choice) for choice in key.choices}
        # A teacher's own select-all names its kind, and has a right choice. A generated one may have none.
        if key.kind.boxes is Boxes.TICK_ALL and self.narration.parts[part.name].kind is None:
            choices[""] = xml_text(lms_text(self.exam, "empty set"))
        return choices

    def term_captions(self, part: ExamPart) -> list[Text]:
        """Name what each of an expression's coefficients multiplies."""
        key = self.key(part)
        return [
            [xml_text(lms_text(self.exam, "constant"))] if is_constant(term) else [Math(notation.tex(term))]
            for term in key.kind.terms(key)
        ]

    def solution(self, parts: list[ExamPart]) -> list[Block]:
        language = solution_language(self.exam)
        narration = self.exam.narrate(self.problem, self.variant, language)
        return working_blocks(narration, parts, self.variant, page_text(language, self.exam.templates), False)
