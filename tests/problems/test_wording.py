"""What every type's template offers beside its question and solution."""

import re
from random import Random

import pytest

from examgen import problems
from examgen.authoring.narration import Narration
from examgen.errors import ExamgenError
from examgen.exam.exam import exam_of
from examgen.notation import shows_result
from examgen.pages.hints import hints
from examgen.pages.page_text import page_text
from examgen.pages.problem_blocks import solution_blocks
from examgen.wording import Wording
from solvers.values import exact

UNDER_TEST = {
    "adaboost": r"\exp",
    "attention": r"\sqrt",
    "backprop": "e^{-z}",
    "convolution": r"\max",
    "decision-tree": r"\sum",
    "gaussian-naive-bayes": r"\exp",
    "k-means": r"\sum",
    "lagrange-dual": r"\min",
    "linear-regression": r"\theta = X",
    "logistic-regression": r"\ln",
    "matrix-inverse": r"/ \det",
    "naive-bayes": r"\prod",
    "pca": r"\sum",
    "perceptron": r"\leftarrow",
    "svm": r"\sum",
}


def drawn(name, **settings):
    exam = exam_of(name, **settings)
    problem = exam.problems[0]
    return exam, problem, problem.draw(Random(1))


def paper_text(narration):
    return narration.question() + "".join(map(narration.prompt, narration.parts))


@pytest.mark.parametrize("name", problems.built_in())
def test_every_part_has_a_hint_and_every_type_a_rubric(name):
    exam, problem, variant = drawn(name, formulas=False)
    for language in ("en", "zh"):
        narration = exam.narrate(problem, variant, language)
        assert paper_text(narration)
        assert all(narration.hint(part).strip() for part in narration.parts)
        assert len(narration.rubric()) in (3, 4)
        assert sum(item.share for item in narration.rubric()) == pytest.approx(1)


@pytest.mark.parametrize(("name", "formula"), UNDER_TEST.items())
def test_a_closed_book_paper_lacks_the_formula_that_its_solution_shows(name, formula):
    exam, problem, variant = drawn(name, formulas=False)
    for language in ("en", "zh"):
        narration = exam.narrate(problem, variant, language)
        assert formula not in paper_text(narration)
        assert formula in paper_text(narration.with_formulas)
        assert repr(formula)[1:-1] in repr(solution_blocks(exam, problem, variant, language))


def test_the_first_hint_of_a_conclusion_is_the_same_whatever_the_answer():
    exam, problem, _ = drawn("naive-bayes")
    first, last = set(), set()
    for seed in range(8):
        variant = problem.draw(Random(seed))
        steps = hints(exam.narrate(problem, variant), "label", variant.keys["label"], page_text("en"))
        first.add(repr(steps[0]))
        last.add(repr(steps[-1]))
    assert (len(first), len(last)) == (1, 2)


def test_a_rubric_that_does_not_add_up_is_refused(tmp_path):
    _, problem, variant = drawn("knn")
    (tmp_path / "en.md").write_text("# rubric\n- 60%: One\n- 60%: Two\n")
    with pytest.raises(ExamgenError, match=r"en\.md: .* add up to 100%"):
        Narration(problem.type, Wording([tmp_path / "en.md"]), variant.given).rubric()


@pytest.mark.parametrize(
    ("working", "value", "shown"),
    [
        (r"$$x = \frac{1}{3} \approx 0.3333$$", exact("1/3"), True),
        (r"$a = 1 \\ b = 2$", [1, 2], True),
        (r"$a = 1$", [1, 2], False),
        (r"$a = 2 \times 3$", 2, False),
        (r"$a = 25$", 2, False),
        ("so it is **Yes**.", "Yes", True),
        ("3 for Yes, 2 for No", "Yes", False),
    ],
)
def test_a_result_counts_as_shown_only_where_a_line_ends_with_it(working, value, shown):
    assert shows_result(working, value) == shown


def test_a_solution_repeats_a_result_only_to_give_other_digits():
    def answer_lines(**settings):
        return len(
            re.findall("Answer:", repr(solution_blocks(*drawn("gaussian-naive-bayes", **settings), "en")))
        )

    assert answer_lines() <= 1
    assert answer_lines(places=6) == 6
