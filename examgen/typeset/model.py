"""The one document model. Layouts build it; the Typst, LaTeX and HTML writers print it.

A `str` is always plain text, protected or not: writers restore it and escape it. Lengths are millimetres.
"""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from examgen.typeset.figures.drawing import Drawing, Item

Align: TypeAlias = Literal["left", "center", "right"]

PAPER_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
SIDE_MARGIN = 20.0
TOP_MARGIN = 24.0
BOTTOM_MARGIN = 22.0
BINDING_MARGIN = 32.0
FONT_SIZE = 10.5
SMALL_FONT_SIZE = 9.0
PLACE_LINK = "examgen:"  # Either engine tells where a named blank lies by a link to this and its name.


@dataclass(slots=True)
class Math:
    """LaTeX math within a line."""

    source: str


@dataclass(slots=True)
class Styled:
    style: Literal["bold", "italic", "code", "underline"]
    text: "Text"


@dataclass(slots=True)
class Blank:
    """Room to write in, within a line: an answer box, a tick-box, a line to sign on, or bare space."""

    width: float
    height: float = 0
    outline: Literal["box", "line", "none"] = "box"
    name: str = ""
    """Letters, digits and slashes. A PDF says where a named blank lies: see `typeset.stamping`."""


@dataclass(slots=True)
class LineBreak:
    pass


@dataclass(slots=True)
class PageNumber:
    """For headers and footers: this page's number, or the number of pages."""

    total: bool = False


@dataclass(slots=True)
class Image:
    """A PNG or JPEG file's bytes, as a block or within a line."""

    content: bytes
    width: float
    aspect: float = 0.5
    """Its height over its width. Only estimates of size rest on it."""
    alt: str = ""
    align: Align = "left"

    @property
    def format(self) -> str:
        return "png" if self.content.startswith(b"\x89PNG") else "jpeg"

    @property
    def file_name(self) -> str:
        return f"{sha256(self.content).hexdigest()[:16]}.{self.format}"

    @property
    def data_uri(self) -> str:
        return f"data:image/{self.format};base64,{b64encode(self.content).decode()}"


Inline: TypeAlias = str | Math | Styled | Image | Blank | LineBreak | PageNumber
Text: TypeAlias = list[Inline]


@dataclass(slots=True)
class Paragraph:
    text: Text
    align: Align = "left"
    small: bool = False
    aside: str = ""
    """At the right end of the last line."""
    shaded: bool = False
    """On a grey band, and kept with what follows."""


@dataclass(slots=True)
class Heading:
    """Level 0 is the centred title, 1 a problem, 2 and 3 lie within it. Never last on its page."""

    text: Text
    level: int = 1
    aside: str = ""
    """At the right end of the line, such as the points."""


@dataclass(slots=True)
class Formula:
    """LaTeX math on lines of its own. If too wide it is broken, and failing that scaled down."""

    source: str


@dataclass(slots=True)
class Table:
    """Kept on one page and within the line. One that is longer than a page repeats its first row."""

    rows: Sequence[Sequence[Text]]
    columns: Sequence[Align] = ()
    """Centred unless given."""
    rules: Literal["header", "grid", "none"] = "header"
    align: Align = "center"


@dataclass(slots=True)
class Listing:
    items: Sequence[Sequence["Block"]]
    start: int | None = None
    """The first item's number. Without it, the items get bullets."""


@dataclass(slots=True)
class Picture:
    drawing: Drawing
    align: Align = "center"


@dataclass(slots=True)
class Space:
    """Room to work in."""

    height: float


@dataclass(slots=True)
class Together:
    """Blocks that share a page, if one page can hold them."""

    blocks: Sequence["Block"]


@dataclass(slots=True)
class Columns:
    """Blocks side by side, level at the top, and never parted. The columns are spread over the line."""

    widths: Sequence[float]
    columns: Sequence[Sequence["Block"]]


@dataclass(slots=True)
class PageBreak:
    """Only among a document's own blocks. It makes no empty page, unless to reach a new leaf."""

    leaf: bool = False
    """Go on to an odd page, so that what follows can be taken off when printed on both sides."""


@dataclass(slots=True)
class WholePage:
    """A whole page of items placed from the paper's corner, with no margin, header or footer."""

    items: Sequence[Item]


Block: TypeAlias = (
    Paragraph
    | Heading
    | Formula
    | Table
    | Listing
    | Picture
    | Image
    | Space
    | Together
    | Columns
    | PageBreak
    | WholePage
)


class Geometry(NamedTuple):
    """A page and its margins, as an engine sets it."""

    width: float
    height: float
    inner: float
    outer: float
    top: float
    bottom: float


@dataclass(slots=True)
class Document:
    blocks: Sequence[Block]
    title: str = ""
    """For the file's properties only."""
    language: str = "en"
    paper_size: str = "a4"
    header: tuple[Text, Text] | None = None
    """Left and right, on every page."""
    footer: tuple[Text, Text] | None = None
    binding: tuple[Sequence[Item], Sequence[Item]] | None = None
    """Widens the inner margin, and prints these on odd and on even pages, placed as on a `WholePage`."""
    font: str = ""
    """A font family for Chinese and whatever else the standard font lacks."""
    preamble: str = ""
    """The teacher's own LaTeX preamble."""
    preamble_folder: Path | None = None
    """Where the packages and pictures that it loads may lie."""
    zoom: float = 1
    """For large print: the blocks are set on a page that is smaller by this factor, which is then enlarged."""

    @property
    def geometry(self) -> Geometry:
        inner = BINDING_MARGIN if self.binding else SIDE_MARGIN
        printed = (*PAPER_SIZES[self.paper_size], inner, SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN)
        return Geometry(*(round(length / self.zoom, 3) for length in printed))

    @property
    def text_area(self) -> tuple[float, float]:
        page = self.geometry
        return page.width - page.inner - page.outer, page.height - page.top - page.bottom

    def whole_page(self, items: Sequence[Item]) -> Drawing:
        """Draw items so that they are printed at their true size and place, whatever the zoom."""
        return Drawing(*PAPER_SIZES[self.paper_size], items).fitted(*self.geometry[:2])
