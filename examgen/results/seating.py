"""Who sat which paper."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from examgen.exam.student import Student
from examgen.record.entries import Entry
from examgen.record.papers import Issued, is_from_bank


class Seat(NamedTuple):
    """One student at one sitting. A spare that has answers but no student goes by its code."""

    student: Student
    sitting: int
    paper: str
    """The code of the paper that they sat. An attempt in an LMS has one of its own."""
    has_paper: bool = True
    """Whether answers that bear only the paper's code are theirs, and not a classmate's who is said to have sat it."""

    @property
    def place(self) -> tuple[str, int]:
        return self.student.id, self.sitting

    @property
    def is_unclaimed(self) -> bool:
        return self.student.id == self.paper


def seats_of(
    roster: Mapping[str, Student],
    papers: Mapping[str, Issued],
    claims: Sequence[Entry],
    answered: Collection[str],
) -> list[Seat]:
    """List every student's sittings, in the roster's order. `answered` are the codes that have answers of their own."""
    sat = {(head.owner, head.sitting): head.code for head in papers.values() if head.owner is not None}
    for claim in sorted(claims, key=lambda claim: claim.kind == "seating"):  # the teacher has the last word
        place = claim.holder, claim.sitting
        if not (is_from_bank(claim.paper) and place in sat):
            sat[place] = claim.paper
    # A paper's owner sat it only if no one else is said to have.
    sitter: dict[str, tuple[str, int]] = {}
    for place, code in sat.items():
        if code not in sitter or (code in papers and papers[code].owner == sitter[code][0]):
            sitter[code] = place
    position = {id: index for index, id in enumerate(roster)}
    seats = [
        Seat(roster[id], sitting, code, sitter[code] == (id, sitting))
        for (id, sitting), code in sorted(sat.items(), key=lambda item: (position[item[0][0]], item[0][1]))
    ]
    return seats + [spare_seat(code) for code in papers if code in answered and code not in sitter]


def spare_seat(code: str) -> Seat:
    return Seat(Student(code), 1, code)
