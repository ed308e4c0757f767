"""Reads an exam file, with the case files and banks that it names."""

import json
from pathlib import Path
from typing import Any

from examgen import problems
from examgen.banks.question_text import macros_of
from examgen.decoding import decode
from examgen.errors import ExamgenError
from examgen.exam.pools import POOL, Bank, own_bank, spelt_out
from examgen.exam.settings import LATER_NAMES, ProblemSettings, Settings
from examgen.exam.times import computer_zone
from examgen.exam.written.misplaced import require_outline
from examgen.exam.written.own_text import bank_standing_alone, exam_standing_alone
from examgen.exam.written.toml_files import parse_toml
from examgen.typeset.macros import Macros
from examgen.validation import validated

LARGEST_FILE = 2_000_000


def read_text(path: Path) -> str:
    """A small file that a teacher wrote in an editor."""
    if path.stat().st_size > LARGEST_FILE:
        raise ExamgenError(f"{path}: larger than the limit of {LARGEST_FILE // 10**6} MB.")
    return decode(path.read_bytes(), str(path)).text


def read_case(path: Path) -> tuple[str, dict[str, Any]]:
    """The type and the givens of a case file."""
    try:
        case = json.loads(read_text(path), parse_float=str)
    except (ValueError, RecursionError) as error:
        raise ExamgenError(f"{path}: not valid JSON: {error}.") from None
    if not (
        isinstance(case, dict) and isinstance(case.get("type"), str) and isinstance(case.get("given"), dict)
    ):
        raise ExamgenError(f'{path}: a case is an object with a "type" and its "given".')
    return case["type"], case["given"]


def read_bank(path: Path, macros: Macros | None = None) -> Bank:
    """Read a file of questions, in which the exam's macros hold too."""
    if not path.is_file():
        raise ExamgenError(f"The bank {path} is missing.")
    if path.suffix.lower() != ".toml":
        from examgen.banks.importing import read_imported

        questions, skipped = read_imported(path, macros_of({}, path, macros))
        return Bank(questions=questions, skipped=skipped)
    values = parse_toml(read_text(path), str(path))
    return bank_standing_alone(own_bank(values, path), macros_of(values, path, macros), path)


def _keep_own_options(problem: dict[str, Any], folder: Path) -> None:
    name = problem.get("type")
    if isinstance(name, str) and (name.endswith(".py") or name in problems.installed()):
        own = problems.load(name, folder.resolve()).options.model_fields.keys() & problem.keys() & LATER_NAMES
        problem["own_options"] = {option: problem.pop(option) for option in sorted(own)}


def read_settings(path: Path, time_zone: str = "") -> Settings:
    """Read an exam file. If it names no time zone, `time_zone` is the exam's, or else this computer's."""
    values = parse_toml(read_text(path), str(path))
    values["time_zone"] = values.get("time_zone") or time_zone or computer_zone()
    exam_only = Settings.model_fields.keys() - ProblemSettings.model_fields.keys() - {"title", "shuffle"}
    require_outline(values, exam_only, str(path))
    tables = values["problem"]
    for problem in tables:
        if isinstance(problem, dict) and isinstance(problem.get("given"), str):
            problem["given"] = read_case(path.parent / problem["given"])[1]
        if isinstance(problem, dict) and problem.keys() & LATER_NAMES:
            _keep_own_options(problem, path.parent)
    for name in sorted(values.keys() & {"banks", "corrections"}):
        raise ExamgenError(f"{path}: unknown name {name!r}.")
    macros = macros_of(values, path)
    values = exam_standing_alone(values | {"problem": spelt_out(tables, str(path))}, macros, path)
    pools = (table for table in values["problem"] if isinstance(table, dict) and table["type"] == POOL)
    names = dict.fromkeys(pool["from"] for pool in pools)
    values["banks"] = {name: read_bank(path.parent / name, macros) for name in names}
    return validated(Settings, values, str(path))
