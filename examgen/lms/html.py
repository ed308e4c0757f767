"""Prints blocks as the HTML that an LMS keeps: no style sheet, math for MathJax, and pictures as files."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from html import escape
from typing import Any

from examgen.text import restore
from examgen.typeset import model
from examgen.typeset.html_writer import drawing_to_svg
from examgen.typeset.math import layout
from examgen.typeset.math.latex import latex_math
from examgen.typeset.math.parser import Atom, Nodes, Words
from examgen.typeset.model import Block, Text

_TAGS = {"bold": "strong", "italic": "em", "code": "code"}
_PIXELS_PER_MM = 5
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MATH_DELIMITER = re.compile(r"(?<=\\)[()\[\]]|(?<=\$)\$")
_SIGN_AFTER_GAP = re.compile(r"(,\\(?:[ ,;]|q?quad) *)([-+])")  # which MathJax would space as a subtraction
_MOODLE_SYNTAX = re.compile(r"\{(?=\d*:|#)")


class Raw(str):
    """Markup within a line, which is printed as it is."""


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", restore(text))


class LmsHtml:
    """Collects the pictures of what it prints. An LMS strips inline SVG, but shows an SVG file in an <img>."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.files: dict[str, bytes] = {}

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "".join(map(self._block, blocks))

    def text(self, text: Text) -> str:
        return "".join(map(self._inline, text))

    def _inline(self, piece: model.Inline) -> str:
        match piece:
            case Raw():
                return piece
            case str():
                # MathJax does not read a delimiter across a tag.
                return _MATH_DELIMITER.sub(r"<span>\g<0></span>", _escaped(piece))
            case model.Math(source):
                return _math(source, display=False)
            case model.Styled(style, text):
                return f"<{_TAGS[style]}>{self.text(text)}</{_TAGS[style]}>"
            case model.LineBreak():
                return "<br>"
            case model.Blank() | model.PageNumber():
                return " "

    def _block(self, block: Block) -> str:
        match block:
            case model.Paragraph(text, _, _, aside, shaded):
                style = ' style="border-top: 1px solid #999; padding-top: 6px"' * shaded
                return f"<p{style}>{self.text([*text, aside and f' {aside}'])}</p>"
            case model.Formula(source):
                return f'<p style="text-align: center; overflow-x: auto">{_math(source, display=True)}</p>'
            case model.Heading(text):
                return f"<h4>{self.text(text)}</h4>"
            case model.Table(rows, _, rules):
                lines = (f"<tr>{''.join(f'<td>{self.text(cell)}</td>' for cell in row)}</tr>" for row in rows)
                border = ' border="1" rules="all"' * (rules != "none")
                style = "text-align: center; border-collapse: collapse; margin-bottom: 1em"
                return f'<table{border} cellpadding="5" style="{style}">{"".join(lines)}</table>'
            case model.Listing(items, start):
                listed = "".join(f"<li>{self.blocks(item)}</li>" for item in items)
                return f"<ul>{listed}</ul>" if start is None else f'<ol start="{start}">{listed}</ol>'
            case model.Picture(drawing):
                # A wider serif font would run over the edge of the image.
                svg = drawing_to_svg(drawing).replace("family='serif'", "family='Times New Roman, serif'")
                return self._image(xml_text(svg).encode(), "svg", drawing.width)
            case model.Image(content, width):
                return self._image(content, block.format, width)
            case model.Together(blocks):
                return self.blocks(blocks)
            case model.Space() | model.PageBreak() | model.Sheet():
                return ""

    def _image(self, content: bytes, suffix: str, width: float) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        self.files[name] = content
        looks = f'width="{width * _PIXELS_PER_MM:.0f}" style="max-width: 100%; background: white"'
        return f'<p><img src="{self.folder}/{name}" alt="" {looks}></p>'


def _escaped(text: str) -> str:
    """Also hides what Moodle would take for a gap or for a gap's placeholder."""
    return _MOODLE_SYNTAX.sub("&#123;", escape(xml_text(text), quote=False))


def _math(source: str, display: bool) -> str:
    r"""Always between \( and \), the one pair that makes both systems load MathJax and that neither rewrites."""
    style = r"\displaystyle " * display
    return rf"\({style}{_escaped(layout.converted(source, display, _mathjax))}\)"


def _mathjax(nodes: Nodes) -> str:
    return _SIGN_AFTER_GAP.sub(r"\1{\2}", latex_math(_with_literal_words(nodes)).replace("@{}", ""))


def _with_literal_words(tree: Any) -> Any:
    r"""MathJax runs no command inside \text, so LaTeX's escapes would be printed."""
    if isinstance(tree, Words):
        literal = re.sub(r"[{}$\\]", r"\\\g<0>", restore(tree.text))
        return Atom(f"\\{tree.command}{{{literal}}}", "plain")
    if isinstance(tree, list):
        return [_with_literal_words(node) for node in tree]
    if isinstance(tree, dict):
        return {mark: _with_literal_words(nodes) for mark, nodes in tree.items()}
    if is_dataclass(tree) and not isinstance(tree, type):
        return replace(tree, **{f.name: _with_literal_words(getattr(tree, f.name)) for f in fields(tree)})
    return tree
