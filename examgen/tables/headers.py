"""What people and learning systems call the columns of a class's tables."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeVar

from examgen.errors import ExamgenError, suggestion

Part = TypeVar("Part")

# Each tuple lists the likeliest header first. Case, spaces and punctuation never matter.
STUDENT_NUMBER = (
    *("student id", "student number", "student no", "sid", "matriculation number", "matric no"),
    *("candidate number", "roll number", "roll no", "学号", "學號", "学生学号", "学生编号", "学生id"),
    *("考号", "准考证号", "sis user id", "sis id", "id number", "id号"),
)
LOGIN = ("sis login id", "username", "login", "login id", "netid", "用户名", "账号")
EMAIL = ("email address", "email", "mail", "电子邮件地址", "电子邮件", "电子邮箱", "邮箱", "email地址")
STUDENT = (*STUDENT_NUMBER, "student", "学生", "id", "user id", *LOGIN, *EMAIL)
NAME = ("name", "full name", "student name", "姓名", "学生姓名", "全名")
FIRST_NAME = ("first name", "given name", "given names", "forename", "first", "名", "名字")
LAST_NAME = ("last name", "surname", "family name", "last", "姓", "姓氏")
PAPER = ("paper", "paper code", "paper id", "试卷", "试卷编号", "试卷代码", "试卷号", "卷号")
PART = ("part", "part id", "question", "question id", "problem", "题号", "小题", "题目")
ANSWER = ("answer", "response", "typed", "value", "答案", "作答", "回答")
TIME = (
    *("completion time", "completed", "submitted", "submitted at", "timestamp", "time", "horodateur"),
    *("提交答卷时间", "提交时间", "完成时间", "完成于", "时间戳记", "时间"),
)

_PART = re.compile(
    r"(?:q|question|problem|part|p|第|题|问题)?[\s._]*0*(\d{1,4})\s*题?[\s._-]*\(?([a-z]{0,2})\)?[.:]?"
    r"(?:\s*(?:answer|答案|\([\d.]+ ?(?:pts?|points?|marks?|分)\)))?"
)
_TAG = re.compile(r"[\[【]\s*(q[^\[\]【】]{1,12})[\]】]")
LONGEST_TITLE = 2000


def fold(text: str) -> str:
    """The text in lower case, with full-width letters and odd spaces made plain."""
    return " ".join(unicodedata.normalize("NFKC", text[:LONGEST_TITLE]).casefold().split())


def header_key(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def find_columns(header: Sequence[str], synonyms: Iterable[str]) -> list[int]:
    """The positions of the cells that are one of the synonyms, in the synonyms' order."""
    keys = [header_key(cell) for cell in header]
    wanted = dict.fromkeys(map(header_key, synonyms))
    return [index for synonym in wanted for index, key in enumerate(keys) if key == synonym]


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
        raise ExamgenError(f"the exam has no part {name!r}.{suggestion(name, parts)}")
    return parts[found]


_KNOWN = {header_key(name) for name in STUDENT + NAME + FIRST_NAME + LAST_NAME + PAPER + PART + ANSWER + TIME}


def is_known_header(cell: str) -> bool:
    # A bare number is more often a piece of an answer than a part's id.
    return header_key(cell) in _KNOWN or (not cell.strip().isdigit() and named_part(cell) is not None)
