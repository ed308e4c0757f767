"""Drives the system's Firefox by its own Marionette protocol. Playwright needs a patched or a newer one."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._read()
        self.do("NewSession", timeouts={"implicit": 30_000})

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def do(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        *_, error, result = self._read()
        assert not error, error
        return result and result.get("value")

    def find(self, selector):
        """Wait for an element."""
        (id,) = self.do("FindElement", using="css selector", value=selector).values()
        return id

    def click(self, selector):
        self.do("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.do("ElementSendKeys", id=self.find(selector), text=text)

    def evaluate(self, function):
        return self.do("ExecuteScript", script=f"return ({function})()", args=[])


@contextmanager
def firefox():
    profile = Path("profile").resolve()
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(["firefox-esr", "--headless", "--marionette", "--profile", profile]) as process:
        try:
            while process.poll() is None and not (port.exists() and port.read_text()):
                time.sleep(0.1)
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text()))) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
