from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from examgen.web import served
from tests.web.sites import Site


@pytest.fixture
def serve(school):
    with ExitStack() as stack:
        yield lambda *names: Site(
            stack.enter_context(served.Course([Path(name) for name in names or ["out"]]))
        )


@pytest.fixture
def at(monkeypatch):
    """Sets the server's clock to so many minutes after 09:00 UTC on 1 March 2030."""

    def set_clock(minutes):
        class Stopped(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime(2030, 3, 1, 9, tzinfo=UTC) + timedelta(minutes=minutes)

        monkeypatch.setattr(served, "datetime", Stopped)

    return set_clock
