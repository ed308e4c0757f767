"""Writes papers and their marking schemes as Word files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from examgen.errors import ExamgenError, suggestion
from examgen.exam.exam import Exam
from examgen.exam.paper import Paper
from examgen.files import file_stem, write_whole
from examgen.output.print_files import sitting_suffix
from examgen.pages.for_word import paper_for_word, scheme_for_word
from examgen.progress import Progress
from examgen.record import papers
from examgen.record.connection import Record
from examgen.typeset.model import Document
from examgen.typeset.word_engine import is_unedited, to_docx
from examgen.workers import in_workers

WORTH_WORKERS = 6  # files
_Wanted = tuple[Path, Callable[[Exam, Paper], Document], Paper]


def export_word(
    record: Record,
    out: Path,
    students: Sequence[str],
    template: Path | None,
    jobs: int | None,
    progress: Progress,
) -> list[str]:
    """Write a paper and a marking scheme for each version, or for these students. Returns notes for the teacher."""
    if out.exists() and not out.is_dir():
        raise ExamgenError(f"{out} is a file. Word files need a folder.")
    chosen = _of_students(record, students) if students else _one_of_each(record)
    wanted = [
        (out / f"{kind}-{name}.docx", document_of, paper)
        for name, paper in chosen.items()
        for kind, document_of in (("paper", paper_for_word), ("scheme", scheme_for_word))
    ]
    for path, _, _ in wanted:
        if path.exists() and not is_unedited(path):
            raise ExamgenError(
                f"{path} has been edited, or is not examgen's. Move it, or name another folder."
            )
    made = {}
    contents = in_workers(_word_file, (record.exam, template), wanted, jobs, worthwhile=WORTH_WORKERS)
    for (path, _, _), content in zip(wanted, contents, strict=True):
        made[path] = content
        progress("Writing Word files", len(made), len(wanted))
    for path, content in made.items():
        write_whole(path, content)
    notes = [f"Wrote {', '.join(path.name for path in made)}. Editing them changes no key."]
    if not students and not record.exam.settings.versions and len(papers.issued(record)) > len(chosen):
        notes.append(
            "Each student has their own paper, so this is a sample for the files. "
            "Name students with --student, or set `versions` for a few papers that all share."
        )
    return notes


def _word_file(shared: tuple[Exam, Path | None], wanted: _Wanted) -> bytes:
    (exam, template), (_, document_of, paper) = shared, wanted
    return to_docx(document_of(exam, paper), template)


def _one_of_each(record: Record) -> dict[str, Paper]:
    """Pick the first paper of each version in each sitting, without its student."""
    codes: dict[str, str] = {}
    for code, head in papers.issued(record).items():
        codes.setdefault((head.version or "sample") + sitting_suffix(head.sitting), code)
    return {name: replace(papers.paper(record, code), student=None) for name, code in sorted(codes.items())}


def _of_students(record: Record, students: Sequence[str]) -> dict[str, Paper]:
    """Pick each student's latest paper."""
    latest = {head.owner or code: code for code, head in papers.issued(record).items()}
    for student in students:
        if student not in latest:
            raise ExamgenError(f"{record.folder} has no paper for {student!r}.{suggestion(student, latest)}")
    found = {student: papers.paper(record, latest[student]) for student in students}
    return {file_stem(student) + sitting_suffix(paper.sitting): paper for student, paper in found.items()}
