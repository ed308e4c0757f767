"""Reads Moodle XML, the format in which Moodle exports a question bank with its pictures."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, ParseError, fromstring

from examgen.banks import forms, gaps
from examgen.banks.forms import Answer, Question, UnreadQuestion
from examgen.banks.markup import as_question_text
from examgen.errors import ExamgenError

_STYLES = {"moodle_auto_format": "moodle", "plain_text": "plain", "markdown": "markdown"}
_PROLOGUE = re.compile(r"\A\s*<\?xml[^>]*>")
_NO = ("false", "0")


def xml_questions(text: str, source: str) -> Iterator[UnreadQuestion]:
    if "<!ENTITY" in text:
        raise ExamgenError(f"{source}: it defines XML entities, which Moodle XML never does.")
    try:
        # The text is already decoded, whatever its first line says.
        quiz = fromstring(_PROLOGUE.sub("", text))
    except ParseError as error:
        raise ExamgenError(f"{source}: not valid XML: {error}.") from None
    for question in quiz.findall("question"):
        if question.get("type") != "category":
            yield UnreadQuestion(question.findtext("name/text", ""), None, partial(_question, question))


def _source(element: Element | None) -> str:
    return "" if element is None else element.findtext("text", "").strip()


def _text(element: Element | None, source: str | None = None) -> str:
    """An element's text, or this text in its place, with the pictures that the element holds."""
    if element is None:
        return ""
    if element.find("text/*") is not None:
        raise ExamgenError(f"the HTML in its <{element.tag}> must be escaped, or stand within <![CDATA[ ]]>.")
    files = {
        file.get("path", "/") + file.get("name", ""): file.text or "" for file in element.findall("file")
    }
    style = _STYLES.get(element.get("format", ""), "html")
    return as_question_text(_source(element) if source is None else source, style, files)


def _answers(question: Element, text_of: Callable[[Element], str] = _source) -> list[Answer]:
    return [
        Answer(
            text_of(answer),
            float(forms.decimal(answer.get("fraction") or "0")) / 100,
            _text(answer.find("feedback")),
            answer.findtext("tolerance", "0").strip(),
        )
        for answer in question.findall("answer")
    ]


def _question(question: Element) -> Question:
    moodle_type, stem = question.get("type", ""), question.find("questiontext")
    if moodle_type in ("cloze", "multianswer"):
        source, form = gaps.cloze(_source(stem), partial(_text, stem))
    elif moodle_type in ("gapselect", "ddwtos"):
        options = [*question.findall("selectoption"), *question.findall("dragbox")]
        source, form = gaps.selected(
            _source(stem), [(_text(each), each.findtext("group", "")) for each in options]
        )
    else:
        source, form = _source(stem), _form(moodle_type, question)
    if points := float(forms.decimal(question.findtext("defaultgrade") or "0")):
        form.setdefault("points", points)
    if moodle_type == "multichoice" and question.findtext("shuffleanswers", "").strip() in _NO:
        form["shuffle"] = False
    text = _text(stem, source)
    if old_picture := question.findtext("image_base64", "").strip():
        text += "\n\n" + as_question_text('<img src="@@PLUGINFILE@@/old">', "html", {"/old": old_picture})
    return forms.asked(
        text, form, _text(question.find("generalfeedback")), _text(question.find("graderinfo"))
    )


def _form(moodle_type: str, question: Element) -> Question:
    match moodle_type:
        case "multichoice" | "multichoiceset" | "oumultiresponse":
            several = moodle_type != "multichoice" or question.findtext("single", "").strip() in _NO
            return forms.choice(_answers(question, _text), several)
        case "truefalse":
            return _truth(_answers(question))
        case "shortanswer":
            form = forms.word(_answers(question))
            if question.findtext("usecase", "").strip() == "1":
                form.setdefault("changes", []).append("capital and small letters now count as the same.")
            return form
        case "numerical":
            form = forms.number(_answers(question))
            if units := [unit.findtext("unit_name", "") for unit in question.findall("units/unit")]:
                form.setdefault("changes", []).append(f"only the number is marked, in {units[0]}.")
            return form
        case "matching" | "match" | "ddmatch":
            pairs = question.findall("subquestion")
            return forms.matching([(_text(pair), _text(pair.find("answer"))) for pair in pairs])
        case "ordering":
            return forms.ordering([_text(answer) for answer in question.findall("answer")])
        case "essay":
            return {}
        case "description":
            raise ExamgenError("it is a description, which asks nothing.")
    advice = (
        ' Write it as a problem of the type "calculated".' if moodle_type.startswith("calculated") else ""
    )
    raise ExamgenError(f"examgen cannot read questions of the type {moodle_type!r}.{advice}")


def _truth(answers: list[Answer]) -> Question:
    """Read a true/false question.

    As in Moodle, answers that are not called true and false are taken in that order.
    """
    if len(answers) != 2 or answers[0].is_right == answers[1].is_right:
        raise ExamgenError("it needs the answers true and false, and one of them marked as right.")
    true, false = answers[::-1] if answers[0].text.lower() == "false" else answers
    right, wrong = (true, false) if true.is_right else (false, true)
    return forms.truth(true.is_right, wrong.feedback, right.feedback)
