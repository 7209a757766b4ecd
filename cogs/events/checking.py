"""Finds the deletes and edits that the bot was away for: the newest at once, the rest slowly."""

import asyncio
import logging
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine.learning import allowance, checking
from bot.engine.learning.allowance import Allowance
from bot.engine.learning.checking import Page, Span
from bot.engine.running.service import Service
from bot.errors import StoreError
from bot.gateway import PASSING_FAULTS
from bot.model import LATEST, LOCAL_SERVER
from cogs.events import access
from cogs.shared import messages, places

log = logging.getLogger(__name__)

# Each has a budget of its own, so that restarts cannot keep the laps from the old messages.
# Together they are under a hundredth of what Discord allows, and a small bot needs one minute.
FOR_NEWEST = Allowance("requests for the newest", a_minute=10, most_saved=300)
FOR_LAPS = Allowance("requests for laps", a_minute=10, most_saved=10)
_NEWEST_PAGES = 5  # of each place
_NEWEST_PLACES = 100  # of each server, so that a large forum does not use up the budget
_REQUESTS_A_PAGE = 3  # at most: to find an archived thread, to read it, and to make sure
_DRAWN_AT_ONCE = 10  # as each draw is a write


class _Budget:
    def __init__(self, service: Service, source: Allowance) -> None:
        self._service, self._source = service, source
        self.left = 0

    async def covers_a_page(self) -> bool:
        if self.left < _REQUESTS_A_PAGE:
            now = discord.utils.utcnow().timestamp()
            self.left += await self._service.call(
                allowance.draw, LOCAL_SERVER, self._source, _DRAWN_AT_ONCE, now
            )
        return self.left >= _REQUESTS_A_PAGE


@dataclass
class _Newest:
    """What is left to check of a server's newest messages."""

    to_list: set[int] = field(default_factory=set)  # channels and threads, or the server for all
    spans: deque[tuple[Span, int]] = field(default_factory=deque)  # each with its pages left


class Checking(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._access = access.of(bot)
        self._for_newest = _Budget(self.service, FOR_NEWEST)
        self._for_laps = _Budget(self.service, FOR_LAPS)
        self._newest: dict[int, _Newest] = {}  # by server; the next in turn is first
        self._worker: asyncio.Task[None] | None = None
        self._is_woken = False

    async def cog_load(self) -> None:
        self.go_on.start()

    async def cog_unload(self) -> None:
        self.go_on.cancel()
        if self._worker:
            self._worker.cancel()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Its lap was planned when it arrived, together with catching up."""
        self._newest[guild.id] = _Newest({guild.id})
        self._wake()

    @commands.Cog.listener()
    async def on_places_reopened(self, guild: discord.Guild, reopened: set[int]) -> None:
        self.service.post(checking.plan, guild.id)
        self._newest.setdefault(guild.id, _Newest()).to_list |= reopened
        self._wake()

    @tasks.loop(minutes=1)
    async def go_on(self) -> None:
        self._wake()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._wake()

    def _wake(self) -> None:
        self._is_woken = True
        # Not sooner, or the servers that arrive first would get the budget at every start.
        if self.bot.is_ready() and (self._worker is None or self._worker.done()):
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        """Until all is checked, or the budgets are spent."""
        try:
            while self._is_woken:
                self._is_woken = False
                if await self._turn_of_newest() or await self._round_of_laps():
                    self._is_woken = True
        except StoreError as error:
            log.error("Checking for deleted messages paused: %s", error)

    async def _turn_of_newest(self) -> bool:
        if not (self._newest and await self._for_newest.covers_a_page()):
            return False
        server = next(iter(self._newest))
        newest = self._newest[server] = self._newest.pop(server)
        guild = self.bot.get_arrived(server)
        if guild and newest.to_list:
            wanted, newest.to_list = newest.to_list, set()
            unchecked = await self.service.call(checking.unchecked, server)
            listed = _by_activity(guild, unchecked, wanted)[:_NEWEST_PLACES]
            newest.spans.extend((span, _NEWEST_PAGES) for span in listed)
        if guild and newest.spans:
            whole, pages = newest.spans.popleft()
            span = await self.service.call(checking.next_in, server, whole)
            checked = span and await self._check(guild, span, self._for_newest)
            if checked and pages > 1:
                newest.spans.appendleft((replace(whole, before=checked.first), pages - 1))
        elif not (guild and self._newest[server].to_list):  # more may have been asked meanwhile
            del self._newest[server]
        return True

    async def _round_of_laps(self) -> bool:
        """A page of each server, first of those that have waited longest."""
        went_on = False
        for server in await self.service.call(checking.servers_in_turn, LOCAL_SERVER):
            if not (guild := self.bot.get_arrived(server)):
                continue
            span = await self.service.call(checking.next_in_lap, server, self._access.shut(server))
            if span is None:
                await self.service.call(checking.end_lap, server)
            elif await self._for_laps.covers_a_page():
                checked = await self._check(guild, span, self._for_laps)
                await self.service.call(
                    checking.advance, server, checked or span, failed=not checked
                )
            else:
                break
            went_on = True
        return went_on

    async def _check(self, guild: discord.Guild, span: Span, budget: _Budget) -> Span | None:
        """Returns the span that is dealt with, which ends where this one does. None on a fault."""
        place = span.place.thread or span.place.channel
        if self._access.holds_up(guild.id, span.place):
            return Span(span.place)
        if not guild.get_channel_or_thread(place):
            budget.left -= 1
        try:
            page = await self._access.visit(guild, span.place, partial(self._read, span, budget))
        except PASSING_FAULTS as error:
            log.warning("Checking channel %d paused: %s", place, type(error).__name__)
            return None
        except StoreError:
            raise
        except Exception:
            log.exception("Checking channel %d failed", place)
            return None
        if page is None:
            return Span(span.place)
        await self.service.call(checking.follow, guild.id, page)
        return page.span

    async def _read(self, span: Span, budget: _Budget, place: places.Channel) -> Page | None:
        if isinstance(place, discord.ForumChannel):  # only its posts have messages
            return None
        budget.left -= 1
        history = place.history(limit=checking.PAGE, before=discord.Object(span.before))
        found = [message async for message in history]
        if not found:
            budget.left -= 1
            is_there = await access.exists(place, span.before - 1)
            return None if is_there else Page(span, ())
        present = {message.id for message in found}
        edits = [
            messages.learnable(message)
            for message in found
            # Without the intent every message comes without its text.
            if message.edited_at and self.bot.settings.read_messages and messages.is_speech(message)
        ]
        return Page(replace(span, first=min(present)), present, edits)


def _by_activity(guild: discord.Guild, spans: list[Span], wanted: Collection[int]) -> list[Span]:
    """A channel that Discord no longer lists comes first, and an archived thread last."""

    def latest(span: Span) -> int:
        if not guild.get_channel_or_thread(span.place.channel):
            return LATEST
        place = guild.get_channel_or_thread(span.place.thread or span.place.channel)
        return getattr(place, "last_message_id", None) or 0

    chosen = [
        span
        for span in spans
        if any(each in wanted for each in (guild.id, span.place.channel, span.place.thread))
    ]
    return sorted(chosen, key=lambda span: (latest(span), span.place.thread), reverse=True)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Checking(bot))
