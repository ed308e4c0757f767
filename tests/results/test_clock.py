"""When a student may write in the browser, and what their boxes show. Times are minutes after 09:00."""

from datetime import UTC, datetime, timedelta

import pytest

from examgen.record.connection import timestamp
from examgen.record.entries import Entry
from examgen.results import online
from tests.results.dossiers import LATE, dossier, row, save

TIMES = "duration = 60\n[online]\nopens = 2030-03-01T09:00:00Z\ncloses = 2030-03-01T11:00:00Z"
SECOND = 1 / 60


def at(minutes):
    return datetime(2030, 3, 1, 9, tzinfo=UTC) + timedelta(minutes=minutes)


def event(kind, minutes, value=True):
    return Entry(kind, "s1", value=value, time=timestamp(at(minutes)))


def phase(own, minutes):
    return online.clock(own, "s1").phase(own.exam.settings, at(minutes), online.GRACE)


START, HAND_IN = event("start", 0), event("hand-in", 30)


@pytest.mark.parametrize(
    ("entries", "minutes", "expected"),
    [
        ([], -SECOND, "waiting"),
        ([], 0, "ready"),
        ([], 121, "closed"),
        ([START], 60 + 10 * SECOND, "open"),
        ([START], 60 + 11 * SECOND, "closed"),
        ([event("start", 100)], 121, "closed"),
        ([event("start", 100), event("extra", 0, 15)], 135, "open"),
        ([START, save("2__")], 40, "open"),
        ([START, HAND_IN], 40, "handed-in"),
        ([START, HAND_IN, event("reopen", 35)], 40, "open"),
        ([START, event("reopen", 20), HAND_IN], 40, "handed-in"),
        # Answers that came another way close the link, until the teacher reopens it.
        ([START, row("2__"), save("2__")], 40, "handed-in"),
        ([START, row("2__")._replace(holder="s1")], 40, "handed-in"),
        ([START, save("2__")._replace(holder="SPARE")], 40, "handed-in"),
        ([START, row("___")], 40, "open"),
        ([row("2__"), event("reopen", 35)], 40, "open"),
    ],
)
def test_the_phase(entries, minutes, expected):
    assert phase(dossier(*entries, top=TIMES), minutes) == expected


@pytest.mark.parametrize(
    ("grants", "end"),
    [
        ([(30, 10)], 70),
        ([(30, 10), (40, 5)], 65),
        ([(30, 10), (40, None)], 70),
        # Once the time has run out, added minutes count from when they are given.
        ([(90, 10)], 100),
        ([(90, 10), (95, 10)], 100),
        ([(90, 10), (95, 15)], 105),
        ([(90, 10), (110, 15)], 115),
        ([(90, 10), (92, 4)], 94),
        ([(30, 10), (90, 5)], 65),
    ],
)
def test_extra_minutes(grants, end):
    own = dossier(START, top=TIMES)
    for minutes, extra in grants:
        own = own.after(
            online.granted(own, online.Desk("s1", own.seat), extra, reopen=False, now=at(minutes))
        )
    assert online.clock(own, "s1").deadline(own.exam.settings) == at(end)


def test_minutes_that_are_given_in_time_follow_a_later_change_of_the_times():
    own = dossier(START, top=TIMES)
    granted = online.granted(own, online.Desk("s1", own.seat), 10, reopen=False, now=at(30))
    shortened = dossier(START, *granted, top="duration = 45")
    assert online.clock(shortened, "s1").deadline(shortened.exam.settings) == at(55)


def test_a_paper_is_not_reopened_with_no_time_left():
    own = dossier(START, HAND_IN, top=TIMES)
    with pytest.raises(online.OutOfTime):
        online.granted(own, online.Desk("s1", own.seat), None, reopen=True, now=at(60))


def test_the_boxes_show_the_students_saves_over_what_came_another_way():
    own = dossier(row("73_"), save("2__"), save("--5"))
    assert online.shown_answers(own, "s1") == {"1": "2", "2": "3", "3": "5"}
    assert online.saved_answers(own, "s1") == {"1": "2", "2": "", "3": "5"}


def test_the_cost_of_lateness_so_far():
    assert [online.penalty_so_far(dossier(*saves)) for saves in ([], [save("2__", LATE)])] == [0, 0.1]
