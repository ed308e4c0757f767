from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from examgen.tables.hints import Hints
from examgen.tables.timestamps import UnreadTimeError, column_times

BERLIN = ZoneInfo("Europe/Berlin")


def read(*cells, zone=BERLIN, **hints):
    return column_times(cells, Hints(zone=zone, **hints))


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-16T15:05:00",
        "2027-03-16T14:05:00.000Z",
        "2027-03-16 09:05:00 -0500",
        "2027-03-16 14:05:00 UTC",
        "2027/03/16 10:05:00 AM EDT",
        "2027/03/16 10:05:00 下午 GMT+8",
        "2027/03/16 7:35:00 p.m. GMT+5:30",
        "2027/03/16 3:05:00 p. m. CET",
        "2027-03-16 22:05 Asia/Shanghai",
        "Tue Mar 16 2027 15:05:00 GMT+0100 (Central European Standard Time)",
        "Tue Mar 16 15:05:00 MEZ 2027",
        "16 March 2027  3:05 PM",
        "Tuesday, 16 March 2027, 3:05 PM",
        "March 16th, 2027 at 3:05pm",
        "16-Mar-27 15:05",
        "3/16/27 15:05",
        "16.03.27 15:05",
        "15:05 16/03/2027",
        "Dienstag, 16. März 2027, 15:05 Uhr",
        "mar. 16 mars 2027 à 15h05",
        "martes, 16 de marzo de 2027, 15:05",
        "16 de março de 2027 às 15:05",
        "16/03/2027 15.05.00",
        "16 maart 2027 om 15:05",
        "16 marca 2027, 15:05",
        "16 марта 2027 г., 15:05",
        "2027年03月16日 星期二 15:05",
        "2027年3月16日下午3点05分",
        "2027/03/16 下午3:05:00",
        "27年3月16日 15:05",
        "46462.628472222",
        "1805205900",
    ],
)
def test_one_moment_as_systems_write_it(text):
    assert read(text, "", "-") == [datetime(2027, 3, 16, 14, 5, tzinfo=UTC), None, None]


def test_noon_and_midnight():
    assert [time.hour for time in read("2027/03/16 12:05 AM", "2027/03/16 12:05 PM")] == [0, 12]


def test_day_and_month_are_settled_by_the_column_the_exam_or_the_teacher():
    due = (datetime(2026, 12, 4, 18, tzinfo=UTC),)
    assert read("12/4/2026 17:10", "13/4/2026 9:30")[0].month == 4
    assert read("12/4/2026 17:10", exam_dates=due)[0].month == 12
    assert read("4/12/26 17:10", exam_dates=due)[0].month == 12
    assert read("26/12/04 17:10", exam_dates=due)[0].day == 4
    assert read("12/4/2026 17:10", exam_dates=due, dates="day-first")[0].month == 4
    assert read("12/4/2026 17:10", earlier={"dates": "month-first"})[0].month == 12
    assert read("12.04.2026 17:10")[0].month == 4


def test_the_exams_zone_settles_a_zone_name():
    hours = [
        read("2027/01/16 10:00 CST", zone=ZoneInfo(zone))[0].astimezone(UTC).hour
        for zone in ("America/New_York", "Asia/Taipei")
    ]
    assert hours == [16, 2]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1/2/2027 10:00"], "could be 01 February or 02 January.*--dates"),
        (["2027-01-14 10:00", "soon"], "not a date"),
        (["2027-01-14 10:00 XYZT"], "xyzt"),
        (["2027-01-14 10:00 CST"], "time_zone"),
        (["2027-02-30 10:00"], "not a real date"),
        (["13/1/2027 10:00", "1/13/2027 10:00"], "order"),
    ],
)
def test_unread_times_name_their_cause(cells, message):
    far = (datetime(2027, 7, 1, tzinfo=UTC),)
    with pytest.raises(UnreadTimeError, match=message) as error:
        read(*cells, exam_dates=far)
    assert error.value.cell == cells[-1]
