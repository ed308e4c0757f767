"""Joins PDFs into one file for the printer.

PDF libraries hold a whole file in memory and rewrite all of it to add a page. A class's print file has tens of
thousands of pages, so it is streamed instead, and grows by what PDF calls an incremental update.
"""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pikepdf

from examgen.errors import ExamgenError
from examgen.files import whole_file

_CATALOG, _PAGE_TREE = 1, 2
_STRING_OR_REFERENCE = re.compile(rb"\((?:\\.|[^\\)])*\)|(?<= )(\d+) (\d+) R\b", re.DOTALL)
_ENDING = re.compile(rb"%examgen (\d+) (\d+) \[([\d R]*)\]\nstartxref\n(\d+)\n%%EOF\n\Z")
_LONGEST_ENDING = 100_000


class _Earlier(NamedTuple):
    """What an update must know of the file so far."""

    objects: int = _PAGE_TREE + 1
    pages: int = 0
    branches: bytes = b""
    table: int = 0


def join_pdfs(
    sources: Iterable[Path | BytesIO], target: Path, double_sided: bool = False, append: bool = False
) -> None:
    """Join PDFs into `target`.

    With `double_sided`, a blank page follows any that would end on the front of a sheet.

    With `append`, they follow the pages that `target` has; `can_append` says whether that is possible.
    """
    earlier = _earlier(target) if append else _Earlier()
    if not earlier:
        raise ExamgenError(f"{target} was changed by another program. Delete it and run the command again.")
    with whole_file(target) as scratch:
        if append:
            shutil.copyfile(target, scratch)
        else:
            scratch.write_bytes(b"%PDF-1.7\n%\x80\x80\x80\x80\n")
        with scratch.open("ab") as file:
            update = _Update(file, earlier)
            for source in sources:
                try:
                    with pikepdf.open(
                        BytesIO(source.read_bytes()) if isinstance(source, Path) else source
                    ) as pdf:
                        update.add_pages(pdf, double_sided)
                except pikepdf.PdfError as error:
                    raise ExamgenError(
                        f"{source} is damaged. Delete it and run the command again."
                    ) from error
            update.finish()


def can_append(target: Path) -> bool:
    return _earlier(target) is not None


def joined_pages(target: Path) -> int:
    """Count the pages of a file that `join_pdfs` wrote, without reading it all. Any other file counts as 0."""
    return (_earlier(target) or _Earlier()).pages


def _earlier(target: Path) -> _Earlier | None:
    if not target.is_file():
        return None
    with target.open("rb") as file:
        file.seek(max(0, file.seek(0, SEEK_END) - _LONGEST_ENDING))
        ending = _ENDING.search(file.read())
    return _Earlier(int(ending[1]), int(ending[2]), ending[3], int(ending[4])) if ending else None


class _Copier:
    """Copies one file's objects, and has `add` write and number those that they refer to."""

    def __init__(self, pdf: pikepdf.Pdf, add: Callable[[bytes], int]) -> None:
        self.pdf = pdf
        self.add = add
        self.numbers: dict[tuple[int, int], int] = {}

    def copied(self, item: pikepdf.Object) -> bytes:
        if isinstance(item, pikepdf.Stream):
            return b"%b\nstream\n%b\nendstream" % (self.copied(item.stream_dict), item.read_raw_bytes())
        text = item.unparse(resolved=True) if isinstance(item, pikepdf.Object) else str(item).lower().encode()
        return _STRING_OR_REFERENCE.sub(self._renumbered, text)

    def _renumbered(self, match: re.Match[bytes]) -> bytes:
        if not match[1]:
            return match[0]
        old = int(match[1]), int(match[2])
        if old not in self.numbers:
            self.numbers[old] = self.add(self.copied(self.pdf.get_object(old)))
        return b"%d 0 R" % self.numbers[old]


class _Update:
    """Writes objects under new numbers. Those that are alike, such as fonts, are written once."""

    def __init__(self, file: BinaryIO, earlier: _Earlier) -> None:
        self.file = file
        self.earlier = earlier
        self.branch = earlier.objects
        self.next_number = self.branch + 1
        self.offsets: dict[int, int] = {}
        self.written: dict[bytes, int] = {}
        self.pages: list[int] = []

    def add_pages(self, pdf: pikepdf.Pdf, double_sided: bool) -> None:
        copied = _Copier(pdf, self.add_once).copied
        pages = [page.obj for page in pdf.pages]
        kept = [
            {key: page[key] for key in ("/MediaBox", "/Resources", "/Contents") if key in page}
            for page in pages
        ]
        if double_sided and len(pages) % 2:
            kept.append({"/MediaBox": pages[-1].MediaBox, "/Resources": pikepdf.Dictionary()})
        for entries in kept:
            opening = b"<< /Type /Page /Parent %d 0 R" % self.branch
            self.pages.append(self.add(opening + copied(pikepdf.Dictionary(entries)).removeprefix(b"<<")))

    def add_once(self, body: bytes) -> int:
        digest = hashlib.blake2b(body, digest_size=16).digest()
        if digest not in self.written:
            self.written[digest] = self.add(body)
        return self.written[digest]

    def add(self, body: bytes) -> int:
        self.write(self.next_number, body)
        self.next_number += 1
        return self.next_number - 1

    def write(self, number: int, body: bytes) -> None:
        self.offsets[number] = self.file.tell()
        self.file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))

    def finish(self) -> None:
        node = b"<< /Type /Pages /Kids [%b] /Count %d %b>>"
        kids = b" ".join(b"%d 0 R" % page for page in self.pages)
        branches = b"%b %d 0 R" % (self.earlier.branches, self.branch)
        count = self.earlier.pages + len(self.pages)
        self.write(self.branch, node % (kids, len(self.pages), b"/Parent %d 0 R " % _PAGE_TREE))
        self.write(_PAGE_TREE, node % (branches, count, b""))
        self.write(_CATALOG, b"<< /Type /Catalog /Pages %d 0 R >>" % _PAGE_TREE)

        table = self.file.tell()
        entries = [b"%010d 00000 n \n" % offset for _, offset in sorted(self.offsets.items())]
        self.file.write(b"xref\n0 3\n0000000000 65535 f \n" + b"".join(entries[:2]))
        self.file.write(b"%d %d\n%b" % (self.branch, len(entries) - 2, b"".join(entries[2:])))
        previous = b"/Prev %d " % self.earlier.table if self.earlier.table else b""
        self.file.write(b"trailer\n<< /Size %d /Root %d 0 R %b>>\n" % (self.next_number, _CATALOG, previous))
        self.file.write(
            b"%%examgen %d %d [%b]\nstartxref\n%d\n%%%%EOF\n" % (self.next_number, count, branches, table)
        )
