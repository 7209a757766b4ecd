"""Answering when called, and by chance."""

import pytest

from tests.bot.texts import chatter


async def test_a_mention_gets_a_line_around_the_most_telling_word(server):
    await server.flood([*chatter(60), "our coach fears penguins", "penguins waddle home"])
    assert "penguins" in await server.answer_to(f"{server.bot_mention} are the penguins ok")


async def test_a_reply_to_the_bot_is_answered_and_one_to_a_member_is_not(server):
    said = await server.say("penguins waddle home")
    assert await server.answer_to("tell me more", reply_to=await server.run("babble"))
    assert await server.answer_to("tell me more", reply_to=said) is None


@pytest.mark.parametrize("history", [[], chatter(30)])
async def test_the_answer_is_never_an_echo(server, history):
    await server.flood(history)
    for _ in range(3):
        answer = await server.answer_to(f"{server.bot_mention} badgers dislike polka")
        assert "badgers dislike polka" not in answer.lower()


async def test_what_is_said_to_this_bot_or_to_another_is_not_learned(server):
    await server.say(f"{server.bot_mention} good morning", "Babble, sing", "!rank", ".NET is fine")
    await server.run("learning backfill")
    assert server.learned() == [".NET is fine"]


async def test_it_answers_to_its_name_at_the_start_where_it_is_learning(server):
    await server.say("tea is cold")
    assert await server.answer_to("babble: any tea?") == "tea is cold"
    assert not await server.answer_to("babbles of tea") and not await server.answer_to("ask babble")
    assert not await server.answer_to("babble: any tea?", await server.channel())


async def test_it_answers_as_members_have_replied(server):
    for filler in chatter(6):
        call = await server.say("who has the conch")
        await server.say(filler, by=server.admin)
        await server.say("piggy does", by=server.other, reply_to=call)
    assert await server.answer_to(f"{server.bot_mention} who has the conch?") == "piggy does"


async def test_it_answers_only_where_it_may_speak(world, server):
    await server.deny_bot(server.general, "send_messages")
    before = len(world.sent())
    await server.say(f"{server.bot_mention} hello")
    assert len(world.sent()) == before
    await server.deny_bot(server.general, "read_message_history")
    assert await server.answer_to(f"{server.bot_mention} hello")


async def test_being_called_has_a_cooldown(world, server):
    await world.restart(cooldown=45)
    answers = [await server.answer_to(server.bot_mention) for _ in range(6)]
    assert all(answers[:5]) and answers[5] is None


async def test_it_says_nothing_unprompted_by_default_nor_on_a_timer(world, server):
    await server.flood(chatter(100))
    await server.run("chatter chance", percent=100)
    await world.wait(600)
    assert len(server.bot_posts()) == 1  # the notice


async def test_a_chance_is_per_channel_with_a_cooldown_and_needs_no_learning(world, new_server):
    await new_server.run("chatter chance", percent=100)
    assert await new_server.answer_to("hello", await new_server.channel()) is None
    assert await new_server.answer_to("hello")
    assert await new_server.answer_to("hello again") is None
    await world.wait(61)
    assert await new_server.answer_to("hello once more")
    await new_server.run("chatter chance", percent=0)
    await world.wait(61)
    assert await new_server.answer_to("hello at last") is None
    assert new_server.learned() == []


async def test_a_fraction_of_a_percent_works_and_everyone_forces_no_reply(world, server):
    assert "0.5%" in (await server.run("chatter chance", percent=0.5)).content
    dice = world.bot.get_cog("Conversation").rng
    dice.random = lambda: 0.0051
    assert await server.answer_to("@everyone look", by=server.admin) is None
    dice.random = lambda: 0.0049
    assert await server.answer_to("lucky me")


async def test_it_never_answers_a_bot(server):
    await server.run("chatter chance", percent=100)
    robot = server.join("robot", bot=True)
    assert await server.answer_to(f"{server.bot_mention} beep", by=robot) is None
