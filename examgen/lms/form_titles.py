"""The titles of a form's questions, tagged so that its export can be graded. They hold no student's numbers."""

from pathlib import Path

from examgen.exam.exam import Exam
from examgen.files import whole_file
from examgen.lms.bank_question import lms_text
from examgen.lms.html import xml_text


def write_form_titles(path: Path, exam: Exam) -> None:
    titles = [
        f"[ID] {lms_text(exam, 'form id', exam.settings.anonymous)}",
        f"[Paper] {lms_text(exam, 'form paper')}",
    ]
    for problem in exam.problems:
        for part in (part for part in problem.parts if not part.kind.by_hand):
            name = lms_text(exam, "form part", problem.number, part.letter)
            # Where papers differ in the question at a number, only the paper can say how to answer.
            section, size = ("form any", ()) if problem.pool else (f"form {part.kind}", part.shape)
            titles.append(f"[Q{part.id}] {name} {lms_text(exam, section, *size)}")
    with whole_file(path) as scratch:
        scratch.write_text("".join(f"{xml_text(title)}\n" for title in titles), encoding="utf-8")
