"""Text stays with the people who could read it."""

import json

import pytest

from tests.bot.texts import chatter


async def test_servers_never_see_each_others_text(world, server):
    second = await world.server()
    await second.run("learning on")
    await server.say("the code is marmalade")
    await second.say("the code is blue")
    assert await server.knows("marmalade")
    assert not await second.knows("marmalade")
    assert await second.chart("code is") == {"blue": 1}
    assert set(await second.lines(5, seed="code")) == {"code is blue"}


async def test_staff_and_age_restricted_text_never_shows_in_the_general_channel(server):
    staff = await server.channel(hidden=True, learning=True)
    adults = await server.channel(age_restricted=True, learning=True)
    await server.say("we discussed picnics")
    await server.say("we discussed bans", where=staff)
    await server.say("we discussed whisky", where=adults)
    assert not await server.knows("bans") and not await server.knows("whisky")
    assert set(await server.lines(5, seed="we", user=server.member)) == {
        f"-# An imitation of {server.member.mention}, not their words:\nwe discussed picnics"
    }
    assert await server.chart("discussed") == {"picnics": 1}
    assert await server.chart("discussed", where=staff) == {"picnics": 1, "bans": 1}
    assert await server.chart("discussed", where=adults) == {"picnics": 1, "whisky": 1}
    assert "Messages: **1**\nDifferent words: **3**" in (await server.run("chain stats")).content
    in_staff = await server.run("chain stats", staff)
    assert "Messages: **2**\nDifferent words: **4**" in in_staff.content
    assert "bans" not in await server.answer_to(f"{server.bot_mention} we discussed")


@pytest.mark.parametrize(
    ("kind", "why"),
    [("hidden", "Not everyone can read it"), ("age_restricted", "only there, because it is age")],
)
async def test_the_reply_says_why_a_channel_is_not_shared(server, kind, why):
    reply = await server.run("learning on", await server.channel(**{kind: True}))
    assert why in reply.content


async def test_a_private_thread_teaches_a_chain_of_its_own(server):
    thread = await server.thread(private=True)
    assert "private thread" in (await server.run("learning on", thread)).content
    await server.say("surprise party", where=thread)
    assert await server.knows("surprise", thread)
    assert not await server.knows("surprise")
    assert not await server.knows("surprise", await server.thread(private=True))


async def test_a_public_thread_has_the_audience_of_its_hidden_channel(server):
    staff = await server.channel(hidden=True, learning=True)
    await server.say("budget cuts", where=await server.thread(staff))
    assert await server.knows("budget", staff)
    assert not await server.knows("budget")


async def test_a_voice_channel_that_everyone_sees_but_cannot_join_is_not_shared(server):
    voice = server.guild.create_voice_channel("meeting")
    await server.hide(voice, "connect")
    await server.run("learning on", voice)
    await server.say("budget cuts", where=voice)
    assert not await server.knows("budget")


async def test_an_admin_can_share_a_hidden_channel_and_take_that_back(server):
    members = await server.channel(hidden=True, learning=True)
    await server.say("quiz night", where=members)
    assert "as you chose" in (await server.run("learning on", members, share=True)).content
    assert await server.knows("quiz")
    assert "anywhere in this server" in server.bot_posts(members)[-1]
    await server.run("learning on", members, share=False)
    assert not await server.knows("quiz")


async def test_age_restricted_text_is_never_shared(server):
    adults = await server.channel(hidden=True, age_restricted=True)
    thread = await server.thread(adults, private=True)
    for place in (adults, thread):
        assert "never shared" in (await server.run("learning on", place, share=True)).content
        await server.say("whisky tasting", where=place)
    assert not await server.knows("whisky")
    await server.restrict_age(adults, False)
    assert not await server.knows("whisky")  # the refused choice does not come into force later


@pytest.mark.parametrize("change", ["hide", "restrict_age"])
@pytest.mark.parametrize("online", [True, False])
async def test_text_is_taken_back_when_its_channel_closes(world, server, change, online):
    channel = await server.channel(learning=True)
    await server.say("walnut cake", where=channel)
    await server.say("walnut bread", where=await server.thread(channel))
    assert await server.knows("walnut")
    if online:
        await getattr(server, change)(channel)
    else:
        async with world.offline():
            await getattr(server, change)(channel)
    assert not await server.knows("walnut")
    assert await server.chart("walnut", where=channel) == {"cake": 1, "bread": 1}


async def test_text_is_taken_back_from_a_channel_that_discord_no_longer_lists(world, server):
    channel = await server.channel(learning=True)
    await server.say("walnut cake", where=channel)
    async with world.offline():
        await server.withhold(channel)
    assert not await server.knows("walnut")
    assert server.learned() == ["walnut cake"]


async def test_a_large_channel_is_taken_back_whole(server):
    channel = await server.channel(learning=True)
    await server.flood(chatter(600), channel)
    await server.run("learning off", channel)
    await server.hide(channel)
    assert "Messages: **0**" in (await server.run("chain stats")).content
    assert "Messages: **600**" in (await server.run("chain stats", channel)).content


async def test_text_is_shared_when_its_channel_opens_but_not_its_private_threads(server):
    channel = await server.channel(hidden=True, learning=True)
    thread = await server.thread(channel, private=True)
    await server.run("learning on", thread)
    await server.say("walnut cake", where=channel)
    await server.say("surprise party", where=thread)
    await server.open_up(channel)
    assert await server.knows("walnut")
    assert not await server.knows("surprise")


async def test_a_change_to_a_role_is_followed(server):
    channel = await server.channel(learning=True)
    await server.say("walnut cake", where=channel)
    await server.allow(server.general, server.guild.id)
    await server.hide_all_channels_behind_a_role()
    assert not await server.knows("walnut")


async def test_channels_behind_one_role_hear_each_other_and_the_staff_channel_stays_put(server):
    members = server.guild.create_role("members")
    manager = server.join("manager", members, server.guild.roles["staff"])
    games, music, staff = [await server.channel() for _ in range(3)]
    await server.allow(games, members.id, server.guild.roles["staff"].id, only=True)
    await server.allow(music, members.id, server.guild.roles["staff"].id, only=True)
    await server.allow(staff, server.guild.roles["staff"].id, only=True)
    for channel, text in ((games, "walnut cake"), (staff, "budget cuts")):
        await server.run("learning on", channel)
        await server.say(text, where=channel, by=manager)
    assert await server.knows("walnut", music) and await server.knows("walnut", staff)
    assert not await server.knows("budget", music) and not await server.knows("walnut")


async def test_the_past_is_not_spoken_to_those_who_cannot_read_it(server):
    channel = await server.channel()
    await server.hide(channel, "read_message_history")
    await server.say("budget cuts", where=channel)
    await server.run("learning on", channel)
    await server.run("learning backfill")
    await server.say("walnut cake", where=channel)
    assert server.learned() == ["budget cuts", "walnut cake"]
    assert await server.knows("walnut", channel)
    assert not await server.knows("budget", channel) and not await server.knows("budget")


async def test_what_is_shared_stays_in_the_status_when_learning_is_off(server):
    staff = await server.channel(hidden=True)
    await server.run("learning on", staff, share=True)
    await server.run("learning off", staff)
    assert f"{staff.mention}: learning is off" in (await server.run("learning status")).content


async def test_sharing_a_channel_that_has_just_been_hidden_posts_a_notice(server):
    channel = await server.channel(learning=True)
    await server.hide(channel)
    await server.run("learning on", channel, share=True)
    assert len(server.bot_posts(channel)) == 2


async def test_an_export_marks_as_shared_only_what_everyone_may_hear(server):
    await server.say("walnut cake")
    await server.say("budget cuts", where=await server.channel(hidden=True, learning=True))
    reply = await server.run("privacy export", by=server.member)
    records = map(json.loads, (await reply.attachments[0].read()).splitlines())
    assert [each["text"] for each in records if each.get("shared")] == ["walnut cake"]


async def test_a_shared_private_thread_is_taken_back_when_its_channel_is_age_restricted(server):
    channel = await server.channel()
    thread = await server.thread(channel, private=True)
    await server.run("learning on", thread, share=True)
    await server.say("walnut cake", where=thread)
    assert await server.knows("walnut")
    await server.restrict_age(channel)
    assert not await server.knows("walnut")


async def test_an_old_choice_to_share_does_not_outlive_a_time_of_being_public(server):
    channel = await server.channel(hidden=True)
    await server.run("learning on", channel, share=True)
    await server.open_up(channel)
    await server.hide(channel)
    await server.say("budget cuts", where=channel)
    assert not await server.knows("budget")
