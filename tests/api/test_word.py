import subprocess
from zipfile import ZipFile

import pytest
from lxml import etree
from PIL import Image

from examgen.api.finishing import export
from examgen.api.setting import generate, keys
from examgen.errors import ExamgenError
from examgen.exam.student import Student
from examgen.typeset import word_engine

EXAM = r"""
title = "Sample exam"
seed = "word"
{settings}

[[problem]]
type = "fixed"
text = 'Is $P(x|y) \in [0, 1)$ <b>true</b>? ![a plot](plot.png)'
choices = ["yes", "no"]
answer = "B"
solution = "A secret reason."

[[problem]]
type = "matrix-inverse"
difficulty = "easy"
"""


def issued(folder, settings=""):
    Image.new("RGB", (30, 20), "red").save(folder / "plot.png")
    (folder / "exam.toml").write_text(EXAM.replace("{settings}", settings), encoding="utf-8")
    students = [Student(f"s{number}", f"Sample {number}") for number in range(3)]
    return generate(folder / "exam.toml", students, folder / "out", pdf=False, jobs=1).folder


def read_back(path):
    command = ["pandoc", path, "--to=markdown", "--wrap=none", "--standalone"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def part(path, name):
    with ZipFile(path) as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


@pytest.mark.pandoc
def test_each_version_has_a_paper_without_keys_and_a_scheme_with_its_own(tmp_path):
    folder, out = issued(tmp_path, "versions = 2"), tmp_path / "word"
    export(folder, "docx", out)
    assert sorted(path.stem for path in out.iterdir()) == ["paper-A", "paper-B", "scheme-A", "scheme-B"]
    paper, schemes = (
        read_back(out / "paper-A.docx"),
        [read_back(out / f"scheme-{name}.docx") for name in "AB"],
    )
    assert "![a plot]" in paper and r"\<b\>true" in paper and "Version **A**" in paper
    assert "secret" not in paper and "Sample 0" not in paper and "A secret reason." in schemes[0]
    assert "\\" not in "".join(part(out / "paper-A.docx", "document").itertext())
    matrices = {
        tuple(str(entry) for row in key["problems"][1]["given"]["matrix"] for entry in row)
        for key in keys(folder)
    }
    shown = {
        tuple("".join(cell.itertext()).replace("−", "-") for cell in matrix.iterfind("{*}mr/{*}e"))
        for matrix in (part(out / f"paper-{name}.docx", "document").find(".//{*}m") for name in "AB")
    }
    assert shown == matrices and len(shown) == 2


@pytest.mark.pandoc
def test_a_template_gives_the_page_and_an_edited_file_is_kept(tmp_path):
    folder, out = issued(tmp_path, 'language = "zh"'), tmp_path / "word"
    (note,) = export(folder, "docx", out).notes[1:]
    assert "--student" in note and "参考答案与评分标准" in read_back(out / "scheme-sample.docx")
    template = tmp_path / "department.docx"
    with ZipFile(out / "paper-sample.docx") as plain, ZipFile(template, "w") as edited:
        for name in plain.namelist():
            edited.writestr(name, plain.read(name).replace("第 ".encode(), b"Sample Department "))
    export(folder, "docx", out, reference_doc=template, student=["s1"])
    assert "Sample Department" in "".join(part(out / "paper-s1.docx", "footer1").itertext())
    assert "Sample 1" in read_back(out / "paper-s1.docx")
    assert word_engine.is_unedited(out / "paper-s1.docx")
    (out / "paper-s1.docx").write_bytes(template.read_bytes())
    with pytest.raises(ExamgenError, match=r"paper-s1\.docx has been edited"):
        export(folder, "docx", out, student=["s1"])
    with pytest.raises(ExamgenError, match=r"exam\.toml is not a \.docx file"):
        export(folder, "docx", out, reference_doc=tmp_path / "exam.toml")


def test_without_pandoc_it_says_how_to_install_it(tmp_path, monkeypatch):
    folder = issued(tmp_path)
    monkeypatch.setenv("PATH", "")
    word_engine._tree_version.cache_clear()
    with pytest.raises(ExamgenError, match="apt install pandoc"):
        export(folder, "docx", tmp_path / "word")
    assert not (tmp_path / "word").exists()
