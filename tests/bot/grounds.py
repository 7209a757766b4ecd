"""A simulated server's channels, roles and connection, and what can happen to them."""

from contextlib import asynccontextmanager, contextmanager
from unittest.mock import patch

import discord
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle
from simcord.enums import ChannelType, OverwriteType
from simcord.results import ResponseMessage


class Grounds:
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

    def join_as_outsider(self):
        """A manager whom `hide` does not let in."""
        return self.join("outsider", self._staff)

    async def join_by_override(self, **permissions):
        """A member whose role has been let use every command under Integrations."""
        role = self.guild.create_role("helpers", permissions=discord.Permissions(**permissions))
        for command in await self.world.bot.tree.fetch_commands():
            self.guild.set_command_permissions(command.id, {role: True})
        return self.join("helper", role)

    def join_as_administrator(self):
        powers = discord.Permissions(administrator=True)
        return self.join("chief", self.guild.create_role("chiefs", permissions=powers))

    async def flood(self, texts, where=None, by=None, *, heard=True):
        """Post the messages all at once; returns their ids. Unheard ones are only in history."""
        channel, author = (where or self.general).id, (by or self.member).id
        ids = [self._backend.create_message(channel, author, t, broadcast=heard).id for t in texts]
        await self._env.settle()
        return ids

    async def bot_says(self, text):
        """As if the bot had made this up."""
        message = self._backend.create_message(self.general.id, self._bot_id, text)
        await self._env.settle()
        return ResponseMessage(self._env, message)

    def any_channel_can_be_named(self):
        """Discord takes a channel's id too, while simcord takes only what its picker would show."""
        return patch("simcord.interactions.channel_accessible", lambda *_, **__: True)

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

    # What moderators do to channels

    async def channel(self, *, hidden=False, age_restricted=False, category=None):
        channel = self.guild.create_text_channel("another", category=category)
        if hidden:
            await self.hide(channel)
        if age_restricted:
            await self.restrict_age(channel)
        await self._env.settle()
        return channel

    def hidden_from_the_start(self, category):
        overwrites = {
            self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            **dict.fromkeys(
                (self.admin, self.member, self.guild.me),
                discord.PermissionOverwrite(view_channel=True),
            ),
        }
        return self.guild.create_text_channel("ticket", category=category, overwrites=overwrites)

    async def move(self, channel, category):
        self._backend.edit_channel(channel.id, {"parent_id": category and category.id})
        await self._env.settle()

    async def demote(self, member):
        self._backend.remove_member_role(self.id, member.id, self._staff.id)
        await self._env.settle()

    async def thread(self, parent=None, *, private=False):
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        parent = parent or self.general
        thread = self._backend.create_thread(
            parent.id, "a topic", self.member.id, type=kind, broadcast=False
        )
        self._backend.announce_thread_create(thread)
        await self._env.settle()
        return ChannelHandle(self._env, self.guild, thread)

    async def add_to_thread(self, thread, member):
        self._backend.add_thread_member(thread.id, member.id)
        await self._env.settle()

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
