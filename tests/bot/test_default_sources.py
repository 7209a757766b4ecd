"""Which source speaks when none is named."""

import pytest

OTTERS, HERONS, NEWTS = "Otters hold hands", "Herons stand still", "Newts nap"


async def hide_from_the_manager(server, channel):
    """As far as the bot has heard. A member's own app offers only the channels that it shows."""
    await server.allow(channel, only=True)
    hiding = server.events("CHANNEL_UPDATE")[-1:]
    await server.open_up(channel)
    await server.deliver(hiding)


@pytest.fixture
async def zoo(server):
    """It has no chat yet, and two corpora of one line each."""
    await server.upload("otters", [OTTERS])
    await server.upload("herons", [HERONS])
    return server


async def test_corpora_speak_until_there_is_chat_and_a_seed_picks_its_own(zoo):
    assert set(await zoo.lines(12)) == {OTTERS, HERONS}
    assert set(await zoo.lines(6, seed="herons")) == {HERONS}
    assert await zoo.knows("Otters") and await zoo.knows("Herons")
    assert "from my lyrics" in await zoo.line(source="server")
    await zoo.say(NEWTS)
    assert set(await zoo.lines(4)) == {NEWTS}


async def test_a_channels_default_comes_before_the_servers_and_that_before_the_chat(world, zoo):
    await zoo.say(NEWTS)
    pond = await zoo.channel()
    await zoo.run("corpus default", name="Otters")
    reply = await zoo.run("corpus default", name="herons", channel=pond)
    assert reply.ephemeral and "`herons`" in reply.content and "`otters`" in reply.content
    await world.restart()
    assert await zoo.line() == OTTERS and await zoo.line(source="server") == NEWTS
    for where in (pond, await zoo.thread(pond)):
        assert await zoo.line(where=where) == HERONS
        assert await zoo.answer_to(f"{zoo.bot_mention} hello", where) == HERONS
        assert await zoo.knows("Herons", where) and not await zoo.knows("Otters", where)

    await zoo.run("corpus default", channel=pond, clear=True)
    assert await zoo.line(where=pond) == OTTERS
    await zoo.run("corpus default", clear=True)
    assert await zoo.line(where=pond) == NEWTS
    assert "No default" in (await zoo.run("corpus default")).content


async def test_a_thread_can_have_its_own_and_a_channel_can_go_back_to_the_chat(zoo):
    await zoo.say(NEWTS)
    thread = await zoo.thread()
    await zoo.run("corpus default", name="otters")
    await zoo.run("corpus default", name="server", channel=zoo.general)
    await zoo.run("corpus default", name="herons", channel=thread)
    assert (await zoo.line(), await zoo.line(where=thread)) == (NEWTS, HERONS)


async def test_a_genre_can_be_the_default_of_songs_and_chatter(server):
    await server.say(NEWTS)
    offered = await server.suggestions("sea", command="corpus default", option="name")
    await server.run("corpus default", name=offered[0])
    assert "kraken" in (await server.run("song", seed="kraken")).content.casefold()
    await server.run("chatter chance", percent=100)
    assert "kraken" in (await server.answer_to("kraken sightings")).casefold()


async def test_an_imitation_is_of_the_chat_whatever_the_default(zoo):
    await zoo.say(NEWTS)
    await zoo.run("corpus default", name="otters")
    assert (await zoo.line(user=zoo.member)).endswith(f":\n{NEWTS}")
    assert await zoo.suggestions("new", user=zoo.member) == ["Newts"]


async def test_a_removed_default_is_passed_over_and_shown_to_managers(zoo):
    await zoo.say(NEWTS)
    await zoo.run("corpus default", name="otters")
    first = await zoo.run("babble")
    await zoo.run("corpus remove", name="otters")
    assert await zoo.line() == (await zoo.click(first, "Again")).content == NEWTS
    assert "has been removed" in (await zoo.run("corpus default")).content


async def test_a_default_lets_nothing_be_heard_where_it_may_not_be(server):
    hidden = await server.channel(hidden=True)
    await server.upload_export("secrets", [(1, "zorblat lurks")], hidden.id)
    assert "from my lyrics" in await server.line()
    reply = await server.run("corpus default", name="secrets")
    assert "nothing that the whole server may hear" in reply.content
    assert await server.knows("zorblat", hidden) and not await server.knows("zorblat")
    assert "secrets" not in (await server.run("babble", seed="zorblat")).content


async def test_a_seed_that_another_source_knows_says_which(zoo):
    await zoo.say(NEWTS)
    for command in ("babble", "song", "story"):
        reply = await zoo.run(command, seed="otters")
        assert reply.ephemeral and "but I do in source:otters" in reply.content
    assert "source:server" in (await zoo.run("babble", seed="newts", source="herons")).content


async def test_a_choice_needs_a_real_source_and_a_channel_that_the_manager_sees(zoo):
    hidden = await zoo.channel()
    await zoo.run("corpus default", name="otters", channel=hidden)
    await hide_from_the_manager(zoo, hidden)
    assert "cannot view" in (await zoo.run("corpus default", name="herons", channel=hidden)).content
    assert "no such source" in (await zoo.run("corpus default", name="badgers")).content
    assert "not both" in (await zoo.run("corpus default", name="otters", clear=True)).content
    assert "No default was" in (await zoo.run("corpus default", clear=True)).content
    assert "otters" not in (await zoo.run("corpus default")).content
