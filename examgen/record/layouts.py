"""Where the boxes lay in each printing of each paper."""

from typing import Any

from examgen.record.connection import Record


def add_layout(record: Record, paper: str, name: str, layout: Any) -> None:
    """Earlier ones stay, since their pages may be the ones that were handed out."""
    others = {other: stored for other, stored in layouts(record, paper).items() if other != name}
    record.set_fact(f"layouts {paper}", others | {name: layout})


def layouts(record: Record, paper: str) -> dict[str, Any]:
    """By name, the newest last."""
    found: dict[str, Any] = record.fact(f"layouts {paper}", {})
    return found
