"""What problem types there are."""

from typing import Any

from examgen import problems
from examgen.sections import BUILT_IN, read_sections


def list_types() -> list[dict[str, str]]:
    """Each type's name and title. It loads no built-in type, so it is quick."""
    found = []
    for name in problems.built_in():
        sections = dict(read_sections(BUILT_IN / "problems" / name / "en.md"))
        found.append({"type": name, "title": sections["title"].strip()})
    return found + [
        {"type": name, "title": f"from {module}"} for name, module in problems.installed().items()
    ]


def describe(type: str) -> dict[str, Any]:
    """A type's summary, options and known mistakes, and its parts under the default options."""
    import inspect

    from examgen.api.verifying import exam_of

    problem = exam_of(type).problems[0]
    kind = problem.type
    options = [
        {
            "name": name,
            "values": kind.options.choices(name),
            "default": field.default,
            "about": field.description or "",
        }
        for name, field in kind.options.model_fields.items()
    ]
    return {
        "type": kind.name,
        "about": inspect.getdoc(inspect.getmodule(kind.sample)) or "",
        "options": options,
        "parts": [{"name": part.name, "kind": part.kind, "points": part.points} for part in problem.parts],
        "mistakes": list(kind.mistakes),
    }
