"""What commas, spaces and line breaks mean, which depends on the kind of answer and the brackets around."""

import re
from itertools import pairwise
from typing import NamedTuple

from examgen.answers.numerals import numeral_value
from examgen.answers.reading import MAX_BRACKETS, Doubt, Question
from examgen.answers.tokens import Token

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_VALUES = {"NUMBER", "CONSTANT", "_EMPTY", "group", "array"}
_ENDS = _VALUES | {"_TRANSPOSE"}
_STARTS = _VALUES | {"FUNCTION", "_LOG", "_FRACTION"}
_PAIR = ["NUMBER", "_COMMA", "NUMBER"]
_SEPARATORS = {"_COMMA", "_SEMICOLON", "_GAP"}


class _Item(NamedTuple):
    """A token, or a finished group with the terminals that it stands for."""

    terminal: str
    text: str
    space: str = ""
    content: tuple[tuple[str, str], ...] = ()


def lay_out(tokens: list[Token], question: Question) -> list[tuple[str, str]]:
    """The terminals for the grammar, with their text."""
    openers: list[Token] = []
    groups: list[list[_Item]] = [[]]
    for token in tokens:
        if token.terminal in ("_OPEN", "_OPEN_SQUARE"):
            openers.append(token)
            groups.append([])
            if len(openers) > MAX_BRACKETS:
                raise Doubt("too-deep")
        elif token.terminal == "_CLOSE":
            if not openers or _CLOSERS[openers[-1].text] != token.text:
                raise Doubt("syntax")
            items = _arranged(groups.pop(), question, len(openers))
            opener = openers.pop()
            is_array = any(item.terminal in _SEPARATORS or item.terminal == "array" for item in items)
            content = ((opener.terminal, ""), *_terminals(items, question), ("_CLOSE", ""))
            groups[-1].append(_Item("array" if is_array else "group", opener.text, opener.space, content))
        else:
            groups[-1].append(_Item(*token))
    if openers:
        raise Doubt("syntax")
    return _terminals(_arranged(groups[0], question, 0), question)


def _terminals(items: list[_Item], question: Question) -> list[tuple[str, str]]:
    terminals: list[tuple[str, str]] = []
    for item in items:
        if item.terminal == "NUMBER":
            if question.kind in ("vector", "matrix") and re.fullmatch(r"0\d+", item.text):
                raise Doubt("comma")  # the tail of 1,000 or 0,025
            terminals.append(("NUMBER", str(numeral_value(item.text, question.decimal_mark))))
        elif item.terminal == "_EMPTY" and question.kind not in ("vector", "matrix"):
            raise Doubt("syntax")
        else:
            terminals += item.content or [(item.terminal, item.text)]
    return terminals


def _arranged(items: list[_Item], question: Question, depth: int) -> list[_Item]:
    """The items of one pair of brackets, with separators made explicit and decimal commas joined."""
    if items and items[-1].terminal in _SEPARATORS:
        items = items[:-1]
    if question.kind == "number":
        is_pair = depth and [item.terminal for item in items if item.terminal != "SIGN"] == _PAIR
        if is_pair and question.decimal_mark != ",":
            raise Doubt("comma")  # (1,2) is more likely a point or a range than 1.2
        return _separated(_commas_joined(items), depth, has_entries=False)
    if question.kind != "set" and _has_decimal_commas(items, question, depth):
        items = _commas_joined(items)
    if question.kind == "matrix" and depth < 2:  # a comma at the end of a line ends the row
        items = [a for a, b in pairwise(items) if (a.text, b.space) != (",", "\n")] + items[-1:]
    items = _separated(items, depth, has_entries=True)
    marks = {item.text for item in items if item.terminal in _SEPARATORS}
    if question.kind == "vector" and {",", " "} <= marks:
        raise Doubt("comma")
    if question.kind == "vector" and depth and marks == {" ", "\n"}:  # NumPy wraps long lines
        return [item._replace(terminal="_GAP") if item.text == "\n" else item for item in items]
    if question.kind == "matrix" and marks == {";", "\n"}:  # rows of a European CSV file
        return [item._replace(terminal="_COMMA") if item.text == ";" else item for item in items]
    return items


def _inside_number(items: list[_Item], index: int) -> bool:
    if not 0 < index < len(items) - 1 or items[index].text != ",":
        return False
    before, comma, after = items[index - 1 : index + 2]
    return before.terminal == after.terminal == "NUMBER" and not comma.space and not after.space


def _commas_joined(items: list[_Item]) -> list[_Item]:
    joined: list[_Item] = []
    for index, item in enumerate(items):
        if _inside_number(items, index) or _inside_number(items, index - 1):
            joined[-1] = joined[-1]._replace(text=joined[-1].text + item.text)
        else:
            joined.append(item)
    return joined


def _has_decimal_commas(items: list[_Item], question: Question, depth: int) -> bool:
    """Say whether the commas mark decimals, as they do when something else separates the entries."""
    commas = [index for index, item in enumerate(items) if item.text == ","]
    if not commas or not all(_inside_number(items, index) for index in commas):
        return False
    joined = _separated(_commas_joined(items), depth, has_entries=True)
    marks = {item.text for item in joined if item.terminal in _SEPARATORS}
    if "&" in marks:
        return True
    if any(item.text.count(",") > 1 or "." in item.text for item in joined):
        return False
    if question.kind == "matrix":
        return len(marks) > 1 or (depth > 1 and bool(marks))
    if marks == {" "}:
        return question.decimal_mark == "," or any(re.match(r"0,|\d+,\d{4}", item.text) for item in joined)
    return bool(marks)


def _separated(items: list[_Item], depth: int, has_entries: bool) -> list[_Item]:
    """Put a terminal wherever a space or a line break stands between two values."""
    has_commas = any(item.terminal == "_COMMA" for item in items)
    loose_division = any(item.text == "/" and item.space for item in items)
    result = items[:1]
    for index, (before, item) in enumerate(pairwise(items), start=1):
        is_operand = index > 1 and items[index - 2].terminal in ("_FRACTION", "_LOG")
        # MATLAB's rule: [1 -2] has two entries, and [1 - 2] has one.
        is_signed = item.terminal == "SIGN" and index + 1 < len(items) and not items[index + 1].space
        if before.terminal in _ENDS and not is_operand and (item.terminal in _STARTS or is_signed):
            if item.space == "\n" and not (depth == 0 and before.terminal != "array" == item.terminal):
                result.append(_Item("_SEMICOLON", "\n"))
            elif has_entries and _is_gap(before, item, depth, has_commas):
                result.append(_Item("_GAP", " "))
            elif item.space and not is_signed and not loose_division:
                result.append(_Item("_SPACE", ""))
        result.append(item)
    return result


def _is_gap(before: _Item, item: _Item, depth: int, has_commas: bool) -> bool:
    if before.terminal == item.terminal == "array" or before.text == item.text == "[":
        return True
    if item.terminal == "array" and depth == 0:
        return False  # a factor in front: 1/3 (2, 1)
    return bool(item.space) and (item.terminal in ("NUMBER", "SIGN") or not has_commas)
