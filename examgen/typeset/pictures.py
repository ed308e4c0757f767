"""Reads the pictures that teachers put in questions, and keeps them by name.

Each is turned once into a PNG or JPEG that every output can show, so that it looks the same in all of them.
Its name is a digest of the teacher's file. It therefore means the same picture in every exam and process,
and one table serves them all.
"""

import hashlib
import re
from base64 import b64decode
from collections.abc import Iterable, Mapping
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote_to_bytes

from examgen.errors import ExamgenError
from examgen.typeset.model import Image
from examgen.typeset.tex_source import millimetres

LARGEST_FILE = 10_000_000
MOST_PIXELS = 50_000_000
KEPT_PIXELS = 2000
"""Along the longer side: 300 to the inch across the whole line."""
ON_ITS_OWN = (120.0, 90.0)
WITHIN_A_LINE = (55.0, 45.0)
"""The largest width and height, in millimetres, of a picture whose width is not given."""
SMALL = "small"
"""In place of a width: no larger than within a line. A choice's picture has it."""
TALLEST = 200.0

PICTURE = (
    r"!\[(?P<alt>(?:[^\[\]\\]|\\.|\[[^\[\]]*\]){0,2000}+)\]\((?P<file>(?:[^()\n]|\([^()\n]*\))*+)\)"
    r"(?:\{\s*width\s*=(?P<width>[^}\n]*)\})?"
)
NAME = re.compile(r"picture-[0-9a-f]{20}")

_SCREEN_DPI = 96
_kept: dict[str, bytes] = {}


def keep(pictures: Mapping[str, bytes]) -> None:
    """Take pictures that were read earlier, from a record or from another process."""
    _kept.update(pictures)


def named_in(text: str) -> dict[str, bytes]:
    return {name: _kept[name] for name in NAME.findall(text) if name in _kept}


def pixels(content: bytes) -> tuple[int, int]:
    """Give a PNG's or JPEG's width and height."""
    from PIL import Image as Bitmap

    with Bitmap.open(BytesIO(content)) as bitmap:
        return bitmap.size


def read(address: str, candidates: Iterable[Path]) -> str:
    """Read the picture that a data: address holds, or else the first of these files, and return its name."""
    if address.startswith("data:"):
        header, _, data = address.partition(",")
        return add(decoded(data) if header.endswith(";base64") else unquote_to_bytes(data))
    if re.match("https?://", address):
        raise ExamgenError("examgen downloads nothing. Save it beside this file, and give its name.")
    try:
        with next(path for path in candidates if path.is_file()).open("rb") as file:
            return add(file.read(LARGEST_FILE + 1))
    except (StopIteration, ValueError):
        raise ExamgenError("there is no such file. Its path starts from the file that names it.") from None
    except OSError as error:
        raise ExamgenError(f"{error.strerror}.") from None


def decoded(base64: str) -> bytes:
    try:
        return b64decode(base64)
    except ValueError:
        raise ExamgenError("its data are damaged.") from None


def add(content: bytes) -> str:
    """Read a PNG, JPEG, GIF, SVG or PDF file's bytes, and return the picture's name."""
    if len(content) > LARGEST_FILE:
        raise ExamgenError(f"it is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    name = f"picture-{hashlib.sha256(content).hexdigest()[:20]}"
    if name not in _kept:
        if content.startswith(b"%PDF"):
            _require_one_page(content)
            _kept[name] = drawn(content, "pdf")
        else:
            is_markup = content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
            _kept[name] = drawn(content, "svg") if is_markup else _plain_bitmap(content)
    return name


def shown(name: str, alt: str, width: str | None, room: tuple[float, float]) -> Image:
    """Size a picture: to the teacher's width, or else to its own or as much of that as `room` allows."""
    from PIL import Image as Bitmap

    if name not in _kept:
        raise ExamgenError(
            f"The record lacks {name}. Run `examgen generate` again, with the picture in place."
        )
    with Bitmap.open(BytesIO(_kept[name])) as bitmap:
        aspect = bitmap.height / bitmap.width
        natural = 25.4 * bitmap.width / bitmap.info["dpi"][0]
    if width == SMALL:
        width, room = None, WITHIN_A_LINE
    across = millimetres(width) if width else min(natural, room[0], room[1] / aspect)
    if across <= 0:
        raise ExamgenError(f"a picture cannot be {width} wide.")
    return Image(_kept[name], min(across, TALLEST / aspect), aspect, alt, "center")


def _plain_bitmap(content: bytes, dpi: float = 0) -> bytes:
    """Save a picture upright, on white, no larger than print needs, and without a camera's or an editor's notes."""
    from PIL import Image as Bitmap
    from PIL import ImageOps

    try:
        with Bitmap.open(BytesIO(content), formats=["PNG", "JPEG", "GIF"]) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Bitmap.DecompressionBombError
            photograph = opened.format in ("JPEG", "MPO")
            dpi = dpi or max(float(opened.info.get("dpi", [0])[0]), _SCREEN_DPI)
            upright = ImageOps.exif_transpose(opened)
            upright = upright.point(lambda level: level / 256) if upright.mode == "I;16" else upright
            coloured = upright.convert("RGBA")
    except (Bitmap.DecompressionBombError, Bitmap.DecompressionBombWarning):
        raise ExamgenError(f"it has more than the limit of {MOST_PIXELS // 10**6} million pixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise ExamgenError("it is damaged, or is not a PNG, JPEG, GIF, SVG or PDF file.") from None
    inches = coloured.width / dpi
    coloured.thumbnail((KEPT_PIXELS, KEPT_PIXELS), Bitmap.Resampling.LANCZOS)
    flat, saved = Bitmap.new("RGB", coloured.size, "white"), BytesIO()
    flat.paste(coloured, mask=coloured)
    resolution = max(1, round(flat.width / inches))
    flat.save(saved, "JPEG" if photograph else "PNG", quality=90, dpi=(resolution, resolution))
    return saved.getvalue()


def _require_one_page(content: bytes) -> None:
    import pikepdf

    try:
        with pikepdf.open(BytesIO(content)) as pdf:
            pages = len(pdf.pages)
    except (pikepdf.PdfError, pikepdf.PasswordError):
        raise ExamgenError("the PDF is damaged, or needs a password.") from None
    if pages != 1:
        raise ExamgenError(f"the PDF has {pages} pages. Save the one that you want by itself.")


@lru_cache(maxsize=16)
def drawn(content: bytes, suffix: str) -> bytes:
    """Draw a vector picture as a PNG. Typst sees a folder that holds nothing else, so it can load nothing."""
    import typst

    from examgen.typeset import fonts

    if suffix == "svg" and b"<foreignObject" in content and b"<switch" not in content:
        raise ExamgenError("the SVG holds HTML, which only a browser can draw. Save it as a PDF or PNG.")
    source = f"""#set page(width:auto,height:auto,margin:0pt)
    #context {{
        let size = measure(image("picture.{suffix}"))
        [#metadata(calc.max(size.width,size.height).inches())<inches>]
        image("picture.{suffix}",..if size.width>size.height {{(width:1in)}} else {{(height:1in)}})
    }}"""
    with TemporaryDirectory(prefix="examgen-") as folder:
        (Path(folder) / f"picture.{suffix}").write_bytes(content)
        (main := Path(folder) / "main.typ").write_text(source, encoding="utf-8")
        try:
            compiler = typst.Compiler(main, root=folder, font_paths=fonts.installed())
            bitmap = compiler.compile(format="png", ppi=KEPT_PIXELS)
            inches = float(compiler.query("<inches>", field="value", one=True))
        except typst.TypstError as error:
            raise ExamgenError(f"it cannot be drawn: {error.message}.") from None
    assert isinstance(bitmap, bytes)
    return _plain_bitmap(bitmap, KEPT_PIXELS / inches)
