"""What every request must pass, and what every response carries."""

import threading
import time
from collections import Counter
from urllib.parse import urlsplit

from flask import Response, current_app, request
from werkzeug.exceptions import Forbidden, TooManyRequests

LARGEST_REQUEST = 1_000_000
LARGEST_UPLOAD = 25_100_000  # the stated 25 MB, and the form around the files
MOST_FIELDS = 5000

# Requests a minute. Those with a valid link count against that link alone, never against an address.
PER_LINK = 600
WRONG_LINKS_PER_ADDRESS = 120
PRACTICE_PER_ADDRESS = 30_000

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class RateLimit:
    """Counts requests by sender, and starts afresh each minute."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._counts: Counter[str | None] = Counter()
        self._since = time.monotonic()
        self._lock = threading.Lock()

    def count(self, sender: str | None) -> None:
        with self._lock:
            if (elapsed := time.monotonic() - self._since) >= 60:
                self._counts.clear()
                self._since, elapsed = time.monotonic(), 0
            self._counts[sender] += 1
            if self._counts[sender] > self.most:
                raise TooManyRequests(retry_after=60 - int(elapsed))


def refuse_cross_site() -> None:
    """Refuse a form from another site. Besides this, every form holds a token."""
    if request.method in ("GET", "HEAD"):
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        trusted = site in ("same-origin", "none")
    else:
        # Without a referrer, a page's own forms come from the origin "null".
        hosts = (request.host, urlsplit(current_app.config["URL"]).netloc)
        trusted = request.origin in (None, "null") or str(request.origin).partition("://")[2] in hosts
    if not trusted:
        raise Forbidden


def add_headers(response: Response) -> Response:
    response.headers.extend(HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
