"""Comparing one typed answer with a key."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from examgen.answers.formulas.reader import formula
from examgen.answers.reader import read, read_against
from examgen.answers.reading import DOUBTS, Grammar, Reading, unreadable
from examgen.answers.show import show
from examgen.errors import ExamgenError
from examgen.precision import Precision, Rounding, to_places
from solvers.formulas.comparison import Likeness, compare
from solvers.values import Refusal, entries, is_number, shape

_DATE_SERIALS = range(43831, 54789)  # the days of 2020 to 2049, as spreadsheets count them


class Check(NamedTuple):
    verdict: Literal["right", "wrong", "unreadable", "blank"]
    reading: Reading

    def __bool__(self) -> bool:
        return self.verdict == "right"


def check(
    typed: str,
    key: Any,
    kind: Grammar | Literal["formula"] = "number",
    places: int = 4,
    variables: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
) -> Check:
    """Say whether the marker gives full marks against a key (text or a value), where `places` are asked for."""
    key_text = show(key)
    if kind == "expression" or kind == "formula":
        return _check_formula(typed, key_text, variables)
    choices = choices or {key_text: ()}
    expected = read(key_text, kind, variables=variables, choices=choices)
    if expected.status != "read":
        cause = DOUBTS[expected.doubt]["en"] if expected.doubt else "It is blank."
        raise ExamgenError(f"The key {key_text[:80]!r} is not a readable {kind}. {cause}")
    reading = read(typed, kind, variables=variables, choices=choices)
    if reading.status == "blank":
        return Check("blank", reading)
    if reading.status != "read":
        return Check("unreadable", reading)

    def accepts(value: Any) -> bool:
        return _matches(value, expected.value, places)

    if not links_agree(reading, accepts):
        return Check("unreadable", unreadable("chain"))
    if is_date_serial(reading.value, expected.value):
        return Check("unreadable", unreadable("date"))
    return Check("right" if accepts(reading.value) else "wrong", reading)


def _check_formula(typed: str, key_text: str, variables: Sequence[str]) -> Check:
    try:
        key = formula(key_text, variables)
    except Refusal as refusal:
        raise ExamgenError(f"The key is not a readable formula: {refusal}") from None
    reading = read_against(typed, key)
    if reading.status != "read":
        return Check("blank" if reading.status == "blank" else "unreadable", reading)
    if not links_agree(reading, lambda link: max(compare(link, key)) is Likeness.SAME):
        return Check("unreadable", unreadable("chain"))
    likeness = max(compare(reading.value, key))
    if likeness is Likeness.UNSURE:
        return Check("unreadable", unreadable("domain"))
    return Check("right" if likeness is Likeness.SAME else "wrong", reading)


def links_agree(reading: Reading, accepts: Callable[[Any], bool]) -> bool:
    """Say whether all links of a chain are accepted, or none is. Otherwise a person must settle it."""
    return not reading.earlier or len({accepts(link) for link in (*reading.earlier, reading.value)}) == 1


def is_date_serial(value: Any, key: Any) -> bool:
    """Whether a spreadsheet probably turned a fraction such as 9/14 into the number of a day."""
    if not (is_number(value) and is_number(key)):
        return False
    return bool(int(value) in _DATE_SERIALS and 0 < key < 31 and key % 1 and value % 1 == 0)


def _matches(value: Any, key: Any, places: int) -> bool:
    if isinstance(key, str | frozenset):
        return bool(value == key)
    if shape(value) != shape(key):
        return False
    asked = to_places(places)
    precision = Precision(asked, (asked,))
    # No paper has asked for significant figures here, so the decimals alone will do if they keep two.
    rounded = Rounding(places, min(asked.figures, 2)).rounded
    pairs = zip(entries(value), entries(key), strict=True)
    return all(
        wanted is not None and (precision.accepts(typed, wanted) or typed == rounded(wanted))
        for typed, wanted in pairs
    )
