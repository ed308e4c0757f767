"""Writes the files that a teacher starts from."""

import re
import secrets
from pathlib import Path

from examgen.errors import ExamgenError
from examgen.files import write_whole
from examgen.sections import BUILT_IN

START = BUILT_IN / "start"


def init(folder: Path | str = ".") -> list[Path]:
    """exam.toml, with a secret seed, and a sample roster.csv."""
    exam = (START / "exam.toml").read_bytes().replace(b"SEED", secrets.token_hex(24).encode())
    return _write_new(
        {Path(folder, "exam.toml"): exam, Path(folder, "roster.csv"): (START / "roster.csv").read_bytes()}
    )


def new_type(name: str, folder: Path | str = ".") -> list[Path]:
    """A working problem type to edit: NAME.py and NAME.md."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"\w[\w-]{0,60}", name):
        raise ExamgenError(f"{name!r} cannot name a type: use letters, digits, - and _.")
    code, wording = ((START / file).read_bytes() for file in ("type.py.txt", "type.md"))
    return _write_new({Path(folder, f"{name}.py"): code, Path(folder, f"{name}.md"): wording})


def _write_new(files: dict[Path, bytes]) -> list[Path]:
    for path in files:
        if path.exists():
            raise ExamgenError(f"{path} exists, so nothing was written. Move it, or name another folder.")
    for path, content in files.items():
        write_whole(path, content)
    return list(files)
