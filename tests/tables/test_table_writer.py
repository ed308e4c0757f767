import csv
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examgen.errors import ExamgenError
from examgen.tables.reader import read_table
from examgen.tables.writer import write_blank_sheet, write_table, write_workbook

FORMULAS = [
    "=1+1",
    "+A1",
    "-9/14",
    "@SUM(A1)",
    "\t=1",
    "{=A1}",
    "<r><t>x</t></r>",
    "'=1",
    "http://example.org",
]


def test_xlsx_keeps_text_and_numbers_apart(tmp_path):
    path = tmp_path / "a.xlsx"
    write_workbook(path, {"Marks": [["学号", "b", "c"], ["007", Fraction(1, 2), None]], "a/b": [FORMULAS]})
    marks, typed = openpyxl.load_workbook(path)
    assert [cell.value for cell in marks[2]] == ["007", 0.5, None]
    assert marks["A1"].font.bold
    assert marks.freeze_panes == "B2"
    assert [(cell.data_type, cell.value.rstrip()) for cell in typed[1]] == [("s", text) for text in FORMULAS]


def test_csv_starts_no_cell_with_a_formula(tmp_path):
    path = tmp_path / "a.csv"
    write_table(path, [FORMULAS, [-1.5, "-2", 3, None]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    typed, numbers = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert not any(cell.lstrip()[0] in "=+-@" for cell in typed)
    assert numbers == ["-1.5", "-2", "3", ""]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text("'=-+@\",;\t\n 1a王√`", max_size=6).map(str.strip), min_size=2, max_size=2)))
def test_csv_reads_back_the_same(tmp_path_factory, body):
    rows = [["student", "1a", "1b"], *(["s", *row] for row in body)]
    path = tmp_path_factory.getbasetemp() / "back.csv"
    write_table(path, rows)
    assert [row.cells for row in read_table(path).rows] == rows


def test_blank_sheet_is_formatted_as_text(tmp_path):
    write_blank_sheet(tmp_path / "answers.xlsx", [["student", "1a", "1b"], ["007", None, ""]])
    sheet = openpyxl.load_workbook(tmp_path / "answers.xlsx").active
    columns = sheet.column_dimensions.values()
    assert {column.number_format for column in columns} == {"@"}
    assert max(column.max for column in columns) == 3
    assert (sheet["A2"].value, sheet["A2"].number_format) == ("007", "@")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_failed_write_leaves_the_old_file(tmp_path, name):
    def rows():
        yield ["new"]
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(ExamgenError, match="No space left"):
        write_table(tmp_path / name, rows())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_other_suffixes_are_refused(tmp_path):
    with pytest.raises(ExamgenError, match="must end in"):
        write_table(tmp_path / "a.pdf", [])
