"""Goes through all that blocks hold."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from examgen.typeset.model import Picture, WholePage


def contents(holder: object) -> Iterator[object]:
    """Yield every block and piece of text within a block or a list, however deep, but not within drawings."""
    if isinstance(holder, list | tuple):
        for item in holder:
            yield item
            yield from contents(item)
    elif is_dataclass(holder) and not isinstance(holder, Picture | WholePage):
        for field in fields(holder):
            yield from contents(getattr(holder, field.name))
