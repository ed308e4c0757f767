"""Subtotals, the analysis form and attainment, against figures worked by hand."""

from pathlib import Path

import openpyxl
import pytest

from tests.school import REGRESSION, rows_of


def question(points, extra=""):
    return f'[[problem]]\ntype = "fixed"\ntext = "Write {points}."\nanswer = "{points}"\npoints = {points}\n{extra}\n'


EXAM = (
    question(2, 'section = "Concepts"\noutcome = "LO1"')
    + question(3, 'outcome = ["LO1", "LO2"]')
    + question(5, 'section = "Sums"\noutcome = "LO2"')
)
RIGHT = {"s1": "235", "s2": "035", "s3": "230", "s4": "200"}  # 10, 8, 5 and 2 points


def sit(school, top="", folder="out"):
    school.start(EXAM, top, [*RIGHT, "s5"], folder=folder)
    school.grade(
        [{"student": id, **dict(zip("123", texts, strict=True))} for id, texts in RIGHT.items()], folder
    )


def sheets(path):
    return {sheet.title: {row[0]: row[1:] for row in sheet.values} for sheet in openpyxl.load_workbook(path)}


def test_the_analysis_form(school):
    sit(school, "pass_mark = 50\ngrade_bands = [80, 50]")
    form = sheets("out/results/analysis.xlsx")
    assert [form["Overview"][name][0] for name in ("Sat", "Absent", "Mean", "Pass rate (%)")] == [
        4,
        1,
        6.25,
        75,
    ]
    assert list(form["Grade bands"].values())[1:] == [(2, 50), (1, 25), (1, 25)]
    assert form["Sections"]["Concepts"] == (5, 3.75, 0.75, 0.6, 75)
    assert form["Sections"]["Sums"] == (5, 2.5, 0.5, 1, 50)
    assert form["Attainment by outcome"]["LO2"] == (8, 4.75, 0.59, 1, 50)
    row = rows_of("out/results/gradebook.csv")[1]
    assert (row["section: Concepts"], row["section: Sums"]) == ("3", "5")
    school.run("drop out 2 --reason misprint")
    school.grade()
    assert sheets("out/results/analysis.xlsx")["Attainment by outcome"]["LO2"][:3] == (5, 2.5, 0.5)


@pytest.mark.parametrize(("language", "title"), [("en", "Attainment by outcome"), ("zh", "课程目标达成度")])
def test_the_class_report_has_the_form(school, language, title):
    sit(school, f'language = "{language}"')
    assert title in Path("out/results/report.html").read_text(encoding="utf-8")
    assert title in sheets("out/results/analysis.xlsx")


def test_a_problem_of_several_parts_has_a_subtotal(school):
    result = school.grade([school.start(REGRESSION + question(2))["s1"] | {"1f": ""}])["s1"]
    assert float(rows_of("out/results/gradebook.csv")[0]["problem: 1"]) == result["score"] - 2


def test_an_outcome_follows_its_question_through_a_shuffle(school):
    exam = "".join(question(2, f'outcome = "LO{n}"').replace('"2"', f'"{n}"') for n in (1, 2, 3))
    keys = school.start(exam, "shuffle = true", [f"s{number}" for number in range(8)])
    assert len({row["1"] for row in keys.values()}) > 1
    school.grade([{"student": id, "1": "1", "2": "1", "3": "1"} for id in keys])
    outcomes = sheets("out/results/analysis.xlsx")["Attainment by outcome"]
    assert [outcomes[f"LO{n}"][2] for n in (1, 2, 3)] == [1, 0, 0]


def test_attainment_over_a_course(school):
    sit(school, folder="final")
    school.start(question(4, 'outcome = "LO1"'), ids=RIGHT, folder="homework")
    school.grade([{"student": id, "1": "4"} for id in ("s1", "s2")], "homework")
    said = school.run("combine homework=20 final=80 -o course.xlsx").stdout
    # LO1 is all of the homework's 20 and half of the final's 80. The students earn 60, 44, 40 and 16 of those 60.
    assert "LO1 0.67, LO2 0.59" in said
    book = sheets("course.xlsx")
    assert book["course"]["s2"][-2:] == (73.33, 100)
    assert book["attainment"]["LO1"] == (0.67,)
