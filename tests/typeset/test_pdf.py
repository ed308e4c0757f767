import string
from io import BytesIO

import pytest
from PIL import Image as Bitmap

from examgen.errors import ExamgenError
from examgen.text import protect
from examgen.typeset import latex_engine
from examgen.typeset.figures.drawing import Circle, rectangle
from examgen.typeset.markdown import parse
from examgen.typeset.model import (
    Document,
    Image,
    PageBreak,
    PageNumber,
    Paragraph,
    Table,
    Together,
    WholePage,
)
from examgen.typeset.pdf import to_pdf, typeset

FOOTER = [], ["p", PageNumber(), "of", PageNumber(total=True)]


def test_nothing_leaves_the_margins(engine, sampler, ink_of, pages_of):
    wordy = Table([[["head"], ["text"]], [["a"], ["many words " * 40]]])
    pdf = to_pdf(
        Document([*sampler, wordy, Paragraph(["W" * 200]), *parse(f"a $\\left({'12345, ' * 40}\\right)$ b")]),
        engine,
    )
    assert all(left > 19 and right < 191 and bottom < 277 for left, _, right, bottom in ink_of(pdf))
    text = "".join(pages_of(pdf))
    assert all(piece in text for piece in ["1399999", "13end", "overcast", "feasible", "hidden"])


def test_users_text_is_printed_as_typed(engine, pages_of):
    text = string.punctuation.replace("'", "") + r'\input{x}#read("x")--,,<<'
    blocks = parse("{0}\n\n| {0} |\n|---|\n| $\\text{{{0}}}$ |".format(protect(text)))
    (page,) = pages_of(to_pdf(Document(blocks, text, header=([text], [])), engine))
    assert page.replace("\u200b", "").count(text) == 4


def test_table_moves_whole_to_the_next_page_and_a_longer_one_repeats_its_header(engine, pages_of):
    def table(name, count):
        return Table([[[name]], *([[f"r{number}."]] for number in range(count))])

    pages = pages_of(to_pdf(Document([table("A", 25), table("B", 25), Together([table("C", 90)])]), engine))
    assert pages[0].endswith("r24.") and pages[1].startswith("Br0.") and "B" not in pages[0]
    assert len(pages) > 3 and all(page.startswith("C") for page in pages[2:])
    assert sum(page.count("r") for page in pages) == 140


def test_each_document_of_a_batch_counts_its_own_pages(engine, pages_of):
    documents = [
        Document([Paragraph(["x"]), PageBreak()] * count, header=([name], []), footer=FOOTER)
        for name, count in [("Ann", 3), ("Bob", 1), ("Cy", 2)]
    ]
    assert [pages_of(result.pdf) for result in typeset(documents, engine)] == [
        ["Annxp1of3", "Annxp2of3", "Annxp3of3"],
        ["Bobxp1of1"],
        ["Cyxp1of2", "Cyxp2of2"],
    ]


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
def test_sheet_is_placed_to_the_millimetre_on_a_leaf_of_its_own(engine, paper_size, ink_of):
    sheet = WholePage([rectangle(10, 20, 5, 5, None, 0), Circle(190, 250, 5, None, 0)])
    document = Document([Paragraph(["x"]), PageBreak(leaf=True), sheet], paper_size=paper_size, footer=FOOTER)
    _, _, ink = ink_of(to_pdf(document, engine))
    assert ink == pytest.approx([10, 20, 195, 255], abs=0.3)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_image_has_its_width(engine, kind, ink_of):
    saved = BytesIO()
    Bitmap.new("L", (40, 10)).save(saved, kind)
    ((left, top, right, bottom),) = ink_of(to_pdf(Document([Image(saved.getvalue(), 60)]), engine))
    assert (right - left, bottom - top) == pytest.approx((60, 15), abs=0.6)


@pytest.mark.cjk
def test_names_in_other_scripts_print_on_an_english_page(engine, pages_of):
    names = ["示例学生", "Łódź", "Nguyễn", "Пример"]
    (page,) = pages_of(to_pdf(Document([Paragraph([name]) for name in names]), engine))
    assert page == "".join(names)


def test_character_without_a_font_is_refused(engine):
    with pytest.raises(ExamgenError, match=r"No installed font has .*U\+10FFF0"):
        to_pdf(Document([Paragraph(["a"])], header=(["\U0010fff0"], [])), engine)


def test_unknown_font_is_refused(engine):
    with pytest.raises(ExamgenError, match="'No Such Font' is not installed"):
        to_pdf(Document([Paragraph(["a"])], font="No Such Font"), engine)


@pytest.mark.tex
def test_preamble_is_used_and_its_errors_are_quoted(pages_of):
    own = Document(parse("## Part"), preamble=r"\renewcommand\ExamHeading[2]{Own #1}")
    (result,) = typeset([own], "latex")
    assert pages_of(result.pdf) == ["OwnPart"] and own.preamble in result.tex
    with pytest.raises(ExamgenError, match=r"Undefined control sequence.*mistyped"):
        to_pdf(Document(parse("a"), preamble=r"\mistyped"), "latex")


def test_missing_tex_says_what_to_install(monkeypatch):
    monkeypatch.setattr(latex_engine.shutil, "which", lambda program: None)
    with pytest.raises(ExamgenError, match="Install TeX Live"):
        to_pdf(Document(parse("a")), "latex")


@pytest.mark.tex
def test_a_preambles_watermark_is_on_every_page_once(pages_of):
    preamble = r"\AddToHook{shipout/foreground}{\put(20,-20){DRAFT}}"
    document = Document([*parse("a"), PageBreak(), *parse("b")], preamble=preamble)
    assert [page.count("DRAFT") for page in pages_of(to_pdf(document, "latex"))] == [1, 1]
