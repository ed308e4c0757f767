"""Writing files whole or not at all, under names that are safe on every system."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from examgen.errors import ExamgenError

SCRATCH = ".????????.part*"
"""What a killed `whole_file` leaves, with any journal of SQLite's."""
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended without error."""
    if path.exists() and not path.is_file():
        raise ExamgenError(f"Cannot write {path}: it is not an ordinary file.")
    scratch = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.filename and str(error.filename) not in (str(scratch), str(path.parent)):
            raise
        raise ExamgenError(f"Cannot write {path}: {cause_of(error)}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def cause_of(error: OSError) -> str:
    """Word an error. Windows denies access to a file that another program has open, so that gets a hint."""
    hint = " Close it if it is open in another program." if isinstance(error, PermissionError) else ""
    return f"{error.strerror or error}.{hint}"


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as scratch:
        scratch.write_bytes(content)


def file_stem(text: str) -> str:
    """The text itself if it is a safe file name; otherwise its safe letters and a digest, so no two clash."""
    safe = re.sub(r"[^\w.@+-]", "_", text).strip(".")[:50]
    # macOS takes the composed and the decomposed spelling for one name.
    if safe and safe == text == unicodedata.normalize("NFC", text) and not _WINDOWS_DEVICE.fullmatch(safe):
        return safe
    return f"{safe.replace('.', '_')}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
