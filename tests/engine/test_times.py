"""Times of day in named zones, and claiming them."""

from datetime import datetime
from itertools import accumulate, pairwise

import pytest

from bot.engine.scheduling import schedules, times
from bot.engine.speaking.writing import Form, Order
from bot.errors import BabbleError
from bot.model import Place
from bot.store.chosen.schedules import When
from tests.engine.helpers import in_memory

HOUR = 3600


def at(text):
    return int(datetime.fromisoformat(text).timestamp())


def hours_between(when, start):
    moments = accumulate(range(4), lambda last, _: times.next_after(when, last), initial=at(start))
    return [(later - earlier) / HOUR for earlier, later in pairwise(list(moments)[1:])]


@pytest.mark.parametrize(
    ("typed", "minute"),
    [("18:30", 1110), ("6:30 PM", 1110), ("9", 540), ("12am", 0), ("12 p.m.", 720), ("7.05", 425)],
)
def test_times_are_read_as_people_write_them(typed, minute):
    assert times.minute_of(typed) == minute


@pytest.mark.parametrize("typed", ["24:00", "9:60", "13pm", "0am", "soon", "", "1:2"])
def test_what_is_no_time_of_day_is_refused(typed):
    with pytest.raises(BabbleError, match="18:30"):
        times.minute_of(typed)


def test_a_zone_is_known_by_its_name_or_its_city():
    assert times.zone_named(" new york") == times.zone_named("AMERICA/New_York")
    assert times.zone_named("utc") == "UTC"
    for typed in ("EST", "Etc/GMT+5", "Europe", "../UTC", ""):
        with pytest.raises(BabbleError, match="time zone"):
            times.zone_named(typed)


def test_the_time_of_day_holds_across_daylight_saving():
    noon = When("Europe/Berlin", 12 * 60)
    assert hours_between(noon, "2027-03-26T00:00Z") == [24, 23, 24]
    assert hours_between(noon, "2027-10-29T00:00Z") == [24, 25, 24]


def test_a_skipped_time_comes_after_the_jump_and_a_repeated_one_once():
    night = When("Europe/Berlin", 2 * 60 + 30)
    assert times.next_after(night, at("2027-03-27T12:00Z")) == at("2027-03-28T03:30+02:00")
    first = times.next_after(night, at("2027-10-30T12:00Z"))
    assert first == at("2027-10-31T02:30+02:00")
    for later in (first, first + HOUR - 1):
        assert times.next_after(night, later) == at("2027-11-01T02:30+01:00")


def test_a_weekday_is_that_of_the_zone():
    monday = When("Pacific/Auckland", 8 * 60, 0)
    assert times.next_after(monday, at("2027-06-01T00:00Z")) == at("2027-06-06T20:00Z")


def test_a_time_is_claimed_once_and_only_while_it_is_fresh():
    session, noon = in_memory(), at("2027-06-01T12:00Z")
    planned = session.call(
        schedules.plan, 1, Place(5), Order(Form.LINE), "12", "UTC", None, noon - 9
    )
    session.call(schedules.add, 1, planned)

    def claimed(hours):
        return len(session.call(schedules.claim, 1, noon + int(hours * HOUR)))

    assert [claimed(-0.001), claimed(0), claimed(0), claimed(-1), claimed(0.5)] == [0, 1, 0, 0, 0]
    assert [claimed(24 + 2), claimed(5 * 24 + 0.5), claimed(5 * 24 + 0.6)] == [0, 1, 0]
