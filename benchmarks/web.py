"""A class opens its papers within a minute, and each student saves every five seconds. All on loopback.

python -m benchmarks.web [--students 500] [--arrival 60] [--seconds 90]
"""

import argparse
import asyncio
import csv
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import examgen
from examgen.exam.student import Student

TYPES = ("linear-regression", "logistic-regression", "naive-bayes", "decision-tree", "svm")
SCRIPTS = ("sitting", "saving", "paper", "clock", "boxes", "page", "fit")
ASSETS = ["/document.css", "/static/site.css", *(f"/static/{name}.js" for name in SCRIPTS)]
ASSETS += ["/static/icon.svg", "/static/latinmodern-math.woff2"]
SAVE_SECONDS = 5
TARGET_SECONDS = 0.2
PATIENCE_SECONDS = 30


class Hall:
    def __init__(self, port):
        self.port = port
        self.waits = defaultdict(list)
        self.failures = 0
        self.acknowledged = defaultdict(dict)

    async def exchange(self, path, fields):
        body = json.dumps(fields).encode() if fields else b""
        head = f"{'POST' if fields else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(head.encode() + body)
            head, _, reply = (await reader.read()).partition(b"\r\n\r\n")
            return reply if head.startswith(b"HTTP/1.1 200") else None
        finally:
            writer.close()

    async def request(self, kind, due, path, fields=None):
        """Timed from when it was due, so that a slow server cannot thin out its own load."""
        await asyncio.sleep(due - time.monotonic())
        try:
            reply = await asyncio.wait_for(self.exchange(path, fields), PATIENCE_SECONDS)
        except OSError:
            reply = None
        self.waits[kind].append(time.monotonic() - due)
        self.failures += reply is None
        return reply

    async def sit(self, path, paper, arrives, ends):
        if not (page := await self.request("open the paper", arrives, path)):
            return
        state = json.loads(re.search(b"data-state='(.*?)'", page)[1])
        url = state["url"]
        await asyncio.gather(*(self.request("styles, scripts, font", time.monotonic(), a) for a in ASSETS))
        parts = [part for problem in paper["problems"] for part in problem["parts"] if part["key"]]
        for count in range(1, int((ends - arrives) / SAVE_SECONDS) + 1):
            part = parts[count % len(parts)]
            write = {"box": part["id"], "text": part["key"], "writer": "page", "count": count, "saw": {}}
            fields = {"paper": paper["paper"], "since": state["revision"], "writes": [write]}
            due = arrives + count * SAVE_SECONDS
            if time.monotonic() > ends + PATIENCE_SECONDS:
                self.failures += 1
            elif reply := await self.request("save", due, url, fields):
                state = json.loads(reply)
                self.acknowledged[paper["student"]][part["id"]] = part["key"]

    async def fill(self, paths, papers, arrival, seconds):
        rng, start = Random(0), time.monotonic() + 0.5
        await asyncio.gather(
            *(
                self.sit(paths[p["student"]], p, start + rng.uniform(0, arrival), start + seconds)
                for p in papers
            )
        )


def run(folder, students, arrival, seconds):
    problems = "".join(f'[[problem]]\ntype = "{name}"\n' for name in TYPES)
    (folder / "exam.toml").write_text(f'seed = "web"\n{problems}', encoding="utf-8")
    roster = [Student(f"s{number}", f"Sample Student {number}") for number in range(students)]
    examgen.generate(folder / "exam.toml", roster, folder, pdf=False, jobs=1)
    papers = list(examgen.keys(folder, steps=False))
    command = [
        sys.executable,
        "-c",
        "from examgen.cli import main; main()",
        "serve",
        str(folder),
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            hall = Hall(int(re.search(r"127.0.0.1:(\d+)", server.stdout.readline())[1]))
            with (folder / "links.csv").open(encoding="utf-8-sig") as file:
                paths = {row["id"]: urlsplit(row["link"]).path for row in csv.DictReader(file)}
            asyncio.run(hall.fill(paths, papers, arrival, seconds))
        finally:
            server.kill()
    return hall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument(
        "--arrival", type=float, default=60, help="Seconds within which all open their papers."
    )
    parser.add_argument("--seconds", type=float, default=90)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        hall = run(Path(folder), options.students, options.arrival, options.seconds)
        server_seconds = os.times().children_user + os.times().children_system
        load = f"{os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else "unknown"
        results = examgen.grade(folder, pdf=False, jobs=1).results
    stored = {(r.student.id, mark.part): mark.typed for r in results for mark in r.marks}
    lost = sum(
        stored.get((student, part)) != typed
        for student, answers in hall.acknowledged.items()
        for part, typed in answers.items()
    )
    print(f"{'':24}{'requests':>9}{'median ms':>11}{'95th ms':>9}{'longest ms':>12}{'95th / target':>15}")
    for kind, waits in hall.waits.items():
        median, high = statistics.median(waits), statistics.quantiles(waits, n=20, method="inclusive")[-1]
        print(
            f"{kind:24}{len(waits):9}{1000 * median:11.0f}{1000 * high:9.0f}"
            f"{1000 * max(waits):12.0f}{high / TARGET_SECONDS:15.2f}"
        )
    print(f"Failed requests: {hall.failures}. Acknowledged answers lost when the server was killed: {lost}.")
    print(
        f"The server used {server_seconds / options.seconds:.0%} of one core of {os.cpu_count()}; load {load}."
    )


if __name__ == "__main__":
    main()
