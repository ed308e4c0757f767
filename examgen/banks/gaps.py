"""Reads Moodle's questions with gaps in their text. Each gap becomes a part, lettered where it stood."""

import re
from collections.abc import Callable, Sequence
from html import unescape
from string import ascii_lowercase

from examgen.banks import forms
from examgen.banks.forms import Answer, Question
from examgen.errors import ExamgenError

_GAP = re.compile(r"\{([0-9]{0,3}):([A-Z_]+):((?:\\.|[^\\}])*+)\}", re.DOTALL)
_ALTERNATIVE = re.compile(r"(?:\\.|&#|[^\\~])+", re.DOTALL)
_FIELDS = re.compile(r"\s*(?:(=)|%(-?[0-9.,]+)%)?((?:\\.|&#|[^\\#])*+)#?(.*)", re.DOTALL)
_NUMBERED_GAP = re.compile(r"\[\[([0-9]{1,3})\]\]")


def cloze(source: str, shown: Callable[[str], str]) -> tuple[str, Question]:
    """The text with its gaps blanked, and the parts. `shown` turns a piece of the text into Markdown."""
    found = _GAP.findall(source)
    parts = [
        _part(gap_type, alternatives, shown) | {"points": int(weight or 1)}
        for weight, gap_type, alternatives in found
    ]
    text, form = _with_parts(source, _GAP, parts)
    return text, form | {"points": sum(int(weight or 1) for weight, _, _ in found)}


def selected(source: str, options: Sequence[tuple[str, str]]) -> tuple[str, Question]:
    """Read gaps that are filled from lists.

    [[2]] is a gap that the second option fills. Each has its text and group; a gap offers its whole group.
    """
    parts = []
    for place in map(int, _NUMBERED_GAP.findall(source)):
        if not 0 < place <= len(options):
            raise ExamgenError(f"the gap [[{place}]] has no option.")
        right, group = options[place - 1]
        # Moodle lists the options in the order of their gaps, which would give the answers away.
        offered = sorted({text for text, its_group in options if its_group == group})
        parts.append(forms.choice([Answer(text, text == right) for text in offered]))
    return _with_parts(source, _NUMBERED_GAP, parts)


def _with_parts(source: str, gap: re.Pattern[str], parts: list[Question]) -> tuple[str, Question]:
    if not 0 < len(parts) <= len(ascii_lowercase):
        raise ExamgenError(f"it needs 1 to {len(ascii_lowercase)} gaps, and has {len(parts)}.")
    if len(parts) == 1:
        return gap.sub(forms.BLANK, source), parts[0]
    letters = iter(ascii_lowercase)
    changes = [change for part in parts for change in part.pop("changes", ())]
    return gap.sub(lambda _: f"({next(letters)}) {forms.BLANK}", source), {
        "question": parts,
        "changes": changes,
    }


def _part(gap_type: str, alternatives: str, shown: Callable[[str], str]) -> Question:
    answers = [_answer(alternative, shown) for alternative in _ALTERNATIVE.findall(alternatives)]
    if gap_type.startswith(("MULTI", "MC", "MR")):
        choices = [answer._replace(text=shown(answer.text)) for answer in answers]
        return forms.choice(choices, several=gap_type.startswith(("MULTIRESPONSE", "MR")))
    typed = [answer._replace(text=unescape(answer.text)) for answer in answers]
    if gap_type.startswith(("SHORTANSWER", "SA", "MW")):
        return forms.word(typed)
    if gap_type in ("NUMERICAL", "NM"):
        ranges = (answer.text.partition(":") for answer in typed)
        pairs = zip(typed, ranges, strict=True)
        return forms.number(
            [answer._replace(text=value, tolerance=margin) for answer, (value, _, margin) in pairs]
        )
    raise ExamgenError(f"examgen cannot read a gap of the type {gap_type}.")


def _answer(alternative: str, shown: Callable[[str], str]) -> Answer:
    fields = _FIELDS.fullmatch(alternative)
    assert fields
    text, feedback = (re.sub(r"\\([}#~/\"])", r"\1", fields[index]).strip() for index in (3, 4))
    return Answer(text, 1 if fields[1] else float(forms.decimal(fields[2] or "0")) / 100, shown(feedback))
