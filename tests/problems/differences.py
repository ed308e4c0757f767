"""Numerical differentiation, and formulas' values by NumPy: checks that share nothing with SymPy or the solvers."""

import re

import numpy as np

from solvers.formulas.formula import as_formula

STEP = 1e-4


def slopes(function, point):
    """Central differences, with a row for each coordinate."""
    point = np.array(point, float)
    moves = np.eye(len(point)) * STEP
    return np.array([(function(point + move) - function(point - move)) / (2 * STEP) for move in moves])


def evaluated(formula, **values):
    """The value of a formula of numbers, from the text in which its key is printed."""
    text = re.sub(r"\blambda\b", "lambda_", str(as_formula(formula)).replace("^", "**"))
    functions = {"exp": np.exp, "ln": np.log, "tanh": np.tanh, "sqrt": np.sqrt, "pi": np.pi, "e": np.e}
    return np.array(eval(text, functions | values), float)


def floats(solution, *names):
    return [np.array(solution[name], float) for name in names]
