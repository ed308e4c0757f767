"""Reading one typed answer."""

from collections.abc import Mapping, Sequence

from examgen.answers.plain import read_plain
from examgen.answers.reading import BLANK, DecimalMark, Kind, Reading, unreadable


def read(
    typed: str,
    kind: Kind,
    *,
    variables: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
    decimal_mark: DecimalMark = None,
    evaluated: bool = False,
) -> Reading:
    """The one value that a text stands for."""
    if choices and typed in choices:
        return Reading("read", typed)
    value = read_plain(typed, kind)
    if value is not None:
        return Reading("read", value)
    return unreadable("syntax") if typed.strip() else BLANK
