"""Where did this come from?"""

import re

import pytest

from tests.bot.server import labels
from tests.bot.texts import STORY, chatter
from tests.engine.helpers import small_talk

MENU = "Where did this come from?"
HALVES = "my aunt keeps bees behind the old mill", "we buried it behind the new school today"
BOTH = "my aunt keeps bees behind the new school today"


def linked(text):
    return {int(each) for each in re.findall(r"discord.com/channels/\d+/\d+/(\d+)", text)}


async def test_it_links_the_messages_and_forgets_them_with_the_reply(world, server):
    await server.say("keeps bees behind bars", "the new school is big")
    ids = await server.flood(HALVES)
    line = await server.bot_says(BOTH)
    await server.say(f"ha, it said {BOTH}")
    await world.restart()
    question = await server.use_menu(MENU, line, server.admin)
    assert question.ephemeral and linked(question.content) == {*ids}
    assert HALVES[0] in question.content and server.member.mention in question.content
    reply = await server.click(question, "Forget and delete the reply")
    assert reply.content == "Forgot 2 messages. Deleted the reply."
    await server.run("learning backfill")
    assert len(server.learned()) == 3 and line.id not in server.message_ids()


@pytest.mark.parametrize(
    ("label", "learned", "stays"),
    [("Forget", 0, True), ("Delete the reply", 2, False), ("Cancel", 2, True)],
)
async def test_each_button_does_only_its_own_part(server, label, learned, stays):
    await server.say(*HALVES)
    line = await server.bot_says(BOTH)
    await server.click(await server.use_menu(MENU, line, server.admin), label)
    assert len(server.learned()) == learned and (line.id in server.message_ids()) == stays


async def test_forget_this_message_on_a_reply_leads_there(server):
    await server.say(*HALVES)
    line = await server.run("babble")
    assert linked((await server.use_menu("Forget this message", line, server.admin)).content)
    members = await server.use_menu("Forget this message", line, server.member)
    assert MENU in members.content and not members.components


async def test_it_takes_manage_messages_also_when_a_button_is_pressed(server):
    await server.say(*HALVES)
    line = await server.run("babble")
    refusal = await server.use_menu(MENU, line, await server.join_by_override())
    assert "Manage Messages" in refusal.content
    question = await server.use_menu(MENU, line, server.admin)
    await server.demote(server.admin)
    assert "Manage Messages" in (await server.click(question, "Forget")).content
    assert len(server.learned()) == 2


async def test_other_messages_are_not_traced(server):
    said = await server.say("I am now learning from messages", "After the messages")
    (notice,) = [each for each in server.general.history() if each.content in server.bot_posts()]
    for message in (said, notice, await server.run("chain next", words="the")):
        assert not (await server.use_menu(MENU, message, server.admin)).components


async def test_copies_go_together_but_everyones_words_stay(server):
    await server.flood([*chatter(40), *["buy cheap quokkas"] * 30])
    line = await server.bot_says("buy cheap quokkas under the bridge")
    question = await server.use_menu(MENU, line, server.admin)
    assert "“under the bridge” is in many messages" in question.content
    await server.click(question, "Forget")
    assert server.learned() == chatter(40)


async def test_lyrics_and_files_are_named_as_such(server):
    await server.say("Chorus", "the moon")
    song = await server.use_menu(MENU, await server.run("song", source="lyrics"), server.admin)
    assert "All of it is from my built-in song lyrics" in song.content
    assert "Forget" not in labels(song)
    await server.upload("tales", STORY)
    story = await server.use_menu(MENU, await server.run("story", source="tales"), server.admin)
    assert "from a file in `tales`" in story.content and "lyrics" not in story.content


async def test_a_song_from_the_chat_has_all_its_links_on_pages(server):
    ids = await server.flood(small_talk(200))
    question = await server.use_menu(MENU, await server.run("song"), server.admin)
    pages = await server.pages(question)
    links = linked("".join(pages))
    await server.click(question, "Forget")
    assert pages[1:] and len(server.learned()) == len({*ids} - links) < 200


async def test_what_may_not_be_heard_there_is_not_searched(server):
    staff = await server.channel(hidden=True, learning=True)
    await server.say(BOTH, where=staff)
    question = await server.use_menu(MENU, await server.bot_says("aunt keeps bees"), server.admin)
    assert not linked(question.content) and "Forget" not in labels(question)


async def test_a_shared_message_is_forgotten_but_not_shown_to_an_outsider(server):
    await server.run("learning on", staff := await server.channel(hidden=True), share=True)
    await server.say(HALVES[0], where=staff)
    outsider = server.join_as_outsider()
    question = await server.use_menu(MENU, await server.bot_says("aunt keeps bees"), outsider)
    assert "may not show you" in question.content and "mill" not in question.content
    assert not linked(question.content) and server.member.mention not in question.content
    await server.click(question, "Forget", outsider)
    assert server.learned() == []


@pytest.mark.parametrize("word", ["shed", "bees"], ids=["as long a piece", "a longer piece"])
async def test_a_source_that_shares_a_few_words_by_chance_loses_nothing(server, word):
    await server.upload("tales", tales := [f"Our {word} behind the new school today"])
    await server.say(f"every summer {HALVES[0]}", HALVES[1])
    line = await server.bot_says(f"every summer {BOTH}")
    await server.click(await server.use_menu(MENU, line, server.admin), "Forget")
    assert server.learned() == [] and server.learned("tales") == tales


async def test_a_mix_is_traced_to_both_sources(server):
    await server.say(HALVES[0])
    await server.upload("tales", [HALVES[1], "Ten Lost Socks"])
    question = await server.use_menu(MENU, await server.bot_says(BOTH), server.admin)
    await server.click(question, "Forget")
    assert server.learned() + server.learned("tales") == ["Ten Lost Socks"]


async def test_a_member_who_quoted_a_few_words_of_the_lyrics_is_not_blamed_for_a_verse(server):
    verse = await server.run("babble", source="lyrics", lines=4)
    await server.say(min(verse.content.splitlines(), key=len))
    question = await server.use_menu(MENU, await server.bot_says(verse.content), server.admin)
    assert "All of it is from my built-in song lyrics" in question.content
