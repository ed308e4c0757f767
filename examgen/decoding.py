"""Turning a user's file into text."""

import codecs
from typing import NamedTuple

import webencodings
from rs_chardet import detect_rs_enc_name

from examgen.errors import ExamgenError


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_certain(self) -> bool:
        """Say whether the encoding is known. Unicode shows itself in the bytes. Any other encoding is a guess."""
        return self.encoding.startswith("utf")


def decode(content: bytes, name: str, encoding: str = "") -> Decoded:
    """Turn bytes into text. A byte-order mark decides first, then `encoding`, then chardetng's guess."""
    label = encoding or detect_rs_enc_name(content.removeprefix(codecs.BOM_UTF8))  # it is quick on ASCII
    try:
        text, used = webencodings.decode(content, _named(label), errors="strict")
    except UnicodeError:
        raise ExamgenError(f"{name} is not text in the encoding {label}. Save it as UTF-8.") from None
    if "\0" in text:
        raise ExamgenError(f"{name} holds binary data, or text in an unusual encoding. Save it as UTF-8.")
    return Decoded(text.lstrip("\ufeff"), used.name)


def _named(label: str) -> webencodings.Encoding:
    """Look an encoding up by the web's name for it, or by Python's (cp850, latin-1)."""
    if known := webencodings.lookup("gb18030" if label.lower() in ("gbk", "gb2312") else label):
        return known
    try:
        "".encode(label)  # refuses a codec that is not for text
        return webencodings.Encoding(label, codecs.lookup(label))
    except (LookupError, ValueError):
        raise ExamgenError(
            f"No encoding is called {label!r}. Try utf-8, gbk, big5 or windows-1252."
        ) from None
