"""A paper and its marking scheme as Word holds them: flowing text, to be edited and filed."""

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.exam.problem import ExamProblem
from examgen.pages.page_text import GAP, exam_document, identity_line, page_text
from examgen.pages.paper import flowing_blocks
from examgen.pages.problem_blocks import key_markdown, naming_problem, solution_blocks
from examgen.pages.solutions import solution_language
from examgen.results.rubrics import starting_rubric
from examgen.scores import score_text
from examgen.text import restore
from examgen.typeset.markdown import inline
from examgen.typeset.model import Block, Document, Heading, Paragraph, Table, Text
from examgen.wording import page


def _which_paper(exam: Exam, paper: Paper, language: str) -> Text:
    """Name the paper. A version is copied for many students, so it does not bear one student's code."""
    if paper.version and not paper.student:
        return inline(page("word", language, exam.templates).fill({})("version", paper.version))
    return page_text(language, exam.templates).text("paper", paper.code, paper.version)


def paper_for_word(exam: Exam, paper: Paper) -> Document:
    """Set a paper, with its owner in the text, since a department's template has its own header."""
    language = exam.settings.language
    owner = identity_line(exam, paper, page_text(language, exam.templates))
    blocks = [Paragraph([*owner, GAP, *_which_paper(exam, paper, language)]), *flowing_blocks(exam, paper)]
    return exam_document(exam, blocks, exam.settings.title, language)


def scheme_for_word(exam: Exam, paper: Paper) -> Document:
    """Set a table of the answers and their points, then each problem's solution and rubric."""
    language = solution_language(exam)
    words, say = page_text(language, exam.templates), page("word", language, exam.templates).fill({})
    title = restore(str(say("scheme", exam.settings.title))).strip()
    answers: list[list[Text]] = [[inline(say(name)) for name in ("part", "answer", "points")]]
    solutions: list[Block] = []
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        problem = problem.on(variant)
        with naming_problem(problem):
            narration = exam.narrate(problem, variant, language)
            for part in problem.parts:
                key = variant.keys.get(part.name)
                stated = (
                    key_markdown(narration, key, words, part.precision.rounding)
                    if key
                    else words.markdown("by hand")
                )
                answers.append([[part.id], inline(stated), [score_text(part.points)]])
        solutions += solution_blocks(exam, problem, variant, language)
        solutions += _rubric(exam, problem, variant, language)
    opening: list[Block] = [Heading([title], 0), Paragraph(_which_paper(exam, paper, language), "center")]
    blocks: list[Block] = [*opening, Table(answers, ["center", "left", "center"], "grid"), *solutions]
    return exam_document(exam, blocks, title, language)


def _rubric(exam: Exam, problem: ExamProblem, variant: Variant, language: str) -> list[Block]:
    items = [
        item
        for part in problem.on(variant).parts
        for item in starting_rubric(exam, problem, part, variant, language)
    ]
    say = page("word", language, exam.templates)
    rows: list[list[Text]] = [[[item.text], [score_text(item.points)]] for item in items]
    return (
        [Table([[inline(say("working")), inline(say("points"))], *rows], ["left", "center"])] if rows else []
    )
