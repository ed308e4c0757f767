"""Keeps an exam's PDFs in step with its record, and writes single ones."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path

from examgen.authoring import Given, ProblemType
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper, digest
from examgen.files import write_whole
from examgen.output.paper_files import write_papers, write_solutions
from examgen.output.print_files import StoredPapers, write_print_files
from examgen.output.printed_paper import PrintedPaper, printed_papers
from examgen.pages.page_layout import Layout
from examgen.pages.paper import is_large_print
from examgen.pages.solutions import case_document, solution_document
from examgen.progress import Progress
from examgen.record import own_files, papers
from examgen.record.connection import Record
from examgen.record.layouts import add_layout
from examgen.record.links import paper_links
from examgen.typeset.joining import join_pdfs
from examgen.typeset.pdf import to_pdf

NEVER_PRINTED = {
    "online",
    "group_by",
    "order_by",
    "resit",
    "resit_cap",
    "submission",
    "round_totals",
    "pass_mark",
    "grade_bands",
}
PRINTED_FOR_SOME = {"large_print"}
SOLUTIONS = "solutions"
"""The folder, and the record's fact of what each solution in it shows."""


def teachers_files(exam: Exam) -> list[Path]:
    """List the teacher's own wording and preamble."""
    own = sorted(exam.templates.rglob("*.md")) if exam.templates else []
    for problem in exam.problems:
        if not problem.type.is_built_in:
            own += problem.type.wording(exam.settings.language).files
    return [*own, exam.folder / exam.settings.preamble] if exam.settings.preamble else own


def looks(exam: Exam, engine: str) -> int:
    """Hash all that shapes an exam's PDFs, apart from each paper's own content."""
    settings = exam.settings.model_dump(
        mode="json", exclude_defaults=True, exclude=NEVER_PRINTED | PRINTED_FOR_SOME
    )
    return digest((settings, engine, [path.read_bytes() for path in teachers_files(exam) if path.is_file()]))


def _contents(record: Record, engine: str) -> dict[str, int]:
    """Give a digest of what each paper would show if it were printed now, by its code."""
    exam, roster, links = record.exam, papers.students(record), paper_links(record)
    style = looks(exam, engine)
    contents = {}
    for code, head in papers.issued(record).items():
        owner = roster[head.owner] if head.owner else None
        enlarged = ["large print"] if is_large_print(exam, code, owner) else []
        contents[code] = digest((style, owner and owner.name, links.get(code), *enlarged))
    return contents


def _paths(record: Record, subfolder: str) -> dict[str, Path]:
    return {
        code: record.folder / subfolder / f"{head.stem}.pdf" for code, head in papers.issued(record).items()
    }


def _with_sources(paths: Iterable[Path]) -> list[Path]:
    return [path.with_suffix(suffix) for path in paths for suffix in (".pdf", ".tex")]


def print_papers(
    record: Record, engine: str, jobs: int | None, progress: Progress, *, only_missing: bool = False
) -> tuple[int, list[Path]]:
    """Write the papers and print files that are missing or out of date.

    Returns how many papers that took, and what was written.
    """
    current, paths = _contents(record, engine), _paths(record, "papers")
    stale = [
        code
        for code, head in papers.issued(record).items()
        if (head.rendered != current[code] and not only_missing) or not paths[code].exists()
    ]
    _discard_stale_solutions(record, {code: current[code] for code in stale})
    noted = 0
    with record.transaction():  # if this is interrupted, their files may be of either kind
        for code in stale:
            papers.set_rendered(record, code, None)

    def advance(task: str, done: int, total: int) -> None:
        nonlocal noted
        with record.transaction():
            for code in stale[noted:done]:
                papers.set_rendered(record, code, current[code])
        noted = done
        progress(task, done, total)

    def keep_layouts(layouts: dict[str, Layout]) -> None:
        with record.transaction():
            for code, layout in layouts.items():
                add_layout(record, code, layout.name, layout.stored())

    due, links = StoredPapers(record, stale), paper_links(record)
    with own_files.rewriting(record, _with_sources(paths[code] for code in stale)):
        write_papers(record.exam, due, record.folder, engine, jobs, advance, links, keep_layouts)
    written = [record.folder / "papers"] if stale else []
    record.set_fact("engine", engine)
    return len(stale), written + write_print_files(record, engine, jobs)


def print_solutions(record: Record, jobs: int | None, progress: Progress) -> list[Path]:
    """Write the solutions that are missing or out of date, with the engine that `print_papers` last used."""
    _discard_stale_solutions(record, _contents(record, record.fact("engine")))
    missing = {code: path for code, path in _paths(record, SOLUTIONS).items() if not path.exists()}
    with own_files.rewriting(record, _with_sources(missing.values())):
        due = StoredPapers(record, list(missing))
        write_solutions(record.exam, due, record.folder, record.fact("engine"), jobs, progress)
    return [record.folder / SOLUTIONS] if missing else []


def printed_solutions(record: Record, codes: Iterable[str]) -> dict[str, Path]:
    """Find those of these papers' solutions that are written, up to date and unchanged."""
    stale = _stale_solutions(record, _contents(record, record.fact("engine", "typst")))
    paths = _paths(record, SOLUTIONS)
    return {
        code: paths[code] for code in codes if code not in stale and own_files.is_own(record, paths[code])
    }


def _stale_solutions(record: Record, current: Mapping[str, int]) -> set[str]:
    # A record of format 1 notes only the paper, whose solution came with it.
    shown = record.fact(SOLUTIONS, {})
    heads = papers.issued(record)
    return {code for code in current if shown.get(code, heads[code].rendered) != current[code]}


def _discard_stale_solutions(record: Record, current: Mapping[str, int]) -> None:
    """Delete each solution that may show an old key, even if no new one is to be written."""
    paths = _paths(record, SOLUTIONS)
    stale = _with_sources(paths[code] for code in _stale_solutions(record, current))
    own_files.remove(record, filter(Path.exists, stale))
    record.set_fact(SOLUTIONS, record.fact(SOLUTIONS, {}) | current)


def print_case(problem: ProblemType, given: Given, out: Path, language: str, engine: str) -> None:
    write_whole(out, to_pdf(case_document(problem, given.model_dump(mode="json"), language), engine))


def print_preview(exam: Exam, paper: Paper, out: Path, engine: str) -> PrintedPaper:
    """Write the paper and then its solution."""
    (printed,) = printed_papers(exam, [paper], engine, {})
    join_pdfs(map(BytesIO, (printed.pdf, to_pdf(solution_document(exam, paper), engine))), out)
    return printed
