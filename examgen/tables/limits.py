"""How large a table may be: well above a class of 10,000 with 80 parts, in any layout."""

from examgen.errors import ExamgenError

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 1_048_576
MAX_COLUMNS = 2_000
MAX_CELLS = 6_000_000


def check_extent(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ExamgenError(
            f"{name} reaches row {rows:,} and column {columns:,}. The limits are {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Delete stray cells, or split the file."
        )
