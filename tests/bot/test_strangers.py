"""BABBLE_SERVERS, and the log of joining and leaving."""

import logging

from bot.engine import membership
from tests.bot.world import DAY


def left(world):
    requests = [each for each in world.env.http_requests if each.method == "DELETE"]
    return [int(each.path.rpartition("/")[2]) for each in requests if "/guilds/" in each.path]


async def test_it_leaves_the_servers_that_are_not_listed(world, server, caplog):
    other = await world.server()
    await other.run("learning on")
    await other.say("learned earlier")
    await world.restart(servers=frozenset({server.id}))
    invited = world.env.create_guild()
    await world.env.settle()
    await server.say("at home")
    assert left(world) == [other.id, invited.id]
    assert f"Left server {other.id}, which is not in BABBLE_SERVERS" in caplog.text
    assert (server.learned(), other.learned()) == (["at home"], ["learned earlier"])


async def test_a_mistyped_id_costs_neither_the_server_nor_its_data(world, server, caplog):
    home, empty = await world.server(), await world.server()
    await server.say("still here")
    await world.restart(servers=frozenset({home.id, server.id + 1}))
    assert left(world) == [empty.id]
    assert f"Ignoring server {server.id}" in caplog.text and str(server.id + 1) in caplog.text
    assert await server.answer_to(f"{server.bot_mention} are you there") is None
    await world.restart(2 * membership.GRACE_DAYS * DAY)
    await world.restart(2 * membership.GRACE_DAYS * DAY)
    assert server.learned() == ["still here"]


async def test_it_leaves_a_stranger_before_it_has_been_invited_to_a_listed_server(world):
    await world.restart(servers=frozenset({123456789012345678}))
    invited = world.env.create_guild()
    await world.env.settle()
    assert left(world) == [invited.id]


async def test_a_listed_server_of_another_shard_is_not_taken_for_a_mistake(world, server):
    await server.say("something to lose")
    shard, elsewhere = (server.id >> 22) % 2, server.id + (1 << 22)
    await world.restart(servers=frozenset({elsewhere}), shard_count=2, shard_ids=(shard,))
    assert left(world) == [server.id]


async def test_joining_and_leaving_are_logged_once_and_by_id(world, caplog):
    caplog.set_level(logging.INFO)
    server = await world.server(name="Quokka Club")
    await world.restart()
    await server.remove_bot()
    await world.restart()
    assert caplog.text.count(f"Joined server {server.id}") == 1
    assert caplog.text.count(f"Left server {server.id}") == 1
    assert "Quokka" not in caplog.text
