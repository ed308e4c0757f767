from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest
from PIL import ImageOps

from examgen import figures as f
from examgen.exam.exam import Exam
from examgen.exam.issuing import first_draws
from examgen.exam.paper import Paper
from examgen.exam.settings import Settings
from examgen.typeset.markdown import parse

FIGURES = {
    "plot": f.Plot(
        [
            f.HalfPlanes([(1, 1, -2)], "feasible"),
            f.Points([(3, 3), (4, 3)], ring=True, labels=["x₁", "x₂"], legend="y = +1"),
            f.Points([(1, 1), (0, 2)], "triangle", legend="y = −1"),
            f.Line(1, 1, -4, "bold", "w·x + b = 0"),
            f.Curve([(x / 5, (x / 5 - 2) ** 2) for x in range(-10, 40)], "dashed"),
            f.Arrow((2, 2), (2.5, 2.5), "w"),
        ],
        "x₁",
        "Weight θ",
        (-1, 5),
        (-1, 5),
        equal_aspect=True,
    ),
    "row": f.Row(
        [
            f.Tree(
                "Outlook",
                [
                    (
                        "sunny",
                        f.Tree("Humidity", [("high", f.Tree("no")), ("≤ 70", f.Tree("yes"))], "", "pruned"),
                    ),
                    ("overcast", f.Tree("yes", note="3, 7, 12", emphasis="highlight")),
                    ("rain", f.Tree("no")),
                ],
            ),
            f.Grid(
                [[1, -2, 3], [0.5, 5, 6]],
                [[0, 0.5, 1], [0, 0, 0]],
                {(0, 0), (0, 1)},
                ["a", "b"],
                ["p", "q", "r"],
            ),
        ],
        ["Before", "After"],
    ),
    "network": f.Network(
        [[f.Node("x₁"), f.Node("x₂")], [f.Node(f"h{i}", "b = 0.1") for i in "₁₂₃"], [f.Node("ŷ")]],
        [f.Edge(f"x{i}", f"h{j}", "−0.25") for i in "₁₂" for j in "₁₂₃"]
        + [f.Edge(f"h{j}", "ŷ", "0.4", "highlight") for j in "₁₂₃"],
        ["input", "hidden", "output"],
    ),
}


@pytest.fixture(scope="session")
def sampler():
    """Blocks that use every kind of formula, table and figure."""
    return parse(Path(__file__).with_name("sampler.md").read_text(encoding="utf-8"), FIGURES.__getitem__)


@pytest.fixture(params=["typst", pytest.param("latex", marks=pytest.mark.tex)])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def pages_of():
    """The text of each page of a PDF, without spaces."""

    def read(pdf):
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            return ["".join(page.get_textpage().get_text_range().split()) for page in document]

    return read


@pytest.fixture(scope="session")
def ink_of():
    """Each page's (left, top, right, bottom) of all that is printed, in millimetres."""

    def measure(pdf):
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            pictures = [page.render(scale=4 * 25.4 / 72, grayscale=True).to_pil() for page in document]
            return [
                [edge / 4 for edge in ImageOps.invert(picture.convert("L")).getbbox()] for picture in pictures
            ]

    return measure


@pytest.fixture(scope="session")
def issue():
    """An exam, and papers for the given students."""

    def make(*students, problem=({"type": "linear-regression"},), folder=Path(), **settings):
        exam = Exam(
            Settings(title="Sample exam", seed="secret-seed", problem=list(problem), **settings), folder
        )
        return exam, [
            Paper(f"K7Q2{number}", number, student, first_draws(exam, (str(number), 1)))
            for number, student in enumerate(students, 1)
        ]

    return make
