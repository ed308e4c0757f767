"""Bytes to text, in the encodings that teachers' editors and spreadsheets save."""

from examgen.errors import ExamgenError


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if best is None:
        raise ExamgenError(f"{name}: this is not text in a known encoding. Save it as UTF-8.")
    return str(best)
