"""From one seat's entries to its result. Nothing here reads or writes the record."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from examgen.authoring.keys import Variant
from examgen.exam.exam import Exam
from examgen.marking.marks import Mark
from examgen.record.entries import ANSWERS, SCAN, WEB, Entry, EntryKind
from examgen.record.page_images import pages_in
from examgen.record.papers import is_from_bank
from examgen.results.attempts import Attempt, Cells, attempts_of, candidates, filled
from examgen.results.decided import Decided, Keys
from examgen.results.marked_attempts import FairCopy, MarkedAttempt, amended, marks_of, without_doubt
from examgen.results.result import Result, Uncounted
from examgen.results.seating import Seat

HANDED_BACK: tuple[EntryKind, ...] = ("scan", "pin", "relook", "reply")
"""What feedback shows besides the marks."""


class Remembered(NamedTuple):
    """A seat's automatic marks at an earlier time, under the same rules, and the corrections then in force."""

    marked_attempts: Sequence[MarkedAttempt]
    keys: Keys


class Dossier(Decided):
    """One seat's attempts, their marks and its result."""

    def __init__(
        self, exam: Exam, seat: Seat, entries: Sequence[Entry], variants: Callable[[str], Sequence[Variant]]
    ) -> None:
        super().__init__(exam, entries, variants)
        self.seat = seat
        self.remembered = Remembered((), {})

    def after(self, later: Sequence[Entry]) -> "Dossier":
        """Give the dossier as it would be with these further entries."""
        return Dossier(self.exam, self.seat, [*self.entries, *later], self.variants)

    # Which answers count

    @cached_property
    def attempts(self) -> list[Attempt]:
        return attempts_of(self.entries, self.seat.paper, self.exam.settings)

    @property
    def has_written(self) -> bool:
        return not all(attempt.is_empty for attempt in self.attempts)

    @property
    def _has_pages(self) -> bool:
        """Whether there are pictures of pages, on which a person may find work. Format 1 kept none."""
        return any(page.layout or not page.number for page in pages_in(self.entries))

    @cached_property
    def candidates(self) -> list[Attempt]:
        """The attempts that may count; a blank one if only empty ones were handed in."""
        rule = self.exam.settings.submission
        if rule == "first" and self.last("reopen") and any(WEB in a.sources for a in self.attempts):
            rule = "latest"  # the teacher asked for the changes
        # What is on a page that no scan has shown is missing, even if the other pages are blank.
        blank = [
            a if a.sources == {SCAN} else Attempt(a.paper, "", dict.fromkeys(self.exam.parts, ""))
            for a in self.attempts[-1:]
        ]
        return list(
            map(self._without_unseen_writing, candidates(self.attempts, rule, self.penalty_at) or blank)
        )

    def _without_unseen_writing(self, attempt: Attempt) -> Attempt:
        """Leave out the empty hand-marked parts of an exam sat on paper: a person must look for them there."""
        is_online = (
            all(other.sources == {WEB} for other in self.attempts) and not self.exam.settings.online.qr
        )
        unseen = {
            part.id
            for part in self.exam.parts.values()
            if part.kind.by_hand and not attempt.cells.get(part.id)
        }
        if not unseen or is_online or is_from_bank(attempt.paper):
            return attempt
        return replace(
            attempt, cells={part: text for part, text in attempt.cells.items() if part not in unseen}
        )

    # Their marks

    def _unmarked(self) -> list[MarkedAttempt]:
        return [
            MarkedAttempt(
                a.paper, a.time, self.penalty_at(a.time), [], a.cells, self.fair_copy(a.cells, a.paper)
            )
            for a in self.candidates
        ]

    @cached_property
    def marked_today(self) -> list[MarkedAttempt]:
        """The attempts that may count, marked by today's rules, whatever was released."""
        return [a._replace(marks=self._automatic_marks(a.paper, a.fair_copy)) for a in self._unmarked()]

    def _automatic_marks(self, paper: str, fair_copy: FairCopy) -> list[Mark]:
        """Mark only the problems in which something differs from what is remembered."""
        marked_attempts, keys = self.remembered
        known = next((marked for marked in marked_attempts if marked.paper == paper), None)
        if known is None:
            return marks_of(self.exam, [(self.variants(paper), fair_copy)])[0]
        if (known.fair_copy, keys) == (fair_copy, self.keys):
            return known.marks
        return amended(self.exam, self.variants(paper), known, fair_copy, self._rekeyed(keys, paper)).marks

    def penalty_at(self, time: str) -> float:
        """Give the share of the score that work handed in at this time loses."""
        late = self.exam.settings.late
        if not late or not time or self.seat.sitting > 1:
            return 0
        return round(min(self.exam.settings.days_late(datetime.fromisoformat(time)) * late.penalty, 1), 6)

    @property
    def is_released(self) -> bool:
        return self.last("marks") is not None

    @cached_property
    def marked_attempts(self) -> list[MarkedAttempt]:
        """The attempts that may count, with their released marks if there are any, and else with today's."""
        release = self.last("marks")
        if not release:
            return self.marked_today
        return list(map(MarkedAttempt.from_json, self._amendment(release)["scripts"]))

    def _amendment(self, release: Entry) -> dict[str, Any]:
        """Give the released marks as last amended, in their stored form."""
        later = [e.value for e in self.entries if e.kind == "amendment" and e.value["of"] == release.id]
        stored: dict[str, Any] = later[-1] if later else release.value
        return stored

    def releasing(self) -> Entry:
        """Make the entry that freezes today's marks."""
        value = {"keys": self.keys, "scripts": [marked.to_json() for marked in self.marked_today]}
        return Entry("marks", *self.seat.place, value=value)

    def amending(self) -> Entry | None:
        """Make the entry that brings released marks into line with the decisions now in force, if one is needed."""
        release = self.last("marks")
        if not release:
            return None
        fair_copies = [self.fair_copy(marked.cells, marked.paper) for marked in self.marked_attempts]
        if (
            fair_copies == [s.fair_copy for s in self.marked_attempts]
            and self._amendment(release)["keys"] == self.keys
        ):
            return None
        marked_attempts = [
            amended(
                self.exam,
                self.variants(marked.paper),
                marked,
                fair_copy,
                self._rekeyed(release.value["keys"], marked.paper),
            ).to_json()
            for marked, fair_copy in zip(
                map(MarkedAttempt.from_json, release.value["scripts"]), fair_copies, strict=True
            )
        ]
        value = {"of": release.id, "keys": self.keys, "scripts": marked_attempts}
        return Entry("amendment", *self.seat.place, value=value)

    @property
    def came_after_release(self) -> bool:
        """Whether it was released with nothing written, and has answers now."""
        if not self.is_released or any(map(_is_written, self.marked_attempts)):
            return False
        has_answers = any(any(attempt.cells.values()) for attempt in self.attempts)
        return has_answers or (self._has_pages and not self.marked_attempts)

    # The result

    @cached_property
    def counting(self) -> MarkedAttempt | None:
        """The attempt that counts: the best after all decisions, and the earliest of equals."""
        if len(self.marked_attempts) < 2:
            return next(iter(self.marked_attempts), None)
        return max(
            self.marked_attempts,
            key=lambda s: round(
                sum(m.points for m in self._decided(s, self.marked_attempts)) * (1 - self._charged(s)), 6
            ),
        )

    def result(self) -> Result:
        dropped = {part for part, ruling in self._by_part("ruling").items() if ruling.value == "dropped"}
        out_of = round(sum([part.points for part in self.exam.parts.values() if part.id not in dropped]), 6)
        marked, attendance = self.counting, self.last("attendance")
        result = Result(
            self.seat.student,
            self.seat.sitting,
            marked.paper if marked else self.seat.paper,
            "absent",
            out_of,
        )
        result.questions = self._questions(result.paper)
        result.step, result.released = self.exam.settings.round_totals, self.is_released
        if attendance and attendance.value != "present":
            result.status = attendance.value
        elif attendance or marked:
            if not marked:
                blank = [Mark(part, "", "blank") for part in self.exam.parts]
                marked = MarkedAttempt(self.seat.paper, "", 0, blank, {}, FairCopy({}, []))
            result.marks, result.penalty = self._decided(marked, self.marked_attempts), self._charged(marked)
            result.handed_in = marked.handed_in
            is_overridden = "override" in [mark.reason for mark in result.marks]
            # An LMS lists only attempts that were made, so an empty one is no absentee's.
            has_sat = attendance or is_overridden or _is_written(marked) or is_from_bank(marked.paper)
            has_sat = has_sat or (self._has_pages and any(mark.review for mark in result.marks))
            result.status = "marked" if has_sat else "blank"
        result.overrides = {part: entry.id for part, entry in self._by_part("override").items()}
        result.uncounted = self.uncounted()
        result.handed_back = [entry.id for entry in self.entries if entry.kind in HANDED_BACK]
        return result

    def uncounted(self) -> list[Uncounted]:
        """Say why something stored does not count. It marks nothing, unless the best of several attempts counts."""
        attendance, release = self.last("attendance"), self.last("marks")
        is_away = attendance and attendance.value != "present"
        applying: dict[Uncounted, object] = {
            "away": is_away and self.has_written,
            "after-release": self.came_after_release and not is_away,
            "since-release": release and not self.came_after_release and self._differs_from_release(release),
            "other-attempts": not is_away and not release and self._has_other_answers(),
            "lapsed": not is_away and not release and self._has_lapsed_corrections(),
            "unclaimed": self.seat.is_unclaimed and self.has_written,
        }
        return [reason for reason, applies in applying.items() if applies]

    def _differs_from_release(self, release: Entry) -> bool:
        today = [
            (a.paper, self.penalty_at(a.time), answers)
            for a in self.candidates
            if (answers := _as_written(self.fair_copy(a.cells, a.paper).answers))
        ]
        released = [
            (s.paper, s.penalty, answers)
            for s in self.marked_attempts
            if (answers := _as_written(s.fair_copy.answers))
        ]
        has_news = any(entry.kind in ANSWERS and entry.time > release.time for entry in self.entries)
        if released and not has_news:  # format 1 kept only the best of several
            return any(marked not in today for marked in released)
        return today != released

    def _has_lapsed_corrections(self) -> bool:
        """Say whether the teacher gave a part's text, and the part has none now that its source is gone."""
        corrected = {
            part
            for part, reading in self._by_part("reading").items()
            if reading.value["text"] and reading.paper in ("", self.seat.paper)
        }
        if not corrected:
            return False
        copies = (self.fair_copy(a.cells, a.paper) for a in self.candidates)
        return bool(corrected.difference(*(filled(copy.answers) for copy in copies)))

    def _has_other_answers(self) -> bool:
        if len(self.attempts) < 2:
            return False
        cells = (self.counting if len(self.candidates) > 1 and self.counting else self.candidates[0]).cells
        return any(
            text and text != cells.get(part)
            for attempt in self.attempts
            for part, text in attempt.cells.items()
        )


def mark_together(exam: Exam, dossiers: Sequence[Dossier]) -> None:
    """Work out the `marked_today` of several dossiers at once, which is quicker than one by one."""
    due = [(dossier, dossier._unmarked()) for dossier in dossiers]
    marks = iter(marks_of(exam, [(d.variants(a.paper), a.fair_copy) for d, own in due for a in own]))
    for dossier, own in due:
        dossier.marked_today = [attempt._replace(marks=next(marks)) for attempt in own]


def _is_written(marked: MarkedAttempt) -> bool:
    return any(marked.cells.values()) or any(marked.fair_copy.answers.values())


def _as_written(cells: Cells) -> Cells:
    """Give the filled cells, without signs of doubt."""
    return {part: without_doubt(text) for part, text in cells.items() if text}
