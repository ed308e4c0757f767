"""Verdicts on answers as students type them. tests/data/answers/README.md describes the two files."""

import json
from pathlib import Path

import pytest

from examgen.answers import check

DATA = Path(__file__).parents[1] / "data" / "answers"


def listed_cases():
    for line in (DATA / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        del case["group"]
        yield case


def further_forms():
    for line in (DATA / "forms.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            question = json.loads(line[1:])
            continue
        verdict, _, answers = line.partition(": ")
        for typed in answers.split(" ¦ "):
            yield {**question, "typed": typed.replace("⏎", "\n"), "expect": verdict}


@pytest.mark.parametrize("kind", ["number", "vector", "matrix", "set", "label", "expression"])
@pytest.mark.parametrize("source", [listed_cases, further_forms])
def test_every_answer_gets_its_verdict(source, kind):
    cases = [case for case in source() if case["kind"] == kind]
    expected = [(case["typed"], case.pop("expect")) for case in cases]
    assert len(cases) > 10
    assert [(case["typed"], check(**case).verdict) for case in cases] == expected
