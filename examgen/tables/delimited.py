"""Separated text: finding the separator, and keeping text from running as a formula."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from examgen.errors import ExamgenError
from examgen.tables.headers import is_known_header

SEPARATORS = ",\t;|，"
_SAMPLE_ROWS = 30
_SAMPLE_CHARACTERS = 100_000
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_EMPTY_GAP = re.compile(r" \D+\d+: *")  # of Moodle's "part 1: ; part 2: ", which is no header
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Reading takes it off again."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _cell_text(cell: str) -> str:
    if cell[:1] == "'" and _FORMULA.match(cell):
        return cell[1:].strip()
    # Registrars' systems write ="007" to keep leading zeros.
    if cell[:1] == "=" and (match := _TEXT_FORMULA.fullmatch(cell)):
        return match[1]
    return cell.strip()


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """Score a separator by its known headers, and then by its even rows.

    Answers are full of commas and semicolons, so a recognisable header counts before even rows.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), _SAMPLE_ROWS))
    split = [row for row in rows if len(row) > 1]
    titles = ([cell for cell in row[:20] if not _EMPTY_GAP.fullmatch(cell)] for row in split)
    known = max((sum(map(is_known_header, row)) for row in titles), default=0)
    return known, max(Counter(map(len, split)).values(), default=0)


def delimited_rows(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row under the number that a spreadsheet shows for it."""
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
    number = 0
    try:
        lines = io.StringIO(text, newline="")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            # Text pasted from a chat or a wiki keeps its code fence.
            if len(row) != 1 or not row[0].startswith("```"):
                yield number, [_cell_text(cell) if cell[:1] in "'=" else cell.strip() for cell in row]
    except (csv.Error, ValueError) as error:
        raise ExamgenError(
            f"{name}, row {number + 1}: a quotation mark is out of place or never closed, "
            f"or a cell is too long ({error})."
        ) from None
