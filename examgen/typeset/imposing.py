"""Puts typeset pages on their sheets: enlarged, or two a side to be folded."""

from collections.abc import Iterator, Sequence
from io import BytesIO

import pikepdf


def enlarged(content: bytes, zoom: float) -> bytes:
    with pikepdf.open(BytesIO(content)) as pdf:
        for page in pdf.pages:
            page.MediaBox = _scaled(page.MediaBox, zoom)
            page.contents_add(f"q {zoom:.5f} 0 0 {zoom:.5f} 0 0 cm\n".encode(), prepend=True)
            page.contents_add(b"\nQ\n")
            for link in page.obj.get("/Annots", pikepdf.Array()):
                link.Rect = _scaled(link.Rect, zoom)
        return _saved(pdf)


def _scaled(corners: pikepdf.Object, zoom: float) -> pikepdf.Array:
    return pikepdf.Array([round(float(length) * zoom, 2) for length in corners])


def folded(content: bytes, loose: int = 0) -> bytes:
    """Impose the pages as a booklet: print both sides, flipping on the short edge, and fold the stack once.

    The last `loose` pages make a booklet of their own, so that they can be handed in apart.
    """
    with pikepdf.open(BytesIO(content)) as pdf:
        pages = list(pdf.pages)
        _, _, width, height = map(float, pages[0].MediaBox)
        forms = [page.as_form_xobject() for page in pages]
        del pdf.pages[:]
        for booklet in (forms[: len(forms) - loose], forms[len(forms) - loose :]):
            for side in _sides(booklet):
                placed = {f"/Half{half}": form for half, form in enumerate(side) if form is not None}
                drawn = (f"q 1 0 0 1 {int(name[-1]) * width:.2f} 0 cm {name} Do Q\n" for name in placed)
                sheet = pdf.add_blank_page(page_size=(2 * width, height))
                sheet.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(placed))
                sheet.Contents = pdf.make_stream("".join(drawn).encode())
        if "/StructTreeRoot" in pdf.Root:  # it tells of pages that are gone
            del pdf.Root["/StructTreeRoot"]
        return _saved(pdf)


def _sides(pages: Sequence[pikepdf.Object]) -> Iterator[tuple[pikepdf.Object | None, pikepdf.Object | None]]:
    """Yield the left and right page of each side, from the outermost sheet inwards."""
    padded = [*pages, *[None] * (-len(pages) % 4)]
    for early in range(len(padded) // 2):
        late = len(padded) - 1 - early
        yield (padded[early], padded[late]) if early % 2 else (padded[late], padded[early])


def _saved(pdf: pikepdf.Pdf) -> bytes:
    saved = BytesIO()
    pdf.save(saved, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return saved.getvalue()
