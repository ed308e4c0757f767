import json
import re
import signal
import subprocess
import tomllib
from pathlib import Path

import pikepdf
import pytest

import examgen
from examgen.api.drafting import estimate
from examgen.api.start import START
from examgen.exam.student import Student
from tests.faults.test_processes import EXAMGEN

TYPES = "knn linear-regression naive-bayes svm"
EXAM = """duration = 20
[[problem]]
type = "svm"
[[problem]]
type = "fixed"
text = "Why?"
minutes = 7.5
"""


def test_preview_and_generate_tell_the_time_and_the_sheets(school):
    Path("exam.toml").write_text(EXAM, encoding="utf-8")
    told = school.json("preview exam.toml")
    svm, own = told["problems"]
    assert (own["minutes"], own["estimated"], svm["estimated"]) == (7.5, False, True)
    assert told["minutes"] == svm["minutes"] + 7.5 and told["sheets"] == -(-told["pages"] // 2)
    said = school.run("generate exam.toml --count 2 -o out -j 1").output
    assert re.search(r"Too long\. Estimated time: \S+ minutes, which is \S+ more than the 20 allowed", said)
    with pikepdf.open("out/print.pdf") as pdf:
        assert f"needs {len(pdf.pages) // 2} A4 sheets" in said


@pytest.mark.parametrize("minutes", [30, 55, 75])
def test_init_fits_the_time_and_totals_a_hundred(school, minutes, monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "a" * size)
    school.run(f"init --minutes {minutes} {TYPES}")
    exam = tomllib.loads(Path("exam.toml").read_text(encoding="utf-8"))
    assert [problem["type"] for problem in exam["problem"]] == TYPES.split()
    assert sum(problem["points"] for problem in exam["problem"]) == 100 and exam["duration"] == minutes
    assert 0.8 * minutes < estimate("exam.toml").minutes <= minutes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"--minutes 5 {TYPES}", "at their shortest"),
        ("--minutes 60 smv", "svm"),
        ("--minutes 60", "together"),
    ],
)
def test_init_writes_nothing_that_cannot_be_done(school, arguments, cause):
    assert cause in school.refusal(f"init {arguments}")
    assert not Path("exam.toml").exists()


def test_watch_redraws_after_each_save_and_outlives_a_mistake(school):
    exam = Path("exam.toml")
    exam.write_text(EXAM, encoding="utf-8")
    command = [*EXAMGEN, "preview", "exam.toml", "--watch", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            assert json.loads(process.stdout.readline())["duration"] == 20
            exam.write_text("duration = ", encoding="utf-8")
            assert "exam.toml" in next(line for line in process.stderr if line.startswith("Error"))
            exam.write_text(EXAM.replace("20", "45"), encoding="utf-8")
            assert json.loads(process.stdout.readline())["duration"] == 45
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    assert process.returncode == 0


def test_large_print_added_later_reprints_that_paper_alone(school):
    exam, students = Path("exam.toml"), [Student("s1"), Student("s2")]
    exam.write_text("anonymous = true\n" + EXAM, encoding="utf-8")
    examgen.generate(exam, students, "out", jobs=1)
    exam.write_text('large_print = ["s2"]\nanonymous = true\n' + EXAM, encoding="utf-8")
    before = Path("out/print.pdf").stat().st_size
    assert examgen.generate(exam, students, "out", jobs=1).rendered == 1
    assert Path("out/print.pdf").stat().st_size > before
    exam.write_text('large_print = ["s22"]\nanonymous = true\n' + EXAM, encoding="utf-8")
    with pytest.raises(examgen.ExamgenError, match=r"large_print names 's22'.*s2"):
        examgen.generate(exam, students, "out", jobs=1)


@pytest.mark.parametrize("name", ["demo.toml", "demo.zh.toml"])
def test_the_demo_fills_its_two_hours(name):
    timing = estimate(START / name)
    assert 100 <= timing.minutes <= timing.duration == 120
    assert sum(problem.points for problem in timing.problems) == 100
