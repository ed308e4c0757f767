"""The pages of PDFs and photos, as grey pictures of a workable size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from examgen.errors import ExamgenError

Pixels = NDArray[np.uint8]

_PDF_SIDE = 2400  # About 200 dpi on A4; more reads no better.
_PHOTO_SIDE = 3000  # A sheet fills only part of a photo.
_PICTURE_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")


@dataclass(frozen=True)
class Picture:
    place: str
    pixels: Pixels


def pictures_in(path: Path) -> Iterator[Picture]:
    """One page at a time, so that memory does not grow with the file."""
    try:
        yield from _pdf_pages(path) if path.suffix.lower() == ".pdf" else _frames(path)
    except Image.UnidentifiedImageError:
        kinds = ", ".join(_PICTURE_FORMATS)
        raise ExamgenError(f"{path} is not a PDF or a picture in one of the formats {kinds}.") from None
    except (OSError, pypdfium2.PdfiumError, Image.DecompressionBombError) as error:
        raise ExamgenError(f"{path} cannot be read: {error}") from None


def _pdf_pages(path: Path) -> Iterator[Picture]:
    with pypdfium2.PdfDocument(path) as document:
        for number, page in enumerate(document, 1):
            bitmap = page.render(scale=_PDF_SIDE / max(page.get_size()), grayscale=True)
            pixels = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
            page.close()
            yield Picture(f"{path.name}, page {number}", pixels)


def _frames(path: Path) -> Iterator[Picture]:
    with Image.open(path, formats=_PICTURE_FORMATS) as file:
        # Only TIFF has pages: a phone's JPEG may hold previews and depth maps as further frames.
        paged = file.format == "TIFF"
        for number, frame in enumerate(ImageSequence.Iterator(file) if paged else [file], 1):
            grey = frame.convert("L")
            grey.thumbnail((_PHOTO_SIDE, _PHOTO_SIDE), Image.Resampling.BOX)
            yield Picture(f"{path.name}, page {number}" if paged else path.name, np.asarray(grey))
