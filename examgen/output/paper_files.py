"""Writes a class's papers and solutions, and the files that are printed from them."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.files import write_whole
from examgen.output.printed_paper import printed_papers
from examgen.pages.markers_key import key_document
from examgen.pages.page_layout import Layout
from examgen.pages.page_text import exam_document
from examgen.pages.problem_blocks import naming_problem, solution_blocks
from examgen.pages.questions.asking import Asking
from examgen.pages.solutions import solution_document, solution_language
from examgen.progress import Progress, silent
from examgen.typeset.joining import join_pdfs
from examgen.typeset.model import Image, Paragraph
from examgen.typeset.pdf import Typeset, typeset
from examgen.typeset.planning.heights import Ruler
from examgen.workers import Item, Result, Shared, collector_paused, in_workers, worker_count

# The least and the most papers in a batch. TeX is slow to start; Typst keeps its last ten documents in memory.
BATCH_SIZES = {"typst": (4, 4), "latex": (12, 50)}
KEY_BATCH_SIZES = {"typst": (12, 12), "latex": (25, 50)}
WORTH_WORKERS = {"typst": 4, "latex": 2}  # batches


@dataclass(frozen=True)
class _Job:
    exam: Exam
    folder: Path
    engine: str
    links: Mapping[str, str]


def paper_path(folder: Path, paper: Paper) -> Path:
    return folder / "papers" / f"{paper.stem}.pdf"


def write_papers(
    exam: Exam,
    papers: Collection[Paper],
    folder: Path,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
    links: Mapping[str, str] | None = None,
    keep_layouts: Callable[[dict[str, Layout]], None] | None = None,
) -> None:
    """Write each paper, whole or not at all. `links` and the layouts go by paper code."""
    job = _Job(exam, folder, engine, links or {})
    done = 0
    for layouts in _in_batches(_write_papers, job, papers, BATCH_SIZES, engine, jobs):
        done += len(layouts)
        if keep_layouts:
            keep_layouts(layouts)
        progress("Writing papers", done, len(papers))


def write_solutions(
    exam: Exam,
    papers: Collection[Paper],
    folder: Path,
    engine: str = "typst",
    jobs: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write each paper's worked solution, whole or not at all."""
    job = _Job(exam, folder, engine, {})
    done = 0
    for count in _in_batches(_write_solutions, job, papers, BATCH_SIZES, engine, jobs):
        done += count
        progress("Writing solutions", done, len(papers))


def write_markers_key(
    exam: Exam,
    papers: Collection[Paper],
    target: Path,
    engine: str = "typst",
    jobs: int | None = None,
    append: bool = False,
) -> None:
    parts = _in_batches(_key_pdf, (exam, engine), papers, KEY_BATCH_SIZES, engine, jobs)
    join_pdfs(map(BytesIO, parts), target, append=append)


def _in_batches(
    function: Callable[[Shared, list[Paper]], Result],
    shared: Shared,
    papers: Collection[Paper],
    sizes: Mapping[str, tuple[int, int]],
    engine: str,
    jobs: int | None,
) -> Iterator[Result]:
    batches = batched(papers, sizes.get(engine, (1, 1)), jobs)
    return in_workers(function, shared, batches, jobs, worthwhile=WORTH_WORKERS.get(engine, 1))


def batched(items: Collection[Item], sizes: tuple[int, int], jobs: int | None) -> Iterator[list[Item]]:
    """Yield batches as large as they can be while every worker gets as many."""
    size, largest = sizes
    if len(items) > size:
        workers = worker_count(jobs)
        rounds = math.ceil(len(items) / (workers * largest))
        size = max(size, math.ceil(len(items) / (workers * rounds)))
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _key_pdf(shared: tuple[Exam, str], papers: Sequence[Paper]) -> bytes:
    exam, engine = shared
    return typeset([key_document(exam, papers)], engine)[0].pdf


@collector_paused()
def _write_papers(job: _Job, papers: Sequence[Paper]) -> dict[str, Layout]:
    printed = _each(job, papers, partial(printed_papers, job.exam, engine=job.engine, links=job.links))
    for paper, result in zip(papers, printed, strict=True):
        _write(job.exam, paper_path(job.folder, paper), result.pdf, result.tex)
    return {paper.code: result.layout for paper, result in zip(papers, printed, strict=True)}


@collector_paused()
def _write_solutions(job: _Job, papers: Sequence[Paper]) -> int:
    def solutions(some: Sequence[Paper]) -> list[Typeset]:
        return typeset([solution_document(job.exam, paper) for paper in some], job.engine)

    for paper, solution in zip(papers, _each(job, papers, solutions), strict=True):
        _write(job.exam, job.folder / "solutions" / f"{paper.stem}.pdf", *solution)
    return len(papers)


def _write(exam: Exam, path: Path, pdf: bytes, tex: str) -> None:
    if tex:
        write_whole(path.with_suffix(".tex"), tex.encode())
        for image in (Image(content, 0) for content in exam.pictures.values()):
            if image.file_name in tex and not path.with_name(image.file_name).exists():
                write_whole(path.with_name(image.file_name), image.content)
    write_whole(path, pdf)


def _each(job: _Job, papers: Sequence[Paper], make: Callable[[Sequence[Paper]], list[Item]]) -> list[Item]:
    """Make something of all the papers at once. If that fails, name the paper that is the cause."""
    try:
        return make(papers)
    except ExamgenError as error:
        if len(papers) > 1:
            half = len(papers) // 2
            return _each(job, papers[:half], make) + _each(job, papers[half:], make)
        (paper,) = papers
        whose = f" for {paper.student.id} {paper.student.name}".rstrip() if paper.student else ""
        cause = _failing_problem(job, paper) or error
        raise ExamgenError(f"Cannot write paper {paper.code}{whose}: {cause}") from error


def _failing_problem(job: _Job, paper: Paper) -> ExamgenError | None:
    """Try the problems one by one, since an engine's error does not say where it arose."""
    exam = job.exam
    try:
        empty = exam_document(exam, [Paragraph(["."])], "", exam.settings.language)
        typeset([empty], job.engine)
        ruler = Ruler.of(empty)
        for problem, variant in zip(exam.problems, paper.variants, strict=True):
            blocks = solution_blocks(exam, problem, variant, solution_language(exam))
            with naming_problem(problem):
                blocks = [*Asking(exam, problem, variant, ruler, boxes=True).unit().blocks(), *blocks]
                typeset([exam_document(exam, blocks, "", exam.settings.language)], job.engine)
    except ExamgenError as error:
        return error
    return None
