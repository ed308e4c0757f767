"""Shows a teacher one paper of an exam that is being drafted."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from examgen.exam.exam import Exam, exam_of, new_exam
from examgen.exam.issuing import first_attempts
from examgen.exam.outcomes import outcome_notes
from examgen.exam.paper import Paper
from examgen.exam.settings import read_settings, read_text
from examgen.exam.timing import Timing, timing
from examgen.problems import CONCEPTS

PREVIEW_CODE = "DRAFT"
PREVIEWED_CONCEPTS = 6
_PASSING_SEED = secrets.token_hex(16)
"""For an exam file without a seed, so that its numbers stay put while it is watched."""
_FILE_NAME = re.compile(r"""(?<=["'(])[^"'()\n]{1,200}\.\w{2,5}(?=["')])""")


@dataclass(frozen=True)
class Preview:
    pages: int
    """Of the paper, without its solution."""
    sheets: int
    paper: str
    """The size of the sheets."""
    timing: Timing
    sources: list[Path]
    """The files that it was made from."""
    notes: list[str]
    """On the questions of its banks that were left out or changed, and on problems without an outcome."""


def preview(source: Path | str, out: Path | str = "preview.pdf", *, engine: str = "typst") -> Preview:
    """One paper and its solution, from an exam file or from a type's name or file. No student gets its numbers."""
    from examgen.output.printing import print_preview, teachers_files

    exam = _exam(source)
    paper = draft(exam)
    printed = print_preview(exam, paper, Path(out), engine)
    sources = [*_named_files(Path(source)), *teachers_files(exam)]
    notes = [sentence for bank in exam.settings.banks.values() for sentence in bank.skipped]
    notes += outcome_notes(exam)
    return Preview(
        printed.pages, printed.sheets, exam.settings.paper, timing(exam, paper.variants), sources, notes
    )


def estimate(source: Path | str) -> Timing:
    """Estimate the time of the paper that `preview` would write."""
    exam = _exam(source)
    return timing(exam, draft(exam).variants)


def draft(exam: Exam) -> Paper:
    return Paper(PREVIEW_CODE, 1, None, first_attempts(exam, ("preview",)))


def _exam(source: Path | str) -> Exam:
    path = Path(source)
    if path.suffix != ".toml":
        options = {"count": PREVIEWED_CONCEPTS} if source == CONCEPTS else {}
        return exam_of(str(source), options, title=path.stem)
    settings = read_settings(path)
    return new_exam(settings.model_copy(update={"seed": settings.seed or _PASSING_SEED}), path)


def _named_files(source: Path) -> list[Path]:
    """List a file and those that it names, such as pictures, banks and types."""
    named = _FILE_NAME.findall(read_text(source)) if source.suffix == ".toml" else []
    return [source, *(source.parent / name for name in named)]
