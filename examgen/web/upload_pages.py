"""Turns an uploaded photo or PDF into grey JPEG pages. Only the pixels are kept, so no place, camera or script is.

It runs in a process of its own, where a file that is slow or crashes the decoder cannot hold up anyone's saves.
"""

import base64
import json
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from typing import Literal

from PIL import Image

from examgen.photos import upright_grey

MOST_MEGAPIXELS = 110
MOST_SECONDS = 60
_LONGEST_SIDE = 2000

Cause = Literal["unreadable", "pixels", "pages"]


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def pages_in(file: bytes, most: int) -> list[bytes]:
    command = [sys.executable, "-P", __file__, str(most)]
    try:
        done = subprocess.run(command, input=file, capture_output=True, timeout=MOST_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise Refused("unreadable") from None
    outcome = json.loads(done.stdout)
    if not isinstance(outcome, list):
        raise Refused(outcome)
    return list(map(base64.b64decode, outcome))


def _pictures(file: bytes, most: int) -> Iterator[Image.Image]:
    if not file.startswith(b"%PDF-"):
        yield _photo(file)
        return
    import pypdfium2

    document = pypdfium2.PdfDocument(file)
    if len(document) > most:
        raise Refused("pages")
    for page in document:
        yield page.render(scale=_LONGEST_SIDE / max(page.get_size()), grayscale=True).to_pil()


def _photo(file: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None
    photo = Image.open(BytesIO(file), formats=("JPEG", "PNG"))
    if photo.width * photo.height > MOST_MEGAPIXELS * 10**6:
        raise Refused("pixels")
    photo.draft("L", (_LONGEST_SIDE, _LONGEST_SIDE))
    return upright_grey(photo)


def _jpeg(picture: Image.Image) -> bytes:
    grey = picture.convert("L")
    grey.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    jpeg = BytesIO()
    Image.frombytes("L", grey.size, grey.tobytes()).save(jpeg, "JPEG", quality=60, optimize=True)
    return jpeg.getvalue()


if __name__ == "__main__":
    try:
        pictures = _pictures(sys.stdin.buffer.read(), int(sys.argv[1]))
        print(json.dumps([base64.b64encode(_jpeg(picture)).decode() for picture in pictures]))
    except Refused as refusal:
        print(json.dumps(refusal.cause))
