"""The exam file's [online] table."""

from datetime import date, datetime, time
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator, model_validator

from examgen.validation import Strict

MOST_EXTRA_MINUTES = 100_000


def base_url(text: str) -> str:
    """The address under which students reach the server, without a final slash."""
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError("should be an address such as https://exams.example.edu")
    return parts.geturl().rstrip("/")


class OnlineSettings(Strict):
    opens: datetime | None = None
    closes: datetime | None = None
    extra_time: dict[str, Annotated[int, Field(ge=0, le=MOST_EXTRA_MINUTES)]] = {}
    """Minutes by student id, added to both the duration and the closing time."""
    url: str | None = Field(None, max_length=200)
    qr: bool = False
    """Whether each paper carries its student's link as a QR code."""

    @field_validator("opens", "closes", mode="before")
    @classmethod
    def _whole_day(cls, value: Any, field: ValidationInfo) -> Any:
        if isinstance(value, str) and len(value) <= len("2000-01-01"):
            value = date.fromisoformat(value)
        if type(value) is date:
            return datetime.combine(value, time(23, 59, 59) if field.field_name == "closes" else time())
        return value

    @field_validator("opens", "closes")
    @classmethod
    def _zoned(cls, value: datetime | None) -> datetime | None:
        """Fixed when the file is read, so that a server in another time zone keeps the teacher's times."""
        return value.astimezone() if value and not value.tzinfo else value

    @field_validator("url")
    @classmethod
    def _address(cls, value: str | None) -> str | None:
        return value and base_url(value)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.opens and self.closes and self.closes <= self.opens:
            raise ValueError("`closes` must come after `opens`")
        if self.qr and not self.url:
            raise ValueError("`qr` needs `url`, the address under which students reach the server")
        return self
