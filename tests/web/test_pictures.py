"""A teacher's pictures and macros reach every output, from the record alone."""

import base64
import re
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pypdfium2
import pytest
import typst
from PIL import Image

from examgen.typeset import markdown, pictures

MACROS = r"macros = '\newcommand{\R}{\mathbb{R}}'"
PROBLEMS = r"""
[[problem]]
type = "fixed"
text = 'In $\R$, which is like ![a "red" <b>box</b>](red.png)'
choices = ['![](green.svg)', '\includegraphics{blue}', '![](red.png)']
answer = "C"
solution = '![](yellow%20one.jpg){width=2cm}'
"""
RED, GREEN, BLUE, YELLOW = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)


@pytest.fixture
def originals(school):
    Image.new("RGB", (120, 80), "red").save("red.png")
    Image.new("RGB", (120, 80), "yellow").save("yellow one.jpg")
    Path("green.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><circle r="200" fill="lime"/></svg>'
    )
    Path("blue.pdf").write_bytes(
        typst.compile({"main.typ": b'#page(width:3cm,height:2cm,fill:rgb("00f"))[]'})
    )
    return [Path(name) for name in ("red.png", "yellow one.jpg", "green.svg", "blue.pdf")]


def colours(images):
    """The pure colours that fill a good part of any of these."""
    counts = (pair for image in images for pair in image.convert("RGB").getcolors(10**6))
    found = {tuple(round(level / 255) for level in colour) for count, colour in counts if count > 300}
    return found - {(0, 0, 0), (1, 1, 1)}


def printed(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return colours(page.render(scale=0.6).to_pil() for page in document)


def embedded(text):
    files = re.findall(r'(?:base64,|encoding="base64">)([\w+/=]{100,})', text)
    return colours(Image.open(BytesIO(base64.b64decode(file))) for file in files)


@pytest.mark.parametrize("engine", ["typst", pytest.param("latex", marks=pytest.mark.tex)])
def test_pictures_are_printed(school, originals, engine):
    school.start(PROBLEMS, MACROS, ["s1"], f"--engine {engine} --jobs 1")
    assert printed("out/papers/s1.pdf") == {RED, GREEN, BLUE}
    assert printed("out/solutions/s1.pdf") == {RED, GREEN, BLUE, YELLOW}
    if engine == "latex":
        loaded = re.findall(r"includegraphics\[.*?\]\{(.*?)\}", Path("out/papers/s1.tex").read_text())
        assert loaded and all(Path("out/papers", name).exists() for name in loaded)


def test_the_record_holds_each_picture_once_and_needs_no_original(school, originals, serve, monkeypatch):
    school.start(PROBLEMS, MACROS)
    with closing(sqlite3.connect("out/record.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM pictures").fetchone() == (4,)
    for path in (*originals, Path("exam.toml")):
        path.unlink()
    monkeypatch.setattr(pictures, "_kept", {})
    markdown.inline.cache_clear()

    school.run("export out --to moodle -o bank.xml")
    assert embedded(Path("bank.xml").read_text(encoding="utf-8")) == {RED, GREEN, BLUE, YELLOW}
    school.run("export out --to qti -o quiz.zip")
    with ZipFile("quiz.zip") as quiz:
        names = [name for name in quiz.namelist() if name.endswith(".png")]
        assert colours(Image.open(BytesIO(quiz.read(name))) for name in names) == {RED, GREEN, BLUE}
    page = serve().student("s1").start()
    assert embedded(page) == {RED, GREEN, BLUE} and "ℝ" in page
    assert 'alt="a &quot;red&quot; &lt;b&gt;box&lt;/b&gt;"' in page


def test_a_photograph_is_turned_upright_and_loses_its_notes():
    notes, saved = Image.Exif(), BytesIO()
    notes[0x0112], notes[0x010E] = 6, "the answer is C"
    Image.new("RGB", (2400, 60)).save(saved, "jpeg", exif=notes)
    shown = pictures.shown(pictures.add(saved.getvalue()), "", None, pictures.ON_ITS_OWN)
    assert pictures.pixels(shown.content) == (50, 2000) and b"answer" not in shown.content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"not a picture", "damaged, or is not"),
        (b"<svg", "cannot be drawn"),
        (b"%PDF-1.7 cut short", "damaged"),
        (typst.compile({"main.typ": b"a #pagebreak() b"}), "2 pages"),
        (bytes(pictures.LARGEST_FILE + 1), "10 MB"),
    ],
    ids=range(6),
)
def test_a_bad_picture_is_refused_by_name(school, content, cause):
    if content:
        Path("plot.png").write_bytes(content)
    school.exam('[[problem]]\ntype = "fixed"\ntext = "![](plot.png)"\n')
    assert re.search(
        f"exam.toml, problem 1: text: the picture plot.png: .*{cause}", school.refusal("preview exam.toml")
    )
