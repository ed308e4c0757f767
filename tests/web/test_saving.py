"""Both halves of the saving protocol in a seeded simulation. Set SAVING_RUNS=10000 for the full number."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import examgen
from examgen.record.connection import Record
from examgen.record.entries import Entry
from examgen.results.ledger import Ledger
from examgen.results.online import Desk
from examgen.web.fields import ask
from examgen.web.saving import SavedPaper, Write
from examgen.web.sittings import after_saving
from tests.school import REGRESSION
from tests.web.sites import ESSAY

RUNS = int(os.environ.get("SAVING_RUNS", 200))
CLIENT = Path(examgen.__file__).parent / "web/static/saving.js"
BOXES = ["1a/0", "1a/3", "1c", "2"]


class Server:
    """Has the ledger in a list, where the real one has SQLite."""

    def __init__(self, ledger):
        self.desk = Desk("s1", ledger.seat("s1"))
        self.empty = ledger.dossier(self.desk.seat)
        dealt = zip(ledger.exam.problems, ledger.variants(self.desk.seat.paper), strict=True)
        self.layout = {field.part.id: field for pair in dealt for field in ask(ledger.exam, *pair).fields}

    def add(self, entry):
        self.disk.append(json.dumps(entry._replace(id=len(self.disk) + 1)))
        self.paper = SavedPaper(
            after_saving(self.paper.dossier, Entry(*json.loads(self.disk[-1]))), self.desk, self.layout
        )

    def begin(self, was_scanned):
        self.disk = []
        self.restart()
        if not was_scanned:
            return {}
        self.add(
            Entry("scan", "s1", 1, value={"answers": {"1a": "[[-1, _], [_, -2]]", "1c": "-3"}}, source="scan")
        )
        return {"1a/0": "-1", "1a/3": "-2", "1c": "-3"}

    def restart(self, _=None):
        self.paper = SavedPaper(
            self.empty.after([Entry(*json.loads(row)) for row in self.disk]), self.desk, self.layout
        )

    def page(self, _):
        return self.paper.news(None, ())

    def save(self, body):
        before, writes = self.paper, [Write(**write) for write in body["writes"]]
        if entry := before.taking(writes):
            self.add(entry)
        return self.paper.news(body["since"], writes, before)

    def texts(self, _):
        return [
            text
            for part in ("1a", "1c", "2")
            for box in self.paper.boxes(part).values()
            for text in box.texts
        ]

    def marked(self, _):
        """Give each box's texts, as they stand in the cells that are marked."""
        cells = next((attempt.cells for attempt in self.paper.dossier.candidates), {})
        texts = {part: cells.get(part, "").removeprefix("?? ").split(" | ") for part in ("1a", "1c", "2")}
        matrices = [[cell.strip("[]_") for cell in text.split(", ")] for text in texts.pop("1a")]
        texts |= {"1a/0": [matrix[0] for matrix in matrices], "1a/3": [matrix[-1] for matrix in matrices]}
        return {box: sorted(set(own) - {""}) for box, own in texts.items()}


@pytest.mark.browser
def test_two_devices_on_a_bad_network_lose_no_text_and_bring_none_back(school):
    school.start(REGRESSION + ESSAY, ids=["s1"])
    command = ["node", Path(__file__).with_name("two_devices.mjs"), CLIENT, "0", str(RUNS), *BOXES]
    with Record("out") as record:
        server = Server(Ledger(record))
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as devices:
        for line in devices.stdout:
            ((name, argument),) = json.loads(line).items()
            if name != "totals":
                print(json.dumps(getattr(server, name)(argument)), file=devices.stdin, flush=True)
    assert devices.returncode == 0
    print(argument)
    assert min(argument.values()) > RUNS / 4, "the runs must meet conflicts, and settle some"
