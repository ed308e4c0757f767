"""Names the slips in an exam file's outline, before its settings are checked one by one."""

from collections.abc import Collection, Mapping
from typing import Any

from examgen import problems
from examgen.errors import ExamgenError
from examgen.exam.pools import DRAWN


def require_outline(values: Mapping[str, Any], exam_only: Collection[str], source: str) -> None:
    """Refuse a missing problem or type, or an exam's setting under a problem.

    `exam_only` are the settings that no problem has.
    """
    tables = values.get("problem")
    if not isinstance(tables, list):
        raise ExamgenError(f"{source}: 'problem' is missing. Start each question with the line [[problem]].")
    for number, table in enumerate(tables, 1):
        if not isinstance(table, dict):
            continue
        place = f"{source}, problem {number}"
        if "type" not in table:
            raise ExamgenError(f"{place}: 'type' is missing. {problems.OWN_OR_LISTED}")
        for name in table:
            if name in exam_only and not _may_be_option(name, table["type"]):
                raise ExamgenError(
                    f"{place}: {name!r} is a setting of the whole exam. Move it above the first [[problem]]."
                )


def _may_be_option(name: str, type: object) -> bool:
    if type in (problems.FIXED, problems.CALCULATED, *DRAWN):
        return False
    return type not in problems.built_in() or name in problems.load(str(type)).options.model_fields
