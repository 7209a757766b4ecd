"""A learning category, and the channels that come and go in it."""

import pytest

from bot.engine import audiences


@pytest.fixture
async def category(new_server):
    category = new_server.guild.create_category("talk")
    await new_server.run("learning on", channel=category)
    return category


async def test_its_channels_learn_but_for_the_private_ones_and_those_turned_off(new_server):
    server, category = new_server, new_server.guild.create_category("talk")
    plain, off = await server.channel(category=category), await server.channel(category=category)
    staff = await server.channel(category=category, hidden=True)
    adults = await server.channel(category=category, age_restricted=True)
    await server.run("learning off", off)
    reply = await server.run("learning on", channel=category)
    await server.run("learning on", channel=category)
    assert await server.learns_in(plain) and len(server.bot_posts(plain)) == 1
    for channel in (off, staff, adults):
        assert f"{channel.mention}: left out" in reply.content
        assert not await server.learns_in(channel) and not server.bot_posts(channel)
    assert not await server.learns_in(server.general)
    outsiders = await server.run("learning on", by=server.join_as_outsider(), channel=category)
    assert str(staff.id) not in outsiders.content


@pytest.mark.parametrize("online", [True, False])
async def test_a_channel_made_or_moved_there_learns_from_its_notice_on(
    world, new_server, category, online
):
    server = new_server

    async def arrange():
        made = await server.channel(category=category)
        await server.say("before the move")
        await server.move(server.general, category)
        if not online:
            await server.say("before the notice", where=made)
        return made

    if online:
        made = await arrange()
    else:
        async with world.offline():
            made = await arrange()
    await world.restart()
    assert server.learned() == []
    for channel in (made, server.general):
        (notice,) = server.bot_posts(channel)
        assert "/privacy optout" in notice and await server.learns_in(channel)
    assert f"Its category turned learning on in {made.mention}" in await server.status()


async def test_a_channel_that_was_turned_off_stays_off_wherever_it_moves(new_server, category):
    channel = await new_server.channel(category=category)
    await new_server.run("learning off", channel)
    await new_server.move(channel, None)
    await new_server.move(channel, category)
    assert not await new_server.learns_in(channel)


async def test_a_private_channel_follows_only_once_it_is_as_open(world, new_server, category):
    ticket = new_server.hidden_from_the_start(category)
    assert not await new_server.learns_in(ticket) and not new_server.bot_posts(ticket)
    await new_server.open_up(ticket)
    assert await new_server.learns_in(ticket)


async def test_in_a_private_category_a_channel_with_the_same_readers_follows(new_server):
    category = new_server.guild.create_category("staff")
    await new_server.hide(category)
    with new_server.any_channel_can_be_named():
        refusal = await new_server.run(
            "learning on", by=new_server.join_as_outsider(), channel=category
        )
    assert "You cannot view" in refusal.content
    await new_server.run("learning on", channel=category)
    channel = new_server.hidden_from_the_start(category)
    await new_server.world.env.settle()
    await new_server.say("budget cuts", where=channel)
    assert await new_server.knows("budget", channel) and not await new_server.knows("budget")


@pytest.mark.parametrize("how", ["hide", "restrict_age", "move"])
async def test_a_follower_stops_when_it_leaves_or_turns_private(new_server, category, how):
    server = new_server
    follower = await server.channel(category=category)
    by_name = await server.channel(category=category, learning=True)
    for channel in (follower, by_name):
        await getattr(server, how)(channel, *[None] * (how == "move"))
    assert not await server.learns_in(follower) and await server.learns_in(by_name)
    assert len(server.bot_posts(by_name)) == 1
    await server.run("learning on", follower)
    await server.run("learning backfill")
    assert len(server.learned()) == 1


async def test_without_its_notice_a_channel_waits(world, new_server, category):
    server = new_server
    await server.deny_bot(server.general, "send_messages")
    await server.move(server.general, category)
    assert not await server.learns_in(server.general)
    assert "until I can post my notice (I lack Send Messages" in await server.status()
    await server.open_up(server.general)
    assert await server.learns_in(server.general) and len(server.bot_posts()) == 1


async def test_a_notice_that_discord_drops_is_tried_again(world, new_server, category):
    world.env.inject_error("POST", "/channels/*/messages", status=400)
    channel = await new_server.channel(category=category)
    assert not await new_server.learns_in(channel)
    await world.wait_hours(1)
    assert await new_server.learns_in(channel)


async def test_turning_it_off_stops_its_channels_until_it_is_on_again(new_server, category):
    server = new_server
    follower = await server.channel(category=category)
    by_name = await server.channel(category=category, learning=True)
    staff = await server.channel(category=category, hidden=True, learning=True)
    reply = await server.run("learning off", by=server.join_as_outsider(), channel=category)
    assert "stays on in 1 channel" in reply.content and await server.learns_in(staff)
    channels = follower, by_name, await server.channel(category=category)
    assert not any([await server.learns_in(each) for each in channels])
    await server.run("learning on", channel=category)
    assert all([await server.learns_in(each) for each in channels])


async def test_a_category_is_not_shared(new_server, category):
    reply = await new_server.run("learning on", channel=category, share=True)
    assert "one channel at a time" in reply.content


async def test_a_change_while_a_notice_is_on_the_way_brings_no_second_one(
    world, new_server, category
):
    bot, send = world.bot, world.bot.http.send_message

    async def interrupted(*args, **kwargs):
        bot.http.send_message = send
        bot.dispatch("permissions_changed", bot.get_guild(new_server.id), [])
        for _ in range(3):  # long enough for that event to read the database
            await bot.service.call(audiences.awaiting_notice, new_server.id)
        return await send(*args, **kwargs)

    bot.http.send_message = interrupted
    assert len(new_server.bot_posts(await new_server.channel(category=category))) == 1


async def test_a_channel_turned_off_while_its_notice_is_on_the_way_stays_off(
    world, new_server, category
):
    delivered = world.delay_posts()
    channel = await new_server.channel(category=category)
    await new_server.run("learning off", channel)
    delivered.set()
    await world.env.settle()
    assert new_server.bot_posts(channel) and not await new_server.learns_in(channel)


async def test_a_voice_channel_follows_only_if_all_can_join_it(new_server, category):
    lounge, locked = (new_server.guild.create_voice_channel(name) for name in ("lounge", "locked"))
    await new_server.hide(locked, "connect")
    for channel in (lounge, locked):
        await new_server.move(channel, category)
    assert await new_server.learns_in(lounge) and not await new_server.learns_in(locked)


async def test_no_notice_is_posted_while_the_bot_cannot_read_messages(world, new_server, category):
    await world.restart(read_messages=False)
    assert not new_server.bot_posts(await new_server.channel(category=category))


async def test_no_warning_is_cut_off_however_much_there_is_to_say(new_server):
    server, category = new_server, new_server.guild.create_category("talk")
    for _ in range(9):
        await server.channel(category=category, hidden=True)
        await server.channel(category=category, age_restricted=True)
        await server.run("learning off", await server.channel(category=category))
        for permission in ("view_channel", "send_messages"):
            await server.deny_bot(await server.channel(category=category), permission)
    pages = await server.pages(await server.run("learning on", channel=category))
    assert "".join(pages).count("Please tell the members yourself") == 2 and "backfill" in pages[-1]
