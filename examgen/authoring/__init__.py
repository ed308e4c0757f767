"""What a problem type is written with, whether built in or a teacher's own."""

from examgen.answers import formula
from examgen.authoring.contract import Options, Part, ProblemType, labels
from examgen.authoring.givens import Data, Exact, Given, decimal
from examgen.authoring.kinds.truths import TRUE_OR_FALSE
from solvers.values import Refusal, Table, exact

__all__ = [
    "TRUE_OR_FALSE",
    "Data",
    "Exact",
    "Given",
    "Options",
    "Part",
    "ProblemType",
    "Refusal",
    "Table",
    "decimal",
    "exact",
    "formula",
    "labels",
]
