"""Tables in a web page: Moodle's HTML download, and the page that a registrar's system saves as .xls."""

import re
from html.parser import HTMLParser

from examgen.tables.limits import MAX_COLUMNS, check_extent

_PAGE = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table|meta|head|body|style|div)\b", re.IGNORECASE
)


def is_html(text: str) -> bool:
    return bool(_PAGE.match(text[:1000]))


def html_rows(text: str, name: str) -> list[list[str]]:
    """The rows of all its tables, one under another. A merged cell's text stands in its first place."""
    page = _Page(name)
    page.feed(text)
    page.close()
    return [["".join(pieces).strip() for pieces in row] for row in page.rows]


class _Page(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.rows: list[list[list[str]]] = []
        self.cell: list[str] | None = None
        self.covered_until: dict[int, int] = {}
        """By column, the number of the last row that a merged cell covers."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.covered_until = {}
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            self._open_cell(dict(attrs))
        elif tag in ("br", "p"):
            self.handle_data("\n")

    def _open_cell(self, attributes: dict[str, str | None]) -> None:
        row, number = self.rows[-1], len(self.rows)
        while self.covered_until.get(len(row), 0) >= number:
            row.append([])
        across, down = (_span(attributes.get(name) or "") for name in ("colspan", "rowspan"))
        self.covered_until |= dict.fromkeys(range(len(row), len(row) + across), number + down - 1)
        self.cell = []
        row.append(self.cell)
        check_extent(self.name, number, len(row))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.cell = None

    def handle_data(self, data: str) -> None:
        if self.cell is not None:
            self.cell.append(data)


def _span(text: str) -> int:
    return min(max(int(text[:9]), 1), MAX_COLUMNS) if text.isdecimal() else 1
