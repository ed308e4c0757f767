import re
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from examgen.errors import ExamgenError
from examgen.typeset.math import commands, layout
from examgen.typeset.math.latex import latex_math
from examgen.typeset.math.mathml import mathml
from examgen.typeset.math.parser import parse_math
from examgen.typeset.math.symbols import FUNCTIONS, GAPS, SYMBOLS
from examgen.typeset.math.typst import typst_math
from examgen.typeset.model import Document, Formula, Math, Paragraph
from examgen.typeset.pdf import to_pdf
from examgen.typeset.word_engine import to_docx

CONSTRUCTS = [
    *(f"a {command} b" for command in [*SYMBOLS, *FUNCTIONS, *GAPS]),
    *(f"\\{name}{{X}}_1" for name in [*commands.FONTS, *commands.ACCENTS, *commands.WRAPPERS]),
    *(f"\\{name}{{a, b}}{{}}" for name in [*commands.FRACTIONS, "overset", "underset"]),
    r"\sum\limits_{i}^n \operatorname*{arg\,max}_y x'' {}^2 \not\in \Bigl| \left. a \right\} \overbrace{a}^b",
    r"\xrightarrow[a]{b} \sum_{\substack{i \\ j}} {\displaystyle x} 1{,}000 \text{if $x$ \& y} \textbf{b} a \bmod b",
    r"\left\{ \begin{aligned} a &= 1 & b &= 2 \\ [c] &= 3 \end{aligned} \right.",
    r"\begin{array}{|l|r|} \hline a & b \\ \hline c \\ \hline \end{array} \begin{gathered} a \\ b \end{gathered}",
    r"a &= b \\ &= c",
    r"α ≤ x² × 5% # @ ` " + '"',
    r"\quad x_\text{a}. \, y \! (z) \; \mathrm{d}x \left( \right) \frac{\,}{.} \quad (a) \top^2",
    "{}",
    *(
        f"a \\{name}{'{x}' * macro.parameters} b"
        for name, macro in commands.SHORTHANDS.items()
        if "line" not in name and name not in ("mleft", "mright")
    ),
    r"\mathbbm{1}[x \not\perp y] \mathbf{w\theta} \mathcal{Loss} \hspace{1.5em} \mkern-2mu {a \over b} {n \choose k}",
    r"\begin{eqnarray*} a & = & b \tag{1} \\ & \le & c \end{eqnarray*}",
    r"\begin{equation} \label{e} \begin{split} a &= b \\ &= \text{\textbf{if} \(x\) {\it y}}\end{split} \end{equation}",
    r"\mathop{\arg\min}_{w} \operatorname*{\mathbb{E}}_x \left\{ a \\ b \right. \underline{\hspace{2cm}}",
]


def test_every_construct_prints(engine, pages_of):
    blocks = [Paragraph([Math(source)]) for source in CONSTRUCTS] + [Formula(source) for source in CONSTRUCTS]
    assert pages_of(to_pdf(Document([*blocks, Paragraph(["the end"])]), engine))[-1].endswith("theend")


def test_every_construct_is_well_formed_mathml():
    for source in CONSTRUCTS:
        root = ElementTree.fromstring(mathml(source, display=True))
        pairs = [
            element for element in root.iter() if element.tag in ("mfrac", "msub", "msup", "mover", "munder")
        ]
        assert all(len(element) == 2 for element in pairs), source


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\input{notes}", r"\\input is not a math command"),
        (r"\text{\write18{x}}", r"\\write cannot be used in text"),
        (r"\begin{document}", "no environment document"),
        (r"\begin{array}{@{\x}}a\end{array}", "only be l, c, r"),
        (r"12 \alpah", r"12 \\alpah.*Did you mean.*alpha"),
        (r"\frac{1}{2", "} is missing"),
        (r"\left( x", r"\\right is missing"),
        (r"x^1^2", "two \\^"),
        (r"x}", "nothing opens"),
        (r"x_", "lacks its argument"),
        (r"\begin{bmatrix} 1 \end{pmatrix}", r"\\end\{bmatrix\} is missing"),
        ("{" * 5000, "nested"),
    ],
)
def test_unreadable_formula_is_quoted_with_its_cause(source, cause):
    with pytest.raises(ExamgenError, match=cause):
        to_pdf(Document([Formula(source)]))


def test_typst_code_in_a_formula_is_only_printed(pages_of):
    (page,) = pages_of(to_pdf(Document([Formula(r'#(6*7) \text{"#(6*8)"} // x /* 9')])))
    assert "42" not in page and "48" not in page and '"#(6*8)"' in page and page.endswith("9")


@pytest.mark.parametrize("write", [typst_math, latex_math])
@pytest.mark.parametrize(
    "pattern",
    [
        r"x^{N}_{N} + \frac N{N.N} \sqrt[N]{N} \text{N\%}",
        r"a &= N \\[Npt] &= \big(N\big)",
        r"N \tag{N} \frac NN",
    ],
)
def test_cached_formulas_get_their_own_digits_in_place(write, pattern):
    for digits in ("123456789", "987654321", "505050505"):
        source = pattern
        for digit in digits:
            source = source.replace("N", digit, 1)
        assert layout.converted(source, True, write) == write(parse_math(source))


@pytest.mark.parametrize("joint", [" + ", " = ", r" \times ", r", \quad ", ", "])
def test_long_formula_is_broken_and_loses_nothing(joint):
    source = "S = " + joint.join(str(1000 + number) for number in range(40))
    lines = layout.broken(parse_math(source))
    assert layout.width(lines) <= layout.LINE_EMS
    assert re.findall(r"\d+", latex_math(lines)) == re.findall(r"\d+", source)


@pytest.mark.pandoc
def test_every_construct_becomes_a_word_equation():
    sources = [source for source in CONSTRUCTS if "cancel" not in source]  # which only pandoc 3 knows
    with ZipFile(BytesIO(to_docx(Document([Formula(source) for source in sources])))) as file:
        assert file.read("word/document.xml").count(b"<m:oMath>") == len(sources)


@pytest.mark.pandoc
def test_word_equations_avoid_what_libreoffice_misreads():
    source = r"p(x|y) &= \underbrace{(a + b)^2}_c \\ &\in [0, 1) \begin{bmatrix} 1 \end{bmatrix}"
    with ZipFile(BytesIO(to_docx(Document([Formula(source)])))) as file:
        body = ElementTree.fromstring(file.read("word/document.xml"))
    plain = {"".join(run.itertext()) for run in body.iterfind(".//{*}r") if run.find(".//{*}nor") is None}
    assert not plain & set("|[)&⏟") and body.find(".//{*}groupChr") is not None
    assert not any("".join(cell.itertext())[:1] in "=∈" for cell in body.iterfind(".//{*}mr/{*}e"))
    assert all(
        [part.tag[-6:] for part in looks][1:3] == ["sepChr", "endChr"] for looks in body.iterfind(".//{*}dPr")
    )
