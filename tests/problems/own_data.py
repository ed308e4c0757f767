"""A teacher's own data, taken as far as the worked solution."""

from examgen import problems
from examgen.pages.solutions import case_document


def table(*rows):
    return {"columns": [f"c{index}" for index in range(len(rows[0]))], "rows": rows}


def worked(name, **given):
    """Every step. It also words the solution in both languages, which raises on a template that cannot."""
    problem = problems.load(name)
    steps = problem.solve(problem.given.model_validate(given)).steps()
    for language in ("en", "zh"):
        case_document(problem, given, language)
    return steps
