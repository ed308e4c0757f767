import csv
import io

import openpyxl
import pytest

from tests.school import School


@pytest.fixture
def school(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return School()


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or rows as a user's file, without examgen's own writer."""

    def save(content, name="table.csv", encoding="utf-8", delimiter=","):
        path = tmp_path / name
        if path.suffix == ".xlsx" and not isinstance(content, bytes):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
            return path
        if isinstance(content, list):
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter).writerows(content)
            content = text.getvalue()
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
