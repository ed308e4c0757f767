"""Reads where a PDF's named blanks lie, and prints black shapes over its pages. It serves both engines."""

import re
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import NamedTuple

import pikepdf

from examgen.typeset.figures.drawing import MM_PER_POINT
from examgen.typeset.model import PLACE_LINK

Rectangle = tuple[float, float, float, float]
"""Left, top, width and height, in millimetres from the page's top left corner."""

_NAME = re.compile(rb"\(%b([^)]*)\)" % PLACE_LINK.encode())
_CORNERS = re.compile(rb"/Rect \[([^]]*)\]")


class TypesetPage(NamedTuple):
    width: float
    height: float
    places: dict[str, Rectangle]
    """By the blank's name."""


def stamped(content: bytes, stamps: Callable[[list[TypesetPage]], Sequence[Sequence[Rectangle]]]) -> bytes:
    """Fill the rectangles that `stamps` gives for each page, and drop the links that told of its places."""
    with pikepdf.open(BytesIO(content), inherit_page_attributes=False) as pdf:
        pages = [page.obj for page in pdf.pages]
        measured = [_measured(page) for page in pages]
        for page, (_, height, _), rectangles in zip(pages, measured, stamps(measured), strict=True):
            scale = 1 / MM_PER_POINT
            paths = "".join(["%.2f %.2f %.2f %.2f re " % rectangle for rectangle in rectangles])  # noqa: UP031
            drawn = f"q {scale:.5f} 0 0 {-scale:.5f} 0 {height * scale:.2f} cm 0 g {paths}f Q\n"
            own = list(page.Contents) if isinstance(page.Contents, pikepdf.Array) else [page.Contents]
            page.Contents = pikepdf.Array([pdf.make_stream(drawn.encode()), *own])
        saved = BytesIO()
        pdf.save(
            saved,
            deterministic_id=True,
            fix_metadata_version=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
        )
    return saved.getvalue()


def _measured(page: pikepdf.Object) -> TypesetPage:
    _, _, width, height = (float(length) * MM_PER_POINT for length in page.MediaBox)
    places = {}
    if "/Annots" in page:
        for link in page.Annots:
            text = link.unparse(resolved=True)  # Many times faster than asking for each entry.
            if (name := _NAME.search(text)) and (corners := _CORNERS.search(text)):
                left, bottom, right, top = (float(at) * MM_PER_POINT for at in corners[1].split())
                places[name[1].decode()] = left, height - top, right - left, top - bottom
        del page["/Annots"]
    return TypesetPage(width, height, places)
