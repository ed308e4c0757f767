"""Prints blocks as pandoc's document tree, from which pandoc makes a Word file with native equations.

What that tree cannot say, such as a table's rules or an answer box, is written in Word's own XML.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from examgen.text import restore
from examgen.typeset import fitting, model, pictures
from examgen.typeset.figures.drawing import Drawing
from examgen.typeset.html_writer import drawing_to_svg
from examgen.typeset.math import layout
from examgen.typeset.math.word import word_math
from examgen.typeset.model import Block, Text

Element: TypeAlias = dict[str, Any]

_STYLES = {"bold": "Strong", "italic": "Emph", "underline": "Underline"}
_ALIGNED = {"left": "Exam Text", "center": "Exam Center", "right": "Exam Right"}
_NO_ATTRIBUTES: list[Any] = ["", [], []]
_LARGEST_TICK_BOX = 5
_BOX_SHARE = 0.85  # of its width on the PDF, so that a line of boxes holds in any font
_EMPTY_LINE_MM = 6
_SPACE_MM = 1.85  # of an en space
_RULES = {
    "header": ("top", "bottom"),
    "grid": ("top", "left", "bottom", "right", "insideH", "insideV"),
    "none": (),
}


def twips(millimetres: float) -> int:
    return round(millimetres * 1440 / 25.4)


def _element(tag: str, *content: Any) -> Element:
    return {"t": tag, "c": content[0] if len(content) == 1 else list(content)}


def _raw(xml: str, tag: str = "RawBlock") -> Element:
    return _element(tag, "openxml", xml)


def _rule(side: str) -> str:
    return f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="000000"/>'


def _gap(height: float) -> Element:
    spacing = f'<w:spacing w:before="0" w:after="0" w:line="{twips(height)}" w:lineRule="exact"/>'
    return _raw(f"<w:p><w:pPr>{spacing}</w:pPr></w:p>")


def _text(text: Text) -> list[Element]:
    return [_inline(piece) for piece in text if piece]


def _inline(piece: model.Inline) -> Element:
    match piece:
        case str():
            return _element("Str", restore(piece))
        case model.Math(source):
            return _element("Math", {"t": "InlineMath"}, layout.converted(source, False, word_math))
        case model.Styled("code", text):
            return _element("Code", _NO_ATTRIBUTES, restore("".join(map(str, text))))
        case model.Styled(style, text):
            return _element(_STYLES[style], _text(text))
        case model.Image(_, width, _, alt):
            return _element(
                "Image", ["", [], [["width", f"{width:.1f}mm"]]], _text([alt]), [piece.data_uri, ""]
            )
        case model.Blank():
            return _blank(piece)
        case model.LineBreak():
            return {"t": "LineBreak"}
        case model.PageNumber():
            return _element("Str", "")


def _blank(blank: model.Blank) -> Element:
    spaces = max(1, round(blank.width / _SPACE_MM))
    if blank.outline != "box":
        return _element("Str", ("_" if blank.outline == "line" else "\u2002") * spaces)
    if blank.width <= _LARGEST_TICK_BOX:
        return _element("Str", "☐")
    size = f"width:{_BOX_SHARE * blank.width:.1f}mm;height:{blank.height:.1f}mm"
    size += ";mso-wrap-distance-left:0;mso-wrap-distance-right:0"
    box = f'<v:rect xmlns:v="urn:schemas-microsoft-com:vml" style="{size}" filled="f" strokeweight="0.5pt"/>'
    return _raw(f"<w:r><w:pict>{box}</w:pict></w:r>", "RawInline")


def _paragraph(inlines: list[Element], style: str) -> Element:
    # pandoc drops an empty paragraph, and Word cannot open a file with an empty cell.
    paragraph = _element("Para", inlines or [_element("Str", "\u00a0")])
    return _element("Div", ["", [], [["custom-style", style]]], [paragraph])


def _drawn(drawing: Drawing, align: model.Align) -> model.Image:
    svg = drawing_to_svg(drawing).replace("family='serif'", "family='New Computer Modern'")
    return model.Image(pictures.drawn(svg.encode(), "svg"), drawing.width + 2, align=align)


def word_blocks(blocks: Sequence[Block], width: float) -> list[Element]:
    return [element for block in blocks for element in _block(block, width)]


def _block(block: Block, width: float) -> list[Element]:
    match block:
        case model.Paragraph(text, align, _, aside, shaded):
            written = _text([*text, aside and f"\u2002{aside}"])
            return [_paragraph(written, "Exam Prompt" if shaded else _ALIGNED[align])]
        case model.Heading(text, level, aside):
            title = _text([*text, aside and f"\u2003{aside}"])
            return [_element("Header", level, _NO_ATTRIBUTES, title) if level else _paragraph(title, "Title")]
        case model.Formula(source):
            math = _element("Math", {"t": "DisplayMath"}, layout.converted(source, True, word_math))
            return [_paragraph([math], "Exam Center")]
        case model.Table():
            return _table(block, width)
        case model.Listing(items, start):
            bodies = [word_blocks(item, width - fitting.LIST_INDENT) for item in items]
            numbering = [start, {"t": "Decimal"}, {"t": "Period"}]
            return [
                _element("BulletList", bodies)
                if start is None
                else _element("OrderedList", numbering, bodies)
            ]
        case model.Picture(drawing, align):
            return _block(_drawn(drawing.fitted(width - 2, pictures.TALLEST), align), width)
        case model.Image(content, across, aspect, alt, align):
            fitted = model.Image(content, min(across, width), aspect, alt)
            return [_paragraph([_inline(fitted)], _ALIGNED[align])]
        case model.Space(height):
            lines = round(height / _EMPTY_LINE_MM)  # which a teacher can delete, and a page can break between
            return [_gap(_EMPTY_LINE_MM)] * lines
        case model.Together(blocks):
            return word_blocks(blocks, width)
        case model.Columns(widths, columns):
            cells = [word_blocks(column, across) for across, column in zip(widths, columns, strict=True)]
            return _grid([cells], [across * width / sum(widths) for across in widths], "none", "left", "top")
        case model.PageBreak():
            return [_raw('<w:p><w:r><w:br w:type="page"/></w:r></w:p>')]
        case model.WholePage():
            return []


def _width(text: Text) -> float:
    """Estimate a text's width. Word's fonts run wider than a PDF's, and LibreOffice's equations wider still."""
    return sum(
        fitting.text_size([piece])[0] * (1.35 if isinstance(piece, model.Math) else 1.1) for piece in text
    )


def _table(table: model.Table, width: float) -> list[Element]:
    columns = list(zip(*table.rows, strict=True))
    wanted = [max(map(_width, column)) + 5 for column in columns]
    narrow = [across for across in wanted if across <= width / len(wanted)]
    share = min(1, (width - sum(narrow)) / max(1, sum(wanted) - sum(narrow)))
    widths = [across if across in narrow else across * share for across in wanted]
    aligns: Sequence[model.Align] = table.columns or ["center"] * len(columns)
    rows = [
        [[_paragraph(_text(cell), _ALIGNED[align])] for cell, align in zip(row, aligns, strict=True)]
        for row in table.rows
    ]
    return _grid(rows, widths, table.rules, table.align, "center")


def _grid(
    rows: list[list[list[Element]]], widths: list[float], rules: str, align: str, level: str
) -> list[Element]:
    """Make a table of cells that hold blocks. `level` places them within their cells."""
    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    looks = f'<w:tblW w:w="{twips(sum(widths))}" w:type="dxa"/><w:jc w:val="{align}"/>'
    looks += f"<w:tblBorders>{''.join(map(_rule, _RULES[rules]))}</w:tblBorders>"
    looks += f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
    grid = "".join(f'<w:gridCol w:w="{twips(across)}"/>' for across in widths)
    written = [_raw(f"<w:tbl><w:tblPr>{looks}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>")]
    for index, row in enumerate(rows):
        is_header = index == 0 and rules == "header"
        repeated = "<w:tblHeader/>" if is_header else ""
        written.append(_raw(f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>"))
        for cell, across in zip(row, widths, strict=True):
            under = f"<w:tcBorders>{_rule('bottom')}</w:tcBorders>" if is_header else ""
            size = f'<w:tcW w:w="{twips(across)}" w:type="dxa"/>'
            opening = _raw(f'<w:tc><w:tcPr>{size}{under}<w:vAlign w:val="{level}"/></w:tcPr>')
            written += [opening, *(cell or [_gap(1)]), _raw("</w:tc>")]
        written.append(_raw("</w:tr>"))
    return [*written, _raw("</w:tbl>"), _gap(1.5)]  # without a paragraph between, Word joins two tables
