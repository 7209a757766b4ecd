"""/schedule, in simulated time."""

from datetime import timedelta

import discord
import pytest

from bot.engine.scheduling import schedules, times
from bot.engine.speaking import defaults
from tests.bot.test_default_sources import hide_from_the_manager
from tests.bot.world import DAY
from tests.engine import tales

OTTERS = "Otters hold hands"


@pytest.fixture
async def zoo(new_server):
    await new_server.upload("otters", [OTTERS])
    return new_server


async def add(server, kind="line", minutes=5, **options):
    """A schedule that is first due so much later."""
    time = (server.world.env.now() + timedelta(minutes=minutes)).strftime("%H:%M")
    return (await server.run("schedule add", kind=kind, time=time, zone="UTC", **options)).content


async def listed(server):
    return (await server.run("schedule list")).content


async def test_it_posts_every_day_at_the_time_that_it_shows_until_it_is_removed(world, zoo):
    due = (int(world.env.now().timestamp()) // 60 + 5) * 60
    assert f"<t:{due}:f>" in await add(zoo)
    await world.wait(230)
    assert zoo.bot_posts() == []
    await world.wait(75)
    assert zoo.bot_posts() == [OTTERS] and f"<t:{due + DAY}:f>" in await listed(zoo)
    await world.wait_hours(24)
    assert zoo.bot_posts() == [OTTERS] * 2

    assert await zoo.suggestions("line", command="schedule remove", option="number") == [1]
    await zoo.run("schedule remove", number=1)
    assert "no schedule 1" in (await zoo.run("schedule remove", number=1)).content
    await world.wait(DAY)
    assert len(zoo.bot_posts()) == 2


async def test_every_kind_is_posted_with_its_source_and_seed_and_a_button(world, zoo):
    await zoo.upload("tale", [tales.SHORT_STORY], layout="prose")
    thread = await zoo.thread()
    await add(zoo, "verse", source="lyrics", seed="moon", channel=thread)
    await add(zoo, "song", source="lyrics/sea-shanty", seed="kraken")
    await add(zoo, "story", source="tale", seed="marlow")
    await world.wait(305)
    (verse,), (song, story) = zoo.bot_posts(thread), zoo.bot_posts()
    assert verse.count("\n") == 3 and "moon" in verse.casefold()
    assert "-# Chorus" in song and "kraken" in song.casefold() and "Marlow" in story
    assert "Part 2" in (await zoo.click(zoo.general.history()[-1], "Continue")).content


async def test_a_restart_neither_loses_nor_repeats_a_piece_and_an_outage_is_skipped(world, zoo):
    await add(zoo)
    await world.restart(600)
    assert len(zoo.bot_posts()) == 1
    await world.restart()
    assert len(zoo.bot_posts()) == 1
    await world.restart(3 * DAY + 7200)
    assert len(zoo.bot_posts()) == 1
    await world.wait_hours(23)
    assert len(zoo.bot_posts()) == 2


async def test_a_time_that_another_process_has_claimed_is_not_posted(world, zoo):
    await add(zoo)
    with world.session() as session:
        assert session.call(schedules.claim, zoo.id, int(world.env.now().timestamp()) + 301)
    await world.wait(305)
    assert zoo.bot_posts() == []


async def test_a_piece_that_falls_in_a_mute_is_left_out(world, zoo):
    await add(zoo)
    await zoo.run("chatter mute", minutes=6)
    await world.wait(480)
    assert zoo.bot_posts() == []


async def test_a_lost_permission_shows_and_posting_resumes_when_it_is_back(world, zoo):
    await add(zoo)
    await zoo.deny_bot(zoo.general, "send_messages")
    assert "I need Send Messages" in await listed(zoo) and "I need Send" in await add(zoo)
    await world.wait(305)
    await zoo.open_up(zoo.general)
    assert zoo.bot_posts() == [] and "Last time I was not allowed" in await listed(zoo)
    await world.wait_hours(24)
    assert zoo.bot_posts() == [OTTERS] and "Last time" not in await listed(zoo)


async def test_a_refusal_by_discord_holds_up_no_other_schedule(world, zoo):
    other = await zoo.channel()
    await add(zoo)
    await add(zoo, channel=other)
    zoo.deny_bot_unannounced(zoo.general, "send_messages")
    await world.wait(305)
    assert zoo.bot_posts(other) == [OTTERS] and "not allowed" in await listed(zoo)


async def test_a_lost_corpus_shows(world, zoo):
    await add(zoo, source="otters")
    await zoo.run("corpus remove", name="otters")
    await world.wait(305)
    assert zoo.bot_posts() == [] and "corpus has been removed" in await listed(zoo)


@pytest.mark.parametrize("way", ["forgotten", "blocked"])
async def test_a_seed_that_may_no_longer_be_said_is_not_and_goes_with_its_schedule(
    world, server, way
):
    await server.say("newts nap")
    await server.say("zorblat lurks", by=server.other)
    assert "zorblat" in await add(server, seed="zorblat")
    if way == "blocked":
        await server.run("blocklist add", words="zorb*")
    else:
        await server.forget(member=server.other)
    await world.wait(305)
    shown = await listed(server)
    assert len(server.bot_posts()) == 1  # the notice
    assert "seed has been forgotten or blocked" in shown and "zorblat" not in shown
    await server.run("schedule remove", number=1)
    assert way == "blocked" or b"zorblat" not in world.stored_bytes()


async def test_a_seed_is_checked_against_what_its_channel_may_hear(server):
    hidden = await server.channel(hidden=True, learning=True)
    await server.say("zorblat lurks", where=hidden)
    await server.say("newts nap", "herons wade")
    assert "don't know" in await add(server, seed="zorblat", where=hidden, channel=server.general)
    assert "zorblat" not in await add(server, seed="zorblot", channel=hidden)
    assert "in that order" in await add(server, seed="newts wade")
    assert "none yet" in await listed(server)


async def test_a_server_gets_at_most_four_pieces_on_any_day(zoo):
    for day in times.WEEKDAYS[:2]:
        assert f"every {day}" in await add(zoo, day=day)
    for _ in range(3):
        assert "Added" in await add(zoo)
    assert "at most 4" in await add(zoo) and "at most 4" in await add(zoo, day="Monday")
    assert "Added" in await add(zoo, day="Sunday")


async def test_a_channel_that_is_hidden_from_a_manager_cannot_be_named_or_looked_into(zoo):
    hidden = await zoo.channel()
    await add(zoo, channel=hidden, seed="hands")
    await hide_from_the_manager(zoo, hidden)
    assert "cannot view" in await add(zoo, channel=hidden)
    shown = await listed(zoo)
    assert "hidden from you" in shown and "hands" not in shown and str(hidden.id) not in shown


async def test_a_private_thread_is_hidden_from_a_manager_who_may_not_be_in_it(zoo):
    await add(zoo, where=await zoo.thread(private=True), seed="hands")
    role = zoo.guild.create_role("steward", permissions=discord.Permissions(manage_guild=True))
    shown = (await zoo.run("schedule list", by=zoo.join("steward", role))).content
    assert "hands" in await listed(zoo) and "hands" not in shown


async def test_a_deleted_channel_takes_its_schedules_and_its_default_along(world, zoo):
    early, late = await zoo.channel(), await zoo.channel()
    for channel in (early, late):
        await add(zoo, channel=channel)
        await zoo.run("corpus default", name="otters", channel=channel)
    await zoo.delete_channel(early)
    assert "**1**" not in await listed(zoo)
    async with world.offline(600):
        await zoo.delete_channel(late)
    assert "none yet" in await listed(zoo)
    with world.session() as session:
        assert session.call(defaults.listed, zoo.id) == []


async def test_zones_are_offered_by_city(zoo):
    offered = await zoo.suggestions("new yo", command="schedule add", option="zone")
    assert offered == ["America/New_York"]
    assert len(await zoo.suggestions("", command="schedule add", option="zone")) == 25
