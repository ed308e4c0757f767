from datetime import datetime

import pytest

from examgen.errors import ExamgenError
from examgen.exam.exam_file import read_settings
from examgen.exam.settings import Settings

PROBLEM = '\n[[problem]]\ntype = "knn"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, *zone):
        (tmp_path / "exam.toml").write_bytes((text + PROBLEM).encode())
        return read_settings(tmp_path / "exam.toml", *zone)

    return read


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2026-10-31T23:59:00", "2026-10-31T23:59:00-04:00", 0),
        ("2026-10-31T23:59:00", "2026-11-01T03:59:01Z", 1),
        ("2026-10-31T23:59:00", "2026-11-01T23:30:00-05:00", 1),  # a day of 25 hours
        ("2026-10-31T23:59:00", "2026-11-02T00:00:00-05:00", 2),
        ("2026-03-07T23:59:00", "2026-03-09T00:30:00-04:00", 2),  # a day of 23 hours
        ("2026-11-01T01:30:00", "2026-11-01T01:10:00-05:00", 1),  # the hour that comes twice
        ("2026-10-31", "2026-10-20T12:00:00Z", 0),
    ],
)
def test_late_days_follow_the_calendar_of_the_exams_zone(read, due, handed_in, days):
    settings = read(f'time_zone = "America/New_York"\n[late]\ndue = {due}\npenalty = 0.1')
    stored = Settings.model_validate(settings.model_dump(mode="json"))
    assert [each.days_late(datetime.fromisoformat(handed_in)) for each in (settings, stored)] == [days, days]


def test_the_zone_is_the_files_then_the_records_then_the_computers(read, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    online = "[online]\nopens = 2026-07-01T09:00:00\ncloses = 2026-07-02T00:00:00Z"
    assert read(online).online.opens.isoformat() == "2026-07-01T09:00:00+08:00"
    assert read(online, "Europe/Berlin").online.opens.isoformat() == "2026-07-01T09:00:00+02:00"
    assert read('time_zone = "UTC"', "Europe/Berlin").time_zone == "UTC"


def test_a_record_without_a_zone_counts_by_its_offset():
    late = {"due": "2026-10-31T23:59:00-04:00", "penalty": 0.1}
    settings = Settings.model_validate({"problem": [{"type": "knn"}], "late": late})
    assert settings.days_late(datetime.fromisoformat("2026-11-01T23:30:00-05:00")) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = “Quiz”", "line 1: “ is a curly"),
        ('\ntitle = "Quiz”', "line 2: ” is a curly"),
        ('title = "Quiz”\r\n', "line 1: ” is a curly"),
        ("title = 'Quiz’", "line 1: ’ is a curly"),
        ('title ＝ "Quiz"', "full-width character. Type '='"),
        ('x = ["a"，"b"]', "full-width character. Type ','"),
        ("```toml", "line 1: ``` is the edge"),
        ("title = 'a'\rx ＝ 1", "line 2: .*full-width"),
        ("【late】", r"Type '\['"),
        ("duration = ９０", "full-width"),
        ("duration =\u00a090", "no-break space"),
        (r'preamble = "C:\Users\me\p.tex"', r"Windows path.*'C:\\Users"),
        (r'preamble = "C:\temp\new.tex"', "Windows path"),
        (r'preamble = "styles\new.tex"', "Windows path"),
        (r'title = "$\frac{1}{2}$"', r"line 1: .*\\f of \\frac.*single quotes"),
        ('instructions = """\nFind\n$\\theta$"""', r"line 3: .*\\theta"),
        (r'title = "$a \neq b$"', r"\\neq"),
        (r'title = "$\rho$"', r"\\rho"),
        (r'title = "$\alpha$"', "single quotes"),
        ('time_zone = "Europe/Berln"', "Did you mean 'Europe/Berlin'"),
        ("[online]\nopens = 2030-01-02\ncloses = 2030-01-01T00:00:00Z", "must come after"),
    ],
)
def test_slips_in_typing_are_named(read, text, message):
    with pytest.raises(ExamgenError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"$\\frac{1}{2}$"', r"$\frac{1}{2}$"),
        (r"""'"$\frac{1}{2}$"' # not "\beta" """, r'"$\frac{1}{2}$"'),
        (r'"One\nnext\ttab\r\n$$\nx\n$$"', "One\nnext\ttab\r\n$$\nx\n$$"),
        (r'"Pick:\ne) five\ni) one"', "Pick:\ne) five\ni) one"),
        ('"“引号”，全角"', "“引号”，全角"),
    ],
)
def test_escapes_that_are_meant_are_kept(read, written, meant):
    assert read(f"instructions = {written}").instructions == meant


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("cover = True", "line 1: write true in small letters"),
        ("title = Final exam", 'needs quotation marks, as in "Final exam"'),
        ("title = 'Find $f'(x)$'", "the ' in column 17 ends the text too early"),
        ('title = "The "final" exam"', "three single quotes"),
        ("closed_book = true", "Did you mean 'formulas'"),
        ('duration = "2 hours"', "duration: should be a whole number"),
        ('[[problem]]\ntext = "Why?"', 'problem 1: .type. is missing. .*type = "fixed"'),
        ('[[problem]]\ntype = "svm"\nlayout = "compact"', "'layout' is a setting of the whole exam. Move it"),
    ],
)
def test_a_first_exam_file_s_slips_come_with_their_remedy(read, text, advice):
    with pytest.raises(ExamgenError, match=advice):
        read(text)


def test_paper_in_capitals_and_one_student_in_large_print(read):
    settings = read('paper = "A3"\nlarge_print = 2024001')
    assert (settings.paper, settings.large_print) == ("a3", ["2024001"])
