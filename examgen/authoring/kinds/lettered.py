"""Reads answers that name lettered choices, by letter or by text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from examgen.answers import Reading, read
from examgen.answers.cleaning import clean
from examgen.answers.reading import MAX_LENGTH, unreadable
from examgen.authoring.kinds.kind import Term
from solvers.formulas.variables import GREEK

if TYPE_CHECKING:
    from examgen.authoring.keys import Key

TRUE_WORDS = (
    "true",
    "t",
    "yes",
    "y",
    "right",
    "correct",
    "对",
    "對",
    "正确",
    "是",
    "真",
    "√",
    "✓",
    "✔",
    "✅",
)
FALSE_WORDS = (
    *("false", "f", "no", "n", "wrong", "incorrect", "错", "錯", "错误", "不对", "不正确", "否", "假"),
    *("×", "x", "✗", "✘", "❌"),
)
LONGEST_TEXT = 300  # no one types a longer choice
MOST_PIECES = 80
_GREEK_NAMES = {ord(letter): name for name, letter in GREEK.items()}
_SEPARATOR = re.compile(r"(\s*(?:[,;\n>→+&]|\band\b|\bthen\b|和|与|及)[\s,]*)")
_LEAD_IN = re.compile(r"(?i)^(?:answers?|ans|答案?|选)\s*:?\s*(?=.)")


def truth_of(text: str) -> bool | None:
    """Say whether a word means true or false, if it means either."""
    word = text.strip().casefold()
    if word in TRUE_WORDS:
        return True
    return False if word in FALSE_WORDS else None


def spellings(key: Key, term: Term) -> dict[str, list[str]]:
    """List the ways to name each choice, beside its label."""
    if not key.texts:
        return {choice: [term(choice), *_without_greek(choice)] for choice in key.choices}
    found: dict[str, list[str]] = {letter: [] for letter in key.choices}
    for texts in (key.texts, *key.former_texts):
        is_true_or_false = len(texts) == 2 and set(map(truth_of, texts)) == {True, False}
        for letter, text in zip(key.choices, texts, strict=True):
            plain = term(text).replace("**", "").replace("`", "")[:LONGEST_TEXT]
            marked = (
                f"{letter}. ",
                f"{letter}) ",
                f"({letter}) ",
                f"{letter}: ",
                f"{letter}、",
                f"{letter} ",
            )
            # A choice whose text is another's letter is named by its own letter alone.
            bare = [] if plain.strip() in key.choices else [plain]
            found[letter] += bare + [mark + plain for mark in marked]
            if is_true_or_false:
                found[letter] += TRUE_WORDS if truth_of(text) else FALSE_WORDS
    return found


def _without_greek(choice: str) -> list[str]:
    """Spell a choice as a Latin keyboard would: ω₂ as omega₂, or as w₂."""
    return [] if choice.isascii() else [choice.translate(_GREEK_NAMES), choice.replace("ω", "w")]


def read_letters(typed: str, key: Key, term: Term) -> Reading:
    """Read several choices in the order written, as in `AC`, `A, C` or `ridge; lasso`. A gap, `_`, is None."""
    if len(typed) > MAX_LENGTH:
        return unreadable("too-long")
    choices = spellings(key, term)
    text = _LEAD_IN.sub("", clean(typed))
    bare = text.strip("[]{}() .").upper()
    run = re.sub(r"[\s,;/>→.()+&-]", "", bare)
    is_run = bool(run.strip("_")) and set(run) <= {*key.choices, "_"}
    # `bad` may be a choice's text, but `BAD` and `b, a, d` are letters.
    if not (is_run and (text.isupper() or run != bare)):
        whole = read(typed, "label", choices=choices)
        if whole.status == "read":
            return Reading("read", [whole.value])
        if whole.status == "blank" or whole.doubt == "illegible":
            return whole
    if is_run:
        return Reading("read", [None if letter == "_" else letter for letter in run])
    letters = _named(_SEPARATOR.split(text.strip("{} ;,")), choices)
    return Reading("read", letters) if letters else unreadable("letters")


def _named(pieces: list[str], choices: dict[str, list[str]]) -> list[str]:
    """Name the choices in a list, or none if any piece names none. A choice's text may hold a separator."""
    if len(pieces) > MOST_PIECES:
        return []
    known = {
        clean(spelling).casefold().rstrip("."): letter
        for letter, texts in choices.items()
        for spelling in (*texts, letter)
    }
    letters, start = [], 0
    while start < len(pieces):
        for end in range(len(pieces), start, -2):
            if letter := known.get("".join(pieces[start:end]).casefold().rstrip(".")):
                break
        else:
            return []
        letters.append(letter)
        start = end + 1
    return letters
