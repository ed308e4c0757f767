"""Grids of boxes as one text, such as `[[1, _], ["1,5", 2/3]]`.

An empty cell is `_`. A cell that is no plain number is quoted as in JSON, and is read on its own.
"""

import json
import re

from examgen.answers.plain import NUMBER, is_plain_number
from examgen.answers.reading import Grammar

_CELL = rf'(?:_|{NUMBER}|"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00[01][0-9a-f])*")'
_ROW = rf"\[{_CELL}(?:, {_CELL})*\]"


def from_grid(cells: list[list[str]], kind: Grammar) -> str:
    """The text to record for a grid. A vector's cells may stand in a row or a column."""
    if kind == "matrix":
        return f"[{', '.join(map(_row, cells))}]"
    flat = [cell for row in cells for cell in row]
    return _row(flat) if kind == "vector" else " ".join(flat).strip()


def _row(cells: list[str]) -> str:
    return f"[{', '.join(_cell(cell.strip()) for cell in cells)}]"


def _cell(text: str) -> str:
    if not text:
        return "_"
    return text if is_plain_number(text) else json.dumps(text, ensure_ascii=False)


def grid_cells(typed: str, kind: Grammar) -> list[list[str]] | None:
    """The cells of a text that `from_grid` could have written, with a vector as one row."""
    if not re.fullmatch(rf"\[{_ROW}(?:, {_ROW})*\]" if kind == "matrix" else _ROW, typed):
        return None
    return [
        [json.loads(cell) if cell[0] == '"' else cell.strip("_") for cell in re.findall(_CELL, row)]
        for row in re.findall(_ROW, typed)
    ]


def to_grid(typed: str, kind: Grammar, rows: int, columns: int) -> list[list[str]] | None:
    """The inverse of `from_grid`. None if the text is no grid of that size."""
    typed = typed.strip()
    if not typed:
        return [[""] * columns for _ in range(rows)]
    cells = grid_cells(typed, kind) if kind in ("vector", "matrix") else [[typed]]
    if cells is None:
        return None
    if kind == "vector":
        cells = [cells[0][start : start + columns] for start in range(0, len(cells[0]), columns)]
    return cells if [len(row) for row in cells] == [columns] * rows else None
