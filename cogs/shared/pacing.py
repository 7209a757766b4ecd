"""How often a member may have the bot do real work."""

import math
from collections import OrderedDict
from dataclasses import dataclass

import discord

from bot.client import Babble
from bot.errors import BabbleError


class Cooldown:
    """So many uses for each key, in a period that starts with the first."""

    def __init__(self, uses: int, seconds: float) -> None:
        self._uses, self._seconds = uses, seconds
        self._periods: OrderedDict[object, tuple[float, int]] = OrderedDict()

    def wait_for(self, key: object) -> float:
        """Use one up, or say how many seconds to wait."""
        now = discord.utils.utcnow().timestamp()
        while self._periods and next(iter(self._periods.values()))[0] <= now:
            self._periods.popitem(last=False)
        end, used = self._periods.get(key, (now + self._seconds, 0))
        if used >= self._uses:
            return end - now
        self._periods[key] = end, used + 1
        return 0


@dataclass(frozen=True, eq=False)
class Pace:
    """A budget that some commands share."""

    uses: int
    periods: int = 1  # of BABBLE_COOLDOWN

    def wait_for(self, bot: Babble, server: int | None, member: int) -> float:
        if self not in bot.cooldowns:
            bot.cooldowns[self] = Cooldown(self.uses, self.periods * bot.settings.cooldown)
        wait: float = bot.cooldowns[self].wait_for((server, member))
        return wait

    def keep(self, interaction: discord.Interaction[Babble]) -> None:
        if wait := self.wait_for(interaction.client, interaction.guild_id, interaction.user.id):
            raise BabbleError(f"Let me catch my breath: try again in {math.ceil(wait)} s.")


SPEAKING = Pace(5)
ANSWERING = Pace(5)
LOOKING = Pace(10)
FORGETTING = Pace(10, periods=4)
MODERATING = Pace(30, periods=4)
UPLOADING = Pace(10, periods=4)
EXPORTING = Pace(3, periods=4)
