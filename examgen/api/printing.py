"""Keeps an exam's PDFs in step with its record, and writes single ones."""

from io import BytesIO
from pathlib import Path

from examgen.api.generating import new_exam
from examgen.api.progress import Progress
from examgen.api.verifying import exam_of
from examgen.authoring import Given, ProblemType
from examgen.documents.joining import join_pdfs
from examgen.documents.paper import paper_document
from examgen.documents.pdf import to_pdf
from examgen.documents.printing import write_markers_key, write_papers
from examgen.documents.solutions import case_document, solution_document
from examgen.exam import papers
from examgen.exam.exam import Exam
from examgen.exam.issuing import first_attempts
from examgen.exam.paper import Paper, digest, stem_of
from examgen.exam.record import Record
from examgen.exam.settings import read_settings
from examgen.files import write_whole

PREVIEW_CODE = "DRAFT"


def looks(exam: Exam, engine: str) -> int:
    """A digest of all that shapes an exam's PDFs, apart from each paper's own content."""
    own = sorted(exam.templates.rglob("*.md")) if exam.templates else []
    own += [
        path
        for p in exam.problems
        if not p.type.is_built_in
        for path in p.type.wording(exam.settings.language).files
    ]
    own += [exam.folder / exam.settings.preamble] if exam.settings.preamble else []
    settings = exam.settings.model_dump(mode="json", exclude_defaults=True)
    return digest((settings, engine, [path.read_bytes() for path in own if path.is_file()]))


def print_papers(record: Record, engine: str, jobs: int | None, progress: Progress) -> tuple[int, list[Path]]:
    """Write the PDFs that are missing or out of date. Returns how many papers that took, and what was written."""
    exam, folder = record.exam, record.folder
    heads, roster, style = papers.issued(record), papers.students(record), looks(exam, engine)
    stems = {code: stem_of(head.owner or code, head.sitting) for code, head in heads.items()}
    current = {code: digest((style, head.owner and roster[head.owner].name)) for code, head in heads.items()}
    stale = [
        papers.paper(record, code)
        for code, head in heads.items()
        if head.rendered != current[code]
        or not all((folder / kind / f"{stems[code]}.pdf").exists() for kind in ("papers", "solutions"))
    ]
    noted = 0

    def advance(task: str, done: int, total: int) -> None:
        nonlocal noted
        with record.transaction():
            for paper in stale[noted:done]:
                papers.set_rendered(record, paper.code, current[paper.code])
        noted = done
        progress(task, done, total)

    write_papers(exam, stale, folder, engine, jobs, advance)
    written = [folder / "papers", folder / "solutions"] if stale else []
    codes = list(heads)
    sources = [folder / "papers" / f"{stems[code]}.pdf" for code in codes]
    joined = record.fact("joined", {})
    earlier = [code for code in codes if joined.get(code) == current[code]]
    print_file, key_file = folder / "print.pdf", folder / "marking-key.pdf"
    if len(earlier) < len(codes) or not (print_file.exists() and key_file.exists()):
        join_pdfs(sources, print_file, double_sided=True)
        write_markers_key(exam, [papers.paper(record, code) for code in codes], key_file, engine, jobs)
        written += [print_file, key_file]
        added = [
            source for code, source in zip(codes, sources, strict=True) if joined.get(code) != current[code]
        ]
        if earlier and added:
            written.append(folder / "print-added.pdf")
            join_pdfs(added, written[-1], double_sided=True)
        record.set_fact("joined", current)
    return len(stale), written


def preview(source: Path | str, out: Path | str = "preview.pdf", *, engine: str = "typst") -> None:
    """One paper and its solution, from an exam file or from a type's name or file. No student gets its numbers."""
    path = Path(source)
    is_exam = path.suffix == ".toml"
    exam = new_exam(read_settings(path), path) if is_exam else exam_of(str(source), title=path.stem)
    paper = Paper(PREVIEW_CODE, 1, None, first_attempts(exam, ("preview",)))
    documents = paper_document(exam, paper), solution_document(exam, paper)
    join_pdfs((BytesIO(to_pdf(document, engine)) for document in documents), Path(out))


def print_case(problem: ProblemType, given: Given, out: Path, language: str, engine: str) -> None:
    write_whole(out, to_pdf(case_document(problem, given.model_dump(mode="json"), language), engine))
