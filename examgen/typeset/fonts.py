"""Chooses fonts, and refuses text that none of them can print."""

import sys
import unicodedata
from collections.abc import Iterable
from functools import cache
from threading import Lock
from typing import Any

import typst

from examgen.errors import ExamgenError, suggestion
from examgen.typeset.math.typst import string

TEXT_FONT = "New Computer Modern"
MATH_FONT = "New Computer Modern Math"
# Simplified Chinese faces, as Linux, macOS and Windows ship them, best first.
CHINESE_FONTS = (
    "Noto Serif CJK SC",
    "Source Han Serif SC",
    "Noto Serif SC",
    "Songti SC",
    "SimSun",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "AR PL SungtiL GB",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
)

_compiling = Lock()
_ASCII = bytes(range(0x7F))
_printable: set[str] = set()


@cache
def installed() -> typst.Fonts:
    """Scan the system's fonts. That is slow, so each process does it once."""
    return typst.Fonts()


@cache
def system_families() -> list[str]:
    return sorted({font.family for font in installed().fonts() if font.path})


@cache
def extra_families(named: str) -> list[str]:
    """List the font that the exam names, then the best Chinese font that is installed."""
    spelled = {family.casefold(): family for family in installed().families()}
    if named and named.casefold() not in spelled:
        raise ExamgenError(f"The font {named!r} is not installed.{suggestion(named, spelled.values())}")
    chinese = [family for family in CHINESE_FONTS if family.casefold() in spelled]
    return [spelled[family.casefold()] for family in [named, *chinese[:1]] if family]


@cache
def _compiler() -> typst.Compiler:
    return typst.Compiler(font_paths=installed())


def compile_typst(source: Any, **options: Any) -> bytes:
    """Compile with the process's one compiler, which keeps the fonts and serves one thread at a time."""
    with _compiling:
        pdf = _compiler().compile(source, pdf_tags=False, **options)
    assert isinstance(pdf, bytes)
    return pdf


def covers(text: str, families: Iterable[str], fallback: bool = False) -> bool:
    """Say whether fonts can print a text, by asking for an archival PDF, in which Typst refuses a missing glyph."""
    names = "".join(string(family) + "," for family in families)
    source = f"#text(font:({names}),fallback:{str(fallback).lower()},{string(text)})"
    try:
        compile_typst({"main.typ": source.encode()}, pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in error.diagnostic
    return True


def require_glyphs(text: str, named: str) -> None:
    new = sorted(set(text.encode().translate(None, _ASCII).decode()) - _printable)
    families = [TEXT_FONT, *extra_families(named)]
    if new and not covers(" ".join(new), families, fallback=True):
        raise no_font(next(character for character in new if not covers(character, families, fallback=True)))
    _printable.update(new)


def printable(text: str) -> str:
    """Spell out by its code what no font has, since a student's text must never stop a run."""
    return text if text.isascii() else "".join(map(_printable_form, text))


@cache
def _printable_form(character: str) -> str:
    # Pictographs come in colour fonts, which LaTeX cannot use.
    pictograph = unicodedata.category(character) == "So" and unicodedata.east_asian_width(character) == "W"
    visible = character.isspace() or (character.isprintable() and not pictograph)
    shows = character.isascii() or (visible and covers(character, [TEXT_FONT], fallback=True))
    return character if shows else f"[U+{ord(character):04X}]"


def no_font(character: str) -> ExamgenError:
    name = unicodedata.name(character, "")
    is_pictograph = ord(character) in range(0x1F000, 0x20000)
    chinese = unicodedata.east_asian_width(character) in "WF" and not is_pictograph
    if not name:
        advice = "It is not a standard character: retype it"
    elif sys.platform == "linux":
        advice = f"Install one (on Debian or Ubuntu: apt install fonts-noto-{'cjk' if chinese else 'core'})"
    else:
        advice = (
            f"Install one, such as {'Noto Serif CJK SC' if chinese else 'a Noto font'} (notofonts.github.io)"
        )
    return ExamgenError(
        f"No installed font has the character {character!r} (U+{ord(character):04X} {name}). "
        f"{advice}, or name a font that has it with `font` in the exam file."
    )
