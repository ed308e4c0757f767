"""Reading one typed answer: the whole of it, or not at all."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

from examgen.answers import indices, phrases
from examgen.answers.arithmetic import Node
from examgen.answers.arrays import is_evaluated, value_of
from examgen.answers.cleaning import clean, without_code
from examgen.answers.entries import separate_entries
from examgen.answers.formulas.reader import read_formula
from examgen.answers.grid import grid_cells
from examgen.answers.labels import read_label
from examgen.answers.links import links_of
from examgen.answers.plain import read_plain
from examgen.answers.reading import (
    BLANK,
    MAX_ENTRIES,
    MAX_LENGTH,
    DecimalMark,
    Doubt,
    Grammar,
    Question,
    Reading,
    unreadable,
)
from solvers.formulas.formula import Formula
from solvers.values import entries, is_number, shaped_like


def read(
    typed: str,
    kind: Grammar,
    *,
    variables: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
    decimal_mark: DecimalMark = None,
    evaluated: bool = False,
    log_base: Literal[2, 10, "e"] | None = None,
) -> Reading:
    """The one value that a text stands for.

    `variables` are an expression's variables, or the names of a vector's entries. `choices` maps each label
    to its synonyms. `decimal_mark` settles `1,234`, and `log_base` settles `log(2)`. With `evaluated`,
    arithmetic that is not worked out has the status "unevaluated".
    """
    if len(typed) > MAX_LENGTH:
        return unreadable("too-long")
    if kind == "label" and choices and typed in choices:
        return Reading("read", typed)
    typed = typed.strip()
    value = read_plain(typed, kind)
    if value is not None:
        return Reading("read", value)
    if not typed:
        return BLANK
    question = Question(kind, variables, decimal_mark, log_base, evaluated)
    if kind in ("vector", "matrix") and (cells := grid_cells(typed, kind)):
        return _read_grid(cells, question)
    return read_text(typed, question, choices or {})


def read_against(typed: str, key: Formula, decimal_mark: DecimalMark = None) -> Reading:
    """Read an answer to a formula question. The key tells only its variables, its form and its logarithm."""
    if len(typed) > MAX_LENGTH:
        return unreadable("too-long")
    question = Question("expression", key.variables, decimal_mark, key.log_base, has_entries=bool(key.shape))
    if key.relations:
        left = key.tree.operands[0]
        subject = left if key.tree.operation == "=" and left.operation in ("variable", "member") else None
        question = question._replace(has_entries=True, is_statement=True, subject=subject)
    return read_text(typed.strip(), question, {})


def read_text(typed: str, question: Question, choices: Mapping[str, Sequence[str]]) -> Reading:
    """Read an answer in the general way, without shortcuts."""
    if typed.startswith("??"):
        return unreadable("illegible")
    text = clean(typed)
    if len(text) > MAX_LENGTH:
        return unreadable("too-long")
    try:
        if question.kind == "label":
            return read_label(text, choices) or BLANK
        is_made_of_variables = question.kind == "expression" and {"n", "a"} <= set(
            map(str, question.variables)
        )
        if phrases.BLANK.fullmatch(text) and not (is_made_of_variables and text in ("na", "n/a")):
            return BLANK
        if phrases.DATE.fullmatch(text):
            return unreadable("date")
        if question.kind == "expression":
            return read_formula(typed, question)
        text = without_code(text)
        if question.kind == "vector" and (cells := separate_entries(text, question)):
            return _read_grid([cells], question)
        return _read_chain(text, question)
    except Doubt as doubt:
        if doubt.code == "comma" and question.decimal_mark is None:
            # 12,345/1,024 is the same number whether its commas mark decimals or thousands.
            marks: tuple[DecimalMark, ...] = (".", ",")
            first, second = (
                read_text(typed, question._replace(decimal_mark=mark), choices) for mark in marks
            )
            if first.value is not None and first[1:] == second[1:]:
                return first
        return unreadable(_cause(doubt.code, text))


def _cause(code: str, text: str) -> str:
    """A more telling cause than the first thing that the parser tripped over."""
    if code not in ("syntax", "words", "label"):
        return code
    if "??" in text:
        return "illegible"
    if phrases.DATE.fullmatch(text):
        return "date"
    if phrases.NOT_FINITE.search(text):
        return "not-finite"
    return "hedge" if phrases.HEDGE.search(text) else code


def _read_chain(text: str, question: Question) -> Reading:
    links = links_of(text, question)
    if question.kind == "set":
        values: list[Any] = [_set(link.text, question) for link in links]
        worked_out = True
    else:
        trees = [_parse(link.text, question) for link in links]
        values = [value_of(tree, question) for tree in trees]
        worked_out = not question.evaluated or is_evaluated(trees[-1])
    for link, (before, value) in zip(links[1:], pairwise(values), strict=True):
        if link.restates and not _is_rounding(before, value):
            raise Doubt("hedge")
    if all(entry is None for entry in entries(values[-1])):
        return BLANK
    return Reading("read" if worked_out else "unevaluated", values[-1], tuple(values[:-1]))


def _parse(link: str, question: Question) -> Node:
    from examgen.answers.grammar import parse  # lark is slow to import, and plain answers do without it

    return parse(link, question)


def _set(link: str, question: Question) -> frozenset[int]:
    if indices.EMPTY.fullmatch(link):
        return frozenset()
    return indices.members(_parse(indices.bare_indices(link), question))


def _is_rounding(first: Any, second: Any) -> bool:
    """Whether two values could be one value, rounded to two decimals or more."""
    return len(entries(first)) == len(entries(second)) and all(
        is_number(a) and is_number(b) and abs(a - b) <= min(0.00501, abs(a) / 20)
        for a, b in zip(entries(first), entries(second), strict=True)
    )


def _read_grid(cells: list[list[str]], question: Question) -> Reading:
    if len(set(map(len, cells))) > 1:
        return unreadable("rows")
    if len(cells) * len(cells[0]) > MAX_ENTRIES:
        return unreadable("too-deep")
    readings = [_read_cell(cell, question._replace(kind="number")) for cell in entries(cells)]
    statuses = {reading.status for reading in readings}
    if "unreadable" in statuses:
        return next(reading for reading in readings if reading.doubt)
    if statuses == {"blank"}:
        return BLANK
    model = cells if question.kind == "matrix" else cells[0]
    chains = [(*reading.earlier, reading.value) for reading in readings]
    *earlier, value = (
        shaped_like(model, [chain[min(link, len(chain) - 1)] for chain in chains])
        for link in range(max(map(len, chains)))
    )
    return Reading("unevaluated" if "unevaluated" in statuses else "read", value, tuple(earlier))


def _read_cell(cell: str, question: Question) -> Reading:
    cell = cell.strip()
    value = read_plain(cell, "number")
    return read_text(cell, question, {}) if value is None else Reading("read", value)
