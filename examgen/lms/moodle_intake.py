"""Takes Moodle's attempts into the record, each with the variants that it drew."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, islice, repeat

from examgen.errors import ExamgenError, naming
from examgen.exam.student import Student
from examgen.intake.placing import Intake, Loaded, Placed
from examgen.lms.bank_question import lms_text
from examgen.lms.gaps import answer_from, gap_count
from examgen.lms.html import xml_text
from examgen.record import bank, papers
from examgen.record.bank import Banked
from examgen.record.connection import timestamp
from examgen.results.attempts import UNSURE
from examgen.results.identity import Directory, Stray
from examgen.tables.moodle_responses import MoodleAttempt, split_gaps
from examgen.tables.sheets import SheetRow


class MoodleIntake:
    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self.record = intake.record
        self.find = cache(partial(bank.find, self.record))
        self.none = xml_text(lms_text(self.record.exam, "empty set"))
        self.own_papers = {head.owner: head.code for head in intake.papers.values()}
        self.directory = Directory(papers.students(self.record).values(), real=True)
        self.damaged: list[str] = []
        self.has_essays = False

    def load(self, attempts: Sequence[MoodleAttempt], loaded: Loaded) -> None:
        """Add the finished attempts to what a file holds."""
        if not any(self.find(papers.BANK + code) for attempt in attempts for code, _ in attempt.questions):
            raise ExamgenError(
                f"{attempts[0].place}: [{papers.BANK}{attempts[0].questions[0][0]}] was not exported from "
                f"{self.record.folder}, nor was any other question. Name the folder that the bank came from."
            )
        not_asked: set[int] = set()
        for attempt in (attempt for attempt in attempts if attempt.finished):
            who = next(iter(attempt.identities), attempt.name)
            try:
                drawn, answers = self._read(attempt)
                student = self._identify(attempt)
            except Stray as stray:
                row = SheetRow(who, "", dict(attempt.questions), attempt.place, name=attempt.name)
                self.intake.keep_stray(loaded, row, str(stray))
                continue
            not_asked |= {problem.number for problem in self.record.exam.problems} - drawn.keys()
            paper = bank.paper_of_attempt(self.record, drawn, self.own_papers.get(student))
            time = timestamp(attempt.time) if attempt.time else ""
            loaded.rows.append(
                Placed(
                    student,
                    self.intake.sittings_of(student),
                    paper,
                    time,
                    answers,
                    attempt.place,
                    is_whole=attempt.is_whole,
                )
            )
            loaded.matched.setdefault(who, []).append(dict(attempt.questions))
        unfinished = [attempt.place for attempt in attempts if not attempt.finished]
        loaded.notes.extend(naming("Not finished in Moodle, so not marked", unfinished))
        loaded.notes.extend(
            naming(
                "Problems that the quiz did not ask, which await review", list(map(str, sorted(not_asked)))
            )
        )
        loaded.notes.extend(self._damage_notes(attempts[0].is_whole))

    def _damage_notes(self, is_whole: bool) -> list[str]:
        notes = naming("Responses that do not fit their question's boxes, and await review", self.damaged)
        if not is_whole and (self.damaged or self.has_essays):
            notes.append(
                "Moodle drops what a student typed after a '<' from this kind of download, in essays too. "
                "Its HTML download has the whole text: grade that file, and it takes precedence."
            )
        return notes

    def _identify(self, attempt: MoodleAttempt) -> str:
        names = attempt.identities
        if not names:
            raise Stray("it shows no ID number, username or email address.")
        is_new = not any(self.directory.matches(name) or self.intake.is_erased(name) for name in names)
        if is_new and not self.intake.has_roster and not self.record.exam.settings.anonymous:
            student = Student(names[0], attempt.name, {"Email address": attempt.email})
            self.intake.enrol(student)
            self.directory.add(student)
        return self.directory.identify(*names)

    def _read(self, attempt: MoodleAttempt) -> tuple[dict[int, Banked], dict[str, str]]:
        """Give an attempt's variants by problem, and its answers by part."""
        drawn: dict[int, Banked] = {}
        answers: dict[str, str] = {}
        for code, response in attempt.questions:
            banked = self.find(papers.BANK + code)
            if banked is None:
                raise Stray(f"the question [{papers.BANK}{code}] is not in this exam's bank.")
            if drawn.setdefault(banked.problem.number, banked) is not banked:
                raise Stray(
                    f"it has two variants of problem {banked.problem.number}. "
                    "The quiz should draw one random question from each category."
                )
            answers |= self._answers(attempt, banked, response)
        return drawn, answers

    def _answers(self, attempt: MoodleAttempt, banked: Banked, response: str) -> dict[str, str]:
        gapped = [
            (part, banked.variant.keys[part.name]) for part in banked.problem.parts if not part.kind.by_hand
        ]
        if not gapped:
            self.has_essays |= response not in ("", "-")
            return {banked.problem.parts[0].id: "" if response == "-" else response}
        expected = sum(gap_count(key) for _, key in gapped)
        gaps = split_gaps(response) or [""] * expected
        remaining = chain(gaps, repeat(""))
        answers = {
            part.id: answer_from(part, key, list(islice(remaining, gap_count(key))), self.none)
            for part, key in gapped
        }
        if len(gaps) == expected:
            return answers
        # A cut looks like a question whose boxes were edited, where even the first ones may be out of step.
        self.damaged.append(f"{attempt.place}, problem {banked.problem.number}")
        lost = xml_text(lms_text(self.record.exam, "no such box" if attempt.is_whole else "cut short"))
        return {part: f"{UNSURE} {text or lost}" for part, text in answers.items()}
