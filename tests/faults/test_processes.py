"""Real processes, real signals and a real limit on writing."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.school import pages

EXAMGEN = [sys.executable, "-c", "from examgen.cli import main; main()"]
GENERATE = [*EXAMGEN, "generate", "exam.toml", "--roster", "roster.csv", "-o", "out"]
SLEEPERS = """
import signal, time
from examgen.workers import in_workers

def sleep(shared, item):
    print(flush=True)
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    list(in_workers(sleep, None, range(8), 2))
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)])
def test_workers_end_with_their_parent(send, number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SLEEPERS], start_new_session=True, **pipes) as process:
        process.stdout.readline()
        send(process.pid, number)
        try:
            _, errors = process.communicate(timeout=60)  # the pipes stay open while any worker lives
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert b"Traceback" not in errors


def test_a_killed_run_with_workers_is_finished_by_the_next(school):
    ids = [f"s{number}" for number in range(16)]
    keys = school.start(ids=ids, folder="whole")
    with subprocess.Popen([*GENERATE, "-j", "2"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(Path("out").glob("papers/*.pdf")):
            time.sleep(0.01)
        process.kill()
    school.generate("-j 1")
    assert school.keys() == keys
    assert all(keys[id]["paper"] in pages(f"out/papers/{id}.pdf")[0] for id in ids)
    assert not any(Path("out").rglob("*.part"))


@pytest.mark.parametrize("room", [10_000, 100_000])
def test_a_full_disk(school, room):
    keys = school.start(folder="whole")
    result = subprocess.run(
        GENERATE,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.returncode == 1 and result.stderr.startswith("Error: ") and "out" in result.stderr
    school.generate("")
    assert school.keys() == keys
    assert not any(Path("out").rglob("*.part*"))
