"""A shortcut past the grammar for the plain numbers, vectors and matrices that most answers are."""

import re
from typing import Any

from examgen.answers.reading import MAX_ENTRIES, Grammar
from solvers.values import from_numeral

_WHOLE = r"(?:0|[1-9][0-9]{0,29})"
NUMBER = rf"-?(?:{_WHOLE}/[1-9][0-9]{{0,29}}|(?:{_WHOLE}?\.[0-9]{{1,30}}|{_WHOLE})(?:[eE][-+]?[0-9]{{1,2}})?)"
_LIST = rf"{NUMBER}(?:, ?{NUMBER})*"

is_plain_number = re.compile(NUMBER).fullmatch
_is_vector = re.compile(rf"\[{_LIST}\]|\({_LIST}\)").fullmatch
_is_matrix = re.compile(rf"\[\[{_LIST}\](?:, ?\[{_LIST}\])*\]").fullmatch
_is_set = re.compile(r"\{(?:0|[1-9][0-9]{0,5})(?:, ?(?:0|[1-9][0-9]{0,5}))*\}").fullmatch


def read_plain(typed: str, kind: Grammar) -> Any:
    """The value, or None if the grammar has to decide."""
    if kind == "number":
        return from_numeral(typed) if is_plain_number(typed) else None
    if typed.count(",") >= MAX_ENTRIES:
        return None
    if kind == "vector" and _is_vector(typed):
        return list(map(from_numeral, typed[1:-1].replace(" ", "").split(",")))
    if kind == "matrix" and _is_matrix(typed):
        rows = [list(map(from_numeral, row.split(","))) for row in typed[2:-2].replace(" ", "").split("],[")]
        return rows if len(set(map(len, rows))) == 1 else None
    if kind == "set" and _is_set(typed):
        return frozenset(map(int, typed[1:-1].split(",")))
    return None
