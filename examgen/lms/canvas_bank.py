"""A Canvas quiz as a QTI 1.2 package, with a question group for each problem."""

import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from examgen.authoring.kinds import Boxes
from examgen.errors import ExamgenError
from examgen.exam.exam import Exam
from examgen.exam.paper import digest
from examgen.exam.problem import ExamPart
from examgen.files import whole_file
from examgen.lms.bank_question import BankQuestion
from examgen.lms.canvas_items import AskedPart, asked_entry, item_blocks, scaling
from examgen.lms.gaps import is_typed, other_targets, right_texts, right_ticks
from examgen.lms.html import LmsHtml, xml_text
from examgen.pages.problem_blocks import naming_problem
from examgen.record.bank import Banked

LONGEST_QUESTION = 16_000
"""Canvas drops the text of one that exceeds 16,384 characters once its links are set."""
_FIGURES = "figures"
_RESPONSE = "response1"
_TYPES = {
    Boxes.TICK_ONE: "multiple_choice_question",
    Boxes.TICK_ALL: "multiple_answers_question",
    Boxes.TICK_EACH: "matching_question",
    Boxes.SPACE: "essay_question",
}

Group = tuple[Sequence[Banked], ExamPart]
"""A problem's variants, and the part that is asked."""


def write_canvas_bank(path: Path, exam: Exam, groups: Sequence[Group], advance: Callable[[], None]) -> None:
    """Write the quiz's package. `advance` is called after each item."""
    # Canvas replaces a quiz that was imported under the same identifier.
    name = f"examgen{digest([([banked.code for banked in group], part.id) for group, part in groups]):x}"
    title = xml_text(exam.settings.title)
    html = LmsHtml(f"%24IMS-CC-FILEBASE%24/{_FIGURES}")
    quiz = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    root = _nest(SubElement(quiz, "assessment", ident=name, title=title), "section", ident="root_section")
    for group, part in groups:
        problem, asked = group[0].problem, scaling(group, part)
        with naming_problem(problem):
            heading = BankQuestion(exam, group[0]).heading
            section = _nest(root, "section", ident=f"{name}_{problem.number}", title=heading)
            selection = _nest(section, "selection_ordering/selection")
            _nest(selection, "selection_number", "1")
            _nest(selection, "selection_extension/points_per_item", f"{problem.points:g}")
            for banked in group:
                section.append(_item(BankQuestion(exam, banked), banked, asked, html, name))
                advance()
    figures = {f"{_FIGURES}/{file}": content for file, content in html.files.items()}
    documents = {
        "imsmanifest.xml": _manifest(name, list(figures)),
        f"{name}/{name}.xml": quiz,
        f"{name}/assessment_meta.xml": _settings(name, title, exam),
    }
    files = {file: tostring(element, "utf-8", xml_declaration=True) for file, element in documents.items()}
    with whole_file(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in (files | figures).items():
            archive.writestr(file, content)


def _nest(parent: Element, tags: str, text: str | None = None, **attributes: str) -> Element:
    """Add a chain of elements such as "a/b/c". The text and the attributes go to the last."""
    for tag in tags.split("/"):
        parent = SubElement(parent, tag)
    parent.text, parent.attrib = text, attributes
    return parent


def _item(question: BankQuestion, banked: Banked, asked: AskedPart, html: LmsHtml, quiz: str) -> Element:
    part = next(part for part in question.parts if part.id == asked.part.id)
    asked, key = asked._replace(part=part), question.key(part)
    item = Element("item", ident=f"{quiz}_{question.code.replace('-', '')}", title=question.name)
    metadata = _nest(item, "itemmetadata/qtimetadata")
    boxes = Boxes.SPACE if part.kind.many_forms else part.kind.boxes
    question_type = _TYPES.get(boxes, "short_answer_question" if is_typed(key) else "numerical_question")
    for label, entry in ("question_type", question_type), ("points_possible", f"{question.problem.points:g}"):
        field = _nest(metadata, "qtimetadatafield")
        _nest(field, "fieldlabel", label)
        _nest(field, "fieldentry", entry)
    text = html.blocks(item_blocks(question, banked, asked))
    if len(text) > LONGEST_QUESTION:
        raise ExamgenError(
            f"its text takes {len(text):,} characters of HTML, and Canvas takes {LONGEST_QUESTION:,}."
        )
    presentation = _nest(item, "presentation")
    _nest(presentation, "material/mattext", text, texttype="text/html")

    processing = _nest(item, "resprocessing")
    _nest(processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = SubElement(processing, "respcondition", {"continue": "Yes"})
    _nest(always, "conditionvar/other")
    _nest(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    if part.kind.boxes is Boxes.TICK_EACH:
        _ask_matching(presentation, processing, question, part)
    elif part.kind.picked:
        _ask_choices(presentation, processing, question, part)
    else:
        _ask_typing(presentation, processing, banked, asked)
    solution = html.blocks(question.solution(question.parts[: question.parts.index(part) + 1]))
    feedback = _nest(item, "itemfeedback", ident="general_fb")
    _nest(feedback, "flow_mat/material/mattext", solution, texttype="text/html")
    return item


def _scoring(processing: Element, share: str = "100", action: str = "Set") -> Element:
    """Add a rule that awards a percentage, and give the element that holds its condition."""
    rule = SubElement(processing, "respcondition", {"continue": "No" if action == "Set" else "Yes"})
    condition = _nest(rule, "conditionvar")
    _nest(rule, "setvar", share, action=action, varname="SCORE")
    return condition


def _ask_typing(presentation: Element, processing: Element, banked: Banked, asked: AskedPart) -> None:
    key, entry = banked.variant.keys[asked.part.name], asked_entry(banked, asked.part)
    response = _nest(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    box = _nest(response, "render_fib", fibtype="Decimal" if entry else "String")
    _nest(box, "response_label", ident="answer1")
    if entry:
        index, target = entry
        for value, tolerance in target, *(other[index] for other in other_targets(asked.part, key)):
            condition = _scoring(processing)
            for tag, bound in ("vargte", value - tolerance), ("varlte", value + tolerance):
                _nest(condition, tag, f"{bound * 10**asked.power:.8f}", respident=_RESPONSE)
    elif is_typed(key) and not key.kind.many_forms:
        condition = _scoring(processing)
        for text in right_texts(key):
            _nest(condition, "varequal", xml_text(text), respident=_RESPONSE)
    else:
        _nest(SubElement(processing, "respcondition", {"continue": "No"}), "conditionvar/other")


def _list_choices(response: Element, choices: dict[str, str]) -> dict[str, str]:
    """Add the choices to a response, and give the identifier of each."""
    listed = _nest(response, "render_choice")
    idents = {choice: str(number) for number, choice in enumerate(choices, 1)}
    for choice, text in choices.items():
        label = _nest(listed, "response_label", ident=idents[choice])
        _nest(label, "material/mattext", xml_text(text), texttype="text/plain")
    return idents


def _ask_choices(presentation: Element, processing: Element, question: BankQuestion, part: ExamPart) -> None:
    ticks, several = right_ticks(question.key(part)), part.kind.boxes is Boxes.TICK_ALL
    response = _nest(
        presentation, "response_lid", ident=_RESPONSE, rcardinality="Multiple" if several else "Single"
    )
    idents = _list_choices(response, question.choices(part))
    if several:
        condition = _nest(_scoring(processing), "and")
        for choice, ident in idents.items():
            _nest(condition, "varequal" if choice in ticks[0] else "not/varequal", ident, respident=_RESPONSE)
    else:
        for (choice,) in ticks:
            _nest(_scoring(processing), "varequal", idents[choice], respident=_RESPONSE)


def _ask_matching(presentation: Element, processing: Element, question: BankQuestion, part: ExamPart) -> None:
    letters = right_ticks(question.key(part))[0]
    for row, letter in enumerate(letters, 1):
        response = _nest(presentation, "response_lid", ident=f"response_{row}")
        _nest(response, "material/mattext", str(row), texttype="text/plain")
        ident = _list_choices(response, question.choices(part))[letter]
        condition = _scoring(processing, f"{100 / len(letters):.2f}", "Add")
        _nest(condition, "varequal", ident, respident=f"response_{row}")


def _settings(name: str, title: str, exam: Exam) -> Element:
    """Make the quiz's settings. Results stay hidden, or a solution would reach classmates with that variant."""
    quiz = Element("quiz", identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    values = {
        "title": title,
        "quiz_type": "assignment",
        "points_possible": f"{exam.points:g}",
        "allowed_attempts": "1",
        "hide_results": "always",
        "available": "false",
    }
    for tag, value in values.items():
        _nest(quiz, tag, value)
    return quiz


def _manifest(name: str, figures: Sequence[str]) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=namespace)
    metadata = _nest(manifest, "metadata")
    _nest(metadata, "schema", "IMS Content")
    _nest(metadata, "schemaversion", "1.1.3")
    _nest(manifest, "organizations")
    resources = _nest(manifest, "resources")
    quiz = _nest(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    _nest(quiz, "file", href=f"{name}/{name}.xml")
    _nest(quiz, "dependency", identifierref=f"{name}_meta")
    settings_type = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    others = [(f"{name}_meta", settings_type, f"{name}/assessment_meta.xml")]
    others += [(f"figure{Path(file).stem}", "webcontent", file) for file in figures]
    for identifier, resource_type, file in others:
        _nest(
            _nest(resources, "resource", identifier=identifier, type=resource_type, href=file),
            "file",
            href=file,
        )
    return manifest
