"""Writes one student's file for an appeal."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

from examgen.api.deciding import seat_of
from examgen.output.paper_files import paper_path
from examgen.pages.appeal import appeal_document
from examgen.pages.paper import paper_document
from examgen.record import decisions, papers
from examgen.record.connection import Record
from examgen.record.integrity import require_same_keys
from examgen.record.submissions import raw_answers, seats
from examgen.results.frozen import is_released
from examgen.results.grader import Grader
from examgen.typeset.joining import join_pdfs
from examgen.typeset.pdf import to_pdf


def appeal(folder: Path | str, student: str, out: Path | str, *, engine: str = "typst") -> None:
    """For each sitting: the marks, every raw answer and crop, the decisions, and the paper. Nothing of anyone else."""
    with Record(folder) as record:
        every_seat = seats(record)
        seat_of(every_seat, student)
        own = [seat for seat in every_seat if seat.student.id == student]
        if not all(is_released(record, seat) for seat in own):
            require_same_keys(record)
        grader, history = Grader(record), decisions.history(record)
        sources: list[Path | BytesIO] = []
        for seat in own:
            result = grader.grade(seat)
            if result.status == "absent" and not is_released(record, seat) and seat.sitting > 1:
                continue  # a resit that is still to come
            paper = papers.paper(record, result.paper)
            decided = [
                d
                for d in history
                if d.kind != "erasure" and (d.student, d.sitting) in (("", 0), (student, seat.sitting))
            ]
            sources.append(
                BytesIO(
                    to_pdf(
                        appeal_document(record.exam, paper, result, raw_answers(record, seat), decided),
                        engine,
                    )
                )
            )
            as_issued = paper_path(record.folder, paper)
            if as_issued.exists() and paper.student in (None, seat.student):
                sources.append(as_issued)
            else:  # a swapped paper bears a classmate's name
                sources.append(
                    BytesIO(to_pdf(paper_document(record.exam, replace(paper, student=seat.student)), engine))
                )
        join_pdfs(sources, Path(out))
