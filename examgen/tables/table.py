"""A table as numbered rows of text, and finding its header and its columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from examgen.errors import ExamgenError
from examgen.tables.headers import find_columns, header_key
from examgen.tables.hints import NO_HINTS, Hints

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
