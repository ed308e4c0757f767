"""Keeps users' text as text while it travels inside Markdown and LaTeX math.

`protect` moves every character that could be markup to a private-use code point, where no parser reacts to it.
Writers call `restore` last, and escape the result for their own format.
"""

import string

PRIVATE_USE = 0xF0000

_PROTECT: dict[int, int | str] = {ord(mark): PRIVATE_USE + ord(mark) for mark in string.punctuation}
_RESTORE = {PRIVATE_USE + ord(mark): ord(mark) for mark in string.punctuation}
_PROTECT |= dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029], " ")


def protect(text: str) -> str:
    return text.translate(_PROTECT)


def restore(text: str) -> str:
    return text.translate(_RESTORE)
