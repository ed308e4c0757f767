"""The one table writer: CSV and XLSX, whole or not at all, with text that never runs as a formula."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import SupportsFloat, TypeAlias

from examgen.errors import ExamgenError
from examgen.files import whole_file
from examgen.tables.delimited import defuse

Cell: TypeAlias = str | SupportsFloat | None
Rows: TypeAlias = Iterable[Sequence[Cell]]

_MEASURED_ROWS = 200
_WIDEST_COLUMN = 50
_ANSWER_WIDTH = 14


def write_table(path: Path, rows: Rows) -> None:
    """Write a .csv or .xlsx file. The first row is the header."""
    match path.suffix.lower():
        case ".csv":
            write_csv(path, rows)
        case ".xlsx":
            write_workbook(path, {path.stem: rows})
        case _:
            raise ExamgenError(f"Cannot write {path.name}: a table's name must end in .csv or .xlsx.")


def write_csv(path: Path, rows: Rows, *, quoted: bool = False, for_excel: bool = True) -> None:
    # Without the byte-order mark, Excel garbles Chinese names.
    encoding = "utf-8-sig" if for_excel else "utf-8"
    with whole_file(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
        writer.writerows([_csv_text(cell) for cell in row] for row in rows)


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    """Write an XLSX file with a tab for each title."""
    with whole_file(path) as scratch:
        scratch.write_bytes(workbook(sheets))


def write_blank_sheet(path: Path, rows: Rows) -> None:
    """Write an XLSX file to type into. Its columns are formatted as text, so 9/14 never becomes a date."""
    with whole_file(path) as scratch:
        scratch.write_bytes(workbook({path.stem: rows}, for_typing=True))


def _csv_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return defuse(cell)
    return "" if cell is None or not math.isfinite(cell) else f"{float(cell):.15g}"


def workbook(sheets: Mapping[str, Rows], for_typing: bool = False) -> bytes:
    """Make the content of an XLSX file."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        as_text = book.add_format({"num_format": "@"}) if for_typing else None
        for title, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:31])
            sheet.freeze_panes(1, 1)
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            rest = iter(rows)
            top = list(islice(rest, _MEASURED_ROWS))
            for column, cells in enumerate(zip_longest(*top)):
                width = max(_ANSWER_WIDTH if for_typing else 6, *map(_width, cells))
                sheet.set_column(column, column, min(width, _WIDEST_COLUMN), as_text)
            for number, row in enumerate(chain(top, rest)):
                style = as_text if number else bold
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        if cell:
                            # XlsxWriter would paste <r>…</r> into the file as XML.
                            text = f"{cell} " if cell.endswith("</r>") else cell
                            sheet.write_string(number, column, text, style)
                    elif cell is not None and math.isfinite(value := float(cell)):
                        sheet.write_number(number, column, value, style)
    return content.getvalue()


def _width(cell: Cell) -> int:
    text = cell[:_WIDEST_COLUMN] if isinstance(cell, str) else _csv_text(cell)[:8]
    return 2 + sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
