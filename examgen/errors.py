"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class ExamgenError(Exception):
    """Bad input or a refused request. The message names the file, the place and the cause."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to an error: the nearest known name, or nothing."""
    close = get_close_matches(typed, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
