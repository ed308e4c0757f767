from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import examgen
from examgen.errors import ExamgenError
from tests.school import REGRESSION, rows_of, text_of


def part(result, id):
    return next(part for part in result["parts"] if part["id"] == id)


def prediction(row, change=0, places=4):
    return f"{float(Fraction(row['1f'].strip('[]')) + Fraction(change)):.{places}f}"


def test_keys_score_in_full_and_blanks_nothing(school):
    keys = school.start()
    blank = school.json("grade out out/answers.xlsx --no-pdf")
    assert [(r["status"], r["score"]) for r in blank] == [("blank", 0)] * 3
    book = openpyxl.load_workbook("out/answers.xlsx")
    header = [cell.value for cell in book.active[1]]
    for column, name in enumerate(header, 1):
        book.active.cell(2, column, keys["s1"][name])
    book.save("out/answers.xlsx")
    output = school.run("grade out out/answers.xlsx").stdout
    assert "Blank rows" in output
    assert [row["score"] for row in rows_of("out/results/gradebook.csv")] == ["10", "0", "0"]
    assert "Score: 10 out of 10" in text_of("out/results/feedback/s1.pdf")


def test_grading_twice_changes_nothing(school):
    keys = school.start()
    first = school.grade([keys["s1"], keys["s2"] | {"1c": "5"}])
    stored = school.json("history out")
    assert school.json("grade out sheet.csv sheet.csv --no-pdf") == list(first.values())
    assert school.json("history out") == stored


def test_an_edit_that_is_undone_counts_as_undone(school):
    right = school.start()["s1"]
    assert [school.scores([row])["s1"] for row in (right, right | {"1c": "5"}, right)] == [10, 9, 10]


@pytest.mark.parametrize(("rule", "score"), [("latest", 8), ("first", 9), ("best", 10)])
def test_which_submission_counts(school, rule, score):
    right = school.start(top=f'submission = "{rule}"')["s1"]
    school.table("sheet.csv", [right | {"1c": "5"}, right, right | {"1c": "5", "1f": "5"}])
    assert (
        f"Several attempts, of which the {rule} counts: s1."
        in school.run("grade out sheet.csv --no-pdf").stdout
    )
    assert school.scores()["s1"] == score


def test_unknown_ids_and_codes_are_reported_until_mended(school):
    keys = school.start(ids=["00123", "alpha", "beta"])
    code = keys["beta"]["paper"]
    rows = [
        keys["00123"] | {"student": "123"},
        keys["alpha"] | {"student": "alpah"},
        keys["beta"] | {"paper": code[::-1]},
    ]
    assert school.scores(rows) == {"00123": 10, "alpha": None, "beta": None}
    output = school.run("grade out --no-pdf").stdout
    assert "sheet.csv, row 3: unknown student 'alpah'. Did you mean 'alpha'?" in output
    assert "sheet.csv, row 4: the paper code" in output
    assert "Absent, with no score: alpha, beta" in output
    school.grade(list(keys.values()))
    assert "Not marked" not in school.run("grade out --no-pdf").stdout


def test_a_bad_file_stores_nothing_from_the_good_one(school):
    school.table("good.csv", [school.start()["s1"]])
    Path("bad.csv").write_text("nothing,useful\n1,2\n")
    assert "bad.csv" in school.refusal("grade out good.csv bad.csv")
    assert school.json("history out") == []


def test_a_spare_and_an_unnoted_swap(school):
    keys = school.start(options="--no-pdf --count 1")
    spare = list(keys.values())[-1]
    results = school.grade([spare | {"student": "s1"}, keys["s3"] | {"student": "s2", "paper": ""}])
    assert results["s1"]["score"] == 10
    assert [(flag["kind"], flag["classmate"]) for flag in results["s2"]["flags"]] == [("copy", "s3")]
    assert school.scores([{"student": "s2", "paper": keys["s3"]["paper"]}], name="swap.csv")["s2"] == 10
    school.run("grade out out/answers.xlsx --no-pdf")
    assert school.scores() == {"s1": 10, "s2": 10, "s3": 0}


@pytest.mark.parametrize("typed", ["14-Sep", "2027-09-14", "9月14日"])
def test_a_date_goes_to_review_with_its_cause(school, typed):
    school.grade([school.start()["s1"] | {"1c": typed}])
    (pending,) = school.json("review out")
    assert (pending["typed"], "date" in pending["why"]) == (typed, True)


def test_the_printed_precision_is_always_honoured(school):
    right = school.start(REGRESSION + "places = 1")["s1"]
    rows = [right | {"1f": prediction(right, "0.04", 2)}]
    assert school.scores(rows)["s1"] == 10
    school.exam(REGRESSION + "places = 6")
    assert school.scores(options="--exam exam.toml")["s1"] == 10


@pytest.mark.parametrize(
    ("setting", "where"),
    [("absolute = 0.6", "top"), ("relative = 0.02", "problem"), ("part.prediction.figures = 1", "problem")],
)
def test_a_wider_tolerance_shows_whose_marks_moved(school, setting, where):
    keys = school.start()
    school.grade([keys["s1"] | {"1f": prediction(keys["s1"], "0.5")}, keys["s2"]])
    school.exam(*((REGRESSION, setting) if where == "top" else (REGRESSION + setting,)))
    assert "Scores that moved: s1 9 → 10." in school.run("grade out --exam exam.toml --no-pdf").stdout
    school.exam()
    assert school.scores(options="--exam exam.toml")["s1"] == 9


def test_evaluated_numbers_can_be_required(school):
    for top, folder, verdict in (("", "lax", "right"), ("evaluated = true", "strict", "wrong")):
        right = school.start(top=top, folder=folder)["s1"]
        result = school.grade([right | {"1c": f"{right['1c']} * 3 / 3 + 0"}], folder)["s1"]
        assert part(result, "1c")["verdict"] == verdict


def test_overrides_survive_regrading(school):
    keys = school.start(REGRESSION + "working = 2")
    school.grade([keys["s1"], keys["s2"] | {"1c": "what?"}])
    school.run("review out -o pending.csv")
    pending = rows_of("pending.csv")
    assert [(row["student"], row["part"]) for row in pending] == [("s1", "1g"), ("s2", "1c"), ("s2", "1g")]
    school.table(
        "pending.csv",
        [row | {"points": points} for row, points in zip(pending, ("1,5", "", "2"), strict=True)],
    )
    school.run("override out --from pending.csv")
    school.run(f"override out s2 1c --read-as {keys['s2']['1c']}")
    assert school.json("review out") == []
    assert school.scores([keys["s1"], keys["s2"] | {"1c": "what?"}]) == {"s1": 9.5, "s2": 10, "s3": None}
    school.run("override out s1 1g --undo --reason 'the wrong script'")
    assert school.scores()["s1"] == 8
    assert "0 to 2 points" in school.refusal("override out s1 1g 3 --reason generous")
    assert "give a reason" in school.refusal("override out s1 1g 1")
    assert "absent" in school.refusal("override out s3 1g 1 --reason why")


def test_dropping_and_crediting_a_part(school):
    keys = school.start()
    school.grade([keys["s1"], keys["s2"] | {"1f": "5"}])
    for option, expected in (
        ("", [(9, 9), (9, 9)]),
        ("--credit", [(10, 10), (10, 10)]),
        ("--undo", [(10, 10), (9, 10)]),
    ):
        school.run(f"drop out 1f {option} --reason unclear")
        assert [(r["score"], r["out_of"]) for r in school.grade().values()][:2] == expected


def test_absent_excused_and_zero_differ(school):
    school.start()
    school.run("attendance out excused s2")
    school.run("attendance out present s3")
    school.grade()
    rows = [(row["status"], row["score"]) for row in rows_of("out/results/gradebook.csv")]
    assert rows == [("absent", ""), ("excused", ""), ("marked", "0")]


def test_released_marks_move_only_when_asked(school):
    right = school.start()["s1"]
    school.grade([right | {"1f": prediction(right, "0.5")}])
    school.run("release out")
    school.exam(top="absolute = 1")
    assert school.scores(options="--exam exam.toml")["s1"] == 9
    school.exam(REGRESSION + "points = 20", "absolute = 1")
    assert "released" in school.refusal("grade out --exam exam.toml")
    assert "s1: 9 → 20" in school.run("release out --exam exam.toml --regrade 'agreed by the board'").stdout


@pytest.mark.parametrize("engine", ["typst", pytest.param("latex", marks=pytest.mark.tex)])
def test_text_that_no_font_has_does_not_stop_the_feedback(school, engine):
    school.table("sheet.csv", [school.start()["s1"] | {"1f": "\ud7ff✅😀√"}])
    school.run(f"grade out sheet.csv --engine {engine}")
    school.run(f"appeal out s1 -o appeal.pdf --engine {engine}")
    assert all("[U+D7FF]" in text_of(path) for path in ("out/results/feedback/s1.pdf", "appeal.pdf"))


def test_feedback_never_shows_an_old_mark(school):
    keys = school.start()
    school.table("sheet.csv", [keys["s1"] | {"1f": "=1+1 #emph[x] <b>😀"}, keys["s2"]])
    school.run("grade out sheet.csv")
    assert "=1+1 #emph[x] <b>" in text_of("out/results/feedback/s1.pdf")
    assert "<b>" not in Path("out/results/report.html").read_text(encoding="utf-8")
    untouched = Path("out/results/feedback/s2.pdf").stat().st_mtime_ns
    school.run("override out s1 1f 1 --reason 'read aloud'")
    school.run("grade out --no-pdf")
    assert not Path("out/results/feedback/s1.pdf").exists()
    school.run("grade out")
    assert "read aloud" in text_of("out/results/feedback/s1.pdf")
    assert Path("out/results/feedback/s2.pdf").stat().st_mtime_ns == untouched


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "was left out of the prediction"), pytest.param("zh", "漏掉了截距", marks=pytest.mark.cjk)],
)
def test_feedback_and_report_name_a_known_mistake(school, language, words):
    right = school.start(top=f'language = "{language}"')["s1"]
    intercept = Fraction(right["1e"].strip("[]").split(",")[0])
    school.table("sheet.csv", [right | {"1f": prediction(right, -intercept)}])
    school.run("grade out sheet.csv")
    assert words in text_of("out/results/feedback/s1.pdf")
    assert words in Path("out/results/report.html").read_text(encoding="utf-8")


def test_a_release_does_not_cut_off_students_online_unasked(school):
    school.start(top='[online]\ncloses = 2099-01-01\nurl = "https://exams.example.edu"')
    school.run("links out")
    assert "3 students still have time" in school.refusal("release out")
    assert "released: 3." in school.run("release out --cut-off").stdout


@pytest.mark.parametrize("options", ["", "--no-solutions"])
def test_feedback_ends_with_the_solution_as_it_is_now(school, options):
    question = '[[problem]]\ntype = "fixed"\ntext = "Write it."\nanswer = "7"\nsolution = "Step {}."\n'
    keys = school.start(question.format(4711), options=options)
    school.table("sheet.csv", list(keys.values()))
    school.run("grade out sheet.csv")
    assert "4711" in text_of("out/results/feedback/s1.pdf").partition("worked solutions")[2]
    school.exam(question.format(815))
    school.run("grade out --exam exam.toml")
    solution = text_of("out/results/feedback/s1.pdf").partition("worked solutions")[2]
    assert "815" in solution
    assert "4711" not in solution


def test_python_refuses_an_unknown_engine_before_it_stores_anything(school):
    school.table("sheet.csv", school.start().values())
    with pytest.raises(ExamgenError, match="no PDF engine called 'latx'"):
        examgen.grade("out", ["sheet.csv"], engine="latx")
    assert {result.status for result in examgen.grade("out", pdf=False).results} == {"absent"}
