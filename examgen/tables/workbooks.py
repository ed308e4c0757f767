"""XLSX, XLS and ODS workbooks as rows of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from examgen.errors import ExamgenError
from examgen.tables.limits import MAX_UNPACKED_BYTES, check_extent

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")

_XLSX_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*+(?<!/)>""")
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?![\w-])([^<>]*+)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")


def workbook_tabs(content: bytes, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    """The title and rows of each visible tab."""
    try:
        if content.startswith(ZIP_SIGNATURE):
            _check_archive(content, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                check_extent(name, last_row + 1, last_column + 1)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield about.name, [[_cell_text(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ExamgenError(
            f"{name} is damaged, has a password or is not a spreadsheet ({error}). "
            "Save it again as XLSX or CSV."
        ) from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits; the rest is binary noise.
        return f"{cell:.15g}"
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _check_archive(content: bytes, name: str) -> None:
    """Refuse what would exhaust memory: calamine fills the whole rectangle up to the farthest cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ExamgenError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
        rows = columns = 0
        for member in archive.infolist():
            with archive.open(member) as packed:
                xml = packed.read(member.file_size + 1)
            extents = _ods_extents(xml) if member.filename == "content.xml" else _xlsx_extents(xml)
            for height, width in extents:
                rows, columns = rows + height, max(columns, width)
                check_extent(name, rows, columns)


def _xlsx_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    if b"sheetData" not in xml:
        return
    letters, numbers = set(), set()
    for cell in _XLSX_FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        numbers.add(cell[2])
    width = 0
    for letter in max(letters, key=lambda column: (len(column), column.upper()), default=b"").upper():
        width = 26 * width + letter - ord("A") + 1
    yield max(map(int, numbers), default=0), width


def _ods_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = height = width = 0
    for element in _ODS_ELEMENT.finditer(xml):
        tag, attributes = element.groups()
        repeat = int(match[1]) if (match := _ODS_REPEAT.search(attributes)) else 1
        if tag == b"table":
            yield height, width
            row = column = height = width = 0
        elif tag == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    yield height, width
