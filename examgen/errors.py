"""The one error that users see."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path


class ExamgenError(Exception):
    """Bad input or a refused request. The message names the file, the place and the cause."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to an error: the nearest known name, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(typed, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def listing(names: Collection[str], most: int = 20) -> str:
    """Join names for a message, leaving out those past the first few."""
    return ", ".join(islice(names, most)) + (f" and {len(names) - most} more" if len(names) > most else "")


def naming(text: str, names: Collection[str], most: int = 20) -> list[str]:
    """Make a line that lists the names, if there are any."""
    return [f"{text}: {listing(names, most)}."] if names else []


def blame(error: Exception, files: Sequence[Path]) -> ExamgenError:
    """An exception in an author's code or template, as an error that names their file and line."""
    from traceback import extract_tb

    if isinstance(error, ExamgenError):
        return error
    if isinstance(error, SyntaxError):
        return ExamgenError(f"{error.filename}, line {error.lineno}: {error.msg}")
    frames = [frame for frame in extract_tb(error.__traceback__) if Path(frame.filename) in files]
    place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(files[0])
    return ExamgenError(f"{place}: {type(error).__name__}: {error}")
