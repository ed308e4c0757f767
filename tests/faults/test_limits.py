"""Input past a limit is refused by a process that has little memory and processor time."""

import json
import resource
import subprocess
from pathlib import Path

import pytest

from tests.faults.test_processes import EXAMGEN
from tests.school import REGRESSION

TABLE = "|a" * 3000 + "|\n" + "|-" * 3000 + "|\n" + "|1|\n" * 1500
ROSTER = "generate exam.toml --roster input.csv"
CASES = {
    "2 MB": ("preview input.toml", 10**9),
    "100 items": ("preview input.toml", REGRESSION * 101),
    "50 deep": ("preview input.toml", "a" + ".a" * 30_000 + "=1"),
    "20,000 cells": ("preview input.toml", f'[[problem]]\ntype = "fixed"\ntext = {json.dumps(TABLE)}'),
    "not valid JSON": ("solve input.json", "[" * 10**6),
    "100 MB": (ROSTER, 10**9),
    "100,000 rows": (ROSTER, "id,name\n" + "a,b\n" * 100_000),
    "2,000 columns": (ROSTER, "id" + ",a" * 10**6),
    "20,000 papers": (f"{ROSTER} --count {10**12}", "id\ns1\n"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (700 * 2**20, 700 * 2**20))


@pytest.mark.parametrize("limit", CASES)
def test_refusal(school, limit):
    school.exam()
    command, content = CASES[limit]
    with Path(next(word for word in command.split() if "input" in word)).open("wb") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content.encode())
    result = subprocess.run(
        [*EXAMGEN, *command.split()], capture_output=True, encoding="utf-8", preexec_fn=cap
    )
    assert result.stderr.startswith("Error: ") and limit in result.stderr
    assert not Path("out").exists()
