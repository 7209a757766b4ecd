"""/setup, and the channels that it keeps the bot to."""

from cogs.shared import pacing
from tests.bot.server import controls, labels
from tests.bot.world import DAY


def shown(panel, picker):
    (control,) = [each for each in controls(panel) if each["custom_id"] == picker]
    if "options" in control:
        return [each["value"] for each in control["options"] if each["default"]]
    return [int(each["id"]) for each in control.get("default_values", [])]


async def test_fifteen_channels_take_one_command_and_get_one_notice_each(new_server):
    server = new_server
    channels = [server.general, *[await server.channel() for _ in range(14)]]
    private = [await server.channel(hidden=True), await server.channel(age_restricted=True)]
    refused = await server.channel()
    await server.run("learning off", refused)
    await server.say("said long before")
    panel = await server.run("setup")
    await server.click(panel, "Every channel as open as this one")
    await server.pick(panel, "history", "yes")
    assert panel.ephemeral and "notice in 15 channels" in panel.content
    assert server.bot_posts() == server.learned() == []
    await server.click(panel, "Save")
    assert "Saved" in panel.content and not panel.components
    assert server.learned() == ["said long before"]
    await server.set_up()
    assert [len(server.bot_posts(each)) for each in channels] == [1] * 15
    assert await server.learns_in(channels[-1])
    assert not any([await server.learns_in(each) for each in (*private, refused)])


async def test_it_shows_the_present_settings_and_takes_them_back(world, new_server):
    server, bots = new_server, await new_server.channel()
    await server.say("not asked for")
    await server.set_up(learn=[server.general], speak=[bots], chatter=["2"])
    await world.restart()
    panel = await server.run("setup")
    assert shown(panel, "learn") == [server.general.id] and shown(panel, "speak") == [bots.id]
    assert (
        shown(panel, "chatter") == ["2"] and f"2% of messages in {bots.mention}." in panel.content
    )
    await server.set_up(learn=[], speak=[], chatter=["0"])
    assert not await server.learns_in(server.general) and server.learned() == []
    assert await server.line() and "Chatter is off" in await server.status()


async def test_chatter_changes_only_when_it_is_picked(server):
    other, third = await server.channel(), await server.channel()
    await server.run("chatter chance", percent=100)
    await server.set_up(learn=[server.general, other])
    assert f"\n{server.general.mention}: chatter at 100%" in await server.status()
    await server.run("chatter chance", third, percent=1)
    assert shown(await server.run("setup"), "chatter") == []
    await server.set_up(chatter=["5"])
    status = await server.status()
    assert f"{server.general.mention}, {other.mention}: chatter at 5%" in status
    assert status.count("chatter at") == 1


async def test_it_says_who_will_hear_what(new_server):
    server = new_server
    staff, desk = await server.channel(hidden=True), await server.channel(hidden=True)
    adults = await server.channel(age_restricted=True)
    panel = await server.run("setup")
    await server.pick(panel, "learn", server.general, staff, adults)
    assert (
        f"Anyone in the server may hear the words from {server.general.mention}." in panel.content
    )
    assert f"{adults.mention} never leave" in panel.content
    assert f"Words from {staff.mention} reach only those who can read them" in panel.content
    assert f"I say them in {staff.mention}, {desk.mention}." in panel.content
    await server.pick(panel, "speak", server.general)
    assert f"Words from {staff.mention} will not be heard" in panel.content


async def test_it_names_each_missing_permission(world, new_server):
    server, channels = new_server, {}
    for permission in ("View Channel", "Send Messages", "Read Message History"):
        channels[permission] = await server.channel()
        await server.deny_bot(channels[permission], permission.lower().replace(" ", "_"))
    panel = await server.run("setup")
    await server.pick(panel, "learn", *channels.values())
    for permission, channel in channels.items():
        assert f"Give me {permission} in {channel.mention}." in panel.content
    await server.click(panel, "Save")
    assert f"notice in {channels['Send Messages'].mention}: I lack Send Messages" in panel.content
    tried = [each.path for each in world.env.http_requests if each.method == "POST"]
    assert not any(str(channels["Send Messages"].id) in path for path in tried)


async def test_saving_leaves_alone_what_the_panel_could_not_show(server):
    many = [await server.channel() for _ in range(27)]
    panel = await server.run("setup")
    await server.click(panel, "Every channel as open as this one")
    await server.click(panel, "Save")
    staff = await server.channel(hidden=True, learning=True)
    await server.set_up(speak=[server.general, staff], chatter=["5"])
    await server.run("learning on", thread := await server.thread(private=True))
    outsider = server.join_as_outsider()
    panel = await server.run("setup", by=outsider)
    assert str(staff.id) not in panel.content + str(panel.components)
    assert len(shown(panel, "learn")) == 25 and "other 3 stay" in panel.content
    await server.set_up(by=outsider, learn=[server.general], speak=[many[0]], chatter=["0"])
    assert not await server.learns_in(many[0])
    assert all([await server.learns_in(each) for each in (server.general, many[-1], staff, thread)])
    assert await server.line(where=staff)
    assert f"{staff.mention}: chatter at 5%" in await server.status()


async def test_a_hidden_channel_cannot_be_picked_nor_saved_once_it_is_hidden(server):
    staff, soon = await server.channel(hidden=True), await server.channel()
    outsider = server.join_as_outsider()
    panel = await server.run("setup", by=outsider)
    with server.any_channel_can_be_named():
        reply = await server.pick(panel, "learn", server.general, staff, soon, by=outsider)
    assert "left out" in reply.content and str(staff.id) not in panel.content
    await server.pick(panel, "speak", server.general, soon, by=outsider)
    await server.hide(soon)
    await server.click(panel, "Save", outsider)
    assert not await server.learns_in(staff) and not await server.learns_in(soon)
    assert (await server.run("babble", soon)).ephemeral


async def test_a_manager_who_is_no_longer_one_cannot_save(new_server):
    panel = await new_server.run("setup")
    await new_server.pick(panel, "learn", new_server.general)
    await new_server.demote(new_server.admin)
    assert "Manage Server" in (await new_server.click(panel, "Save")).content
    assert not await new_server.learns_in(new_server.general)


async def test_a_cancelled_or_abandoned_panel_changes_nothing(world, new_server):
    cancelled, abandoned = await new_server.run("setup"), await new_server.run("setup")
    for panel in (cancelled, abandoned):
        await new_server.pick(panel, "learn", new_server.general)
    await new_server.click(cancelled, "Cancel")
    await world.wait(601)
    for panel in (cancelled, abandoned):
        assert "Nothing was changed" in panel.content and not labels(panel)
    assert not await new_server.learns_in(new_server.general)


async def test_a_category_can_take_the_place_of_its_channels_without_a_second_notice(new_server):
    category = new_server.guild.create_category("talk")
    channel = await new_server.channel(category=category, learning=True)
    await new_server.set_up(learn=[category])
    assert await new_server.learns_in(channel) and len(new_server.bot_posts(channel)) == 1
    await new_server.set_up(learn=[])
    assert not await new_server.learns_in(channel)


async def test_where_it_may_not_speak_commands_point_to_where_it_may(world, new_server):
    server, category = new_server, new_server.guild.create_category("toys")
    bots, staff = await server.channel(category=category), await server.channel(hidden=True)
    earlier = await server.run("babble")
    await server.set_up(speak=[category, staff])
    await world.restart()
    for reply in (
        *[
            await server.run(name, by=server.other)
            for name in ("babble", "song", "story", "chain stats")
        ],
        await server.run("chain next", by=server.other, words="love"),
        await server.run("babble", await server.thread(), by=server.other),
        await server.click(earlier, "Again", server.other),
    ):
        assert reply.ephemeral and reply.content.endswith(f"Try me in {bots.mention}.")
    assert await server.line(where=await server.thread(bots))
    assert "I store" in (await server.run("privacy status", by=server.other)).content


async def test_where_it_may_not_speak_it_is_silent_but_for_its_notice(world, new_server):
    server, bots = new_server, await new_server.channel()
    await server.run("schedule add", kind="line", time="12:00", zone="UTC")
    await server.set_up(learn=[server.general], speak=[bots])
    assert "kept me from" in (await server.run("chatter chance", percent=100)).content
    assert await server.answer_to(f"{server.bot_mention} hello") is None
    assert await server.answer_to("anyone home") is None
    assert await server.answer_to(f"{server.bot_mention} hello", bots)
    await world.wait_hours(DAY // 3600)
    assert len(server.bot_posts()) == 1
    assert "kept me from" in (await server.run("schedule list")).content
    refused = await server.run("schedule add", kind="line", time="13:00", zone="UTC")
    assert "kept me from" in refused.content and "Added" not in refused.content
    await server.set_up(speak=[bots, server.general])
    assert "allowed" not in (await server.run("schedule list")).content


async def test_deleting_its_only_channel_does_not_let_it_loose(server):
    bots = await server.channel()
    await server.set_up(speak=[bots])
    await server.delete_channel(bots)
    reply = await server.run("babble")
    assert reply.ephemeral and "/setup" in reply.content
    assert "hidden ones" not in (await server.set_up(speak=[server.general])).content
    assert await server.line()


async def test_it_does_not_promise_chatter_where_it_may_not_speak(server):
    await server.run("chatter chance", percent=2)
    saved = await server.set_up(speak=[await server.channel()])
    assert "**I join in** only when asked." in saved.content


async def test_emptying_the_list_lets_it_speak_anywhere_though_a_channel_was_deleted(server):
    kept, deleted = await server.channel(), await server.channel()
    await server.set_up(speak=[kept, deleted])
    await server.delete_channel(deleted)
    await server.set_up(speak=[])
    assert await server.line()


async def test_opening_it_has_a_cooldown(world, new_server):
    await world.restart(cooldown=15)
    replies = [await new_server.run("setup") for _ in range(pacing.LOOKING.uses + 1)]
    assert replies[-2].components and "try again" in replies[-1].content


async def test_it_says_why_no_open_channel_was_added(server):
    await server.run("learning off")
    reply = await server.click(await server.run("setup"), "Every channel as open as this one")
    assert "turned off" in reply.content
