"""Prints a document's body as LaTeX."""

from collections.abc import Sequence
from itertools import groupby

from examgen.typeset import fitting, model
from examgen.typeset.contents import contents
from examgen.typeset.figures.drawing import MM_PER_POINT, Circle, Drawing, Item, Label, Shape
from examgen.typeset.latex_text import escape
from examgen.typeset.markdown import inline
from examgen.typeset.math import layout
from examgen.typeset.math.latex import latex_math
from examgen.typeset.model import Block, Document, Text
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.planning.tables import plan_table

_STYLES = {"bold": "textbf", "italic": "emph", "code": "texttt", "underline": "underline"}
_ALIGN = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
_ANCHORS = {"start": "l", "middle": "c", "end": "r"}
_HEADINGS = [r"\ExamTitle", r"\ExamProblem", r"\ExamHeading", r"\ExamSubheading"]
SMALLEST_TRUE_SIZE = 7.5  # below it TeX turns to wider letters, which would not fit where they were drawn
_ARC = 0.5523  # how far from its ends a Bézier curve's handles lie when it follows a quarter circle


def _text(text: Text) -> str:
    return "".join(map(_inline, text))


def _inline(piece: model.Inline) -> str:
    match piece:
        case str():
            return escape(piece)
        case model.Math(source) if fitting.outgrows_a_line(piece):
            return rf"\WideMath{{{layout.converted(source, True, latex_math)}}}"
        case model.Math(source):
            return rf"\({layout.converted(source, False, latex_math)}\)"
        case model.Styled(style, text):
            return f"\\{_STYLES[style]}{{{_text(text)}}}"
        case model.Blank(width, height, outline, name):
            blank = rf"\Blank{outline.title()}{{{width:.2f}mm}}{{{height:.2f}mm}}"
            return rf"\Linked{{{model.PLACE_LINK}{name}}}{{{blank}}}" if name else blank
        case model.Image():
            return rf"\leavevmode\Padded{{\raisebox{{\dimexpr3pt-0.5\height}}{{{_image(piece)}}}}}"
        case model.LineBreak():
            return r"\leavevmode\newline\mbox{}"
        case model.PageNumber(total):
            return r"\PageTotal{}" if total else r"\thepage{}"


def _image(image: model.Image) -> str:
    return rf"\includegraphics[width={image.width:.1f}mm]{{{image.file_name}}}"


def _path(item: Shape | Circle) -> str:
    """Draw a shape in PDF's own operators, which need no package and no separate file."""
    if isinstance(item, Shape):
        path = " ".join(
            f"{outline[0][0]:.2f} {outline[0][1]:.2f} m "
            + " ".join([f"{x:.2f} {y:.2f} l" for x, y in outline[1:]])
            + (" h" if item.closed else "")
            for outline in item.outlines
        )
    else:
        centre = complex(item.x, item.y)
        path = f"{item.x + item.radius:.2f} {item.y:.2f} m"
        for turn in (1, 1j, -1, -1j):
            points = (centre + item.radius * turn * z for z in (1 + _ARC * 1j, _ARC + 1j, 1j))
            path += "".join(f" {point.real:.2f} {point.imag:.2f}" for point in points) + " c"
    if item.fill is not None:
        path = f"{item.fill:.2f} g {path}"
    if not item.pen:
        return path + (" n" if item.fill is None else " f")
    pen = f"{item.pen.grey} G {item.pen.width} w [{' '.join(map(str, item.pen.dash))}] 0 d"
    return f"{pen} {path} {'S' if item.fill is None else 'B'}"


def _label(label: Label) -> str:
    text = _text(inline(label.text)) if label.markdown else escape(label.text)
    if label.grey:
        text = rf"\color[gray]{{{label.grey}}}{text}"
    if label.size < SMALLEST_TRUE_SIZE:
        text = rf"\scalebox{{{label.size / 10:.3f}}}{{{text}}}"
    command = r"\Upward" if label.upward else r"\At"
    return f"{command}{{{label.x:.2f}}}{{{label.y:.2f}}}{_ANCHORS[label.anchor]}{{{text}}}"


def _font(label: Label) -> str:
    size = 10 if label.size < SMALLEST_TRUE_SIZE else label.size
    return rf"\LabelSize{{{size:.1f}}}" + (r"\bfseries" if label.bold else "")


def _drawing(drawing: Drawing) -> str:
    painted = [item for item in drawing.items if isinstance(item, Circle) or getattr(item, "outlines", None)]
    paths = "\n".join(_path(item) for item in painted if not isinstance(item, Label))
    # Changing the font costs TeX more than setting a label does.
    runs = groupby((item for item in drawing.items if isinstance(item, Label) and item.text), _font)
    labels = "%\n".join("{" + "%\n".join([font, *map(_label, run)]) + "}" for font, run in runs)
    shapes = f"q {1 / MM_PER_POINT:.5f} 0 0 {-1 / MM_PER_POINT:.5f} 0 0 cm 1 j\n{paths} Q"
    return rf"\Drawing{{{drawing.width:.2f}mm}}{{{drawing.height:.2f}mm}}{{{shapes}}}{{{labels}}}"


class LatexWriter:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.width, self.height = document.text_area

    @property
    def images(self) -> dict[str, bytes]:
        """The files that the body loads."""
        found = (piece for piece in contents(self.document.blocks) if isinstance(piece, model.Image))
        return {image.file_name: image.content for image in found}

    def body(self) -> str:
        document = self.document
        running = [_text(side) for sides in (document.header, document.footer) for side in sides or ([], [])]
        odd, even = map(self._whole_page, document.binding) if document.binding else ("", "")
        setup = r"\Running" + "".join(f"{{{side}}}" for side in running) + f"\n\\Binding{{{odd}}}{{{even}}}"
        return f"{setup}\n\n{self._blocks(document.blocks, self.width)}\n"

    def _whole_page(self, items: Sequence[Item]) -> str:
        return _drawing(self.document.whole_page(items))

    def _blocks(self, blocks: Sequence[Block], width: float) -> str:
        return "\n\n".join([self._block(block, width) for block in blocks])

    def _block(self, block: Block, width: float) -> str:
        match block:
            case model.Paragraph(text, align, small, aside, shaded):
                settings = (r"\ExamSmall" if small else "") + ("" if align == "left" else _ALIGN[align])
                written = _text(text) + (aside and rf"\Aside{{{escape(aside)}}}")
                written = rf"\Shaded{{{written}}}" if shaded else written
                return rf"{{{settings} {written}\par}}" if settings else written
            case model.Formula(source):
                return rf"\Formula{{{layout.converted(source, True, latex_math, fitting.line_ems(width))}}}"
            case model.Heading(text, level, aside):
                return f"{_HEADINGS[level]}{{{_text(text)}}}{{{escape(aside)}}}"
            case model.Table():
                return self._table(block, width)
            case model.Listing(items, start):
                marks = [r"\textbullet" if start is None else f"{start + at}." for at in range(len(items))]
                bodies = (self._blocks(item, width - fitting.LIST_INDENT) for item in items)
                listed = "\n".join(rf"\item[{mark}] {body}" for mark, body in zip(marks, bodies, strict=True))
                return f"\\begin{{Listing}}\n{listed}\n\\end{{Listing}}"
            case model.Picture(drawing, align):
                drawn = _drawing(drawing.fitted(width, self.height - fitting.HEADING_ROOM))
                return rf"\Display{_ALIGN[align]}{{{drawn}}}"
            case model.Image(align=align):
                return rf"\Display{_ALIGN[align]}{{{_image(block)}}}"
            case model.Space(height):
                return rf"\Room{{{min(height, self.height - 5):.1f}mm}}"
            case model.Together(blocks):
                written = self._blocks(blocks, width)
                if not Ruler.of(self.document).within(width).fits_a_page(block):
                    return written
                above = r"\addvspace{1em}" if blocks and isinstance(blocks[0], model.Heading) else ""
                return f"{above}\\begin{{Together}}\n{written}\n\\end{{Together}}"
            case model.Columns(widths, columns):
                cells = (
                    f"\\Column{{{across:.1f}mm}}{{{self._blocks(column, across)}}}"
                    for column, across in zip(columns, widths, strict=True)
                )
                return r"\Columns{" + "\\hss\n".join(cells) + "}"
            case model.PageBreak(leaf):
                return r"\clearpage" + (r"\ifodd\value{page}\else\null\clearpage\fi" if leaf else "")
            case model.WholePage(items):
                return rf"\Sheet{{{self._whole_page(items)}}}"

    def _table(self, table: model.Table, width: float) -> str:
        plan = plan_table(table, width, self.height)
        columns = [
            rf">{{{_ALIGN[align]}\arraybackslash}}m{{{limit:.1f}mm}}" if limit else align[0]
            for limit, align in zip(plan.widths, table.columns or ["center"] * len(plan.widths), strict=True)
        ]
        written = []
        for rows in plan.parts:
            first, *rest = [" & ".join(map(_cell, row)) + "\\\\\n" for row in rows]
            if table.rules == "grid":
                spec, body = f"|{'|'.join(columns)}|", r"\hline ".join(["", first, *rest, ""])
            elif table.rules == "header":
                spec, body = "".join(columns), rf"\HeavyRule {first}\hline {''.join(rest)}\HeavyRule"
            else:
                spec, body = "".join(columns), first + "".join(rest)
            tabular = f"\\begin{{tabular}}{{{spec}}}\n{body}\\end{{tabular}}"
            written.append(rf"\Display{_ALIGN[table.align]}{{{tabular}}}")
        return "\n\n".join(written)


def _cell(text: Text) -> str:
    """Print a cell, padded if it is taller than a line, since LaTeX leaves no room around it."""
    width, height = fitting.text_size(text)
    is_unbroken = width < 32 or len(text) == 1 or any(isinstance(piece, model.Blank) for piece in text)
    tall = height > fitting.LINE and is_unbroken and model.LineBreak() not in text
    return rf"\Padded{{{_text(text)}}}" if tall else _text(text)
