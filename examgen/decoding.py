"""Turning a user's file into text."""

from charset_normalizer import from_bytes

from examgen.errors import ExamgenError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_GARBLED = 0.2


def decode(content: bytes, name: str) -> str:
    # A few names are too little text to rank by language, so the strictest encoding that fits is taken.
    match = min(
        from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False),
        key=lambda fit: (fit.encoding != "utf_8", fit.chaos >= _GARBLED, _ENCODINGS.index(fit.encoding)),
        default=None,
    )
    if match is None or "\0" in str(match):
        raise ExamgenError(f"{name} holds binary data, or text in an unusual encoding. Save it as UTF-8.")
    return str(match).lstrip("\ufeff")
