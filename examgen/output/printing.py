"""Keeps an exam's PDFs in step with its record, and writes single ones."""

from io import BytesIO
from pathlib import Path

from examgen.authoring import Given, ProblemType
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper, digest, stem_of
from examgen.files import write_whole
from examgen.output.paper_files import write_papers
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


def teachers_files(exam: Exam) -> list[Path]:
    """List the teacher's own wording and preamble."""
    own = sorted(exam.templates.rglob("*.md")) if exam.templates else []
    for problem in exam.problems:
        if not problem.type.is_built_in:
            own += problem.type.wording(exam.settings.language).files
    return [*own, exam.folder / exam.settings.preamble] if exam.settings.preamble else own


def looks(exam: Exam, engine: str) -> int:
    """A digest of all that shapes an exam's PDFs, apart from each paper's own content."""
    settings = exam.settings.model_dump(
        mode="json", exclude_defaults=True, exclude=NEVER_PRINTED | PRINTED_FOR_SOME
    )
    return digest((settings, engine, [path.read_bytes() for path in teachers_files(exam) if path.is_file()]))


def print_papers(
    record: Record, engine: str, jobs: int | None, progress: Progress, *, only_missing: bool = False
) -> tuple[int, list[Path]]:
    """Write the PDFs that are missing or out of date. Returns how many papers that took, and what was written."""
    exam, folder = record.exam, record.folder
    heads, roster, style = papers.issued(record), papers.students(record), looks(exam, engine)
    stems = {code: stem_of(head.owner or code, head.sitting) for code, head in heads.items()}
    links = paper_links(record)
    current = {}
    for code, head in heads.items():
        owner = roster[head.owner] if head.owner else None
        enlarged = ["large print"] if is_large_print(exam, code, owner) else []
        current[code] = digest((style, owner and owner.name, links.get(code), *enlarged))
    stale = [
        code
        for code, head in heads.items()
        if (head.rendered != current[code] and not only_missing)
        or not all((folder / kind / f"{stems[code]}.pdf").exists() for kind in ("papers", "solutions"))
    ]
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

    files = (
        folder / kind / f"{stems[code]}{suffix}"
        for code in stale
        for kind in ("papers", "solutions")
        for suffix in (".pdf", ".tex")
    )
    with own_files.rewriting(record, files):
        write_papers(exam, StoredPapers(record, stale), folder, engine, jobs, advance, links, keep_layouts)
    written = [folder / "papers", folder / "solutions"] if stale else []
    record.set_fact("engine", engine)
    return len(stale), written + write_print_files(record, engine, jobs)


def print_case(problem: ProblemType, given: Given, out: Path, language: str, engine: str) -> None:
    write_whole(out, to_pdf(case_document(problem, given.model_dump(mode="json"), language), engine))


def print_preview(exam: Exam, paper: Paper, out: Path, engine: str) -> PrintedPaper:
    """Write the paper and then its solution."""
    (printed,) = printed_papers(exam, [paper], engine, {})
    join_pdfs(map(BytesIO, (printed.pdf, to_pdf(solution_document(exam, paper), engine))), out)
    return printed
