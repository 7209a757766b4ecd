"""/learning on, off and status, and what teaches the bot."""

import pytest
from simcord.backend.errors import SetupError
from simcord.enums import MessageType

MANAGER_COMMANDS = ["setup", "learning on", "corpus list", "blocklist list", "chatter mute"]


async def test_nothing_is_learned_until_an_admin_turns_it_on(new_server):
    await new_server.say("too early")
    await new_server.run("learning on")
    await new_server.say("right on time")
    assert new_server.learned() == ["right on time"]


async def test_turning_on_posts_one_notice_and_replies_in_private(new_server):
    reply = await new_server.run("learning on")
    await new_server.run("learning on")
    (notice,) = new_server.bot_posts()
    assert "/privacy optout" in notice
    assert reply.ephemeral and "shared with the whole server" in reply.content


async def test_the_admin_is_told_when_the_notice_cannot_be_posted(new_server):
    await new_server.deny_bot(new_server.general, "send_messages")
    assert "could not post a notice" in (await new_server.run("learning on")).content


async def test_a_bug_in_handling_a_message_is_logged_and_does_not_stop_learning(
    world, server, errors
):
    world.bot.message_hooks.insert(0, lambda message: 1 / 0)
    await server.say("heard all the same")
    assert server.learned() == ["heard all the same"]
    assert errors.pop().exc_info[0] is ZeroDivisionError


async def test_learning_is_per_channel(server):
    await server.say("not for the bot", where=await server.channel())
    assert server.learned() == []


async def test_turning_off_keeps_what_was_learned_and_learns_no_more(server):
    await server.say("before the switch")
    assert "Learning is off" in (await server.run("learning off")).content
    await server.say("after the switch")
    assert server.learned() == ["before the switch"]
    assert "was not learning" in (await server.run("learning off")).content


async def test_learning_stays_on_after_a_restart(world, server):
    await world.restart()
    await server.say("still listening")
    assert server.learned() == ["still listening"]


async def test_members_are_not_offered_the_managers_commands(new_server):
    for command in MANAGER_COMMANDS:
        with pytest.raises(SetupError):
            await new_server.run(command, by=new_server.member)


async def test_no_command_is_offered_in_direct_messages(new_server):
    assert new_server.member.user.available_commands() == ()


async def test_status_lists_the_channels_and_names_a_missing_permission(server):
    staff = await server.channel(hidden=True, learning=True)
    closed = await server.channel(learning=True)
    await server.deny_bot(closed, "view_channel")
    assert (await server.run("learning status")).content.splitlines()[1:4] == [
        f"{server.general.mention}: learning, spoken anywhere in this server",
        f"{staff.mention}: learning, spoken there, and in channels that only the same "
        "people can view",
        f"{closed.mention}: not learning: I lack View Channel there",
    ]


async def test_status_names_the_missing_intent(world, server):
    await world.restart(read_messages=False)
    await server.say(f"{server.bot_mention} mentions still have their text")
    assert "Message Content intent" in (await server.run("learning status")).content
    assert server.learned() == []


async def test_status_says_when_learning_is_off_everywhere(new_server):
    assert "off everywhere" in (await new_server.run("learning status")).content


async def test_bots_webhooks_system_messages_and_forwards_teach_nothing(server):
    elsewhere = await server.say("forwarded gossip", where=await server.channel())
    await server.say("beep boop", by=server.join("robot", bot=True))
    await server.guild.create_webhook(server.general).send("build passed")
    server.guild.create_system_message(
        server.general, MessageType.CHANNEL_NAME_CHANGE, author=server.member
    )
    await server.member.forward(elsewhere, server.general)
    await server.member.send_dm("just between us")
    await server.run("babble")
    assert server.learned() == []


async def test_a_reply_teaches_its_own_words(server):
    await server.say("soup again", reply_to=await server.say("what is for lunch"))
    assert server.learned() == ["what is for lunch", "soup again"]


async def test_public_threads_and_forum_posts_inherit_and_private_threads_do_not(server):
    forum = server.guild.create_forum_channel("ideas")
    await server.run("learning on", channel=forum)
    archived = await server.thread()
    await server.say("in a public thread", where=await server.thread())
    await server.say("in a thread since archived", where=archived)
    await server.say("in a forum post", where=await server.thread(forum))
    await server.say("in a private thread", where=await server.thread(private=True))
    await server.archive(archived)
    assert server.learned() == [
        "in a public thread",
        "in a thread since archived",
        "in a forum post",
    ]


async def test_turning_on_in_a_public_thread_turns_on_its_channel(new_server):
    reply = await new_server.run("learning on", await new_server.thread())
    assert f"Learning is on in {new_server.general.mention}" in reply.content


async def test_a_private_thread_without_the_bot_says_how_to_add_it(world, new_server):
    async with world.offline():
        thread = await new_server.thread(private=True)
        await new_server.archive(thread)  # so that the bot is not told of it
    assert "Mention me" in (await new_server.run("learning on", thread)).content
