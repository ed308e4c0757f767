"""Practice sets that need no exam file. The types, the count, the level and the seed say all that is in one."""

import secrets
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, get_args

from examgen import problems
from examgen.authoring.contract import Difficulty
from examgen.authoring.drawing import stream
from examgen.authoring.keys import Variant
from examgen.concepts.options import ConceptOptions
from examgen.errors import ExamgenError, suggestion
from examgen.exam.concept_banks import with_concept_banks
from examgen.exam.exam import Exam
from examgen.exam.exam_file import read_bank
from examgen.exam.issuing import Taken, draw_distinct
from examgen.exam.peers import with_default_points
from examgen.exam.problem import ExamProblem
from examgen.exam.settings import MOST_PROBLEMS, Settings
from examgen.marking.marker import mark_problem
from examgen.marking.marks import Mark
from examgen.pages.graded.explanation import Explained, explain
from examgen.validation import validated

LEVELS: tuple[Difficulty, ...] = get_args(Difficulty)
USUAL_COUNT = 6
PRACTICE = "practice"
"""The first word of every practice stream. No paper's starts with it, whatever the seed."""


def new_seed() -> str:
    return str(100_000 + secrets.randbelow(900_000))


def check_types(types: Sequence[str]) -> None:
    if problems.FIXED in types:
        raise ExamgenError("A fixed question has no variants to practise. `examgen list` shows the types.")
    for name in types:
        if is_bank(name):
            _questions_in(name)
        elif concepts := concepts_in(name):
            validated(ConceptOptions, {"topics": concepts["topics"]}, name)
        else:
            tasks_in(name)


def is_bank(name: str) -> bool:
    """Say whether a topic is a file of the teacher's own questions, and not a type."""
    return Path(name).suffix.lower() in (".toml", ".gift", ".txt", ".xml")


def concepts_in(name: str) -> dict[str, Any] | None:
    """Give the table that `concepts` or `concepts:svm,kernels` stands for."""
    type, _, topics = name.partition(":")
    return (
        {"type": type, "topics": topics.split(",") if topics else []} if type == problems.CONCEPTS else None
    )


def tasks_in(name: str) -> list[dict[str, Any]]:
    """Give the tables that a type stands for, one for each of its tasks. `gradient:unit` names one task."""
    type, _, chosen = name.partition(":")
    if type not in problems.built_in():
        type, chosen = name, ""
    tasks = problems.load(type, Path().resolve()).options.tasks()
    if chosen and chosen not in tasks:
        listed = f"Its tasks: {', '.join(tasks)}." if tasks else "It asks only one."
        raise ExamgenError(f"{type} has no task {chosen!r}.{suggestion(chosen, tasks)} {listed}")
    return [{"type": type, "task": task} for task in ([chosen] if chosen else tasks)] or [{"type": type}]


def _questions_in(bank: str) -> list[dict[str, Any]]:
    path = Path(bank).resolve()
    questions = _read_questions(path, path.stat().st_mtime_ns if path.exists() else 0)
    if not questions:
        raise ExamgenError(f"{bank} has no question that can be practised.")
    return questions


@lru_cache(maxsize=64)
def _read_questions(path: Path, changed: int) -> list[dict[str, Any]]:
    """Read a bank once, until it is `changed`."""
    bank = read_bank(path)
    return bank.questions + bank.calculated


@dataclass(frozen=True)
class PracticeSet:
    types: tuple[str, ...]
    count: int
    seed: str
    difficulty: str | None = None
    """None runs from easy to hard."""
    language: str = "en"

    @property
    def command(self) -> str:
        """The command that makes this set again."""
        words = ["examgen", "practice", *self.types, "-n", str(self.count), "--seed", self.seed]
        if self.difficulty:
            words += ["--difficulty", self.difficulty]
        if self.language != "en":
            words += ["--language", self.language]
        return shlex.join(words)

    @cached_property
    def exam(self) -> Exam:
        entries = [self._entry(index) for index in range(self.count)]
        values: dict[str, Any] = {"problem": entries, "seed": self.seed, "language": self.language}
        values["conclusions_need_working"] = False
        settings = validated(Settings, values, PRACTICE)
        # An exam with the same seed would otherwise have the same claims.
        apart = with_concept_banks(settings.model_copy(update={"seed": f"{PRACTICE} {self.seed}"}), None)
        return Exam(settings.model_copy(update={"banks": apart.banks}), source=PRACTICE)

    def _entry(self, index: int) -> dict[str, Any]:
        turn, topic = divmod(index, len(self.types))
        name = self.types[topic]

        def in_turn(tables: list[dict[str, Any]]) -> dict[str, Any]:
            return stream(PRACTICE, self.seed, topic).sample(tables, len(tables))[turn % len(tables)]

        if not is_bank(name):
            level = LEVELS[(2 * index + 1) * len(LEVELS) // (2 * self.count)]
            return (concepts_in(name) or in_turn(tasks_in(name))) | {"difficulty": self.difficulty or level}
        question = in_turn(_questions_in(name))
        if question.get("type") == problems.CALCULATED:
            return {**question, "section": ""}
        return with_default_points({"shuffle": True, **question, "type": problems.FIXED})

    @cached_property
    def drawn(self) -> list[tuple[ExamProblem, Variant]]:
        taken = Taken()
        return [(p, draw_distinct(self.exam, p, (PRACTICE,), taken)) for p in self.exam.problems]

    def mark(self, answers: Mapping[str, str]) -> list[Mark]:
        """Mark typed texts, which are by part id, such as `2b`. A part that is left out is blank."""
        from examgen.tables.headers import part_id

        typed = dict.fromkeys(self.exam.parts, "")
        for name, text in answers.items():
            if (id := part_id(name, typed)) is None:
                raise ExamgenError(f"This practice set has no part {name!r}.{suggestion(name, typed)}")
            typed[id] = text
        return [mark for pair in self.drawn for mark in mark_problem(self.exam, *pair, typed, practice=True)]

    def explain(self, marks: Sequence[Mark]) -> list[Explained]:
        return list(explain(self.exam, [variant for _, variant in self.drawn], marks))

    def read_answers(self, path: Path | str) -> list[tuple[str, dict[str, str]]]:
        """List who typed what, from any sheet that `examgen grade` reads."""
        from examgen.tables.sheets import read_sheet

        return [
            (row.student, row.answers) for row in read_sheet(Path(path), list(self.exam.parts)).submissions
        ]

    def write_blank_sheet(self, path: Path | str) -> None:
        from examgen.tables.writer import write_blank_sheet

        if Path(path).suffix.lower() != ".xlsx" or Path(path).exists():
            raise ExamgenError(f"{path}: name a new .xlsx file, so that no typed answers are overwritten.")
        write_blank_sheet(Path(path), [["part", "answer"], *([id, ""] for id in self.exam.parts)])

    def write(self, path: Path | str, engine: str = "typst") -> None:
        """Write the booklet: problems, short answers, worked solutions."""
        from examgen.practice_sets.booklet import write_booklet
        from examgen.typeset.model import Styled

        write_booklet(self.exam, self.drawn, [Styled("code", [self.command])], Path(path), engine)


def practice(
    types: str | Sequence[str] = (),
    count: int | None = None,
    out: Path | str | None = None,
    *,
    seed: str | int | None = None,
    difficulty: str | None = None,
    language: str = "en",
    engine: str = "typst",
) -> PracticeSet:
    """Draw `count` problems that take the types in turn, or a mix of all. `out` is a PDF for the booklet."""
    types = [types] if isinstance(types, str) else types
    seed = new_seed() if seed in (None, "") else str(seed)
    if count is None:
        count = max(USUAL_COUNT, len(types))
        if types and all(map(is_bank, types)):
            count = min(count, len(types) * min(len(_questions_in(name)) for name in types))
    if not 0 < count <= MOST_PROBLEMS:
        raise ExamgenError(f"A practice set has 1 to {MOST_PROBLEMS} problems, not {count}.")
    check_types(types)
    if not types:
        types = problems.built_in()
        stream(PRACTICE, seed).shuffle(types)
    chosen = PracticeSet(tuple(types[:count]), count, seed, difficulty, language)
    if out:
        chosen.write(out, engine)
    return chosen
