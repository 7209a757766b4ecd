"""Backfilling history, and catching up on what was missed."""

import pytest

from bot.engine.running.backlog import Backlog
from tests.bot.texts import chatter

HISTORY = chatter(1300)  # more than is read at one stretch


@pytest.fixture
async def old_server(world, new_server):
    """A server with a history, where learning has just been turned on."""
    await new_server.flood(HISTORY, heard=False)
    await world.wait(1)
    await new_server.run("learning on")
    return new_server


async def test_a_backfill_learns_history_once_and_wipes_nothing(old_server):
    await old_server.say("said after the switch")
    await old_server.upload("tales", ["kept apart"])
    for _ in range(2):
        reply = await old_server.run("learning backfill")
        assert reply.ephemeral and "Backfill finished: 1,302 messages" in reply.content
        assert old_server.learned() == [*HISTORY, "said after the switch"]
    assert old_server.learned("tales") == ["kept apart"]


async def test_a_backfill_reads_public_archived_and_forum_threads_but_no_private_ones(new_server):
    server, forum = new_server, new_server.guild.create_forum_channel("ideas")
    places = {
        "open thread": await server.thread(),
        "archived thread": await server.thread(),
        "forum post": await server.thread(forum),
        "archived post": await server.thread(forum),
        "private thread": await server.thread(private=True),
    }
    for text, place in places.items():
        await server.say(text, where=place)
        if "archived" in text:
            await server.archive(place)
    await server.say("beep boop", by=server.join("robot", bot=True))
    await server.run("learning on")
    await server.run("learning on", channel=forum)
    await server.run("learning backfill")
    assert server.learned() == list(places)[:4]


async def test_a_backfill_of_one_channel_keeps_to_it_and_to_its_audience(old_server):
    staff = await old_server.channel(hidden=True)
    await old_server.say("budget cuts", where=staff)
    refused = await old_server.run("learning backfill", channel=staff)
    assert "Turn learning on" in refused.content
    await old_server.run("learning on", staff)
    await old_server.run("learning backfill", channel=staff)
    assert old_server.learned() == ["budget cuts"]
    assert await old_server.knows("budget", staff) and not await old_server.knows("budget")


async def test_a_backfill_leaves_babble_responsive_and_resumes_after_a_restart(world, old_server):
    world.stall_history(after_pages=11)
    reply = await old_server.run("learning backfill")
    assert "99%, 1,000 messages read" in reply.content  # all of them are from one instant
    assert "1,000 messages read" in (await old_server.run("learning status")).content
    assert "lyrics" not in await old_server.line()
    before = len(world.history_requests())
    await world.restart()
    assert old_server.learned() == HISTORY
    asked = [request.params.get("before") for request in world.history_requests()[before:]]
    assert world.history_requests()[0].params["before"] not in asked
    assert "Backfill finished: 1,301" in (await old_server.run("learning status")).content


async def test_progress_comes_with_an_estimate(world, new_server):
    for part in (HISTORY[:600], HISTORY[600:]):
        await new_server.flood(part, heard=False)
        await world.wait(10)
    await new_server.run("learning on")
    world.stall_history(after_pages=11)
    reply = await new_server.run("learning backfill")
    assert "%" in reply.content and "Estimated end" in reply.content


@pytest.mark.parametrize(
    ("command", "options"), [("learning backfill", {"cancel": True}), ("learning off", {})]
)
async def test_a_stopped_backfill_keeps_what_it_learned_and_reads_no_further(
    world, old_server, command, options
):
    thread = await old_server.thread()
    resumed = world.stall_history(after_pages=11)
    await old_server.run("learning backfill")
    await old_server.run(command, **options)
    resumed.set()
    await world.env.settle()
    assert not any(str(thread.id) in request.path for request in world.history_requests())
    await world.restart()
    assert old_server.learned() == HISTORY[301:]
    assert "No backfill" in (await old_server.run("learning backfill", cancel=True)).content


async def test_a_backfill_outlives_its_interaction(world, old_server):
    resumed = world.stall_history(after_pages=1)
    reply = await old_server.run("learning backfill")
    await world.wait(16 * 60)
    resumed.set()
    await world.env.settle()
    assert "finished" not in reply.content  # Discord refused the edits
    assert old_server.learned() == HISTORY


async def test_an_error_in_one_channel_holds_up_no_other_and_is_tried_again(world, server):
    second = await server.channel(learning=True)
    await server.flood(["from the first"], heard=False)
    await server.flood(["from the second"], second, heard=False)
    world.env.inject_error("GET", f"/channels/{server.general.id}/messages")
    await server.run("learning backfill")
    assert server.learned() == ["from the second"]
    await world.wait(61)
    assert server.learned() == ["from the first", "from the second"]


async def test_a_second_backfill_applies_changes_whose_events_never_came(world, server):
    thread = await server.thread()
    await server.say("left alone")
    edited, deleted = await server.say("first draft"), await server.say("a mistake")
    await server.say("in a doomed thread", where=thread)
    await server.archive(thread)
    world.unheard.add(server.id)
    await server.member.edit(edited, "final draft")
    await server.member.delete(deleted)
    await server.delete_channel(thread)
    reply = await server.run("learning backfill")
    assert server.learned() == ["left alone", "final draft"]
    assert "Backfill finished" in reply.content


async def test_a_change_wins_over_the_page_that_a_backfill_has_fetched(world, new_server):
    server = new_server
    edited, emptied, deleted = [await server.say(text) for text in ("draft", "slip", "mistake")]
    await server.run("learning on")
    delivered = world.delay_history()
    await server.run("learning backfill")
    await server.member.edit(edited, "final wording")
    await server.member.edit(emptied, "||hidden||")
    await server.member.delete(deleted)
    delivered.set()
    await world.env.settle()
    assert server.learned() == ["final wording"]


async def test_a_backfill_of_a_full_server_pauses_and_says_why(world, old_server):
    await old_server.upload("tales", ["these take the room"])
    await world.restart(quota=1)
    assert "storage is full" in (await old_server.run("learning backfill")).content
    assert "storage is full" in (await old_server.run("learning status")).content
    await world.restart(quota=1e9)
    assert old_server.learned() == HISTORY


async def test_a_backfill_skips_nothing_if_the_server_fills_up_while_it_reads(world, old_server):
    await world.restart(quota=1)
    delivered = world.delay_history()
    reply = await old_server.run("learning backfill")
    await old_server.flood(["these take the room"] * 2000)
    delivered.set()
    await world.env.settle()
    assert "storage is full" in reply.content
    await world.restart(quota=1e9)
    assert set(HISTORY) <= set(old_server.learned())


async def test_a_missing_permission_is_named_with_its_channel_and_wipes_nothing(server):
    await server.say("learned live")
    await server.deny_bot(server.general, "read_message_history")
    reply = await server.run("learning backfill")
    assert f"{server.general.mention}: I lack Read Message History" in reply.content
    assert server.learned() == ["learned live"]


async def test_a_channel_that_discord_no_longer_lists_is_named_too(world, server):
    channel = await server.channel(learning=True)
    async with world.offline():
        await server.withhold(channel)
    reply = await server.run("learning backfill")
    assert f"{channel.mention}: I lack View Channel" in reply.content
    assert "Backfill finished" in reply.content


@pytest.mark.parametrize("announced", [True, False])
async def test_a_permission_lost_midway_wipes_nothing_and_the_backfill_waits(
    world, server, announced
):
    await server.say("learned live")
    await server.flood(["only in history"], heard=False)
    resumed = world.stall_history(after_pages=0)
    await server.run("learning backfill")
    if announced:
        await server.deny_bot(server.general, "read_message_history")
    else:
        server.deny_bot_unannounced(server.general, "read_message_history")
    resumed.set()
    await world.env.settle()
    assert server.learned() == ["learned live"]
    await server.open_up(server.general)
    await world.wait(61)
    assert server.learned() == ["learned live", "only in history"]


async def test_after_downtime_it_catches_up_by_itself(world, server):
    await server.say("before the downtime")
    async with world.offline():
        await server.say("during the downtime")
        thread = await server.thread()
        await server.say("in a short-lived thread", where=thread)
        await server.archive(thread)
        await server.say("where learning is off", where=await server.channel())
    assert server.learned() == [
        "before the downtime",
        "during the downtime",
        "in a short-lived thread",
    ]


async def test_it_catches_up_after_an_outage_and_after_a_new_session(world, server):
    async with world.between_sessions():
        await server.say("while disconnected")
    assert server.learned() == ["while disconnected"]
    await server.outage()
    await server.come_back(said_meanwhile=["during the outage"])
    assert server.learned() == ["while disconnected", "during the outage"]


async def test_it_never_catches_up_on_a_period_when_learning_was_off(world, server):
    await server.say("while on")
    await server.run("learning off")
    await server.say("while off")
    async with world.offline():
        await server.say("while off and offline")
    await server.run("learning on")
    async with world.offline():
        await server.say("while on and offline")
    assert server.learned() == ["while on", "while on and offline"]


async def test_a_full_backlog_loses_nothing(world, server, monkeypatch):
    monkeypatch.setattr(Backlog, "MOST_MESSAGES", 20)
    await server.flood(chatter(150))
    assert len(server.learned()) < 150
    await world.wait(61)
    assert server.learned() == chatter(150)


async def test_it_catches_up_on_an_active_thread_and_asks_nothing_of_a_quiet_channel(world, server):
    thread, quiet = await server.thread(), await server.channel(learning=True)
    async with world.offline():
        await server.member.delete(await server.say("the last, and gone", where=quiet))
    before = len(world.env.http_requests)
    async with world.offline():
        await server.say("only in a thread", where=thread)
    assert server.learned() == ["only in a thread"]
    assert not any(str(quiet.id) in each.path for each in world.env.http_requests[before:])


async def test_a_skipped_channel_is_not_named_to_a_manager_who_cannot_view_it(server):
    staff = await server.channel(learning=True)
    await server.allow_only(staff)
    reply = await server.run("learning backfill", by=server.join_as_outsider())
    assert "Skipped 1 channel that you cannot view" in reply.content
    assert str(staff.id) not in reply.content
