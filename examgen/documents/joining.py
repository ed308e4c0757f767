"""Joins PDFs into one file for the printer."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import pikepdf

from examgen.errors import ExamgenError
from examgen.files import whole_file


def join_pdfs(sources: Iterable[Path | BytesIO], target: Path, double_sided: bool = False) -> None:
    """With `double_sided`, a blank page follows any that would end on the front of a sheet."""
    joined = pikepdf.new()
    for source in sources:
        try:
            with pikepdf.open(source) as part:
                pages = list(part.pages)
                joined.pages.extend(pages)
                if double_sided and len(pages) % 2:
                    _, _, width, height = map(float, pages[-1].mediabox)
                    joined.add_blank_page(page_size=(width, height))
        except pikepdf.PdfError as error:
            raise ExamgenError(f"{source} is damaged. Delete it and run the command again.") from error
    with whole_file(target) as scratch:
        joined.save(scratch, stream_decode_level=pikepdf.StreamDecodeLevel.none)
