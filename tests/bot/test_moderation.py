"""/blocklist and /chatter mute."""


async def test_a_blocked_phrase_cannot_be_formed_and_only_whole_words_match(server):
    await server.say("one smelly cheese", "that smelly sock", "the concert rocked")
    await server.run("blocklist add", words="One Smelly Sock, con")
    for wildness in ("normal", "wild"):
        for line in await server.lines(6, seed="one", wildness=wildness):
            assert line.startswith("one") and "sock" not in line
    assert await server.knows("concert")


async def test_a_block_acts_at_once_everywhere_and_unblocking_brings_the_word_back(server):
    await server.say("darn weather", "fine weather", "oh darn", "oh well")
    await server.upload("tales", ["darn dragons", "sleepy dragons"])
    await server.run("blocklist add", words="DARN, love")
    assert not await server.knows("darn")
    assert not await server.knows("darn", source="tales")
    assert not await server.knows("love", source="lyrics")
    assert await server.chart("oh") == {"well": 1}
    assert not any("darn" in line.lower() for line in await server.lines(5, mix="tales"))
    assert "darn" not in await server.answer_to(f"{server.bot_mention} darn")
    await server.run("blocklist remove", words="darn")
    assert await server.knows("darn")


async def test_the_list_is_private_and_belongs_to_one_server(world, server):
    await server.run("blocklist add", words="darn, oh heck")
    reply = await server.run("blocklist list")
    assert reply.ephemeral and reply.content == "Blocked: darn, oh heck"
    assert (await (await world.server()).run("blocklist list")).content == "Nothing is blocked."


async def test_a_long_list_comes_as_a_file(server):
    await server.run("blocklist add", words=", ".join(f"word{number}" for number in range(400)))
    (file,) = (await server.run("blocklist list")).attachments
    assert len((await file.read()).splitlines()) == 400


async def test_an_entry_without_a_word_is_refused(server):
    for words in ("darn, ?!", ","):
        assert "needs a word" in (await server.run("blocklist add", words=words)).content
    assert (await server.run("blocklist list")).content == "Nothing is blocked."


async def test_it_says_so_when_everything_is_blocked(server):
    await server.say("darn")
    await server.run("blocklist add", words="darn")
    reply = await server.run("babble")
    assert reply.ephemeral and "blocklist" in reply.content


async def test_a_mute_silences_everything_public_survives_a_restart_and_ends(world, server):
    await server.run("chatter chance", percent=100)
    earlier = await server.run("babble")
    await server.run("chatter mute", minutes=5)
    await world.restart()
    for reply in (
        await server.run("babble"),
        await server.click(earlier, "Again"),
        await server.run("chain next", words="love", source="lyrics"),
        await server.run("chain stats"),
    ):
        assert reply.ephemeral and "muted me for another 5 minutes" in reply.content
    assert await server.answer_to(f"{server.bot_mention} hello") is None
    assert await server.answer_to("anyone home") is None
    await world.wait(5 * 60)
    assert await server.line() in ("hello", "anyone home")


async def test_a_mute_is_for_one_server_and_can_be_lifted(world, server):
    await server.run("chatter mute")
    assert not (await (await world.server()).run("babble")).ephemeral
    await server.run("chatter mute", minutes=0)
    assert not (await server.run("babble")).ephemeral


async def test_a_blocked_word_is_blocked_however_it_is_spelled(server):
    spellings = [
        "frobniks",
        "fr0bnik",
        "frobnikkk",
        "fröbnik",
        "frob-nik",
        "fr\u043ebnik",
        "zorbly",
    ]
    await server.flood([*(f"what a {each}" for each in spellings), "what a class"])
    assert len(await server.chart("what a")) == len(spellings) + 1
    await server.run("blocklist add", words="frobnik, zorb*, ass")
    assert await server.chart("what a") == {"class": 1}
    assert set(await server.lines(5, seed="what", wildness="wild")) == {"what a class"}
    assert await server.suggestions("what a fr") == []
