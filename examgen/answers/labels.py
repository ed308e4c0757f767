"""Answers that pick one of the declared choices."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from examgen.answers import phrases
from examgen.answers.cleaning import clean
from examgen.answers.links import JOINER, masked, split
from examgen.answers.reading import Doubt, Reading

_REASON = re.compile(r"(?i)(?:,? ?\(?\b(?:because|since)\b|,? ?\(?因为)")
_CONCLUSION = re.compile(r"(?i)(?:, ?| )(?:so|therefore|thus|hence)\b,?|,? ?(?:所以|因此|∴)")
_SECOND_THOUGHTS = re.compile(
    r"(?i)\b(?:or|but|maybe|perhaps|actually|unless|if|sure)\b|或|但|也许|如果|不确定"
)
_VERB = re.compile(
    r"(?i)^(?:(?:i )?(?:predict|choose)|choice|split on|class(?:ify as)?|label|cluster|option) "
    r"|^(?:预测|选择?|属于)"
)
_SUFFIX = re.compile(r"(?i)(?: class|类|(?<=^[a-z])\))\.?$")
_WRAPPED = re.compile(r"""["'(\[{*]+ ?(.*?) ?["')\]}*]+""")


def read_label(text: str, choices: Mapping[str, Sequence[str]]) -> Reading | None:
    """The reading of cleaned text, or None if it is blank. Whole words only: `not spam` is never `spam`."""
    if (label := _choice(text, choices)) is not None:
        return Reading("read", label)
    if phrases.BLANK.fullmatch(text):
        return None
    premises: list[str] = []
    if not _SECOND_THOUGHTS.search(text):
        *premises, text = _CONCLUSION.split(_REASON.split(text)[0])
    pieces = split(text, JOINER)
    # A choice may itself hold a joiner, as 是 does, so the longest ending that is a choice is the answer.
    for start in range(0, min(len(pieces), 12), 2):
        label = _label("".join(pieces[start:]), choices)
        names = [masked(name) for name in pieces[:start:2]]
        if label is None or any(phrases.HEDGE.search(name) or "," in name for name in names):
            continue
        if start and pieces[start - 1] == "是" and not names[-1]:
            continue  # 是否 and 是不是 ask a question
        others = {_choice(premise, choices) for premise in premises}.union(
            *(_mentioned(name, choices) for name in pieces[:start:2])
        )
        if others - {label, None}:
            raise Doubt("hedge")
        return Reading("read", label)
    raise Doubt("hedge" if len(_mentioned(text, choices)) > 1 else "label")


def _label(text: str, choices: Mapping[str, Sequence[str]]) -> str | None:
    """The choice in `Yes`, `predict Yes`, `+1 (positive)` or `Outlook (highest gain)`."""
    bare = phrases.without_lead_in(text)
    noun = _VERB.sub("", bare)
    for candidate in (text, bare, noun, _SUFFIX.sub("", noun)):
        if (label := _choice(candidate, choices)) is not None:
            return label
    pair = re.fullmatch(r"([^()]+)\(([^()]+)\)\.?", bare)
    label = _choice(pair[1].strip(), choices) if pair else None
    if not pair or label is None or _choice(pair[2], choices) == label:
        return label
    rivals = [spelling for other in choices if other != label for spelling in (other, *choices[other])]
    if phrases.HEDGE.search(pair[2]) or any(_occurs(rival, pair[2]) for rival in rivals):
        raise Doubt("hedge")
    return label


def _occurs(spelling: str, remark: str) -> bool:
    form = _declared_forms(spelling)[-1]
    if not form:  # a tick, which is otherwise dropped as a flourish
        return spelling in remark
    if form.isascii() and form.isalpha() and len(form) < 3:
        return form in re.split("[^a-z]", remark.casefold())
    return form in _forms(remark)[-1]


def _mentioned(text: str, choices: Mapping[str, Sequence[str]]) -> set[str]:
    words = {text, *re.split(r"[\s,;/|]", masked(text))}
    return {label for word in words if (label := _choice(word, choices)) is not None}


def _choice(text: str, choices: Mapping[str, Sequence[str]]) -> str | None:
    """The one choice that a text spells, comparing ever more loosely."""
    for level, form in enumerate(_forms(text)):
        found = [
            label
            for label, synonyms in choices.items()
            if any(form == _declared_forms(spelling)[level] for spelling in (label, *synonyms))
        ]
        if found and form:
            return found[0] if len(found) == 1 else None
    return None


def _forms(text: str) -> tuple[str, str, str]:
    bare = text.rstrip(" .,;!?✓✔")
    if wrapped := _WRAPPED.fullmatch(bare[:200]):
        bare = wrapped[1].rstrip(".!") + bare[200:]
    loose = re.sub(r"(?<=[^\W\d_])[-_](?=[^\W_])|(?<!\d)\s|\s(?!\d)", "", bare.casefold())
    loose = re.sub(r"_\{(\d+)\}", r"\1", loose)
    return text, bare, re.sub(r"^\+?(-?\d+)(?:\.0+)?$", r"\1", loose)


@lru_cache(maxsize=4096)
def _declared_forms(spelling: str) -> tuple[str, str, str]:
    return _forms(clean(spelling))
