"""Template files: Markdown cut into named sections by top-level headings."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from examgen.errors import ExamgenError

BUILT_IN = Path(str(import_module("examgen.templates").__file__)).parent
_HEADING = re.compile(r"^# +(.+?) *$", re.MULTILINE)


class TemplateSection(NamedTuple):
    heading: str
    body: str
    """All from the end of the heading to the next one, line breaks included, so that lines can be counted."""


@cache
def read_sections(path: Path) -> list[TemplateSection]:
    """Cut a template file at its headings. The first section has no heading: it is what stands above the others."""
    try:
        pieces = ["", *_HEADING.split(path.read_text(encoding="utf-8-sig"))]
    except UnicodeDecodeError:
        raise ExamgenError(f"{path}: save this template as UTF-8.") from None
    return [TemplateSection(*pair) for pair in zip(pieces[::2], pieces[1::2], strict=True)]


def template_files(name: str, language: str, own: Path | None = None) -> list[Path]:
    """Where the sections of `name` come from, the first file winning. `own` mirrors the built-in folder."""
    built_in = BUILT_IN / name
    folders = [own / name, built_in] if own else [built_in]
    stems = [language, "formulas"] + ([] if (built_in / f"{language}.md").exists() else ["en"])
    files = [path for stem in stems for folder in folders if (path := folder / f"{stem}.md").exists()]
    included = [
        section.heading.removeprefix("include ")
        for path in files
        for section in read_sections(path)
        if section.heading.startswith("include ")
    ]
    for other in dict.fromkeys(included):
        files += template_files(f"{name.partition('/')[0]}/{other}", language, own)
    return files
