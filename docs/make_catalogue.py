"""Writes catalogue.md and its pictures from the problem types: python docs/make_catalogue.py"""

from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops

import examgen
from examgen.exam.exam import exam_of
from examgen.exam.issuing import first_draws
from examgen.pages.problem_blocks import solution_blocks
from examgen.typeset.model import Document
from examgen.typeset.pdf import to_pdf

DOCS = Path(__file__).parent
INTRODUCTION = """# Catalogue

Every type takes `difficulty` and the [settings of any problem](exam-file.md#a-problem).
An option with no default follows from the difficulty, and an open `story` is chosen once per exam.
`examgen list TYPE` prints the same, and `examgen preview TYPE` shows a paper.
With `formulas = false` in the exam file, each type leaves out the formulas that it tests.
An option that is for one `task` chooses that task, and is refused with another.
A part that is offered is asked only if the exam file names it, as in `part.one_step = {}`.
The pictures, and the parts of each task, are those of the default options. `docs/make_catalogue.py` writes this page.
"""


def picture(name):
    """The first two pages of a worked solution, side by side."""
    exam = exam_of(name, seed="catalogue")
    blocks = solution_blocks(exam, exam.problems[0], first_draws(exam, ("catalogue",))[0], "en")
    pages = [
        page.render(scale=1.1, grayscale=True).to_pil()
        for page in pypdfium2.PdfDocument(to_pdf(Document(blocks)))
    ][:2]
    sheet = Image.new("L", (sum(page.width for page in pages), pages[0].height), 255)
    for number, page in enumerate(pages):
        sheet.paste(page, (number * page.width, 0))
    left, top, right, bottom = ImageChops.invert(sheet).getbbox()
    sheet.crop((left - 12, top - 12, right + 12, bottom + 12)).quantize(8).save(
        DOCS / f"images/types/{name}.png", optimize=True
    )


def spelled(*values):
    return ", ".join(
        str(value).lower() if isinstance(value, bool) else str(value) for value in values if value is not None
    )


def named(names):
    asked, offered = (", ".join(f"`{name}`" for name in names[group]) for group in ("parts", "offered"))
    return f"{asked}. Offered: {offered}." if offered else f"{asked}."


def section(name):
    about = examgen.describe(name)
    rows = (
        f"| `{o['name']}` | {spelled(*o['values'])} | {spelled(o['default'])} | {o['about']} |"
        for o in about["options"]
    )
    default = {"parts": [part["name"] for part in about["parts"]], "offered": about["offered"]}
    parts = "".join(f"- Parts of `{task}`: {named(own)}\n" for task, own in about["tasks"].items())
    return "\n".join(
        [
            f"## {name}\n\n{about['about']}\n",
            parts or f"Parts: {named(default)}\n",
            "| Option | Values | Default | |\n|---|---|---|---|",
            *rows,
            f"\n![A question on {name} and its worked solution](images/types/{name}.png)\n",
        ]
    )


if __name__ == "__main__":
    (DOCS / "images/types").mkdir(parents=True, exist_ok=True)
    names = [entry["type"] for entry in examgen.list_types()]
    for name in names:
        picture(name)
    (DOCS / "catalogue.md").write_text("\n".join([INTRODUCTION, *map(section, names)]), encoding="utf-8")
