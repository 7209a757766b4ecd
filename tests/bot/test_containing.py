"""/learning forget containing:, and the messages that every confirmation shows."""

import discord
import pytest

from bot.engine.finding import surveys
from bot.engine.finding.sight import OWNER
from bot.engine.learning import forget
from bot.store.chosen.consent import Rule
from bot.store.database.connection import writing
from bot.volumes.finding import Phrase
from tests.bot.texts import chatter


@pytest.mark.parametrize("later_messages", [0, 400], ids=["in the tail", "in a volume"])
async def test_it_shows_and_forgets_the_messages_for_good_without_keeping_the_words(
    world, server, later_messages
):
    first = await server.say("the QUOKKA hides")
    await server.say("feed my quokka's twin", by=server.other)
    await server.flood(chatter(later_messages))
    question = await server.run("learning forget", containing="Quokka")
    link = f"channels/{server.id}/{server.general.id}/{first.id}"
    for part in ("Forget 2 messages?", "the QUOKKA hides", link, server.other.mention):
        assert part in question.content
    assert "Forgot 2 messages" in (await server.click(question, "Forget")).content
    await server.run("learning backfill")
    assert len(server.learned()) == later_messages
    assert b"quokka" not in world.stored_bytes().lower()


async def test_it_forgets_only_what_it_showed(server):
    await server.say("a quokka")
    question = await server.run("learning forget", containing="quokka")
    await server.say("a later quokka")
    await server.click(question, "Forget")
    assert server.learned() == ["a later quokka"]


async def test_it_goes_with_the_other_options_and_reaches_corpora(server):
    await server.say("my quokka", "my wombat")
    await server.say("her quokka", by=server.other)
    await server.upload("tales", ["The Last Quokka", "Ten Lost Socks"])
    await server.forget(containing="quokka", member=server.member)
    assert server.learned() == ["my wombat", "her quokka"]
    question = await server.run("learning forget", containing="quokka")
    assert "from a file in `tales`: “The Last Quokka”" in question.content
    await server.click(question, "Forget")
    assert server.learned() + server.learned("tales") == ["my wombat", "Ten Lost Socks"]


async def test_a_message_known_only_by_its_time_goes_alone_and_stays_out_of_a_backfill(server):
    (said,) = await server.flood(["a quokka"], heard=False)
    rows = [
        f"{author.id},someone,{discord.utils.snowflake_time(said):%Y-%m-%dT%H:%M:%S}+00:00,{text},,"
        for author, text in ((server.member, "a quokka"), (server.other, "a wombat"))
    ]
    header = "AuthorID,Author,Date,Content,Attachments,Reactions"
    await server.upload("old", [header, *rows], f"Home - general [{server.general.id}].csv")
    await server.forget(containing="quokka")
    await server.run("learning backfill")
    assert server.learned() + server.learned("old") == ["a wombat"]


@pytest.mark.parametrize("words", ["?!", "x " * 200, "absent"])
async def test_without_anything_to_find_there_is_no_question(server, words):
    await server.say("really?!")
    reply = await server.run("learning forget", containing=words, member=server.member)
    assert not reply.components and "went wrong" not in reply.content


async def test_a_long_message_is_shown_where_it_has_the_words(server):
    await server.say("la " * 300 + "quokka " + "*la* " * 200)
    assert "quokka" in (await server.run("learning forget", containing="quokka")).content


@pytest.mark.parametrize("how", ["hidden", "no history", "private thread", "obfuscated"])
async def test_neither_a_preview_nor_a_count_tells_of_what_the_asker_cannot_read(server, how):
    place = await (server.thread(private=True) if how == "private thread" else server.channel())
    await server.run("learning on", place)
    await server.say("budget cuts", where=place)
    if how == "obfuscated":
        await server.obfuscate(place)
    elif how != "private thread":
        await server.hide(place, "view_channel" if how == "hidden" else "read_message_history")
    helper = await server.join_by_override()
    present, absent = [
        await server.run("learning forget", by=helper, containing=word)
        for word in ("budget", "xyz")
    ]
    assert present.content == absent.content
    question = await server.run("learning forget", by=helper, member=server.member)
    assert "Forget 1 message?" in question.content and "budget" not in question.content
    chiefs = await server.run(
        "learning forget", by=server.join_as_administrator(), containing="cuts"
    )
    assert "Forget 1 message?" in chiefs.content
    assert ("budget" in chiefs.content) == (how != "obfuscated")  # it may be age-restricted


async def test_a_private_thread_is_searched_from_inside_or_with_manage_threads(server):
    await server.run("learning on", thread := await server.thread(private=True))
    await server.say("budget cuts", where=thread)
    assert "budget" in (await server.run("learning forget", containing="cuts")).content
    helper = await server.join_by_override()
    await server.add_to_thread(thread, helper)
    assert (
        "budget" in (await server.run("learning forget", thread, helper, containing="cuts")).content
    )


async def test_shared_words_can_be_forgotten_but_not_read_or_put_down_to_a_member(server):
    await server.run("learning on", staff := await server.channel(hidden=True), share=True)
    await server.say("budget cuts", where=staff)
    outsider = server.join_as_outsider()
    for narrowing in ({"member": server.member}, {"since": "1h"}):
        reply = await server.run("learning forget", by=outsider, containing="cuts", **narrowing)
        assert not reply.components
    question = await server.run("learning forget", by=outsider, containing="cuts")
    assert "budget" not in question.content and server.member.mention not in question.content
    await server.click(question, "Forget", outsider)
    assert server.learned() == []


async def test_age_restricted_text_is_shown_only_in_its_channel(server):
    adults = await server.channel(age_restricted=True, learning=True)
    await server.say("whisky tasting", where=adults)
    outside = await server.run("learning forget", containing="whisky")
    assert "Forget 1 message?" in outside.content and "tasting" not in outside.content
    assert "tasting" in (await server.run("learning forget", adults, containing="whisky")).content


async def test_every_confirmation_shows_a_few_messages_and_their_authors(server):
    await server.flood(texts := chatter(10))
    for options in ({"member": server.member}, {"since": "1h"}, {"everything": True}):
        question = (await server.run("learning forget", **options)).content
        assert texts[-1] in question and question.count(server.member.mention) == 3
        assert "7 more" in question


async def test_an_unshared_export_of_an_unknown_channel_is_not_searched(server):
    await server.upload_export("old", [(server.general.id, "budget cuts")], 1 << 50)
    assert server.learned("old") == ["budget cuts"]
    assert not (await server.run("learning forget", containing="cuts")).components


async def test_a_forgotten_message_is_not_shown_while_it_waits_to_be_wiped(world, server):
    said, *_ = await server.flood(["a quokka", *chatter(400)])
    await world.bot.close()
    with world.session() as session:
        with writing(session.db):  # as a call would, but without the wipe that follows
            forget.forget_messages(session.store(server.id), [said])
        found = session.call(surveys.survey, server.id, OWNER, Rule(), Phrase.of("quokka"))
    assert (found.messages, found.samples) == (0, [])
