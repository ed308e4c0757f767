"""Reads a bank in GIFT, Aiken or Moodle XML into the tables of fixed questions."""

import re
from collections.abc import Iterator
from pathlib import Path

from examgen.authoring.forms import LONGEST_TEXT
from examgen.banks.aiken import aiken_questions
from examgen.banks.forms import MOST_QUESTIONS, Question, UnreadQuestion
from examgen.banks.gift import gift_questions
from examgen.banks.moodle_xml import xml_questions
from examgen.banks.question_text import require_printable, standing_alone, texts_of
from examgen.decoding import decode
from examgen.errors import ExamgenError
from examgen.typeset.macros import Macros

LARGEST_BANK = 50_000_000

_AIKEN_ANSWER = re.compile(r"^\s*(?:ANSWER|答案)\s*[:：]\s*[A-Z][ ,A-Z]*\s*$", re.MULTILINE | re.IGNORECASE)


def read_imported(path: Path, macros: Macros) -> tuple[list[Question], list[str]]:
    """The questions, and a sentence on each that was left out or had to be changed."""
    questions, notes = [], []
    for number, unread in enumerate(_unread_questions(path), 1):
        if number > MOST_QUESTIONS:
            raise ExamgenError(f"{path}: a bank holds at most {MOST_QUESTIONS:,} questions. Split it.")
        line = f", line {unread.line}" if unread.line else ""
        place = f'{path}{line}, question {number} ("{" ".join(unread.name.split())[:40]}")'
        try:
            question = _taken(unread, macros, path.parent, f"{place} is left out")
        except ExamgenError as error:
            notes.append(str(error))
            continue
        notes += [f"{place} is changed: {change}" for change in question.pop("changes", ())]
        questions.append(question)
    if not questions:
        raise ExamgenError("\n".join([f"{path} holds no question in GIFT, Aiken or Moodle XML.", *notes[:5]]))
    return questions, notes


def _taken(unread: UnreadQuestion, macros: Macros, folder: Path, place: str) -> Question:
    try:
        question = unread.read()
        if not question["text"].strip():
            raise ExamgenError("it has no text.")
    except ExamgenError as error:
        raise ExamgenError(f"{place}: {error}") from error
    question = standing_alone(question, macros, folder, place, confined=True)
    if max(map(len, texts_of(question))) > LONGEST_TEXT:
        raise ExamgenError(f"{place}: one of its texts is longer than {LONGEST_TEXT:,} characters.")
    require_printable(question, place)
    return question


def _unread_questions(path: Path) -> Iterator[UnreadQuestion]:
    """Cut a file into questions.

    The content tells the format, since Moodle gives both GIFT and Aiken files the suffix .txt.
    """
    if path.stat().st_size > LARGEST_BANK:
        raise ExamgenError(f"{path}: larger than the limit of {LARGEST_BANK // 10**6} MB.")
    text = re.sub("\r\n?", "\n", decode(path.read_bytes(), str(path)).text)
    if path.suffix.lower() == ".xml" or text.lstrip().startswith(("<?xml", "<quiz")):
        return xml_questions(text, str(path))
    is_aiken = path.suffix.lower() != ".gift" and _AIKEN_ANSWER.search(text)
    return aiken_questions(text) if is_aiken else gift_questions(text)
