"""Prints blocks as the HTML that an LMS keeps: no style sheet, math for MathJax, and pictures as files."""

import hashlib
import re
from collections.abc import Sequence
from html import escape

from examgen.lms.linear_math import linear_math
from examgen.text import restore
from examgen.typeset import model
from examgen.typeset.html_writer import TAGS, drawing_to_svg
from examgen.typeset.math import layout
from examgen.typeset.math.latex import mathjax_math
from examgen.typeset.model import Block, Text

_PIXELS_PER_MM = 5
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MATH_DELIMITER = re.compile(r"(?<=\\)[()\[\]]|(?<=\$)\$")
# Moodle's emoticon filter, on by default, prints a heart for "(h)" and thumbs for "(y)" and "(n)".
_EMOTICON = re.compile(r"\((?:[hynYN ]|heart|yes|no|martin)\)|:o?[()]|(?:[:;8BVP|}^]|xx)-[()\[\]/|.DPpIXo]")
# Its MathJax filter takes a row's end before a bracket, as in \\(2) or \\[2ex], for the start of a formula.
_ROW_END_AND_BRACKET = re.compile(r"(\\\\)(?:\[[\d.]+ex\]|(?=[()\[\]]))")
_MOODLE_SYNTAX = re.compile(r"\{(?=\d*:|#)")


class Raw(str):
    """Markup within a line, which is printed as it is."""


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", restore(text))


class LmsHtml:
    """Collects the pictures of what it prints. An LMS strips inline SVG, but shows an SVG file in an <img>."""

    def __init__(self, folder: str, *, typeset: bool = True) -> None:
        """Keep pictures under `folder`. MathJax does not run in a pop-up or a list, so those are not `typeset`."""
        self.folder = folder
        self.typeset = typeset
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
                text_html = _MATH_DELIMITER.sub(r"<span>\g<0></span>", _escaped(piece))
                return _EMOTICON.sub(r'<span class="nolink">\g<0></span>', text_html)
            case model.Math(source) if not self.typeset:
                return f'<span class="nolink">{xml_text(linear_math(source))}</span>'
            case model.Math(source):
                return _math(source, display=False)
            case model.Styled(style, text):
                return f"<{TAGS[style]}>{self.text(text)}</{TAGS[style]}>"
            case model.LineBreak():
                return "<br>"
            case model.Image(content, width, _, alt):
                return self._image(content, piece.format, width, alt)
            case model.Blank(outline="line"):
                return "______"
            case model.Blank() | model.PageNumber():
                return " "

    def _block(self, block: Block) -> str:
        match block:
            case model.Paragraph(text, _, _, aside, shaded):
                style = ' style="border-top: 1px solid #999; padding-top: 6px"' if shaded else ""
                return f"<p{style}>{self.text([*text, aside and f' {aside}'])}</p>"
            case model.Formula(source):
                return f'<p style="text-align: center; overflow-x: auto">{_math(source, display=True)}</p>'
            case model.Heading(text):
                return f"<h4>{self.text(text)}</h4>"
            case model.Table(rows, _, rules):
                lines = (f"<tr>{''.join(f'<td>{self.text(cell)}</td>' for cell in row)}</tr>" for row in rows)
                border = ' border="1" rules="all"' if rules != "none" else ""
                style = "text-align: center; border-collapse: collapse; margin-bottom: 1em"
                return f'<table{border} cellpadding="5" style="{style}">{"".join(lines)}</table>'
            case model.Listing(items, start):
                listed = "".join(f"<li>{self.blocks(item)}</li>" for item in items)
                return f"<ul>{listed}</ul>" if start is None else f'<ol start="{start}">{listed}</ol>'
            case model.Picture(drawing):
                # A wider serif font would run over the edge of the image.
                svg = drawing_to_svg(drawing).replace("family='serif'", "family='Times New Roman, serif'")
                return f"<p>{self._image(xml_text(svg).encode(), 'svg', drawing.width)}</p>"
            case model.Image():
                return f"<p>{self._inline(block)}</p>"
            case model.Together(blocks):
                return self.blocks(blocks)
            case model.Columns(_, columns):
                return "".join(map(self.blocks, columns))
            case model.Space() | model.PageBreak() | model.WholePage():
                return ""

    def _image(self, content: bytes, suffix: str, width: float, alt: str = "") -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        self.files[name] = content
        described = _escaped(alt).replace('"', "&quot;")
        looks = f'width="{width * _PIXELS_PER_MM:.0f}" style="max-width: 100%; background: white"'
        return f'<img src="{self.folder}/{name}" alt="{described}" {looks}>'


def _escaped(text: str) -> str:
    """Escape text for HTML, and hide what Moodle would take for a gap or for a gap's placeholder."""
    return _MOODLE_SYNTAX.sub("&#123;", escape(xml_text(text), quote=False))


def _math(source: str, display: bool) -> str:
    r"""Always between \( and \), the one pair that makes both systems load MathJax and that neither rewrites."""
    style = r"\displaystyle " if display else ""
    tex = _ROW_END_AND_BRACKET.sub(r"\1 ", layout.converted(source, display, mathjax_math))
    return rf"\({style}{_escaped(tex)}\)"
