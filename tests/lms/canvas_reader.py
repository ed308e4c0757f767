"""Imports a QTI 1.2 package and marks it by the rules of Canvas's Classic Quizzes. It uses nothing from examgen."""

import re
import zipfile
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from urllib.parse import unquote
from xml.etree import ElementTree


@dataclass
class Item:
    kind: str
    text: str
    solution: str
    ranges: list[tuple[float, float]]
    choices: dict[str, bool]

    @property
    def code(self):
        return re.search(r"\[(EG-\w+)\]", self.text)[1]

    def accepts(self, typed):
        """The box keeps four decimals, and every imported range is worth full marks."""
        number = float(Decimal(str(typed)).quantize(Decimal("0.0001"), ROUND_HALF_UP))
        return any(start <= number <= end for start, end in self.ranges)


@dataclass
class Group:
    picked: int
    points: float
    items: list[Item]


def _parsed(archive, name):
    root = ElementTree.fromstring(archive.read(name))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _item(element, files):
    fields = {f.findtext("fieldlabel"): f.findtext("fieldentry") for f in element.iter("qtimetadatafield")}
    text = element.findtext("presentation/material/mattext")
    assert len(text) <= 16 * 1024
    linked = element.find(".//displayfeedback").get("linkrefid")
    solution = element.findtext(f"itemfeedback[@ident='{linked}']//mattext")
    for source in re.findall(r'<img src="([^"]*)"', text + solution):
        assert unquote(source).removeprefix("$IMS-CC-FILEBASE$/") in files
    scoring = [c.find("conditionvar") for c in element.iter("respcondition") if c.findtext("setvar") == "100"]
    ranges = [
        (float(c.findtext("vargte")), float(c.findtext("varlte"))) for c in scoring if c.findtext("vargte")
    ]
    right = {equal.text for c in scoring for equal in c.findall("varequal") + c.findall("and/varequal")}
    labels = element.findall(".//render_choice/response_label")
    choices = {label.findtext(".//mattext"): label.get("ident") in right for label in labels}
    return Item(fields["question_type"], text, solution, ranges, choices)


def read_package(path):
    """The quiz's settings, and its groups."""
    with zipfile.ZipFile(path) as archive:
        resources = {r.get("identifier"): r for r in _parsed(archive, "imsmanifest.xml").iter("resource")}
        files = {r.get("href") for r in resources.values() if r.get("type") == "webcontent"}
        for file in files:
            _parsed(archive, file)
        (resource,) = (r for r in resources.values() if r.get("type") == "imsqti_xmlv1p2")
        assessment = _parsed(archive, resource.find("file").get("href")).find("assessment")
        meta = resources[resource.find("dependency").get("identifierref")].find("file").get("href")
        assert meta == f"{assessment.get('ident')}/assessment_meta.xml"
        settings = {element.tag: element.text for element in _parsed(archive, meta)}
    idents = [item.get("ident") for item in assessment.iter("item")]
    assert len(idents) == len(set(idents))
    return settings, [
        Group(
            int(section.findtext("selection_ordering/selection/selection_number")),
            float(section.findtext("selection_ordering/selection/selection_extension/points_per_item")),
            [_item(item, files) for item in section.iterfind("item")],
        )
        for section in assessment.iterfind("section/section")
    ]
