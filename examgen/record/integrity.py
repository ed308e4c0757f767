"""Guards what has been issued against a changed exam file and against changed code."""

import hashlib
import math
from pathlib import Path
from typing import Any

import solvers
from examgen import problems
from examgen.authoring.keys import Key
from examgen.authoring.rounding import UNDEFINED
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.pools import POOL
from examgen.exam.settings import ProblemSettings, Settings
from examgen.record.connection import Record
from examgen.record.papers import restored
from examgen.workers import in_workers
from solvers.values import floats_of, same_shape

VARIANTS_WORTH_WORKERS = 4000
WORDING = ("title", "text", "solution")
"""Of a calculated question, with the prompts in `ask`."""


def questions(settings: Settings) -> dict[str, Any]:
    """Gather all in an exam file that decides what students are asked, but for the teacher's own keys."""
    found: dict[str, Any] = {
        "the seed": settings.seed,
        "the language": settings.language,
        "`versions`": settings.versions,
        "`anonymous`": settings.anonymous,
        "the number of problems": len(settings.problem),
    }
    for number, entry in enumerate(settings.problem, 1):
        found[f"the type of problem {number}"] = entry.type
        found[f"the options of problem {number}"] = sorted(_options(entry).items())
        found[f"the data of problem {number}"] = entry.given
        found[f"the parts of problem {number}"] = sorted(entry.parts or ()), bool(entry.working)
    return found


def _options(entry: ProblemSettings) -> dict[str, Any]:
    options = {"difficulty": "standard", **(entry.model_extra or {}), **entry.own_options}
    if entry.type in (problems.FIXED, POOL):
        return {"from": options.get("from")}
    if isinstance(options.get("question"), list):
        options["question"] = len(options["question"])
    if entry.type == problems.CALCULATED:
        options = {name: value for name, value in options.items() if name not in WORDING}
        options["ask"] = list(options["ask"]) if isinstance(options.get("ask"), dict) else options.get("ask")
    return options


def require_same_questions(record: Record, settings: Settings, source: str) -> None:
    issued = questions(record.settings)
    for subject, value in questions(settings).items():
        if value != issued.get(subject):
            raise ExamgenError(
                f"{source} changes {subject}, but {record.folder} holds papers that were issued before. "
                "Use `examgen preview` while drafting, another folder, or `generate --replace`, "
                "which keeps the old record beside the new."
            )


def require_same_keys(record: Record, jobs: int | None = None) -> list[str]:
    """Check that today's solvers, which follow-through reruns, give the issued keys. Returns notes for the teacher.

    Solving every variant again is costly, so it is done only when the code differs from that last checked.
    """
    library = _fingerprint(
        *Path(solvers.__file__).parent.rglob("*.py"), *Path(problems.__file__).parent.glob("*.py")
    )
    today = [[library, _fingerprint(*problem.type.files)] for problem in record.exam.problems]
    checked = record.fact("checked code")
    changed, notes = [], []
    for problem, now, before in zip(record.exam.problems, today, checked or today, strict=True):
        if now != before:
            changed.append(problem)
            if now[1] != before[1] and not problem.type.is_built_in:
                notes.append(f"{problem.type.source} has changed, but still gives the issued keys.")
    query = "SELECT problem, paper, given, keys FROM variants WHERE problem = ?"
    rows = (row for problem in changed for row in record.db.execute(query, (problem.number,)))
    solved = in_workers(
        _solve_again,
        record.exam,
        rows,
        jobs,
        batch_size=500,
        worthwhile=VARIANTS_WORTH_WORKERS,
        joining_in=True,
    )
    if fault := next(filter(None, list(solved)), ""):
        raise ExamgenError(fault)
    if today != checked:
        record.set_fact("checked code", today)
    return notes


def _fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()[:16]


def _solve_again(exam: Exam, row: tuple[int, str, str, str]) -> str:
    """Say what is wrong, if a stored variant no longer gives its keys."""
    number, code, given, keys = row
    problem, variant, solution = exam.problems[number - 1], restored(given, keys), None
    for part in (part for part in problem.parts if not part.kind.by_hand):
        try:
            solution = solution or problem.type.solve_stored(variant.given)
            same = _is_key(solution[part.name], variant.keys[part.name])
        except (*UNDEFINED, NameError, AttributeError):
            same = False
        if not same:
            is_ours = problem.type.is_built_in
            culprit = f"the type {problem.type.name} in this examgen" if is_ours else problem.type.source
            return (
                f"{culprit} has changed: it no longer gives the key of part {part.id} on paper {code}. "
                "Nothing was marked. Restore the version that issued the papers."
            )
    return ""


def _is_key(value: Any, key: Key) -> bool:
    if not key.kind.numeric:
        return bool(key.kind.comparable(value, key) == key.value)
    pairs = zip(floats_of(value), floats_of(key.value), strict=True)
    return same_shape(value, key.value) and all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-15) for a, b in pairs
    )
