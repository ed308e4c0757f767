import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from examgen.errors import ExamgenError
from examgen.tables import headers, workbooks
from examgen.tables.hints import Hints
from examgen.tables.reader import read_columns, read_table, read_tables


def cells(path):
    return [row.cells for row in read_table(path).rows]


def ods(rows_xml):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


ODS_TEXT = '<table:table-cell office:value-type="string"><text:p>007</text:p></table:table-cell>'


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["王伟", "孔堃珺", "欧阳梓轩", "2×3"])
def test_one_short_row_of_chinese_text(saved, encoding, text):
    rows = [["id", "name"], ["1", text]]
    assert cells(saved(rows, encoding=encoding)) == rows


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("name", ["José García", "Müller Jörg", "Søren Åberg", "João Gonçalves"])
def test_western_names(saved, encoding, name):
    rows = [["id", "name"], ["1", name]]
    assert cells(saved(rows, encoding=encoding)) == rows


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Jürgen Müller", "Renée Böhm"]),
        ("cp1251", ["Анна Орлова", "Пётр Зимин"]),
        ("cp1250", ["Jiří Dvořák", "Šárka Černá"]),
        ("big5", ["陳大文", "黃小明"]),
        ("gb18030", ["林小禾", "欧阳梓轩", "刘䶮"]),
    ],
)
def test_a_few_names_in_a_large_class(saved, encoding, names):
    rows = [["id", "name"], *([str(n), name] for n, name in enumerate(names + ["Sample"] * 60))]
    assert cells(saved(rows, encoding=encoding)) == rows


@pytest.mark.parametrize(("encoding", "text"), [("gbk", "李娜"), ("gbk", "（1，2）"), ("cp850", "Jörg")])
def test_a_named_encoding_overrides_the_guess_and_spares_later_unicode(saved, encoding, text):
    rows = [["id", "name"], ["1", text]]
    earlier = Hints(earlier={"encoding": encoding})
    for hints, used in ((Hints(encoding), encoding), (earlier, encoding), (earlier, "utf-8")):
        assert [row.cells for row in read_tables(saved(rows, encoding=used), hints)[0].rows] == rows
    with pytest.raises(ExamgenError, match="No encoding is called 'rot13'"):
        read_tables(saved(rows), Hints("rot13"))


def test_a_web_page_saved_as_a_spreadsheet(saved):
    page = """<html><style>td {}</style><table><tr><th rowspan=2>id<th colspan="2">marks<th>x
    <tr><td>a</td><td>b</td></tr><tr><td><b>0</b>07</td><td>&lt;1 &amp; <2</td><td>p<br>q</td></tr></table>"""
    assert cells(saved(page, "a.xls")) == [
        ["id", "marks", "", "x"],
        ["", "a", "b"],
        ["007", "<1 & <2", "p\nq"],
    ]


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_separators_inside_answers_and_titles_do_not_mislead(saved, delimiter):
    rows = [
        ["Midterm, fall; room 2, left"],
        ["student", "1a"],
        *[[f"s{n}", "[1, 2; 3, 4; 5, 6]"] for n in range(5)],
    ]
    assert cells(saved(rows, delimiter=delimiter)) == rows


def test_marks_that_other_programs_leave(saved):
    assert cells(saved('sep=;\nid;name\n="007"; A \n')) == [["id", "name"], ["007", "A"]]
    assert cells(saved("```csv\nid,name\n1,A\n```\n")) == [["id", "name"], ["1", "A"]]


def test_spreadsheet_cells_become_text_under_their_row_numbers(tmp_path):
    book = openpyxl.Workbook()
    values = ["007", 202700000001.0, 0.1 + 0.2, datetime.date(2027, 9, 14), 0.25, True, "#DIV/0!"]
    for column, value in enumerate(values, 1):
        book.active.cell(3, column, value)
    book.active["E3"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    expected = ["007", "202700000001", "0.3", "2027-09-14", "0.25", "TRUE", "#DIV/0!"]
    assert read_table(tmp_path / "a.xlsx").rows == [(3, expected)]


def test_xls():
    rows = cells(Path(__file__).parents[1] / "data" / "tables" / "roster.xls")
    assert rows[1:] == [["007", "样例一", "2027-09-14"], ["2027001", "Sample Student 02", ""]]


def test_ods_with_its_usual_million_empty_rows(saved):
    empty = '<table:table-cell table:number-columns-repeated="16000"/>'
    xml = (
        f'<table:table-row>{ODS_TEXT}<table:table-cell office:value-type="float" office:value="2"/>{empty}'
        f'</table:table-row><table:table-row table:number-rows-repeated="1048570">{empty}</table:table-row>'
    )
    assert cells(saved(ods(xml), "a.ods")) == [["007", "2"]]


def test_huge_sparse_sheets_are_refused(saved, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    wide = ODS_TEXT.replace(" office", ' table:number-columns-repeated="1000" office')
    repeated = ods(f'<table:table-row table:number-rows-repeated="1000000">{wide}</table:table-row>')
    for path in (tmp_path / "a.xlsx", saved(repeated, "a.ods"), saved("," * 3000 + "x")):
        with pytest.raises(ExamgenError, match="The limits are"):
            read_table(path)


def test_a_far_cell_that_is_only_formatted_is_harmless(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert cells(tmp_path / "a.xlsx") == [["id"]]


def test_size_limits(saved, monkeypatch):
    path = saved([["x" * 30_000]], "a.xlsx")
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 30_000)
    with pytest.raises(ExamgenError, match="unpacks to more"):
        read_table(path)
    monkeypatch.setattr("examgen.tables.reader.MAX_FILE_BYTES", 100)
    with pytest.raises(ExamgenError, match="larger than"):
        read_table(path)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "a.csv is empty"),
        (b"PK\x03\x04broken", "a.xlsx", "a.xlsx is damaged"),
        (b"\xd0\xcf\x11\xe0broken", "a.xls", "a.xls is damaged"),
        (b"\x89PNG\0\0\x81\xff", "a.csv", "holds binary data"),
        (b'id,name\n1,"A\n2,B\n', "a.csv", "a.csv, row 2: a quotation mark"),
        (b'[{"id": 1,\n?}]', "a.json", "a.json, line 2"),
        (b'{"1a": 1, "1a": 2}', "a.json", "'1a' twice"),
        (b"3", "a.json", "list of objects"),
        pytest.param(b"[" * 100_000, "a.json", "nested too deeply", id="deep"),
    ],
)
def test_bad_files(saved, content, name, message):
    with pytest.raises(ExamgenError, match=message):
        read_table(saved(content, name))


def test_missing_file(tmp_path):
    with pytest.raises(ExamgenError, match="Cannot read"):
        read_table(tmp_path / "none.csv")


def test_read_columns(saved):
    required = {"student": headers.STUDENT, "points": ["分数"]}
    path = saved("Overrides\n\n分数;学号;Other\n1.5;007;x\n;;\n2;008\n")
    assert read_columns(path, required, {"reason": []}) == [
        (4, {"student": "007", "points": "1.5", "reason": ""}),
        (6, {"student": "008", "points": "2", "reason": ""}),
    ]
    with pytest.raises(ExamgenError, match=r"the columns student, points\. Found: 'student', 'mark'"):
        read_columns(saved("student,mark\n"), required)
    with pytest.raises(ExamgenError, match="two columns are headed 'points'"):
        read_columns(saved("student,points,Points\n"), required)
