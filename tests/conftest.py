import pytest

from tests.school import School


@pytest.fixture(autouse=True)
def memory_is_intact():
    """quicktions overwrites the interpreter's shared zero byte if it is ever given one digit as text."""
    yield
    assert ord(bytes([0])) == 0


@pytest.fixture
def school(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return School()
