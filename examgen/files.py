"""Writing files whole or not at all, under names that are safe on every system."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as scratch:
        scratch.write_bytes(content)


def file_stem(text: str) -> str:
    """The text itself if it is a safe file name; otherwise its safe letters and a digest, so no two clash."""
    safe = re.sub(r"[^\w.@+-]", "_", text).strip(".")[:50]
    if safe and safe == text and not _WINDOWS_DEVICE.fullmatch(safe):
        return safe
    return f"{safe.replace('.', '_')}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
