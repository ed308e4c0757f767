"""Runs the site on waitress."""

import logging
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from examgen.api.linking import links, public_url
from examgen.errors import ExamgenError
from examgen.output.folder import LINKS
from examgen.record.connection import Record
from examgen.web.app import exam_app, practice_app
from examgen.web.guards import LARGEST_REQUEST, LARGEST_UPLOAD
from examgen.web.served import Course
from examgen.web.teacher_link import TEACHER_FILE, TOKEN, share_key

THREADS = 10
IDLE_SECONDS, IDLE_SECONDS_IN_A_CROWD = 20, 2
OTHER_FILES = 64
MOST_CONNECTIONS = 480  # Windows can wait on 512 sockets. More queue in the system until one is free.


class _ClosingTask(WSGITask):
    """Closes each connection. A hall's idle ones would use up the sockets, and waitress polls each every time."""

    close_on_finish = True


class _Channel(HTTPChannel):
    task_class = _ClosingTask


class Server:
    """Listens from the moment that it is made, and answers once `run` is called."""

    def __init__(
        self,
        folders: Sequence[Path | str] = (),
        *,
        host: str = "127.0.0.1",
        port: int = 8000,
        url: str | None = None,
        types: Sequence[str] = (),
    ) -> None:
        if folders and types:
            raise ExamgenError("A server offers exams or practice, not both. Leave out the folder or --type.")
        paths = list({Path(folder).resolve(): Path(folder) for folder in folders}.values())
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(host, port))
            bound, port = listener.getsockname()[:2]
            name = socket.gethostname() if ip_address(bound).is_unspecified else host
            with ExitStack() as reading:
                public = public_url([reading.enter_context(Record(path)) for path in paths], url)
            self.address = f"http://{f'[{name}]' if ':' in name else name}:{port}"
            self.url = public or self.address
            self.is_exposed = not ip_address(bound).is_loopback and self.url.startswith("http:")
            if paths:
                self.links_file, self.teacher_file = paths[0] / LINKS, paths[0] / TEACHER_FILE
                links(paths, self.links_file, url=self.url)
                with ExitStack() as writing:
                    key = share_key([writing.enter_context(Record(path)) for path in paths], self.url)
                self.teacher_link = key.link(self.url)
                app = exam_app(stack.enter_context(Course(paths)), key, self.url)
            else:
                app = practice_app(self.url, types)
            server = create_server(
                app,
                sockets=[listener],
                threads=THREADS,
                connection_limit=_most_connections(len(paths)),
                backlog=4096,
                channel_timeout=IDLE_SECONDS,
                cleanup_interval=1,
                max_request_body_size=LARGEST_UPLOAD if paths else LARGEST_REQUEST,
                max_request_header_size=32_768,
                url_prefix=urlsplit(self.url).path,
                ident="examgen",
                asyncore_use_poll=True,
                **_behind_proxy(bound),
            )
            assert isinstance(server, BaseWSGIServer)
            server.channel_class = _Channel
            _shed_idle_connections(server)
            stack.callback(server.close)
            stack.callback(server.task_dispatcher.shutdown)
            self._server, self._stack = server, stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def run(self) -> None:
        """Answer requests until interrupted."""
        # Its warnings say only that requests are queueing, once for each of them.
        logging.getLogger("waitress").setLevel(logging.ERROR)
        for name in ("waitress", "examgen.web.app"):
            logging.getLogger(name).addFilter(hide_tokens)
        # A save gives up the interpreter at each query, and must not wait long for a page that is being made.
        sys.setswitchinterval(0.0005)
        self._server.run()


def serve(
    folders: Path | str | Sequence[Path | str] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    url: str | None = None,
    types: Sequence[str] = (),
) -> None:
    """Serve these exams, or with none the practice site on these types, until interrupted."""
    folders = [folders] if isinstance(folders, Path | str) else folders
    with Server(folders, host=host, port=port, url=url, types=types) as server:
        server.run()


def hide_tokens(entry: logging.LogRecord) -> bool:
    """Blank the tokens in a log entry. Flask and waitress both log the path of a request that fails."""
    entry.msg, entry.args = TOKEN.sub("…", entry.getMessage()), None
    return True


def _most_connections(exams: int) -> int:
    """Ask for as many open files as a full hall needs, and keep within what the system allows."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    others = OTHER_FILES + 8 * exams
    wanted = 2 * MOST_CONNECTIONS + others  # a large request waits in a file of its own
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        return max((soft - others) // 2, THREADS)
    return MOST_CONNECTIONS


def _shed_idle_connections(server: BaseWSGIServer) -> None:
    """Let connections that send nothing give way sooner, when others are waiting for their places."""
    close_idle = server.maintenance

    def maintenance(now: int) -> None:
        is_crowded = server.in_connection_overflow
        server.adj.channel_timeout = IDLE_SECONDS_IN_A_CROWD if is_crowded else IDLE_SECONDS
        close_idle(now)

    server.maintenance = maintenance  # type: ignore[method-assign]


def _behind_proxy(bound: str) -> dict[str, Any]:
    """Believe whom a proxy names, on loopback only: there, no one but a proxy on this computer can."""
    if not ip_address(bound).is_loopback:
        return {}
    return {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise ExamgenError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
