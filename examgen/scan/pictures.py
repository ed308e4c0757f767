"""The pages of PDFs and photos, as grey pictures of a workable size."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from examgen.errors import ExamgenError
from examgen.photos import upright_grey

Pixels = NDArray[np.uint8]

_PDF_SIDE = 2400  # About 200 dpi on A4; more reads no better.
_PHOTO_SIDE = 3400  # About 200 dpi on A3. A page fills only part of a photo.
_LONGER_THAN_A4 = 1000  # In points.
_KEPT_SIDE = 1782  # About 150 dpi.
_SHORTEST_SIDE = 16
_PICTURE_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")


@dataclass(frozen=True)
class ScannedPicture:
    place: str
    pixels: Pixels

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.pixels.tobytes()).hexdigest()[:16]


def jpeg(picture: cv2.typing.MatLike) -> bytes:
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 60, cv2.IMWRITE_JPEG_OPTIMIZE, 1])
    return encoded.tobytes()


def kept_image(page: Pixels, scale: float = 1) -> bytes:
    """Make a JPEG for people to read."""
    scale = min(scale, _KEPT_SIDE / max(page.shape))
    return jpeg(cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def page_indexes(path: Path, numbers: Collection[int]) -> list[int]:
    """Give the indexes of the pages with these numbers, or else of all."""
    with _opened(path) as file:
        count = _count(file)
    if beyond := [number for number in numbers if not 1 <= number <= count]:
        raise ExamgenError(f"{path} has no page {beyond[0]}: it has {count}.")
    return [index for index in range(count) if not numbers or index + 1 in numbers]


def pictures_in(path: Path, indexes: Iterable[int]) -> Iterator[ScannedPicture]:
    """Yield one page at a time, so that memory does not grow with the file."""
    with _opened(path) as file:
        count = _count(file)
        for index in indexes:
            grey = _frame(file, index) if isinstance(file, Image.Image) else _pdf_page(file, index)
            if min(grey.size) < _SHORTEST_SIDE:
                grey = ImageOps.expand(grey, _SHORTEST_SIDE, 255)
            yield ScannedPicture(f"{path}, page {index + 1}" if count > 1 else str(path), np.array(grey))


@contextmanager
def _opened(path: Path) -> Iterator[pypdfium2.PdfDocument | Image.Image]:
    try:
        is_pdf = path.suffix.lower() == ".pdf"
        with pypdfium2.PdfDocument(path) if is_pdf else Image.open(path, formats=_PICTURE_FORMATS) as file:
            yield file
    except UnidentifiedImageError:
        kinds = ", ".join(_PICTURE_FORMATS)
        raise ExamgenError(f"{path} is not a PDF or a picture in one of the formats {kinds}.") from None
    except (OSError, pypdfium2.PdfiumError, Image.DecompressionBombError) as error:
        raise ExamgenError(f"{path} cannot be read: {error}") from None


def _count(file: pypdfium2.PdfDocument | Image.Image) -> int:
    if not isinstance(file, Image.Image):
        return len(file)
    # Only TIFF has pages: a phone's JPEG may hold previews and depth maps as further frames.
    return int(getattr(file, "n_frames", 1)) if file.format == "TIFF" else 1


def _pdf_page(document: pypdfium2.PdfDocument, index: int) -> Image.Image:
    page = document[index]
    length = max(page.get_size())
    side = _PHOTO_SIDE if length > _LONGER_THAN_A4 else _PDF_SIDE
    grey: Image.Image = page.render(scale=side / length, grayscale=True).to_pil().convert("L")
    page.close()
    return grey


def _frame(file: Image.Image, index: int) -> Image.Image:
    file.seek(index)
    grey = upright_grey(file)
    grey.thumbnail((_PHOTO_SIDE, _PHOTO_SIDE), Image.Resampling.BOX)
    return grey
