"""The exam file's [online] table."""

from datetime import tzinfo
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from examgen.exam.times import Deadline, Opening, in_zone
from examgen.validation import Strict

MOST_EXTRA_MINUTES = 100_000


def base_url(text: str) -> str:
    """The address under which students reach the server, without a final slash."""
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError("should be an address such as https://exams.example.edu")
    return parts.geturl().rstrip("/")


class OnlineSettings(Strict):
    opens: Opening | None = None
    closes: Deadline | None = None
    extra_time: dict[str, Annotated[int, Field(ge=0, le=MOST_EXTRA_MINUTES)]] = {}
    """Minutes by student id, added to both the duration and the closing time."""
    url: str | None = Field(None, max_length=200)
    qr: bool = False
    """Whether each paper carries its student's link as a QR code."""

    @field_validator("url")
    @classmethod
    def _address(cls, value: str | None) -> str | None:
        return value and base_url(value)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.qr and not self.url:
            raise ValueError("`qr` needs `url`, the address under which students reach the server")
        return self

    def zoned(self, zone: tzinfo | None) -> Self:
        opens, closes = (moment and in_zone(moment, zone) for moment in (self.opens, self.closes))
        if opens and closes and closes <= opens:
            raise ValueError("`closes` must come after `opens`")
        return self.model_copy(update={"opens": opens, "closes": closes})
