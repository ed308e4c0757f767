"""Notes the problems that attainment by outcome would leave out."""

from examgen.errors import listing
from examgen.exam.exam import Exam
from examgen.scores import score_text


def outcome_notes(exam: Exam) -> list[str]:
    """Name the problems without an outcome.

    An `outcome` is easily taken to run on through its section, as `section` does.
    """
    untagged = [problem for problem in exam.problems if not problem.outcomes]
    if len(untagged) in (0, len(exam.problems)):
        return []
    points = f"{score_text(sum(problem.points for problem in untagged))} of {score_text(exam.points)} points"
    numbers = listing([str(problem.number) for problem in untagged])
    return [f"Attainment leaves out {points}, since these problems have no `outcome`: {numbers}."]
