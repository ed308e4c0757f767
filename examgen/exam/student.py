"""A member of the class."""

from dataclasses import dataclass, field

OWN_COLUMN = "examgen: "
"""Starts the name of a column that is not the roster's."""


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """The roster's other columns under their own headers: an LMS's identity fields, class, room, seat."""
