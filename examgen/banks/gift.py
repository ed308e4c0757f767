"""Reads GIFT, Moodle's format for questions typed as text: `::name:: text {=right ~wrong #feedback}`."""

import re
from collections.abc import Iterator
from functools import partial

from examgen.banks import forms
from examgen.banks.forms import Answer, Question, UnreadQuestion
from examgen.banks.markup import as_question_text
from examgen.errors import ExamgenError
from examgen.text import protect, restore

_NOT_A_QUESTION = re.compile(r"^[ \t]*(?://|\$CATEGORY:).*", re.MULTILINE)
_BLOCK = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_NAME = re.compile(r"\s*(?:::(.*?)::)?\s*", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_MATH_OR_ESCAPE = re.compile(
    r"(?P<math>(?<!\\)\\\([^~]{1,2000}?\\\)|(?<!\\)\\\[[^~]{1,2000}?\\\]|\$\$[^~$]{1,2000}+\$\$"
    r"|\$(?=[\\a-zA-Z])[^~$#\n]{1,300}+(?<![\s=])\$(?![0-9]))|\\."
)
_ESCAPE = re.compile(r"\\(?:[\\:#={}~]|n(?!(?:abla|eq?|eg|u|ot|otin|orm|ewcommand|onumber)(?![a-zA-Z])))")
_UNESCAPED = re.compile(r"(?<!\\)[{}=]")
_WEIGHT = re.compile(r"\s*%(-?[0-9.,]+)%")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def gift_questions(text: str) -> Iterator[UnreadQuestion]:
    """Cut a file into questions at its blank lines. A comment within a question does not cut it."""
    line, counted = 1, 0
    for block in _BLOCK.finditer(text):
        if source := _NOT_A_QUESTION.sub("", block[0]).rstrip():
            line, counted = line + text.count("\n", counted, block.start()), block.start()
            comments = len(source) - len(source.lstrip("\n"))
            source = _MATH_OR_ESCAPE.sub(_hidden, re.sub("\n+", "\n", source))
            named = _NAME.match(source)
            assert named
            body = source[named.end() :]
            yield UnreadQuestion(
                restore(named[1] or body.partition("{")[0]), line + comments, partial(_question, body)
            )


def _hidden(match: re.Match[str]) -> str:
    """Hide what is escaped. Math that was pasted in without GIFT's escapes is hidden whole."""
    if match["math"] and _UNESCAPED.search(match[0]):
        return protect(match[0])
    return _ESCAPE.sub(lambda escape: "\n" if escape[0] == r"\n" else protect(escape[0][1]), match[0])


def _text(source: str, style: str) -> str:
    if named := _FORMAT.match(source):
        style, source = named[1], source[named.end() :]
    return as_question_text(restore(source).strip(), style)


def _question(source: str) -> Question:
    if "{" not in source and "}" not in source:
        raise ExamgenError("it has no answers in { }, so it asks nothing.")
    parts = re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", source)
    if not parts:
        raise ExamgenError(
            r"it needs one { and one } around its answers, with no blank line between. Write other braces as \{ and \}."
        )
    before, answers, after = parts.groups()
    named = _FORMAT.match(before)
    style = named[1] if named else "moodle"
    answers, _, remark = answers.partition("####")
    has_gap = re.sub(r"</\w+>|\s", "", after)
    text = _text(before + (forms.BLANK if has_gap else "") + after, style)
    return forms.asked(text, _form(answers.strip(), style), _text(remark, style))


def _form(answers: str, style: str) -> Question:
    if not answers:
        return {}
    if answers.startswith("#"):
        numbers, _, otherwise = answers[1:].partition("~")
        fallback = Answer("*", 0, _text(otherwise.partition("#")[2], style))
        return forms.number([*(_ranged(_answer(piece, 1, style)) for piece in _pieces(numbers)), fallback])
    if "~" in answers:
        return _choice(answers, style)
    if "=" in answers and "->" in answers:
        pairs = [piece.partition("->") for piece in _pieces(answers)]
        if not all(arrow for _, arrow, _ in pairs):
            raise ExamgenError(r"each pair needs its ->. Write an equals sign within a pair as \=.")
        return forms.matching([(_text(left, style), _text(right, "plain")) for left, _, right in pairs])
    verdict, if_wrong, if_right = [*answers.split("#", 2), "", ""][:3]
    if verdict.strip().upper() in _TRUTH:
        return forms.truth(_TRUTH[verdict.strip().upper()], _text(if_wrong, style), _text(if_right, style))
    return forms.word([_answer(piece, 1, style) for piece in _pieces(answers)])


def _pieces(answers: str) -> list[str]:
    """Cut the answers apart. Where each answer has its own line, an equals sign within the line is only that."""
    by_lines = len(re.findall(r"(?m)^\s*=", answers)) > 1
    return [piece for piece in re.split(r"(?m)^\s*=" if by_lines else "=", answers) if piece.strip()]


def _answer(source: str, share: float, style: str) -> Answer:
    """Read one answer, with its weight and feedback. Its text stays as typed."""
    if weight := _WEIGHT.match(source):
        share, source = float(forms.decimal(weight[1])) / 100, source[weight.end() :]
    text, _, feedback = source.partition("#")
    return Answer(restore(text).strip(), share, _text(feedback, style))


def _ranged(answer: Answer) -> Answer:
    low, dots, high = answer.text.partition("..")
    if dots:
        start, end = forms.decimal(low), forms.decimal(high)
        return answer._replace(text=str((start + end) / 2), tolerance=str((end - start) / 2))
    value, _, tolerance = answer.text.partition(":")
    return answer._replace(text=value, tolerance=tolerance)


def _choice(source: str, style: str) -> Question:
    starts = re.findall(r"(?m)^\s*([=~])", source)
    by_lines = len(starts) > 1 and starts.count("~") == source.count("~") and "=" in starts
    if not by_lines and re.search(r"[^\s~]=|=\s", source) and source.count("=") > 1:
        raise ExamgenError(r"an equals sign within a choice would mark a right answer. Write it as \=.")
    first, *rest = re.split(r"(?m)^\s*([=~])" if by_lines else "([=~])", source.replace("~=", "="))
    marked = [("~", first)] if first.strip() else []
    marked += zip(rest[::2], rest[1::2], strict=True)
    answers = [_answer(text, mark == "=", style) for mark, text in marked]
    shown = [answer._replace(text=_text(answer.text, style)) for answer in answers]
    return forms.choice(shown, several=all(mark == "~" for mark, _ in marked))
