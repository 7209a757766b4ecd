"""A server's data is deleted some days after the bot is removed, and at no other time."""

import pytest

from bot.engine import membership
from bot.engine.learning import learn
from bot.model import Message
from tests.bot.world import DAY

GRACE = membership.GRACE_DAYS * DAY


@pytest.mark.parametrize("online", [True, False])
async def test_data_is_deleted_when_the_grace_period_after_removal_ends(world, server, online):
    neighbour = await world.server()
    await neighbour.upload("tales", ["next door"])
    await server.say("farewell quokkas")
    await server.run("blocklist add", words="wombats")
    if online:
        await server.remove_bot()
    else:
        async with world.offline():
            await server.remove_bot()
    await world.restart(GRACE - 600)
    assert server.learned() == ["farewell quokkas"]
    await world.wait_hours(1)
    assert b"quokkas" not in world.stored_bytes() and b"wombats" not in world.stored_bytes()
    assert neighbour.learned("tales") == ["next door"]


async def test_coming_back_in_time_keeps_the_data_and_skips_the_absence(world, server):
    await server.say("before leaving")
    await server.remove_bot()
    await server.come_back(said_meanwhile=["behind its back"])
    await server.say("after returning")
    await world.restart(2 * GRACE)
    assert server.learned() == ["before leaving", "after returning"]


async def test_an_outage_is_no_removal(world, server, monkeypatch):
    monkeypatch.setattr(membership, "GRACE_DAYS", 0)
    await server.say("still here")
    await server.outage()
    await world.wait_hours(2)
    assert server.learned() == ["still here"]


async def test_a_server_of_another_shard_is_left_alone(world, server):
    await server.say("still here")
    await world.restart(shard_count=2, shard_ids=(1 - (server.id >> 22) % 2,))
    await world.restart(2 * GRACE)
    assert world.bot.get_guild(server.id) is None
    assert server.learned() == ["still here"]


async def test_a_server_that_only_the_command_line_has_used_is_left_alone(world):
    with world.session() as session:
        session.call(learn.learn, 12345, [Message(1, "imported quokkas")])
    await world.restart()
    await world.restart(2 * GRACE)
    assert b"quokkas" in world.stored_bytes()


async def test_a_removal_between_two_sessions_is_noticed_without_a_restart(
    world, server, monkeypatch
):
    monkeypatch.setattr(membership, "GRACE_DAYS", 0)
    neighbour = await world.server()
    await neighbour.upload("tales", ["next door"])
    await server.say("farewell quokkas")
    await server.remove_bot(announced=False)
    await world.reconnect()
    await world.wait_hours(2)
    assert b"quokkas" not in world.stored_bytes()
    assert neighbour.learned("tales") == ["next door"]
