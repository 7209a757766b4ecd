"""Who can read a channel, from Discord's roles and overwrites, in the engine's terms."""

import discord

from bot.engine.audiences import Sighting
from bot.gateway import ChannelFlag, flags_of
from bot.readers import EVERYONE, Grant, Readers
from bot.store.chosen.channels import Kind, Seal


def sighting(channel: discord.abc.GuildChannel | discord.Thread) -> Sighting:
    """Of a channel, a category or a private thread."""
    if isinstance(channel, discord.Thread):
        seal = sighting(channel.parent).seal if channel.parent else Seal.AGE_RESTRICTED
        return Sighting(channel.id, None, seal, Kind.PRIVATE_THREAD, channel.parent_id)
    kind = Kind.CATEGORY if isinstance(channel, discord.CategoryChannel) else Kind.CHANNEL
    category = channel.category_id or 0
    if ChannelFlag.OBFUSCATED in flags_of(channel):
        return Sighting(channel.id, None, None, kind, category)
    return Sighting(channel.id, _readers(channel), _seal(channel), kind, category)


def _seal(channel: discord.abc.GuildChannel) -> Seal:
    if getattr(channel, "nsfw", False):
        return Seal.AGE_RESTRICTED
    return Seal.SPOILER if ChannelFlag.SPOILER in flags_of(channel) else Seal.NONE


def _readers(channel: discord.abc.GuildChannel) -> Readers:
    guild = channel.guild
    # Administrators and the owner read everything, and the bot is not its own audience.
    roles = {
        role.id: role.permissions
        for role in guild.roles
        if not role.permissions.administrator and role != guild.self_role
    }
    if guild.id not in roles:  # everyone is an administrator, or the roles are not known yet
        return Readers() if guild.roles else Readers(Grant())
    left_out = {guild.owner_id, guild.me and guild.me.id}
    overwrites = {
        target.id: overwrite
        for target, overwrite in channel.overwrites.items()
        if target.id in roles or not (_is_role(target) or target.id in left_out)
    }

    def grant(permission: str) -> Grant:
        said = {target: getattr(overwrite, permission) for target, overwrite in overwrites.items()}
        for_everyone = said.pop(guild.id, None)
        granted = {role for role, held in roles.items() if getattr(held, permission)}
        everyone = guild.id in granted if for_everyone is None else for_everyone
        allowed = frozenset(target for target, allows in said.items() if allows)
        denied = frozenset(target for target, allows in said.items() if allows is False)
        return Grant(
            everyone,
            frozenset(granted if for_everyone is None and not everyone else ()),
            denied.intersection(roles),
            allowed.intersection(roles),
            denied.difference(roles),
            allowed.difference(roles),
        )

    is_voice = isinstance(channel, discord.channel.VocalGuildChannel)
    connect = grant("connect") if is_voice else EVERYONE
    return Readers(grant("read_messages"), grant("read_message_history"), connect)


def _is_role(target: discord.Role | discord.Member | discord.Object) -> bool:
    is_unknown_role = isinstance(target, discord.Object) and target.type is discord.Role
    return is_unknown_role or isinstance(target, discord.Role)
