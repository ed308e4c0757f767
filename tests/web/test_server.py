"""The real command, on a loopback port."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPException
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.web.sites import JSON, mailed_links, number_of, running, teacher_link

SAVES_BEFORE_THE_KILL = 150
MOST_SAVES_EACH = 400


def fetch(url, body=None):
    request = Request(url, body and json.dumps(body).encode(), JSON)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read().decode()


def test_a_killed_server_has_lost_no_acknowledged_answer(school):
    keys = school.start(ids=[f"s{number}" for number in range(8)])
    acknowledged, enough = dict.fromkeys(keys, 0), threading.Event()

    def keep_saving(id):
        fetch(links[id])
        for count in range(1, MOST_SAVES_EACH):
            write = {"text": str(count), "writer": "w", "count": count, "saw": {}}
            writes = [write | {"box": box} for box in ("1c", "1f")]
            try:
                fetch(
                    f"{links[id]}/{number}/save", {"paper": keys[id]["paper"], "since": "", "writes": writes}
                )
            except (OSError, HTTPException):
                return enough.is_set()
            acknowledged[id] = count
            if sum(acknowledged.values()) >= SAVES_BEFORE_THE_KILL:
                enough.set()
        return False

    with running("out") as server, ThreadPoolExecutor(len(keys)) as students:
        links, secret, number = mailed_links(), teacher_link(), number_of()
        interrupted = students.map(keep_saving, keys)
        assert enough.wait(120)
        server.kill()
        assert all(interrupted)

    with running("out", port=server.port) as restarted:
        assert (mailed_links(), teacher_link()) == (links, secret)
        for id, result in school.grade().items():
            typed = {part["id"]: part["typed"] for part in result["parts"]}
            assert int(typed.get("1c", 0)) - acknowledged[id] in (0, 1)
            assert f'value="{typed.get("1c", "")}"' in fetch(links[id])
            assert typed.get("1f", "").strip("[]") == typed.get("1c", ""), "a save is whole or not at all"
    output = server.said + restarted.said + Path("server.log").read_text(encoding="utf-8")
    assert not any(link[-32:] in output for link in [*links.values(), secret])


def test_a_served_exam_works_under_a_path_and_cannot_be_replaced(school):
    school.start()
    with running("out", "--url", "https://exams.example.edu/ml") as server:
        link = mailed_links()["s1"]
        assert link.startswith("https://exams.example.edu/ml/s/")
        assert 'href="/ml/static/site.css"' in fetch(link.replace("https://exams.example.edu", server.url))
        assert "serve" in school.refusal("generate exam.toml --roster roster.csv -o out --no-pdf --replace")


def test_idle_connections_do_not_stop_a_server_that_may_open_few_files(school):
    school.start()
    few_files = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"
    with running("out", before=few_files) as server, ExitStack() as idle:
        for _ in range(300):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert "Sample s1" in fetch(mailed_links()["s1"])
    assert Path("server.log").read_text(encoding="utf-8") == ""


def test_a_busy_port_and_a_wrong_folder_are_explained(school):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in school.refusal(f"serve --port {taken.getsockname()[1]}")
    assert "has no record.sqlite" in school.refusal("serve . --port 0")
