"""Takes Moodle's attempts into the record, each with the variants that it drew."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice

from examgen.errors import ExamgenError
from examgen.exam.paper import digest
from examgen.exam.student import Student
from examgen.lms.bank_question import lms_text
from examgen.lms.gaps import answer_from, gap_count
from examgen.lms.html import xml_text
from examgen.record import bank, papers
from examgen.record.bank import Banked
from examgen.record.candidates import unmasked
from examgen.record.connection import timestamp
from examgen.record.submissions import submit
from examgen.results.intake import Intake, Stray, loosely
from examgen.tables.moodle_responses import MoodleAttempt, split_gaps
from examgen.tables.roster import identities
from examgen.tables.sheets import SheetRow

MOST_NAMED = 10


class MoodleIntake:
    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self.record = intake.record
        self.find = cache(partial(bank.find, self.record))
        self.none = xml_text(lms_text(self.record.exam, "empty set"))
        self.own_papers = {head.owner: head.code for head in intake.papers.values()}
        # Moodle knows who a candidate is, and not their number.
        self.known_as: dict[str, set[str]] = {}
        for student in intake.students.values():
            for identity in identities(unmasked(student)):
                self.known_as.setdefault(loosely(identity), set()).add(student.id)

    def take(self, source: str, attempts: Sequence[MoodleAttempt]) -> list[str]:
        """Store the finished attempts that are new, whichever file brought the others. Returns notes."""
        if not any(self.find(papers.BANK + code) for attempt in attempts for code, _ in attempt.questions):
            raise ExamgenError(
                f"{attempts[0].place}: [{papers.BANK}{attempts[0].questions[0][0]}] was not exported from "
                f"{self.record.folder}, nor was any other question. Name the folder that the bank came from."
            )
        query = "SELECT student, digest FROM submissions WHERE paper GLOB ?"
        stored = set(self.record.db.execute(query, (f"{papers.BANK}*",)))
        counts: Counter[str] = Counter()
        not_asked: set[int] = set()
        for attempt in (attempt for attempt in attempts if attempt.finished):
            who = next(iter(attempt.identities), attempt.name)
            row = SheetRow(who, "", dict(attempt.questions), attempt.place)
            self.intake.settle_stray(row)
            try:
                drawn, answers = self._read(attempt)
                student = self._identify(attempt)
            except Stray as stray:
                self.intake.keep_stray(source, row, str(stray))
                continue
            counts[student] += 1
            not_asked |= {problem.number for problem in self.record.exam.problems} - drawn.keys()
            content = digest((sorted(attempt.questions), attempt.time and timestamp(attempt.time)))
            if (student, content) not in stored:
                submit(
                    self.record,
                    answers,
                    student=student,
                    sitting=self.intake.latest_sitting.get(student, 1),
                    paper=bank.paper_of_attempt(self.record, drawn, self.own_papers.get(student)),
                    source=source,
                    digest=content,
                    time=timestamp(attempt.time),
                    stamped=attempt.time is not None,
                )
        rule = self.record.exam.settings.submission
        lists = {
            "Not finished in Moodle, so not marked": [a.place for a in attempts if not a.finished],
            f"Several attempts, of which the {rule} counts": [
                id for id, count in counts.items() if count > 1
            ],
            "Problems that the quiz did not ask, which await review": list(map(str, sorted(not_asked))),
        }
        return [
            f"{text}: {'; '.join(items[:MOST_NAMED])}{f' ({len(items)} in all)' * (len(items) > MOST_NAMED)}."
            for text, items in lists.items()
            if items
        ]

    def _identify(self, attempt: MoodleAttempt) -> str:
        if not attempt.identities:
            raise Stray("it shows no ID number, username or email address.")
        known = [self.known_as[key] for key in map(loosely, attempt.identities) if key in self.known_as]
        if not known and not self.intake.latest_sitting and not self.record.exam.settings.anonymous:
            # An exam of unnamed papers has no roster; the report says who sat.
            student = Student(attempt.identities[0], attempt.name, {"Email address": attempt.email})
            papers.enrol(self.record, [student])
            known = [self.known_as.setdefault(loosely(student.id), {student.id})]
        if not known:
            raise Stray(f"unknown student {' / '.join(attempt.identities)}. Add them to the roster.")
        if len(matches := set.intersection(*known)) != 1:
            raise Stray(f"it could be {' or '.join(sorted(set.union(*known))[:3])}.")
        return matches.pop()

    def _read(self, attempt: MoodleAttempt) -> tuple[dict[int, Banked], dict[str, str]]:
        """The variants by problem, and the answers by part."""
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
            answers |= self._answers(banked, response)
        return drawn, answers

    def _answers(self, banked: Banked, response: str) -> dict[str, str]:
        gapped = [
            (part, banked.variant.keys[part.name]) for part in banked.problem.parts if part.kind != "manual"
        ]
        if not gapped:
            return {banked.problem.parts[0].id: "" if response == "-" else response}
        expected = sum(gap_count(key) for _, key in gapped)
        gaps = split_gaps(response) or [""] * expected
        if len(gaps) != expected:
            raise Stray(
                f"the response to [{banked.code}] has {len(gaps)} gaps, and the question as exported {expected}."
            )
        remaining = iter(gaps)
        return {
            part.id: answer_from(part, key, list(islice(remaining, gap_count(key))), self.none)
            for part, key in gapped
        }
