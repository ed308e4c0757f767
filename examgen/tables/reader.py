"""The one table reader: CSV, TSV, XLSX, XLS, ODS, HTML or JSON in, numbered rows of text out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from examgen.decoding import decode
from examgen.errors import ExamgenError, suggestion
from examgen.tables.delimited import delimited_rows
from examgen.tables.headers import find_columns, header_key
from examgen.tables.hints import NO_HINTS, Hints
from examgen.tables.html_tables import html_rows, is_html
from examgen.tables.json_rows import json_rows
from examgen.tables.limits import MAX_FILE_BYTES, check_extent
from examgen.tables.workbooks import SIGNATURES, workbook_tabs

HEADER_SEARCH_ROWS = 30


class TableRow(NamedTuple):
    number: int
    cells: list[str]

    def first(self, columns: Iterable[int]) -> str:
        """The first of these cells that is filled."""
        for column in columns:
            if cell := self.cells[column]:
                return cell
        return ""


@dataclass(frozen=True)
class Table:
    name: str
    """The file's name, and the tab's if there are several."""
    rows: list[TableRow]
    """Without the empty rows."""
    hints: Hints = NO_HINTS
    guessed_encoding: str = ""
    is_html: bool = False
    summaries: list[str] = field(default_factory=list)
    """What has been read from it, for the teacher to check."""

    def place(self, number: int) -> str:
        return f"{self.name}, row {number}"

    def find_header(self, is_header: Callable[[list[str]], object]) -> TableRow | None:
        return next((row for row in self.rows[:HEADER_SEARCH_ROWS] if is_header(row.cells)), None)

    def below(self, header: TableRow) -> Iterator[TableRow]:
        """The rows under a header, each as wide as it, without repeats of the header."""
        width = len(header.cells)
        for row in self.rows:
            number, cells = row
            if number <= header.number or cells == header.cells:
                continue
            if len(cells) > width and (any(cells[width:]) or any(map(_is_cut_short, cells))):
                raise ExamgenError(
                    f"{self.place(number)} has {len(cells)} cells, but the header has {width}. "
                    'Put quotation marks around a value that contains the separator, as in "[1, 2]".'
                )
            yield row if len(cells) == width else TableRow(number, (cells + [""] * width)[:width])

    def chosen_column(self, titles: Sequence[str], option: str) -> list[int]:
        """The column that the teacher named with this option, now or earlier, as a list of one or none."""
        title = getattr(self.hints, option) or self.hints.earlier.get(option)
        if not title:
            return []
        exact = [column for column, cell in enumerate(titles) if cell == title]
        return (exact or (find_columns(titles, [title]) if header_key(title) else []))[:1]

    def summarise(self, students: int, columns: Iterable[str], names: Iterable[str]) -> None:
        count = "1 student" if students == 1 else f"{students:d} students"
        self.summaries.append(
            f"Read {count} in {self.name}: {', '.join(columns)}.{self._encoding_remark(names)}"
        )

    def _encoding_remark(self, cells: Iterable[str] = ()) -> str:
        """A sentence by which to check a guessed encoding, showing one of these cells if any can tell."""
        every = chain(cells, (cell for row in self.rows for cell in row.cells))
        sample = next((cell for cell in every if not cell.isascii()), "") if self.guessed_encoding else ""
        return sample and (
            f" The encoding was taken for {self.guessed_encoding}: if {sample[:40]!r} looks wrong, give --encoding."
        )

    def lacks(self, what: str) -> ExamgenError:
        widest = max(self.rows[:HEADER_SEARCH_ROWS], key=lambda row: sum(map(bool, row.cells)))
        found = ", ".join(repr(cell[:30]) for cell in widest.cells[:8] if cell)
        return ExamgenError(
            f"{self.name} has no header row with {what}. Found: {found}.{self._encoding_remark()}"
        )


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


def best_column(table: Table, header: TableRow, synonyms: Iterable[str]) -> list[int]:
    """The column under the likeliest synonym, as a list of one or none."""
    columns = find_columns(header.cells, synonyms)
    if columns and len(find_columns(header.cells, [title := header.cells[columns[0]]])) > 1:
        raise ExamgenError(f"{table.place(header.number)}: two columns are headed {title!r}. Keep one.")
    return columns[:1]


def column_counts(titles: Sequence[str], sources: Iterable[int]) -> str:
    """Name the columns that the rows' cells came from, with how many from each if there are several."""
    counts = Counter(sources).most_common()
    return " and ".join(
        repr(titles[column][:40]) + (f" ({count})" if len(counts) > 1 else "") for column, count in counts
    )


def _is_cut_short(cell: str) -> bool:
    return sum(map(cell.count, "([{")) > sum(map(cell.count, ")]}"))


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
