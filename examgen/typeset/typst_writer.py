"""Prints a document as Typst source."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from examgen.typeset import fitting, fonts, model, pictures
from examgen.typeset.figures import svg
from examgen.typeset.figures.drawing import Drawing, Item, Label
from examgen.typeset.markdown import inline
from examgen.typeset.math import layout
from examgen.typeset.math.typst import string, typst_math
from examgen.typeset.model import Block, Document, Text
from examgen.typeset.planning import tables
from examgen.typeset.planning.heights import Ruler
from examgen.typeset.reuse import Memo

LIBRARY = files("examgen.templates").joinpath("pages/library.typ").read_bytes()
_SIDES = {"start": 0, "middle": 1, "end": 2}
_STYLES = {"bold": "strong", "italic": "emph", "underline": "underline"}
_OUTLINES = {"box": "0.5pt", "line": "(bottom:0.4pt)", "none": "none"}
_ROW_INSETS = {"none": 0.9, "header": 1.2, "grid": 1.5}
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_sources: Memo[str] = Memo(400_000, weigh=len)


@lru_cache(maxsize=8192)
def _string(text: str) -> str:
    return string(_CONTROL.sub(" ", fitting.breakable(text)))


def _text(text: Text) -> str:
    """Print a text as an expression. Words stand only inside string literals, where nothing is markup."""
    if len(text) == 1 and isinstance(text[0], str):
        return _string(text[0])
    return "[" + "".join(map(_inline, text)) + "]"


def _inline(piece: model.Inline) -> str:
    match piece:
        case str():
            return "#" + _string(piece)
        case model.Math():
            return _inline_math(piece.source)
        case model.Styled("code", text):
            return f'#text(font:"DejaVu Sans Mono",size:0.85em,{_text(text)})'
        case model.Styled(style, text):
            return f"#{_STYLES[style]}({_text(text)})"
        case model.Blank(width, height, outline, name):
            blank = f"blank({width:.2f}mm,{height:.2f}mm,{_OUTLINES[outline]})"
            return f'#link("{model.PLACE_LINK}{name}",{blank})' if name else f"#{blank}"
        case model.Image():
            return f"#box(baseline:50%-3pt,inset:(y:1mm),{_image(piece, piece.width)})"
        case model.LineBreak():
            return "#linebreak()"
        case model.PageNumber(total):
            return "#(context counter(page).final().first())" if total else "#(context here().page())"


@lru_cache(maxsize=4096)
def _inline_math(source: str) -> str:
    if fitting.outgrows_a_line(model.Math(source)):
        return f"#wide-math($ {layout.converted(source, True, typst_math)} $)"
    written = layout.converted(source, False, typst_math)
    lines = layout.size(source, False)[1]
    # Typst would shrink a matrix, and let anything tall touch the next line.
    if lines > 2:
        return f"#tall($display({written})$)"
    return f"#tall(${written}$)" if lines > 1 else f"${written}$"


def _image(image: model.Image, width: float) -> str:
    """Print a picture inside an SVG, since the compiler can be given only text. The PDF holds it unchanged."""
    size = "width='{}' height='{}'".format(*pictures.pixels(image.content))
    wrapped = f"<svg xmlns='http://www.w3.org/2000/svg' {size}><image {size} href='{image.data_uri}'/></svg>"
    return f'image(bytes("{wrapped}"),format:"svg",width:{width:.1f}mm)'


def _label(label: Label) -> str:
    body = _text(inline(label.text)) if label.markdown else _string(label.text)
    options = ',weight:"bold"' if label.bold else ""
    if label.grey:
        options += f",fill:luma({label.grey:.0%})"
    text = f"text({label.size:.2f}pt{options},{body})"
    if label.upward:
        turned = f"rotate(-90deg,origin:top+left,block(width:0pt,at(0mm,0mm,{_SIDES[label.anchor]},{text})))"
        return f"place(top+left,dx:{label.x:.2f}mm,dy:{label.y:.2f}mm,{turned})"
    return f"at({label.x:.2f}mm,{label.y:.2f}mm,{_SIDES[label.anchor]},{text})"


def _drawing(drawing: Drawing) -> str:
    labels = ",".join(_label(item) for item in drawing.items if isinstance(item, Label) and item.text)
    shapes = svg.svg(drawing, svg.shapes(drawing))
    return f'picture({drawing.width:.2f}mm,{drawing.height:.2f}mm,"{shapes}",{labels})'


def _rows(table: model.Table, rows: Sequence[Sequence[Text]], options: str) -> str:
    aligns = "".join(f"{align}+horizon," for align in table.columns or ["center"])
    cells = ",".join([_text(cell) for row in rows for cell in row])
    return f'rows("{table.rules}",{len(rows)},align:({aligns}),{options},{cells})'


def _sized_table(table: model.Table, widths: Sequence[float], room: float) -> str:
    """Tell Typst the size of each cell, which it would otherwise set up to six times to measure it."""
    inset = _ROW_INSETS[table.rules]
    heights = tables.known_heights(table)
    rows = "".join(f"{height + 2 * inset:.2f}mm," if height else "auto," for height in heights)
    columns = "".join(f"{width:.1f}mm," for width in widths)
    # An inset is costly, and a centred cell of known size needs none.
    down = f"y:{0 if all(heights) else inset}mm"
    insets = "".join(
        f"({down})," if align == "center" else f"({down},{align}:{fitting.CELL_PADDING}mm),"
        for align in table.columns or ["center"]
    )
    written = _rows(table, table.rows, f"columns:({columns}),rows:({rows}),inset:({insets})")
    if sum(widths) <= room + 0.1:
        return written
    return f"scale({room / sum(widths):.1%},reflow:true,block(width:{sum(widths):.1f}mm,{written}))"


class TypstWriter:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.width, self.height = document.text_area
        self.ruler = Ruler.of(document)

    def files(self) -> dict[str, bytes]:
        """Typst reuses earlier work only on content from the same place in the same file. Evaluating each block
        from a string puts it in one place, so what a class's documents have in common is set once."""
        setup = f'#import "library.typ":*\n#let setup(body)=[{self._setup()}#body]'
        parts = [f"#part({string(self._block(block, self.width))})" for block in self.document.blocks]
        main = "\n\n".join(['#import "setup.typ":*\n#show:setup', *parts])
        sources = {"main.typ": main, "setup.typ": setup}
        sources |= {name: "#" + code for name, code in self._margins().items()}
        fonts.require_glyphs("".join(sources.values()), self.document.font)
        return {name: source.encode() for name, source in sources.items()} | {"library.typ": LIBRARY}

    def _margins(self) -> dict[str, str]:
        """Give the margins as files, since a student's name among the page's settings would make every block differ."""
        document = self.document
        running = {"header": document.header, "footer": document.footer}
        margins = {
            name: f"running({_text(sides[0])},{_text(sides[1])})" for name, sides in running.items() if sides
        }
        if document.binding:
            odd, even = map(self._whole_page, document.binding)
            margins["background"] = f"(context if calc.odd(here().page()){{{odd}}}else{{{even}}})"
        return margins

    def _setup(self) -> str:
        document = self.document
        extra = "".join(string(family) + "," for family in fonts.extra_families(document.font))
        chinese = document.language.startswith("zh")
        latin = f'(name:"{fonts.TEXT_FONT}",covers:"latin-in-cjk")' if chinese else f'"{fonts.TEXT_FONT}"'
        symbols = f'"{fonts.MATH_FONT}",'
        families = f"{latin},{extra + symbols if chinese else symbols + extra}"
        width, height, inner, outer, top, bottom = document.geometry
        sides = f"inside:{inner}mm,outside:{outer}mm" if document.binding else f"x:{inner}mm"
        page = f"width:{width}mm,height:{height}mm,margin:({sides},top:{top}mm,bottom:{bottom}mm)"
        if document.zoom != 1:  # An enlarged footer would touch the corner marks.
            page += ",footer-descent:17%"
        page += "".join(f',{name}:context part(read("{name}"))' for name in self._margins())
        return f"""
#set document(title:{_string(document.title)},date:none)
#set page({page})
#set text({model.FONT_SIZE}pt,font:({families}),lang:"{"zh" if chinese else "en"}")
#set par(leading:{0.8 if chinese else 0.62}em,spacing:1em,linebreaks:"simple")
#set list(indent:2mm,body-indent:3mm)
#set enum(body-indent:2.5mm)
#set math.mat(column-gap:0.9em,row-gap:0.3em)
#set math.cases(gap:0.4em)
#show math.equation:set text(font:("{fonts.MATH_FONT}",{extra}),weight:400)
"""

    def _whole_page(self, items: Sequence[Item]) -> str:
        return _drawing(self.document.whole_page(items))

    def _blocks(self, blocks: Sequence[Block], width: float) -> str:
        return "\n\n".join([self._block(block, width) for block in blocks])

    def _block(self, block: Block, width: float) -> str:
        if isinstance(block, (model.Paragraph, model.Table, model.Columns, model.Listing)):
            return _sources.of(block, (width, self.ruler), lambda: self._source(block, width))
        return self._source(block, width)

    def _source(self, block: Block, width: float) -> str:
        match block:
            case model.Paragraph(text, align, small, aside, shaded):
                written = "".join(map(_inline, text)) + (aside and f"#aside({_string(aside)})")
                written = f"#text({model.SMALL_FONT_SIZE}pt)[{written}]" if small else written
                written = f"#shaded[{written}]" if shaded else written
                return written if align == "left" else f"#align({align})[{written}]"
            case model.Formula(source):
                written = f"$ {layout.converted(source, True, typst_math, fitting.line_ems(width))} $"
                if fitting.formula_may_overflow(block, width, self.height):
                    return f"#align(center,block(fit({width:.1f}mm,{self.height:.1f}mm,{written})))"
                return written
            case model.Heading(text, level, aside):
                return f"#title({level},{_text(text)},{_string(aside)})"
            case model.Table():
                return self._table(block, width)
            case model.Listing(items, start):
                bodies = ",".join(f"[{self._blocks(item, width - fitting.LIST_INDENT)}]" for item in items)
                return f"#list(spacing:0.8em,{bodies})" if start is None else f"#enum(start:{start},{bodies})"
            case model.Picture(drawing, align):
                return (
                    f"#align({align},{_drawing(drawing.fitted(width, self.height - fitting.HEADING_ROOM))})"
                )
            case model.Image(align=align):
                fitted = f"fit({width:.1f}mm,{self.height - fitting.HEADING_ROOM:.1f}mm,{_image(block, block.width)})"
                return f"#align({align},block({fitted}))"
            case model.Space(height):
                return f"#v({min(height, self.height):.1f}mm)"
            case model.Together(blocks):
                written = self._blocks(blocks, width)
                if not self.ruler.within(width).fits_a_page(block):
                    return written
                above = ",above:1.9em" if blocks and isinstance(blocks[0], model.Heading) else ""
                return f"#block(breakable:false,width:100%{above})[{written}]"
            case model.Columns(widths, columns):
                sizes = "".join(f"{across:.1f}mm," for across in widths)
                cells = (
                    f"[{self._blocks(column, across)}{'' if fitting.ends_in_boxes(column) else '#v(0.4em)'}]"
                    for column, across in zip(columns, widths, strict=True)
                )
                return f"#beside(({sizes}),{','.join(cells)})"
            case model.PageBreak(leaf):
                return '#pagebreak(weak:true,to:"odd")' if leaf else "#pagebreak(weak:true)"
            case model.WholePage(items):
                return f"#page(margin:0mm,header:none,footer:none,background:none,{self._whole_page(items)})"

    def _table(self, table: model.Table, width: float) -> str:
        plan = tables.plan_table(table, width, self.height)
        room = self.height - fitting.HEADING_ROOM
        if 1.15 * plan.height < room and tables.has_short_cells(table):
            widths = tables.natural_widths(table)
            if sum(widths) <= width + 0.1 or not any(plan.widths):
                return f"#align({table.align},{_sized_table(table, widths, width)})"
        columns = "".join(
            f"{limit + 2 * fitting.CELL_PADDING:.1f}mm," if limit else "auto," for limit in plan.widths
        )
        inset = f"(x:{fitting.CELL_PADDING}mm,y:{_ROW_INSETS[table.rules]}mm)"
        written = []
        for rows in plan.parts:
            part = _rows(table, rows, f"columns:({columns}),inset:{inset}")
            part = f"block(fit({width:.1f}mm,{room:.1f}mm,{part}))" if plan.may_overflow else part
            written.append(f"#align({table.align},{part})")
        return "\n\n".join(written)
