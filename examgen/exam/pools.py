"""Pools: reads their banks, and gives each drawn question a number of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from examgen.banks.forms import MOST_QUESTIONS
from examgen.concepts.options import ConceptOptions
from examgen.errors import ExamgenError
from examgen.problems import CALCULATED, CONCEPTS
from examgen.validation import Strict, validated

POOL = "pool"
DRAWN = (POOL, CONCEPTS)
"""The types whose questions come from a bank."""


class Bank(Strict):
    questions: list[dict[str, Any]] = Field(max_length=MOST_QUESTIONS)
    """Each as the table of a fixed problem."""
    calculated: list[dict[str, Any]] = Field([], exclude=True)
    """Practice takes these too, but a pool does not."""
    skipped: list[str] = []
    """A sentence on each question that could not be taken."""


class _Pool(Strict):
    model_config = ConfigDict(extra="allow")

    source: str = Field(alias="from", min_length=1)
    draw: int = Field(1, ge=1, le=100)


def spelt_out(tables: list[Any], source: str) -> list[Any]:
    """Replace a table that asks five questions by five tables. Pools of one bank never repeat a question."""
    spelt: list[Any] = []
    for table in tables:
        if isinstance(table, dict) and table.get("type") == POOL:
            pool = validated(_Pool, table, f"{source}, problem {len(spelt) + 1}")
            first = {name: value for name, value in table.items() if name != "draw"}
            first["from"] = Path(pool.source).as_posix()
            spelt += [first] + [{**first, "section": ""}] * (pool.draw - 1)
        elif isinstance(table, dict) and table.get("type") == CONCEPTS:
            asked = {name: value for name, value in table.items() if name == "count"}
            count = validated(ConceptOptions, asked, f"{source}, problem {len(spelt) + 1}").count
            spelt += [table] + [{**table, "section": ""}] * (count - 1)
        else:
            spelt.append(table)
    return spelt


def own_bank(values: Mapping[str, Any], path: Path) -> Bank:
    """Take the questions of a TOML file, which is written as an exam file is."""
    tables = values.get("problem", values.get("question"))
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ExamgenError(f"{path}: a bank holds its questions as [[problem]] tables, as an exam file does.")
    questions, skipped = [], []
    for number, table in enumerate(tables, 1):
        if table.get("type", "fixed") == "fixed":
            questions.append(
                {name: value for name, value in table.items() if name not in ("type", "section")}
            )
        else:
            skipped.append(
                f"{path}, question {number}: a pool draws only fixed questions, not {table['type']}."
            )
    calculated = [table for table in tables if table.get("type") == CALCULATED]
    return validated(Bank, {"questions": questions, "calculated": calculated, "skipped": skipped}, str(path))
