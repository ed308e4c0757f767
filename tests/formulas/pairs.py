"""Reads the pairs of tests/data/formulas, whose README describes the files."""

from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parents[1] / "data" / "formulas"


class Pair(NamedTuple):
    variables: tuple
    key: str
    key_in_numpy: str
    typed: str
    typed_in_numpy: str
    is_right: bool


def pairs(name):
    for line in (DATA / name).read_text(encoding="utf-8").splitlines():
        first, *others = line[2:].split(" ¦ ")
        if line.startswith("@"):
            question = (tuple(first.split("; ")), *others)
        else:
            yield from (Pair(*question, typed, first, line.startswith("+")) for typed in others)
