"""Writes one student's file for an appeal."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

from examgen.output.paper_files import paper_path
from examgen.pages.graded.appeal import appeal_document
from examgen.pages.graded.marked_pages import handed_back
from examgen.pages.paper import paper_document
from examgen.record import entries, papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.results.history import decisions, raw_answers
from examgen.results.ledger import Ledger
from examgen.typeset.joining import join_pdfs
from examgen.typeset.pdf import to_pdf


def appeal(folder: Path | str, student: str, out: Path | str, *, engine: str = "typst") -> None:
    """Write each sitting's marks, every raw answer and crop, the decisions, the marked pages, and the paper."""
    with Record(folder) as record:
        ledger = Ledger(record)
        own = ledger.seats_of(student)
        if not all(seat.place in ledger.released for seat in own):
            require_same_keys(record)
        of_class = [entry for entry in entries.of_class(record) if entry.kind != "erasure"]
        sources: list[Path | BytesIO] = []
        for seat in own:
            result = ledger.result(seat)
            if result.status == "absent" and not result.released and seat.sitting > 1:
                continue  # a resit that is still to come
            paper = papers.paper(record, result.paper)
            decided = decisions(sorted([*of_class, *ledger.history(seat)], key=lambda entry: entry.id))
            answers, back = list(raw_answers(ledger, seat)), handed_back(record, ledger.dossier(seat), result)
            document = appeal_document(record.exam, paper, result, answers, decided, back)
            sources.append(BytesIO(to_pdf(document, engine)))
            as_issued = paper_path(record.folder, paper)
            if as_issued.exists() and paper.student in (None, seat.student):
                sources.append(as_issued)
            else:  # a swapped paper bears a classmate's name
                sources.append(
                    BytesIO(to_pdf(paper_document(record.exam, replace(paper, student=seat.student)), engine))
                )
        join_pdfs(sources, Path(out))
