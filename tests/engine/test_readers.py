"""Who hears whom, beside discord.py's answer for every possible member of generated servers."""

from itertools import combinations, permutations
from random import Random
from types import SimpleNamespace

import discord

from bot.gateway import GatewayBot
from cogs.shared.sightings import sighting

SERVER, ROLES, NAMED, STRANGER = 1, [11, 12, 13, 14], [21, 22], 23
VIEW, HISTORY, CONNECT, ADMINISTRATOR = 1 << 10, 1 << 16, 1 << 20, 1 << 3


def generated(rng):
    def some(chance):
        return sum(flag for flag in (VIEW, HISTORY, CONNECT) if rng.random() < chance)

    def overwrite(target):
        allow = some(0.45)
        deny = some(0.3) & ~allow
        return {"id": target, "type": int(target in NAMED), "allow": str(allow), "deny": str(deny)}

    roles = [{"id": SERVER, "name": "@everyone", "permissions": str(some(0.8))}] + [
        {
            "id": role,
            "name": "a",
            "permissions": str(some(0.3) | ADMINISTRATOR * (rng.random() < 0.1)),
        }
        for role in ROLES
    ]
    channels = [
        {
            "id": 100 + number,
            "type": rng.choice([0, 0, 2]),
            "name": "a",
            "position": number,
            "bitrate": 1,
            "user_limit": 0,
            "permission_overwrites": [
                overwrite(target) for target in (SERVER, *ROLES, *NAMED) if rng.random() < 0.25
            ],
        }
        for number in range(5)
    ]
    state = GatewayBot(command_prefix="", intents=discord.Intents.none())._connection
    state.user = SimpleNamespace(id=99)
    data = {"id": SERVER, "owner_id": 98, "roles": roles, "channels": channels}
    return discord.Guild(data=data, state=state)


def every_member(guild):
    for member in (*NAMED, STRANGER):
        user = {"id": member, "username": "a", "discriminator": "0", "avatar": None}
        for size in range(len(ROLES) + 1):
            for roles in combinations(ROLES, size):
                data = {"user": user, "roles": roles, "flags": 0}
                yield discord.Member(data=data, guild=guild, state=guild._state)


def can_read(channel, member):
    allowed = channel.permissions_for(member)
    may_join = allowed.connect or not isinstance(channel, discord.VoiceChannel)
    return allowed.view_channel and allowed.read_message_history and may_join


def test_words_pass_exactly_where_every_viewer_could_have_read_them():
    rng, outcomes = Random(1), []
    for _ in range(150):
        guild = generated(rng)
        members = list(every_member(guild))
        viewers = {
            c: [m for m in members if c.permissions_for(m).view_channel] for c in guild.channels
        }
        for source, target in permutations(guild.channels, 2):
            is_safe = all(can_read(source, member) for member in viewers[target])
            is_heard = sighting(source).readers.include(sighting(target).readers.view)
            assert is_safe or not is_heard
            outcomes.append((is_safe, is_heard))
    safe = [is_heard for is_safe, is_heard in outcomes if is_safe]
    assert 0.1 < len(safe) / len(outcomes) < 0.9
    assert sum(safe) > 0.95 * len(safe)  # the rest are where a named member's roles are unknown
