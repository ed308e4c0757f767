"""What people and learning systems call the columns of a class's tables. The names are in names.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from examgen.errors import ExamgenError, suggestion

Part = TypeVar("Part")

NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))


def listed(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(","))


_COLUMNS = {meaning: listed(names) for meaning, names in NAMES["columns"].items()}
MOODLE_NUMBER = _COLUMNS["moodle_number"]
CANDIDATE_NUMBER = _COLUMNS["candidate_number"]
STUDENT_NUMBER = _COLUMNS["student_number"] + CANDIDATE_NUMBER + MOODLE_NUMBER
ID = _COLUMNS["id"]
LOGIN = _COLUMNS["login"]
EMAIL = _COLUMNS["email"]
NAME_OR_ID = _COLUMNS["student"]
STUDENT = STUDENT_NUMBER + NAME_OR_ID + ID + LOGIN + EMAIL
PLAIN_NAME = _COLUMNS["name"]
FULL_NAME = _COLUMNS["full_name"]
NAME = PLAIN_NAME + FULL_NAME
FIRST_NAME = _COLUMNS["first_name"]
NAME_PREFIX = _COLUMNS["name_prefix"]
LAST_NAME = _COLUMNS["last_name"]
SECOND_LAST_NAME = _COLUMNS["second_last_name"]
GROUP = _COLUMNS["group"]
OTHER_NUMBER = _COLUMNS["other_number"]
PAPER = _COLUMNS["paper"]
PART = _COLUMNS["part"]
ANSWER = _COLUMNS["answer"]
TIME = _COLUMNS["time"]
FORM_START = _COLUMNS["form_start"]

_ACCENT = re.compile("[\u0300-\u036f]")
_PIECE = re.compile(r"[\u3400-\u9fff]+|[^\u3400-\u9fff/()|]+")
_FOOTER = re.compile(
    "|".join(
        word if re.match("[\u3400-\u9fff].", word) else rf"^\W*{word}(?![a-z]|(?<=[a-z])[\d._@-])"
        for word in map(str.casefold, listed(NAMES["cells"]["footer"]))
    )
    + "|年 ?月 ?日"
)
_REMARKS = {"", "required", "必填"}
_PART = re.compile(
    r"(?:q|question|problem|part|p|第|题|问题)?[\s._]*0*(\d{1,4})\s*题?[\s._-]*\(?([a-z]{0,2})\)?[.:]?"
    r"(?:\s*(?:answer|答案|\([\d.]+ ?(?:pts?|points?|marks?|分)\)))?"
)
_TAG = re.compile(r"[\[【]\s*(q[^\[\]【】]{1,12})[\]】]")
LONGEST_TITLE = 2000


def fold(text: str) -> str:
    """The text in lower case, with full-width letters and odd spaces made plain."""
    return " ".join(unicodedata.normalize("NFKC", text[:LONGEST_TITLE]).casefold().split())


def plain_letters(text: str) -> str:
    """The folded text without its accents."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", fold(text))))


@lru_cache(maxsize=4096)
def header_key(text: str) -> str:
    return re.sub(r"[\W_]", "", plain_letters(text.replace("º", "")))


def find_columns(header: Sequence[str], synonyms: Iterable[str]) -> list[int]:
    """The positions of the cells that are one of the synonyms, in the synonyms' order."""
    return list(_find_columns(tuple(header), tuple(synonyms)))


@lru_cache(maxsize=256)  # every student of a class has the same headers
def _find_columns(header: tuple[str, ...], synonyms: tuple[str, ...]) -> tuple[int, ...]:
    ranks = _ranks(synonyms)
    found = [(rank, column) for column, cell in enumerate(header) if (rank := _rank(cell, ranks)) is not None]
    return tuple(column for _, column in sorted(found))


@lru_cache(maxsize=256)
def _ranks(synonyms: tuple[str, ...]) -> dict[str, int]:
    return {key: rank for rank, key in enumerate(dict.fromkeys(map(header_key, synonyms)))}


def _rank(cell: str, ranks: Mapping[str, int]) -> int | None:
    """Find a header's place among the synonyms.

    A header may also say one thing in two languages, as "学号 (Student ID)" does.
    """
    if (key := header_key(cell[:LONGEST_TITLE])) in ranks or not 0 < len(key) < 60:
        return ranks.get(key)
    pieces = set(map(header_key, _PIECE.findall(fold(cell)))) - _REMARKS
    known = [ranks[piece] for piece in pieces if piece in ranks]
    return min(known) if known and pieces - {"id", "no"} <= ranks.keys() else None


def is_footer(cell: str) -> bool:
    """Whether it reads like a count or a line to sign, under a table."""
    return bool(_FOOTER.search(fold(cell)))


def named_part(title: str) -> str | None:
    """The part id that a title spells (`Q1a`, `1(a)`, `第1题a`) or carries as a tag (`[Q1a]`)."""
    text = fold(title)
    for spelling in (*_TAG.findall(text), text):
        if match := _PART.fullmatch(spelling.strip()):
            return match[1] + match[2]
    return None


def part_id(title: str, part_ids: Container[str]) -> str | None:
    """The exam's part that a title names, if any."""
    part = named_part(title)
    return part if part is not None and part in part_ids else None


def find_part(parts: Mapping[str, Part], name: str) -> Part:
    """The part that a teacher means by a name."""
    found = part_id(name, parts)
    if found is None:
        within = [id for id in parts if id[:-1] == name and id[-1].isalpha()]
        advice = f" Name one of {', '.join(within)}." if within else suggestion(name, parts)
        raise ExamgenError(f"the exam has no part {name!r}.{advice}")
    return parts[found]


_KNOWN = _ranks(STUDENT + NAME + FIRST_NAME + LAST_NAME + PAPER + PART + ANSWER + TIME)


def is_known_header(cell: str) -> bool:
    # A bare number is more often a piece of an answer than a part's id.
    return _rank(cell, _KNOWN) is not None or (not cell.strip().isdigit() and named_part(cell) is not None)
