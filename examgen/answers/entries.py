"""Vectors given entry by entry: `w1 = 0, w2 = 1/2 = 0.5`, or `[2/3 ≈ 0.6667, 5]`."""

import re
from collections.abc import Sequence

from examgen.answers import phrases
from examgen.answers.formulas.names import spellings
from examgen.answers.links import JOINER, is_name, masked, split
from examgen.answers.reading import Doubt, Question

_NAME = re.compile(
    r"(?:\\hat ?)?\{?([^\W\d]+?)\}?\*?(?:_?(\d{1,3})|_?[{(\[](\d{1,3})[})\]])?(?:\^?\*|\^\{\*\})?"
)
_BETWEEN = re.compile(r"([,;]?\sand\s|[,;]\s|,(?!\d)|;|(?<=[\d)}%])\s(?=\\?[^\W\d]\S{0,12} ?[=≈:]))")


def separate_entries(text: str, question: Question) -> list[str] | None:
    """The text of each entry, in the order asked. None for a vector written as a whole."""
    text = phrases.without_lead_in(text).lstrip(": ").rstrip(".")
    if not JOINER.search(text):
        return None
    in_brackets = re.fullmatch(r"[(\[{]\0+[)\]}]", masked(text))
    text = text[1:-1] if in_brackets else text
    parts = [split(part, JOINER) for part in split(text, _BETWEEN)[::2]]
    named = [len(pieces) > 1 and is_name(pieces[0], question) for pieces in parts]
    if in_brackets and not any(named):
        return split(text, re.compile("(;)" if ";" in text else "(,)"))[::2]
    if not all(named):
        return None
    names: list[str] = []
    cells: list[str] = []
    for pieces in parts:
        equal = [name for name in pieces[2:-1:2] if _NAME.fullmatch(name) and name != pieces[0]]
        names += [pieces[0], *equal]
        cells += [" ".join(pieces)] * (1 + len(equal))
    if len(parts) == 1 and (
        len(names) == 1 or not _in_order(names) or masked(text).endswith(("]", ")", "T"))
    ):
        return None
    return [cells[index] for index in _order(names, list(map(str, question.variables)))]


def _order(names: list[str], declared: Sequence[str]) -> list[int]:
    """Where each entry stands among those typed."""
    found = [
        index
        for variable in declared
        for index, name in enumerate(names)
        if re.fullmatch(spellings(variable), name)
    ]
    if len(found) == len(declared) and sorted(found) == list(range(len(names))):
        return found
    if not _in_order(names):
        raise Doubt("order")
    return list(range(len(names)))


def _in_order(names: list[str]) -> bool:
    if names in (["x", "y"], ["x", "y", "z"]):
        return True
    parts = [match for name in names if (match := _NAME.fullmatch(name))]
    indices = [int(part[2] or part[3] or -1) for part in parts]
    counted = (list(range(len(names))), list(range(1, len(names) + 1)))
    return len({part[1] for part in parts}) == 1 and indices in counted
