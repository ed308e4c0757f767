"""What is stored but does not count. Every `grade`, `release` and teacher's page lists it until it is settled."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from examgen.errors import naming
from examgen.results.ledger import Ledger
from examgen.results.result import Result, Uncounted


class Unsettled(NamedTuple):
    strays: list[str]
    """Why each unmatched row is no one's."""
    sittings: dict[Uncounted, list[tuple[str, int]]]
    """Each as its student and its number."""


def unsettled(ledger: Ledger, uncounted: Mapping[tuple[str, int], Sequence[Uncounted]]) -> Unsettled:
    """Gather the unmatched rows, and the sittings with something that does not count."""
    # Each download of a report brings its unmatched rows again.
    strays = {(e.value["who"], *e.value["answers"].items()): e.value["cause"] for e in ledger.strays}
    sittings = {why: [place for place, own in uncounted.items() if why in own] for why in get_args(Uncounted)}
    return Unsettled(list(strays.values()), {why: found for why, found in sittings.items() if found})


def unsettled_notes(ledger: Ledger, results: Sequence[Result]) -> list[str]:
    """Say it in lines for the terminal, each with the command that settles it."""
    strays, sittings = unsettled(ledger, {(r.student.id, r.sitting): r.uncounted for r in results})
    folder = ledger.record.folder
    texts: dict[Uncounted, str] = {
        "away": "Said to be absent or excused, so their answers do not count "
        f"(if they sat: examgen attendance {folder} present ID)",
        "after-release": "Answers came after the release; `examgen release` marks them",
        "since-release": "Answers or their lateness have changed since the release, and the released marks stand "
        f"(to mark them again: examgen release {folder} --regrade REASON [--only ID]; or undo the change)",
        "other-attempts": f"Several attempts, of which the {ledger.exam.settings.submission} counts",
        "lapsed": "Answers that you corrected have been taken back, so the corrections do not count "
        f"(enter them again, or undo them: examgen history {folder} ID)",
        "unclaimed": f"No student is named for these papers (examgen assign {folder} ID CODE)",
    }
    notes = [f"Not marked: {cause}" for cause in strays]
    if strays:
        notes.append(
            "Mend those rows and grade the file again. If it is the wrong file, or a newer one has them right, "
            "take it back with `examgen withdraw`."
        )
    for why, found in sittings.items():
        notes += naming(texts[why], [student for student, _ in found], len(found))
    return notes
