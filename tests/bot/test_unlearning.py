"""Edits and deletions in Discord change the counts exactly."""

import pytest

from tests.bot.texts import chatter


@pytest.fixture(params=["same run", "after a restart"])
def later(request, world):
    return world.restart if request.param == "after a restart" else lambda: world.wait(1)


async def test_an_edit_relearns(server, later):
    message = await server.say("tea is cold", "tea is lukewarm")
    await later()
    await server.member.edit(message, "tea is perfect")
    assert await server.chart("tea is") == {"cold": 1, "perfect": 1}


async def test_a_delete_unlearns(server, later):
    message = await server.say("tea is cold", "tea is cold")
    await later()
    await server.member.delete(message)
    assert await server.chart("tea is") == {"cold": 1}


async def test_a_bulk_delete_unlearns(server, later):
    ids = await server.flood(chatter(30))
    await later()
    await server.purge(ids[10:])
    assert server.learned() == chatter(10)


async def test_deleting_a_thread_unlearns_only_the_thread(server, later):
    thread = await server.thread()
    await server.say("inside the thread", where=thread)
    await server.say("outside the thread")
    await later()
    await server.delete_channel(thread)
    assert server.learned() == ["outside the thread"]


async def test_deleting_a_channel_unlearns_its_archived_threads_too(server, later):
    channel = await server.channel(learning=True)
    thread = await server.thread(channel)
    await server.say("in the channel", where=channel)
    await server.say("in its thread", where=thread)
    await server.say("somewhere else")
    await server.archive(thread)
    await later()
    await server.delete_channel(channel)
    assert server.learned() == ["somewhere else"]
    assert channel.mention not in (await server.run("learning status")).content


@pytest.mark.parametrize("switch", ["learning on", "learning off"])
async def test_a_channel_deleted_while_offline_is_unlearned(world, server, switch):
    channel = await server.channel(learning=True)
    await server.say("soon to vanish", where=channel)
    await server.run(switch, channel)
    async with world.offline():
        await server.delete_channel(channel)
    assert server.learned() == []


async def test_deletes_and_edits_still_unlearn_after_learning_is_turned_off(world, server):
    deleted, edited = await server.say("first regret"), await server.say("second regret")
    await server.run("learning off")
    await server.member.delete(deleted)
    await server.member.edit(edited, "words from while it was off")
    assert server.learned() == []


async def test_editing_or_pinning_a_message_from_before_learning_teaches_nothing(new_server):
    edited, pinned = await new_server.say("old news"), await new_server.say("old rules")
    await new_server.run("learning on")
    await new_server.member.edit(edited, "old news, corrected")
    await new_server.admin.set_pinned(pinned, True)
    assert new_server.learned() == []


async def test_events_that_come_twice_count_once(world, server):
    await server.say("tea is cold")
    edited, deleted = await server.say("tea is weak"), await server.say("tea is cold")
    for text in ("tea is strong", "tea is sweet"):
        await world.wait(1)
        await server.member.edit(edited, text)
    await server.member.delete(deleted)
    events = server.events("MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE")
    await server.deliver(events)
    await server.deliver(reversed(events))
    assert await server.chart("tea is") == {"cold": 1, "sweet": 1}


async def test_an_export_does_not_bring_a_deleted_message_back(server):
    (message,) = await server.flood(["gone in a flash"], heard=False)
    await server.purge([message])
    await server.upload_export("old", [(message, "gone in a flash")], server.general.id)
    assert server.learned("old") == []


async def test_a_raid_never_dominates_and_its_purge_after_a_restart_unlearns_it(world, server):
    await server.flood(chatter(1000))
    raid = []
    for number in range(30):
        raider = server.join(f"raider{number}")
        raid += await server.flood(["claim your free gems from the prize wizard"] * 15, by=raider)
    # In proportion it would be in 12 of these lines.
    assert sum("wizard" in line or "gems" in line for line in await server.lines(40)) < 4
    await world.restart()
    await server.purge(raid)
    assert server.learned() == chatter(1000)
