"""The one table reader: CSV, TSV, XLSX, XLS, ODS, HTML or JSON in, numbered rows of text out."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from examgen.decoding import decode
from examgen.errors import ExamgenError, suggestion
from examgen.tables.delimited import delimited_rows
from examgen.tables.headers import find_columns
from examgen.tables.hints import NO_HINTS, Hints
from examgen.tables.html_tables import html_rows, is_html
from examgen.tables.json_rows import json_rows
from examgen.tables.limits import MAX_FILE_BYTES, check_extent
from examgen.tables.table import HEADER_SEARCH_ROWS, Table, TableRow, best_column
from examgen.tables.workbooks import SIGNATURES, workbook_tabs


def read_tables(path: Path, hints: Hints = NO_HINTS) -> list[Table]:
    """A table for each visible tab that holds anything. The content tells the format, not the suffix."""
    content = _content(path)
    if content.startswith(SIGNATURES):
        tabs = [(title, rows) for title, rows in workbook_tabs(content, path.name) if any(map(any, rows))]
        names = [f"{path.name}, sheet {title!r}" if len(tabs) > 1 else path.name for title, _ in tabs]
        tables = [
            Table(name, _rows(name, enumerate(rows, 1)), hints)
            for name, (_, rows) in zip(names, tabs, strict=True)
        ]
    else:
        tables = [_text_table(path, content, hints)]
    if not any(table.rows for table in tables):
        raise ExamgenError(f"{path.name} is empty.")
    for option in ("id_column", "name_column"):
        _require_column(tables, option)
    return tables


def _text_table(path: Path, content: bytes, hints: Hints) -> Table:
    decoded = decode(content, path.name, hints.encoding)
    if not (decoded.is_certain or hints.encoding) and "encoding" in hints.earlier:
        with suppress(ExamgenError):
            decoded = decode(content, path.name, hints.earlier["encoding"])
    text = decoded.text
    numbered: Iterable[tuple[int, list[str]]]
    if is_html(text):
        numbered = enumerate(html_rows(text, path.name), 1)
    elif path.suffix.lower() == ".json" or text[:200].lstrip().startswith(("{", "[{", "[\n", "[\r")):
        numbered = json_rows(text, path.name)
    else:
        numbered = delimited_rows(text, path.name)
    guess = "" if decoded.is_certain or hints.encoding else decoded.encoding
    return Table(path.name, _rows(path.name, numbered), hints, guess, is_html(text))


def _require_column(tables: Sequence[Table], option: str) -> None:
    title = getattr(tables[0].hints, option)
    if title and not any(t.find_header(partial(t.chosen_column, option=option)) for t in tables):
        cells = [cell for row in tables[0].rows[:HEADER_SEARCH_ROWS] for cell in row.cells]
        error = tables[0].lacks(f"the column {title!r} that --{option.replace('_', '-')} names")
        raise ExamgenError(f"{error}{suggestion(title, cells)}")


def read_table(path: Path) -> Table:
    """The file's first table."""
    return read_tables(path)[0]


def read_columns(
    path: Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> list[tuple[int, dict[str, str]]]:
    """Each row's number and its cells by key. A column is headed by its key or one of the key's synonyms.

    An optional column that the file lacks reads as empty.
    """
    names = {key: (key, *synonyms) for key, synonyms in {**required, **(optional or {})}.items()}
    tables = read_tables(path)
    found = [
        (table, header)
        for table in tables
        if (header := table.find_header(lambda row: all(find_columns(row, names[key]) for key in required)))
    ]
    if not found:
        raise tables[0].lacks(f"the columns {', '.join(required)}")
    if len(found) > 1:
        raise ExamgenError(f"{path.name} has these columns on {len(found)} sheets. Keep one sheet.")
    table, header = found[0]
    columns = {key: best_column(table, header, synonyms) for key, synonyms in names.items()}
    return [
        (row.number, {key: row.first(column) for key, column in columns.items()})
        for row in table.below(header)
    ]


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ExamgenError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise ExamgenError(f"Cannot read {path}: {error.strerror}.") from None


def _rows(name: str, numbered: Iterable[tuple[int, list[str]]]) -> list[TableRow]:
    rows = []
    width = 0
    for number, cells in numbered:
        width = max(width, len(cells))
        check_extent(name, number, width)
        if any(cells):
            rows.append(TableRow(number, cells))
    return rows
