"""Prints blocks as HTML with MathML and inline SVG. Nothing is loaded from anywhere else."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files

from examgen.text import restore
from examgen.typeset import model
from examgen.typeset.figures import svg
from examgen.typeset.figures.drawing import MM_PER_POINT, Drawing, Label, text_width
from examgen.typeset.figures.narrow import PHONE_MM, narrow_drawings
from examgen.typeset.math.mathml import responsive_mathml
from examgen.typeset.model import Block, Document, Text

STYLE = files("examgen.templates").joinpath("pages/document.css").read_text(encoding="utf-8")
"""The style sheet that `to_html` needs. Its rules apply within an element of the class "document"."""

LEAST_LABEL = 7.6
"""In points, which is just over 10 pixels."""

TAGS = {"bold": "strong", "italic": "em", "code": "code", "underline": "u"}
_mathml = lru_cache(maxsize=4096)(responsive_mathml)


def html_page(document: Document) -> str:
    return (
        f'<!doctype html><html lang="{escape(document.language)}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_plain(document.title)}</title><style>{STYLE}</style></head>"
        f'<body class="document page">{to_html(document.blocks)}</body></html>'
    )


def to_html(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def text_to_html(text: Text) -> str:
    return "".join(map(_inline, text))


def _plain(text: str) -> str:
    return escape(restore(text))


def _inline(piece: model.Inline) -> str:
    match piece:
        case str():
            return _plain(piece)
        case model.Math(source):
            return _mathml(source)
        case model.Styled(style, text):
            return f"<{TAGS[style]}>{text_to_html(text)}</{TAGS[style]}>"
        case model.Blank(width, height, outline):
            return f'<svg class="blank {outline}" width="{width:.1f}mm" height="{height:.1f}mm"></svg>'
        case model.Image(_, width, _, alt):
            return f'<img alt="{_plain(alt)}" width="{width * 96 / 25.4:.0f}" src="{piece.data_uri}">'
        case model.LineBreak():
            return "<br>"
        case model.PageNumber():
            return ""


def _label(label: Label) -> str:
    options = " font-weight='bold'" if label.bold else ""
    if label.upward:
        options += f" transform='rotate(-90 {label.x:.2f} {label.y:.2f})'"
    # The reader's font may be wider than the one for which the figure was laid out.
    if len(label.text) > 3:
        length = text_width(label.text, label.size)
        options += f" textLength='{length:.2f}' lengthAdjust='spacingAndGlyphs'"
    return (
        f"<text x='{label.x:.2f}' y='{label.y:.2f}' font-size='{label.size * MM_PER_POINT:.2f}' "
        f"text-anchor='{label.anchor}' fill='{svg.colour(label.grey)}'{options}>{_plain(label.text)}</text>"
    )


def drawing_to_svg(drawing: Drawing) -> str:
    labels = "".join(_label(item) for item in drawing.items if isinstance(item, Label) and item.text)
    return svg.svg(drawing, f"{svg.shapes(drawing)}<g font-family='serif'>{labels}</g>")


def _figure(drawing: Drawing, classes: str) -> str:
    """Print a figure, which scrolls rather than show a label too small to read."""
    smallest = min((item.size for item in drawing.items if isinstance(item, Label) and item.text), default=99)
    least = (drawing.width + 2) * LEAST_LABEL / smallest
    # A page may not carry styles of its own, so an empty drawing holds the width.
    strut = f'<svg class="strut" width="{least:.1f}mm" height="0"></svg>'
    return f'<figure class="{classes}"><div>{strut}{drawing_to_svg(drawing)}</div></figure>'


def _picture(drawing: Drawing, align: str) -> str:
    if drawing.width <= PHONE_MM or not drawing.source:
        return _figure(drawing, align)
    figure, translations = drawing.source
    pieces = [
        _figure(piece, f"{align} phone")
        for piece in narrow_drawings(figure, lambda t: translations.get(t, t))
    ]
    return _figure(drawing, f"{align} roomy" if pieces else align) + "".join(pieces)


def _table(table: model.Table) -> str:
    columns = table.columns or ["center"] * len(table.rows[0])
    rows = ""
    for index, row in enumerate(table.rows):
        tag = "th" if index == 0 and table.rules == "header" else "td"
        cells = zip(columns, map(text_to_html, row), strict=True)
        rows += "<tr>" + "".join(f'<{tag} class="{align}">{cell}</{tag}>' for align, cell in cells) + "</tr>"
    return f'<div class="wide {table.align}"><table class="rules-{table.rules}">{rows}</table></div>'


def _aside(text: str) -> str:
    return text and f' <span class="aside">{_plain(text)}</span>'


def _block(block: Block) -> str:
    match block:
        case model.Paragraph(text, align, small, aside, shaded):
            wanted = {align: align != "left", "small": small, "shaded": shaded}
            classes = " ".join(name for name, applies in wanted.items() if applies)
            opening = f'<p class="{classes}">' if classes else "<p>"
            return f"{opening}{text_to_html(text)}{_aside(aside)}</p>"
        case model.Formula(source):
            return f'<div class="wide">{_mathml(source, True)}</div>'
        case model.Heading(text, level, aside):
            return f"<h{level + 1}>{text_to_html(text)}{_aside(aside)}</h{level + 1}>"
        case model.Table():
            return _table(block)
        case model.Listing(items, start):
            listed = "".join(f"<li>{to_html(item)}</li>" for item in items)
            return f"<ul>{listed}</ul>" if start is None else f'<ol start="{start}">{listed}</ol>'
        case model.Picture(drawing, align):
            return _picture(drawing, align)
        case model.Image(align=align):
            return f'<p class="{align}">{_inline(block)}</p>'
        case model.Together(blocks):
            return f'<div class="together">{to_html(blocks)}</div>'
        case model.Columns(_, columns):
            return "\n".join(map(to_html, columns))
        case model.Space() | model.PageBreak() | model.WholePage():
            return ""
