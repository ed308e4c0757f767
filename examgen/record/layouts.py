"""Where the boxes lay in each printing of each paper."""

import json
from typing import Any

from examgen.record.connection import Record
from examgen.record.database import to_json


def add_layout(record: Record, paper: str, name: str, layout: Any) -> None:
    """Store one printing's layout. Earlier ones stay, since their pages may be the ones that were handed out."""
    record.db.execute("REPLACE INTO layouts VALUES (?, ?, ?)", (paper, name, to_json(layout)))


def layouts(record: Record, paper: str) -> dict[str, Any]:
    """Give a paper's layouts by name, the newest last."""
    rows = record.db.execute("SELECT name, layout FROM layouts WHERE paper = ? ORDER BY rowid", (paper,))
    return {name: json.loads(layout) for name, layout in rows}
