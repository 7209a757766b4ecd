"""Reading the times that moderators type."""

import re
from datetime import UTC, datetime

from bot.errors import BabbleError
from bot.model import id_at

_AGE = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(m|min|minute|h|hr|hour|d|day|w|week)s?(?: ago)?")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def moment_id(text: str, now: int) -> int:
    """The id of a time that is given as an age, or as a date in UTC. `now` is an id too."""
    if age := _AGE.fullmatch(text.strip().lower()):
        found = now - (id_at(_SECONDS[age[2][0]] * float(age[1])) - id_at(0))
    else:
        try:
            moment = datetime.fromisoformat(text.strip())
        except ValueError:
            raise BabbleError(
                "Say how long ago, as 30m, 2h or 3d, or give a time in UTC, as 2027-01-31 18:00."
            ) from None
        found = id_at(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return max(0, found)
