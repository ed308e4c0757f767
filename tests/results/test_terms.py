"""Random terms, run through the API and through the model, must give the same scores at every step.

For other terms, and more: EXAMGEN_TERMS=1000 EXAMGEN_TERMS_SEED=7 pytest tests/results/test_terms.py
"""

import copy
import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import examgen
from examgen.exam.student import Student
from examgen.record import entries, integrity
from examgen.record.connection import Record
from examgen.results import online
from examgen.results.decisions import Stale
from examgen.results.ledger import Ledger
from examgen.results.result import counted
from tests.results.term_model import POINTS, Refused, Term
from tests.school import School, number_questions

STUDENTS = ("s1", "s2", "s3")
RULES = ("latest", "first", "best")
picks = st.integers(0, 5)
names = st.sampled_from(["a.csv", "b.csv", "c.csv"])
parts = st.sampled_from(list(POINTS))
# For each part: right, wrong or empty.
cells = st.sampled_from(
    [
        {part: text for part, text in zip(POINTS, (a, b, c), strict=True) if text}
        for a in ("2", "", "7")
        for b in ("3", "", "7")
        for c in ("5", "", "7")
        if a or b or c
    ]
)


class Terms(RuleBasedStateMachine):
    @initialize(submission=st.sampled_from(RULES), row=cells)
    def start(self, submission, row):
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree(submission, "out")
        self.model, self.record = Term(STUDENTS, submission), Record("out")
        self.codes = {seat.place: seat.paper for seat in Ledger(self.record).seats}
        self.sights, self.undoable = [], None
        self.load("a.csv", {("s1", 1): row})

    def teardown(self):
        if hasattr(self, "record"):
            self.record.close()

    def seat(self, pick):
        return sorted(self.model.seats)[pick % len(self.model.seats)]

    def marked_seat(self, pick):
        marked = [seat for seat in sorted(self.model.seats) if self.model.score(seat) is not None]
        return marked[pick % len(marked)]

    def has_sheets(self):
        return any(rows and name.endswith(".csv") for name, rows in self.model.files.items())

    def has_marks(self):
        return any(self.model.score(seat) is not None for seat in self.model.seats)

    def both(self, in_model, in_examgen):
        """Do one action in both, or have both refuse it."""
        before, last = copy.deepcopy(self.model), entries.last_action(self.record)
        try:
            in_model()
        except Refused:
            with pytest.raises(examgen.ExamgenError):
                in_examgen()
            assert entries.last_action(self.record) == last
            return
        in_examgen()
        if entries.last_action(self.record) > last:
            self.undoable = before

    def load(self, name, rows, replaces=()):
        table = [
            {"student": seat[0], "paper": self.codes[seat], **dict.fromkeys(POINTS, ""), **c}
            for seat, c in rows.items()
        ]
        School().table(name, table)
        self.both(
            lambda: self.model.load(name, rows, replaces),
            lambda: examgen.grade("out", [name], replaces=replaces, pdf=False),
        )

    @rule(
        name=names,
        rows=st.dictionaries(picks, cells, min_size=1, max_size=3),
        replaces=st.lists(names, max_size=1),
    )
    def load_sheet(self, name, rows, replaces):
        self.load(name, {self.seat(pick): row for pick, row in rows.items()}, replaces)

    def sheet(self, pick):
        held = [(name, rows) for name, rows in self.model.files.items() if rows and name.endswith(".csv")]
        return held[pick % len(held)]

    @precondition(has_sheets)
    @rule(sheet=picks, pick=picks, row=cells)
    def edit_sheet(self, sheet, pick, row):
        name, rows = self.sheet(sheet)
        self.load(name, rows | {self.seat(pick): row})

    @precondition(has_sheets)
    @rule(sheet=picks, name=names, replacing=st.booleans())
    def rename_sheet(self, sheet, name, replacing):
        old, rows = self.sheet(sheet)
        self.load(name, rows, [old] if replacing else [])

    @precondition(has_sheets)
    @rule(sheet=picks)
    def withdraw_sheet(self, sheet):
        name, _ = self.sheet(sheet)
        self.both(lambda: self.model.files.pop(name), lambda: examgen.withdraw("out", name))

    @rule(pick=picks, row=cells)
    def save_in_the_browser(self, pick, row):
        place, ledger = self.seat(pick), Ledger(self.record)
        seat = ledger.seat(*place)
        dossier = ledger.dossier(seat)
        # A page sends the boxes that differ from what it showed.
        typed = {
            part: text
            for part, text in row.items()
            if text != online.shown_answers(dossier, place[0]).get(part)
        }
        if typed:
            self.both(
                lambda: self.model.saves.update({place: self.model.saves.get(place, {}) | typed}),
                lambda: entries.append(
                    self.record, [online.saving(dossier, online.Desk(place[0], seat), typed)]
                ),
            )

    @rule(pick=picks, row=cells)
    def scan(self, pick, row):
        seat = self.seat(pick)
        entry = entries.Entry(
            "scan", self.codes[seat], seat[1], value={"answers": row, "sheets": []}, source="scan"
        )
        self.both(
            lambda: self.model.scans.update({seat: self.model.scans.get(seat, {}) | row}),
            lambda: entries.append(self.record, [entry]),
        )

    @precondition(has_marks)
    @rule(pick=picks, part=parts)
    def a_marker_opens_an_answer(self, pick, part):
        seat, ledger = self.marked_seat(pick), Ledger(self.record)
        self.sights += [
            (seat, part, self.sight(seat, part), ledger.result(ledger.seat(*seat)).version(part))
        ] * 2

    def sight(self, seat, part):
        return self.model.shown(seat, part), self.model.override_ids.get((seat, part))

    @precondition(lambda self: self.sights)
    @rule(points=st.sampled_from([0, 0.5, 2]))
    def that_marker_gives_points(self, points):
        seat, part, sight, version = self.sights.pop(0)
        if seat not in self.model.seats or self.model.score(seat) is None:
            return
        action = entries.last_action(self.record) + 1
        override = examgen.Override(seat[0], part, points, f"Reason {action}.", seat[1], version=version)
        if sight != self.sight(seat, part):
            with pytest.raises(Stale):
                examgen.override("out", [override])
            return

        def give():
            self.model.overrides[seat, part] = points, sight[0]
            self.model.override_ids[seat, part] = action

        self.both(give, lambda: examgen.override("out", [override]))

    @precondition(has_marks)
    @rule(pick=picks, part=parts, is_right=st.booleans())
    def correct_a_reading(self, pick, part, is_right):
        seat, text = self.marked_seat(pick), str(POINTS[part]) if is_right else "8"
        if over := self.model.counting(seat).get(part):
            self.both(
                lambda: self.model.readings.append((seat, part, over, text)),
                lambda: examgen.enter_answers("out", seat[0], {part: text}, seat[1]),
            )

    @rule(part=parts)
    def drop_or_restore(self, part):
        ruling = None if part in self.model.dropped else "dropped"
        self.both(
            lambda: self.model.dropped.symmetric_difference_update([part]),
            lambda: examgen.rule("out", part, ruling, "Misprint."),
        )

    @rule(regrade=st.booleans())
    def release(self, regrade):
        reason = "Agreed." if regrade else ""
        self.both(lambda: self.model.release(regrade), lambda: examgen.release("out", regrade_for=reason))

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        examgen.undo("out", entries.last_action(self.record))
        self.model, self.undoable = self.undoable, self.model

    @precondition(lambda self: len(self.model.seats) == len(STUDENTS))
    @rule(pick=picks)
    def issue_a_resit(self, pick):
        student, sitting = self.seat(pick)
        if sitting == 1 and (student, 2) not in self.model.seats:
            examgen.generate(f"{self.model.rule}.toml", [Student(student)], "out", resit=True, pdf=False)
            self.model.seats.add((student, 2))
            self.codes |= {seat.place: seat.paper for seat in Ledger(self.record).seats}
            self.undoable = None

    @precondition(lambda self: len(self.model.final_scores()) == len(STUDENTS) and self.has_marks())
    @rule(pick=picks)
    def erase(self, pick):
        student, _ = self.seat(pick)
        examgen.erase("out", student)
        self.model.erase(student)
        self.undoable = None

    @invariant()
    def scores_agree(self):
        ledger = Ledger(self.record)
        results = list(map(ledger.result, ledger.seats))
        assert {(r.student.id, r.sitting): r.score for r in results} == {
            s: self.model.score(s) for s in self.model.seats
        }
        assert {r.student.id: r.score for r in counted(ledger.exam, results)} == self.model.final_scores()


def test_terms_follow_the_model(school, monkeypatch):
    school.roster(STUDENTS)
    for submission in RULES:
        school.exam(number_questions(*POINTS.values()), f'submission = "{submission}"', f"{submission}.toml")
        school.run(f"generate {submission}.toml --roster roster.csv -o {submission} --no-pdf")
        Path(submission, "answers.xlsx").unlink()
    # Writing spreadsheets would take most of the time, and other tests cover it.
    for writer in (
        "api.grading.write_tables",
        "api.setting.write_answer_sheet",
        "output.erasing.write_answer_sheet",
    ):
        monkeypatch.setattr(f"examgen.{writer}", lambda *_: [])
    # No rule changes the exam or the solvers, so they need not be read again for each action.
    exams = {}
    for submission in RULES:
        with Record(submission) as record:
            exams[submission] = record.exam
    monkeypatch.setattr(Record, "revised", lambda _, settings, *__: exams[settings.submission])
    monkeypatch.setattr(integrity, "_fingerprint", cache(integrity._fingerprint))
    chosen = settings(
        max_examples=int(os.environ.get("EXAMGEN_TERMS", 60)),
        stateful_step_count=15,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(int(os.environ.get("EXAMGEN_TERMS_SEED", 0)))(Terms), settings=chosen)
