"""Times of day in named zones."""

import re
from datetime import datetime, time, timedelta
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo, available_timezones

from bot.errors import BabbleError
from bot.store.chosen.schedules import When

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))? ?(?:([ap])\.?m\.?)?")


def minute_of(typed: str) -> int:
    """Of a time such as 18:30 or 6:30 pm."""
    if found := _TIME.fullmatch(typed.strip().casefold()):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and hour in (range(1, 13) if half else range(24)):
            return 60 * (hour % 12 + 12 * (half == "p") if half else hour) + minute
    raise BabbleError("Give a time of day, such as 18:30 or 6:30 pm.")


@cache
def _zones() -> dict[str, str]:
    """Those of places, since "EST" has no summer time and "Etc/GMT+5" is five hours behind."""
    names = [name for name in available_timezones() if "/" in name and not name.startswith("Etc/")]
    return {_plain(name): name for name in ["UTC", *sorted(names)]}


def _plain(name: str) -> str:
    return name.strip().casefold().replace("_", " ")


def zones_like(typed: str) -> list[str]:
    """The first call reads files."""
    return [name for plain, name in _zones().items() if _plain(typed) in plain]


def zone_named(typed: str) -> str:
    """By its name or its city, in any case."""
    wanted = _plain(typed)
    for plain, name in _zones().items():
        if wanted in (plain, plain.rpartition("/")[2]):
            return name
    raise BabbleError(
        "I don't know that time zone. Type a large city near you and pick from the list, "
        "such as Europe/Berlin or America/New_York."
    )


def next_after(when: When, moment: int) -> int:
    """In seconds since 1970. Each date has one such time, however its clocks change.

    A time that they skip comes as much later as they jump, and one that they repeat comes first.
    """
    zone, clock = ZoneInfo(when.zone), time(*divmod(when.minute, 60))
    today = datetime.fromtimestamp(moment, zone).date()
    dates = (today + timedelta(days) for days in count(-1))  # a skipped time may pass midnight
    times = (
        int(datetime.combine(date, clock, zone).timestamp())
        for date in dates
        if when.weekday in (None, date.weekday())
    )
    return next(each for each in times if each > moment)


def described(when: When) -> str:
    day = "day" if when.weekday is None else WEEKDAYS[when.weekday]
    return f"every {day} at {when.minute // 60:02}:{when.minute % 60:02} in {when.zone}"
