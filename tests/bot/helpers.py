"""The real bot in a simulated Discord. Only this module reaches into simcord's backend."""

import asyncio
import json
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import replace
from itertools import count
from random import Random
from unittest.mock import patch

import discord
import simcord
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle
from simcord.enums import ChannelType, OverwriteType
from simcord.gateway import FakeGateway

from bot.client import Babble
from bot.engine.running.session import Session
from bot.model import SERVER
from bot.store.opening import connect
from tests.engine.helpers import exported

DAY = 86_400
STORY = [
    "The lighthouse keeper climbed the stairs before dawn, and the gulls followed him all the way",
    "to the top. Mr. Reed climbed the hill behind the harbour with a basket of warm bread. The",
    "keeper waved to the boats in the harbour. Nobody in the village had seen the boats come home",
    "before dawn. The gulls circled the basket of fish until the keeper rang the bell. It rained.",
]


class World:
    """Discord, its clock, and the bot's process."""

    def __init__(self, settings):
        self.settings = settings
        self.channel_fields = defaultdict(dict)  # that simcord has none of, by channel
        self.unheard = set()  # servers of which Discord passes on nothing but commands
        self._exits = AsyncExitStack()

    async def start(self):
        plain_payload, plain_feed = serializers.channel_payload, FakeGateway.feed

        def payload(backend, channel):
            return {**plain_payload(backend, channel), **self.channel_fields[channel.id]}

        def feed(gateway, event, data):
            server = int(data.get("guild_id") or data.get("id") or 0)
            if event == "INTERACTION_CREATE" or server not in self.unheard:
                plain_feed(gateway, event, data)

        self._exits.enter_context(patch.object(serializers, "channel_payload", payload))
        self._exits.enter_context(patch.object(FakeGateway, "feed", feed))
        # Not simcord.run, which must end in the context that it began in, as no fixture does.
        self.env = simcord.Env(Babble(self.settings), settle_timeout=50)
        self._exits.push_async_callback(self.env.shutdown)
        self._exits.push_async_callback(lambda: self.bot.close())
        await self.env.start()
        self._backend = self.env.backend
        self._seed_the_cogs()

    def _seed_the_cogs(self):
        """Each bot loads its own copy of these modules."""
        rng = Random(1)
        for name in ("cogs.babble", "cogs.conversation", "cogs.timetable"):
            self.bot.extensions[name].Random = lambda: rng

    async def aclose(self):
        await self._exits.aclose()

    @property
    def bot(self):
        return self.env.bot

    async def server(self, **options):
        server = Server(self, self.env.create_guild(**options))
        await self.env.settle()
        return server

    async def server_without_bot(self):
        """One that has only the app's commands."""
        async with self.offline():
            server = Server(self, self.env.create_guild())
            self.unheard.add(server.id)
        return server

    @asynccontextmanager
    async def between_sessions(self):
        await self.bot.get_shard(0).disconnect()
        self._backend.advance_clock(1)
        yield
        await self.reconnect()

    @asynccontextmanager
    async def offline(self, seconds=1, **settings):
        """Stop the bot, and start a new one on the same database afterwards."""
        await self.bot.close()
        await self.env.settle()
        self._backend.advance_clock(1)
        yield
        self._backend.advance_clock(seconds)
        self.settings = replace(self.settings, **settings)
        await self.env.restart_bot(Babble(self.settings))
        self._seed_the_cogs()
        await self.announce_servers()

    async def announce_servers(self):
        """In simcord the bot is ready too soon to be told of the servers that come with a login."""
        for guild in self._backend.guilds.values():
            self._backend.emit(
                "GUILD_CREATE", serializers.guild_create_payload(self._backend, guild)
            )
        await self.env.settle()

    async def restart(self, seconds=1, **settings):
        async with self.offline(seconds, **settings):
            pass

    async def reconnect(self):
        """Open a new session on the shard, which replays no missed events."""
        with self.env._bot_scope():  # so that simcord waits for the work that this starts
            await self.bot.get_shard(0).reconnect()
        await self.env.settle()
        await self.announce_servers()

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def wait_hours(self, hours):
        for cog in (
            "History",
            "Checking",
        ):  # each of their turns, one a minute, costs simcord 50 ms
            await self.bot.remove_cog(cog)
        await self.wait(hours * 3600 + 1)

    def stall_history(self, after_pages):
        """Let Discord answer so many requests for history, then none until the event is set."""
        fetch, pages, resumed = self.bot.http.logs_from, count(), asyncio.Event()

        async def stalling(*args, **kwargs):
            if next(pages) >= after_pages:
                await self.env.external_wait(resumed.wait(), reason="Discord is slow")
            return await fetch(*args, **kwargs)

        self.bot.http.logs_from = stalling
        return resumed

    def delay_history(self):
        """Hold back the pages that Discord has already answered with, until the event is set."""
        fetch, delivered = self.bot.http.logs_from, asyncio.Event()

        async def delayed(*args, **kwargs):
            page = await fetch(*args, **kwargs)
            await self.env.external_wait(delivered.wait(), reason="the network is slow")
            return page

        self.bot.http.logs_from = delayed
        return delivered

    def history_requests(self):
        return [
            request
            for request in self.env.http_requests
            if request.method == "GET" and request.path.endswith("/messages")
        ]

    def sent(self):
        """The body of every request in which the bot showed some text."""
        bodies = [each.json for each in self.env.http_requests if isinstance(each.json, dict)]
        return [data for body in bodies if "content" in (data := body.get("data", body))]

    @contextmanager
    def session(self):
        """A connection like the command line's."""
        with closing(connect(self.settings.database)) as db:
            yield Session(db)

    def stored_bytes(self):
        path = self.settings.database.path
        return b"".join(file.read_bytes() for file in path.parent.glob(path.name + "*"))


class Server:
    """A server with one public channel, an admin and two members."""

    def __init__(self, world, guild):
        self.world, self.guild, self.id = world, guild, guild.id
        self._env, self._backend = world.env, world.env.backend
        self._model = self._backend.get_guild(guild.id)
        self.general = guild.create_text_channel("general")
        powers = discord.Permissions(manage_guild=True, manage_messages=True, manage_threads=True)
        self._staff = guild.create_role("staff", permissions=powers)
        self.admin = self.join("admin", self._staff)
        self.member, self.other = self.join("member"), self.join("other")
        self._bot_id = self._backend.bot_user.id
        self.bot_mention = f"<@{self._bot_id}>"

    def join(self, name, *roles, bot=False):
        return self.guild.add_member(self._env.create_user(name, bot=bot), roles=roles)

    def join_as_administrator(self):
        powers = discord.Permissions(administrator=True)
        return self.join("chief", self.guild.create_role("chiefs", permissions=powers))

    # What people do

    async def say(self, *texts, where=None, by=None, **options):
        """Post the messages one by one; returns the last."""
        for text in texts:
            message = await (by or self.member).send(where or self.general, text, **options)
        return message

    async def flood(self, texts, where=None, by=None, *, heard=True):
        """Post the messages all at once; returns their ids. Unheard ones are only in history."""
        channel, author = (where or self.general).id, (by or self.member).id
        ids = [self._backend.create_message(channel, author, t, broadcast=heard).id for t in texts]
        await self._env.settle()
        return ids

    async def run(self, command, where=None, by=None, **options):
        """The reply to a slash command, by the admin unless another member is named."""
        result = await (by or self.admin).slash(where or self.general, command, **options)
        return _reply(result)

    def any_channel_can_be_named(self):
        """Discord takes a channel's id too, while simcord takes only what its picker would show."""
        return patch("simcord.interactions.channel_accessible", lambda *_, **__: True)

    async def click(self, reply, label, by=None):
        return _reply(await (by or self.admin).click(reply, label=label))

    async def use_menu(self, name, message, by):
        return _reply(await by.context_menu(self.general, name, message))

    async def forget(self, **options):
        """/learning forget, confirmed."""
        return await self.click(await self.run("learning forget", **options), "Forget")

    async def upload(self, name, lines, file="upload.txt", **options):
        data = "\n".join(lines).encode()
        return await self.run("corpus add", name=name, file=(file, data), **options)

    async def upload_export(self, name, messages, channel_id, **options):
        """Upload messages, given as pairs of id and text, as an export of a channel."""
        common = {"author": str(self.member.id), "channel": str(channel_id)}
        lines = [json.dumps({"id": str(id_), "text": text, **common}) for id_, text in messages]
        return await self.upload(name, lines, "export.jsonl", **options)

    async def suggestions(self, typed, where=None, command="babble", option="seed", **filled):
        where = where or self.general
        choices = await self.admin.autocomplete(where, command, option, typed, **filled)
        return [choice["value"] for choice in choices]

    async def lines(self, times=1, **options):
        """The text of several public replies to /babble."""
        replies = [await self.run("babble", **options) for _ in range(times)]
        assert not any(reply.ephemeral for reply in replies), replies
        return [reply.content for reply in replies]

    async def line(self, **options):
        return (await self.lines(**options))[0]

    async def chart(self, words, **options):
        """/chain next as each follower's count."""
        reply = await self.run("chain next", words=words, **options)
        assert not reply.ephemeral, reply
        rows = [row.split("`", 2) for row in reply.content.splitlines() if row.startswith("`")]
        return {word.strip(): int(bar.split()[-1].replace(",", "")) for _, bar, word in rows}

    async def knows(self, word, where=None, **options):
        """Whether a word can be had here. Every way of asking for it must agree."""
        near_miss = await self.run("babble", where, seed=word + "q", **options)
        ways = {
            not (await self.run("babble", where, seed=word, **options)).ephemeral,
            not (await self.run("chain next", where, words=word, **options)).ephemeral,
            word in await self.suggestions(word[:3], where, **options),
            word in near_miss.content.partition("known words: ")[2].split(", "),
        }
        assert len(ways) == 1
        return ways.pop()

    def learned(self, source=SERVER):
        """The stored messages of all audiences, oldest first."""
        with self.world.session() as session:
            return exported(session, self.id, source)

    def message_ids(self):
        return list(self._backend.messages[self.general.id])

    def bot_posts(self, where=None):
        """What the bot has said in a channel other than in reply to a command."""
        messages = self._backend.messages[(where or self.general).id].values()
        return [
            each.content
            for each in messages
            if each.author_id == self._bot_id and not each.interaction_metadata
        ]

    async def answer_to(self, text, where=None, **options):
        """What the bot posts after a message, if anything."""
        before = len(self.bot_posts(where))
        await self.say(text, where=where, **options)
        posts = self.bot_posts(where)[before:]
        assert len(posts) <= 1
        return posts[0] if posts else None

    # What moderators do to channels

    async def channel(self, *, hidden=False, age_restricted=False, learning=False):
        channel = self.guild.create_text_channel("another")
        if hidden:
            await self.hide(channel)
        if age_restricted:
            await self.restrict_age(channel)
        if learning:
            await self.run("learning on", channel)
        return channel

    async def thread(self, parent=None, *, private=False):
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        parent = parent or self.general
        thread = self._backend.create_thread(
            parent.id, "a topic", self.member.id, type=kind, broadcast=False
        )
        self._backend.announce_thread_create(thread)
        await self._env.settle()
        return ChannelHandle(self._env, self.guild, thread)

    async def archive(self, thread):
        metadata = {"archived": True, "archive_timestamp": self._backend.now_iso()}
        self._backend.edit_channel(thread.id, {}, thread_metadata=metadata)
        self._model.thread_ids.remove(thread.id)  # Discord lists active ones
        await self._env.settle()

    async def hide(self, channel, permission="view_channel"):
        """Take a permission from @everyone, and leave it to this server's people and the bot."""
        flag = discord.Permissions(**{permission: True}).value
        people = (self.admin.id, self.member.id, self._bot_id)
        overwrites = [Overwrite(each, OverwriteType.MEMBER, allow=flag) for each in people]
        await self._set_overwrites(
            channel, Overwrite(self.id, OverwriteType.ROLE, 0, flag), *overwrites
        )

    async def allow(self, channel, *roles, only=False):
        """Let some roles view a channel; with `only`, nobody else but the bot."""
        view = discord.Permissions(view_channel=True).value
        overwrites = [Overwrite(role, OverwriteType.ROLE, allow=view) for role in roles]
        overwrites.append(Overwrite(self._bot_id, OverwriteType.MEMBER, allow=view))
        if only:
            overwrites.insert(0, Overwrite(self.id, OverwriteType.ROLE, deny=view))
        await self._set_overwrites(channel, *overwrites)

    async def allow_only(self, channel, *roles):
        """Let some roles view a channel, and nobody else, not even the bot."""
        view = discord.Permissions(view_channel=True).value
        overwrites = [Overwrite(role, OverwriteType.ROLE, allow=view) for role in roles]
        denial = Overwrite(self.id, OverwriteType.ROLE, deny=view)
        await self._set_overwrites(channel, denial, *overwrites)

    async def give_bot(self, role):
        """Discord tells a bot of its own roles, while simcord asks for the members intent."""
        with patch("simcord.intents.required_intent", return_value=None):
            self._backend.add_member_role(self.id, self._bot_id, role.id)
        await self._env.settle()

    @asynccontextmanager
    async def out_of_thread(self, thread):
        """For a while the bot is not in a private thread."""
        self._backend.add_thread_member(thread.id, self._bot_id)
        self._backend.remove_thread_member(thread.id, self._bot_id)
        await self._env.settle()
        with self._unheard():
            yield
        self._backend.add_thread_member(thread.id, self._bot_id)
        await self._env.settle()

    @contextmanager
    def _unheard(self):
        self.world.unheard.add(self.id)
        self._backend.advance_clock(1)
        yield
        self.world.unheard.remove(self.id)

    async def deny_bot(self, channel, *permissions):
        flags = discord.Permissions(**dict.fromkeys(permissions, True)).value
        await self._set_overwrites(channel, Overwrite(self._bot_id, OverwriteType.MEMBER, 0, flags))

    def deny_bot_unannounced(self, channel, permission):
        """The change has happened, but its event is still on the way."""
        flag = discord.Permissions(**{permission: True}).value
        overwrite = Overwrite(self._bot_id, OverwriteType.MEMBER, 0, flag)
        self._backend.get_channel(channel.id).overwrites = [overwrite]

    async def withhold(self, channel):
        """Shut the bot out, and leave the channel out of the list that it gets when it starts."""
        await self.deny_bot(channel, "view_channel")
        self._model.channel_ids.remove(channel.id)

    async def obfuscate(self, channel):
        """Shut the bot out, and show it the channel with made-up fields."""
        view = str(discord.Permissions(view_channel=True).value)
        denial = {"id": str(self.id), "type": 0, "allow": "0", "deny": view}
        self.world.channel_fields[channel.id] = {
            "flags": 1 << 17,
            "permission_overwrites": [denial],
        }
        await self.deny_bot(channel, "view_channel")

    @asynccontextmanager
    async def shut_out(self, channel, *, listed=True):
        """For a while the bot cannot view a channel, or hear what happens in it and its threads."""
        if listed:
            await self.deny_bot(channel, "view_channel")
        else:
            async with self.world.offline():
                await self.withhold(channel)
        with self._unheard():
            yield
        await self.open_up(channel)

    async def open_up(self, channel):
        await self._set_overwrites(channel)

    async def _set_overwrites(self, channel, *overwrites):
        self._backend.edit_channel(channel.id, {}, overwrites=list(overwrites))
        await self._env.settle()

    async def hide_all_channels_behind_a_role(self):
        view = discord.Permissions(view_channel=True).value
        roles = self._model.roles
        staff, everyone = roles[self._staff.id], roles[self.id]
        self._backend.edit_role(self.id, staff.id, {"permissions": staff.permissions | view})
        self._backend.edit_role(self.id, self.id, {"permissions": everyone.permissions & ~view})
        await self._env.settle()

    async def restrict_age(self, channel, restricted=True):
        await self._change(channel, nsfw=restricted)

    async def mark_as_spoiler(self, channel, marked=True):
        await self._change(channel, flags=marked << 21)

    async def _change(self, channel, **fields):
        self.world.channel_fields[channel.id] |= fields
        self._backend.announce_channel_update(channel.id)
        await self._env.settle()

    async def delete_channel(self, channel):
        self._backend.delete_channel(channel.id)
        await self._env.settle()

    async def purge(self, ids, where=None):
        for start in range(0, len(ids), 100):
            self._backend.bulk_delete_messages((where or self.general).id, ids[start : start + 100])
        await self._env.settle()

    async def delete_emoji(self, emoji):
        self._backend.delete_emoji(self.id, emoji.id)
        await self._env.settle()

    # What Discord does

    def events(self, *names):
        return [
            (name, payload)
            for kind, name, payload in self._backend.transcript
            if kind == "GATEWAY" and name in names
        ]

    async def deliver(self, events):
        for name, payload in events:
            self._backend.emit(name, payload)
        await self._env.settle()

    async def outage(self):
        await self.deliver([("GUILD_DELETE", {"id": str(self.id), "unavailable": True})])

    @asynccontextmanager
    async def in_an_outage(self):
        await self.outage()
        with self._unheard():
            yield
        await self.world.announce_servers()

    async def remove_bot_user(self):
        """The app's commands stay."""
        await self.deliver([("GUILD_DELETE", {"id": str(self.id)})])
        self.world.unheard.add(self.id)

    async def remove_bot(self, *, announced=True):
        del self._backend.guilds[self.id]
        if announced:
            await self.deliver([("GUILD_DELETE", {"id": str(self.id)})])

    async def come_back(self, said_meanwhile):
        """End an outage, or invite the bot again."""
        self._backend.guilds[self.id] = self._model
        await self.flood(said_meanwhile, heard=False)
        await self.world.wait(2)
        await self.world.announce_servers()


def _reply(result):
    assert result.acknowledged
    return result.followups[-1] if result.followups else result.response


def chatter(size):
    """Different messages of eight words that have many phrases in common."""
    who = ["the baker", "our coach", "my cousin", "that goose", "a tourist"]
    did = ["carried", "forgot", "painted", "counted", "ordered", "juggled", "buried"]
    what = ["plums", "ladders", "trumpets"]
    where = ["at the harbour", "under the bridge", "after the parade", "during the storm"]
    return [f"{who[n % 5]} {did[n % 7]} {n} {what[n % 3]} {where[n % 4]}" for n in range(size)]
