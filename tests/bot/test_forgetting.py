"""/learning forget, and how completely the bot forgets."""

import pytest

from bot.engine.learning import forget
from bot.store.chosen.consent import Rule
from bot.store.database.connection import writing
from tests.bot.texts import chatter


async def test_forgetting_a_member_asks_first_and_says_how_many(server):
    await server.say("first post", "second post")
    await server.say("a bystander", by=server.other)
    question = await server.run("learning forget", member=server.member)
    assert question.ephemeral and "Forget 2 messages?" in question.content
    assert len(server.learned()) == 3
    assert (await server.click(question, "Forget")).content == "Forgot 2 messages."
    await server.run("learning backfill")
    assert server.learned() == ["a bystander"]


async def test_what_a_member_says_while_the_question_is_open_stays_forgotten_too(server):
    question = await server.run("learning forget", member=server.member)
    await server.say("one last insult")
    await server.click(question, "Forget")
    await server.run("learning backfill")
    assert server.learned() == []


async def test_a_cancelled_or_unanswered_question_forgets_nothing(world, server):
    await server.say("still here")
    cancelled = await server.run("learning forget", everything=True)
    await server.click(cancelled, "Cancel")
    unanswered = await server.run("learning forget", everything=True)
    await world.wait(121)
    assert cancelled.content == unanswered.content == "Nothing was forgotten."
    assert server.learned() == ["still here"]


async def test_forgetting_a_channel_takes_its_threads_and_goes_on_learning(server):
    channel = await server.channel(learning=True)
    await server.say("in the channel", where=channel)
    await server.say("in its thread", where=await server.thread(channel))
    await server.say("somewhere else")
    await server.forget(channel=channel)
    await server.say("said later", where=channel)
    await server.run("learning backfill")
    assert server.learned() == ["somewhere else", "said later"]


async def test_forgetting_a_period_leaves_what_came_before_and_after(world, server):
    for text in ("before the raid", "during the raid", "after the raid"):
        async with world.offline(3600):
            await server.say(text)
    await server.upload("tales", ["of no age"])
    assert (await server.forget(since="150m", until="90m")).content == "Forgot 1 message."
    await server.run("learning backfill")
    assert server.learned() == ["before the raid", "after the raid"]
    assert server.learned("tales") == ["of no age"]


@pytest.mark.parametrize(
    "options",
    [{}, {"since": "soonish"}, {"since": "1h", "until": "2h"}, {"since": "1h", "everything": True}],
)
async def test_an_unclear_request_is_refused_without_a_question(server, options):
    reply = await server.run("learning forget", **options)
    assert reply.ephemeral and not reply.components and "went wrong" not in reply.content


async def test_forgetting_everything_starts_afresh_but_keeps_opt_outs(world, server):
    await server.say("a fresh start")
    await server.say("leave me out", by=server.other)
    await server.run("privacy optout", by=server.other)
    await server.upload("tales", ["gone too"])
    await server.forget(member=server.member)
    await server.forget(everything=True)
    await world.restart()
    assert server.learned() == [] and "none yet" in (await server.run("corpus list")).content
    await server.run("learning backfill")
    assert server.learned() == ["a fresh start"]


async def test_a_members_own_choices_outlast_forgetting_everything(server):
    await server.use_menu("Forget this message", await server.say("a regret"), server.member)
    await server.say("so far", by=server.admin)
    await server.run("privacy forget")
    await server.run("privacy optout", by=server.other)
    await server.say("while opted out", by=server.other)
    await server.run("privacy optin", by=server.other)
    await server.say("welcome", by=server.other)
    await server.forget(everything=True)
    await server.run("learning backfill")
    assert server.learned() == ["welcome"]


async def test_what_was_said_while_learning_was_off_is_never_learned(world, server):
    edited = await server.say("before")
    await server.run("learning off")
    await server.say("a sensitive talk")
    await server.say("in a thread too", where=await server.thread())
    async with world.offline():
        await server.member.edit(edited, "reworded meanwhile")
    await server.run("learning on")
    await server.say("after")
    await server.forget(everything=True)
    await server.run("learning backfill")
    assert server.learned() == ["after"]


async def test_an_opt_out_holds_in_its_own_server_only(world, server):
    second = await world.server()
    await second.run("learning on")
    await server.run("privacy optout", by=server.member)
    await second.say("walnut cake", by=second.guild.add_member(server.member.user))
    assert second.learned() == ["walnut cake"]


async def test_a_forgotten_thread_is_not_learned_again(server):
    thread = await server.thread()
    await server.say("in the thread", where=thread)
    await server.forget(channel=thread)
    await server.run("learning backfill")
    assert server.learned() == []


WAYS = {
    "optout": lambda server, message: server.run("privacy optout", by=server.other),
    "moderator": lambda server, message: server.forget(member=server.other),
    "everything": lambda server, message: server.forget(everything=True),
    "menu": lambda server, message: server.use_menu("Forget this message", message, server.other),
    "delete": lambda server, message: server.other.delete(message),
    "edit": lambda server, message: server.other.edit(message, "the baker"),
}


@pytest.mark.parametrize("later_messages", [0, 400], ids=["in the tail", "in a volume"])
@pytest.mark.parametrize("way", WAYS)
async def test_a_forgotten_word_is_gone_from_autocomplete_and_from_the_files(
    world, server, way, later_messages
):
    await server.flood(chatter(100))
    message = await server.say("the baker hides quokkas", by=server.other)
    await server.flood(chatter(later_messages))
    assert await server.knows("quokkas") and b"quokkas" in world.stored_bytes()
    await WAYS[way](server, message)
    assert not await server.knows("quokkas")
    if later_messages and way in ("delete", "edit"):
        await world.wait_hours(1)
    assert b"quokkas" not in world.stored_bytes()


async def test_a_large_forgetting_finishes_after_a_kill(world, server):
    await server.flood(chatter(500))
    await server.say("a bystander", by=server.other)
    async with world.offline():
        with world.session() as session, writing(session.db):  # only the first transaction
            forget.forget(session.store(server.id), Rule(server.member.id))
        assert b"trumpets" in world.stored_bytes()
    assert server.learned() == ["a bystander"]
    assert b"trumpets" not in world.stored_bytes()
