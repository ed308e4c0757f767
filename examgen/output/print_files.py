"""The files that go to the printer: whole sittings, bundles by a roster column, and marking schemes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

from examgen.exam.paper import Paper, digest
from examgen.files import file_stem
from examgen.output.folder import BUNDLES
from examgen.output.paper_files import write_markers_key
from examgen.pages.solutions import solution_document
from examgen.record import own_files, papers
from examgen.record.connection import Record
from examgen.typeset.joining import can_append, join_pdfs, joined_pages
from examgen.typeset.pdf import to_pdf

KINDS = ("print", "marking-key", "print-added")


@dataclass(frozen=True)
class StoredPapers(Collection[Paper]):
    """Papers that are read one at a time, since a large class's would fill hundreds of megabytes."""

    record: Record
    codes: Sequence[str]

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Paper]:
        return (papers.paper(self.record, code) for code in self.codes)

    def __contains__(self, paper: object) -> bool:
        return isinstance(paper, Paper) and paper.code in self.codes


def write_print_files(record: Record, engine: str, jobs: int | None) -> list[Path]:
    """Write the print files and marker's keys that are missing or out of date."""
    heads = papers.issued(record)
    current = {code: head.rendered for code, head in heads.items()}
    joined: dict[str, dict[str, int | None]] = record.fact("joined", {})
    piles, unfinished = _piles(record), record.fact("joining")
    written = []

    def join(codes: list[str], target: Path, append: bool = False) -> None:
        sources = (record.folder / "papers" / f"{heads[code].stem}.pdf" for code in codes)
        join_pdfs(sources, target, double_sided=True, append=append)
        written.append(target)

    for pattern in sorted({**joined, **piles}, key=lambda pattern: pattern != unfinished):
        print_file, key_file, added_file = (record.folder / pattern.format(kind) for kind in KINDS)
        codes, before = piles.get(pattern, []), joined.get(pattern, {})
        added = [code for code in codes if before.get(code) != current[code]]
        intact = len(before) + len(added) == len(codes) and can_append(print_file) and can_append(key_file)
        intact = intact and pattern != unfinished
        if record.exam.settings.order_by:
            intact = intact and list(before) == codes[: len(before)]
        if intact and not added:
            continue
        # Noted while the files change, so that an interrupted run makes them afresh.
        with record.transaction():
            record.set_fact("joined", joined)
            record.set_fact("joining", pattern)
        joined.pop(pattern, None)
        append = (
            intact and bool(before) and all(own_files.is_own(record, path) for path in (print_file, key_file))
        )
        due = added if append else codes
        with own_files.rewriting(record, (added_file, print_file, key_file)):
            for path in (added_file,) if append else (added_file, print_file, key_file):
                path.unlink(missing_ok=True)
            if due:
                join(due, print_file, append)
                write_markers_key(record.exam, StoredPapers(record, due), key_file, engine, jobs, append)
                written.append(key_file)
            if 0 < len(added) < len(codes):
                join(added, added_file)
        if due:
            joined[pattern] = {code: current[code] for code in [*(before if append else ()), *due]}
    with record.transaction():
        record.set_fact("joined", joined)
        record.set_fact("joining", None)
    return written + _write_marking_scheme(record, current, engine)


def sheets_to_print(record: Record) -> int:
    """Count the sheets of the latest sitting's print file."""
    latest = max(head.sitting for head in papers.issued(record).values())
    return joined_pages(record.folder / f"print{sitting_suffix(latest)}.pdf") // 2


def sitting_suffix(sitting: int) -> str:
    return "" if sitting == 1 else f"-sitting-{sitting}"


def _piles(record: Record) -> dict[str, list[str]]:
    """List the papers of each print file, in order, under a pattern for its name."""
    settings, roster = record.exam.settings, papers.students(record)
    group_by, order_by = (
        name and papers.roster_column(record, name) for name in (settings.group_by, settings.order_by)
    )

    def column(head: papers.Issued, name: str) -> str:
        return roster[head.owner].columns.get(name, "") if head.owner else ""

    heads = list(papers.issued(record).values())
    if order_by:
        heads.sort(
            key=lambda head: (
                head.owner is None,
                _naturally(column(head, group_by)),
                _naturally(column(head, order_by)),
            )
        )
    piles = defaultdict(list)
    spellings: dict[str, str] = {}  # on Windows and macOS, groups `a` and `A` would share one file
    for head in heads:
        sitting = sitting_suffix(head.sitting)
        piles[f"{{}}{sitting}.pdf"].append(head.code)
        if group_by:
            group = column(head, group_by) or "others"
            stem = file_stem(spellings.setdefault(group.casefold(), group))
            piles[f"{BUNDLES}/{{}}{sitting}-{stem}.pdf"].append(head.code)
    return piles


def _naturally(text: str) -> list[tuple[int, str]]:
    """Give a key by which seat 2 sorts before seat 10."""
    return [(int(digits or 0), rest) for digits, rest in re.findall(r"(\d{0,18})(\D*)", text.casefold())]


def _write_marking_scheme(record: Record, current: Mapping[str, int | None], engine: str) -> list[Path]:
    """Write each common version's worked solution with its points, for approval."""
    examples: dict[tuple[int, str], str] = {}
    for code, head in papers.issued(record).items():
        if head.version:
            examples.setdefault((head.sitting, head.version), code)
    path, content = (
        record.folder / "marking-scheme.pdf",
        digest([current[code] for code in examples.values()]),
    )
    if not examples or (path.exists() and record.fact("marking scheme") == content):
        return []
    schemes = (
        replace(papers.paper(record, code), student=None, code="") for _, code in sorted(examples.items())
    )
    with own_files.rewriting(record, [path]):
        join_pdfs(
            (BytesIO(to_pdf(solution_document(record.exam, paper), engine)) for paper in schemes),
            path,
            double_sided=True,
        )
    record.set_fact("marking scheme", content)
    return [path]
