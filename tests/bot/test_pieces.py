"""/song and /story, their buttons, and the genres of the lyrics."""

from bot.engine.speaking import lyrics
from bot.engine.speaking.speak import Request
from bot.engine.speaking.writing import Sequel
from bot.model import Wildness
from cogs.shared import again
from tests.bot.texts import chatter
from tests.engine import tales
from tests.engine.helpers import words
from tests.engine.tales import people_in


async def upload_tale(server, text=tales.SHORT_STORY):
    await server.upload("tale", [text], layout="prose")


async def test_a_song_is_one_public_message_and_again_keeps_its_seed(world, new_server):
    first = await new_server.run("song", by=new_server.member, seed="moon")
    assert not first.ephemeral and first.content.startswith("## ")
    assert first.content.count("-# Chorus\n") == 3 and "/learning on" in first.content
    await world.restart()
    second = await new_server.click(first, "Again")
    assert second.id != first.id
    assert "moon" in second.content.split("-# Chorus")[1].split("\n\n")[0].casefold()


async def test_a_genre_is_offered_and_again_stays_in_it(server):
    genre = "lyrics/sea-shanty"
    known = set(words(" ".join(lyrics.lines(genre))))
    for command in ("babble", "song", "story"):
        assert await server.suggestions("sea", command=command, option="source") == [genre]
        assert "kraken" in await server.suggestions("kra", command=command, source=genre)
    assert "kraken" not in await server.suggestions("kra", source="lyrics/country")
    reply = await server.click(await server.run("babble", source=genre, lines=8), "Again")
    assert set(words(reply.content)) <= known


async def test_continue_keeps_the_cast_and_the_source_after_a_restart(world, server):
    await upload_tale(server, tales.saga())
    first = await server.run("story", seed="Tansy")
    await server.flood(chatter(50))
    await world.restart()
    second = await server.click(first, "Continue", by=server.member)
    third = await server.click(second, "Continue")
    assert second.content.startswith("## Part 2\n") and third.content.startswith("## Part 3\n")
    assert "Tansy" in people_in(third.content) <= people_in(first.content)


async def test_continue_leaves_out_who_is_blocked_and_says_when_nobody_is_left(server):
    await upload_tale(server)
    first = await server.run("story", seed="Marlow")
    await server.run("blocklist add", words="Marlow")
    second = await server.click(first, "Continue")
    assert "Quill" in second.content and "Marlow" not in f"{second.content} {second.components}"
    await server.run("blocklist add", words="Quill, Wren")
    assert "no longer know anyone" in (await server.click(first, "Continue")).content
    await server.run("corpus remove", name="tale")
    assert "removed" in (await server.click(first, "Continue")).content


async def test_a_piece_holds_only_what_may_be_heard_there(server):
    hidden = await server.channel(hidden=True, learning=True)
    await server.flood([line.replace("the", "zorblat") for line in chatter(100)], hidden)
    await server.flood(chatter(100))
    for command in ("song", "story"):
        assert "zorblat" in (await server.run(command, hidden, seed="zorblat")).content.casefold()
        assert "zorblat" not in (await server.run(command)).content.casefold()
        refusal = await server.run(command, seed="zorblat")
        assert refusal.ephemeral and "source:" not in refusal.content


async def test_pieces_share_the_cooldown_and_the_mute(world, server):
    await world.restart(cooldown=45)
    await server.lines(5)
    assert "try again in" in (await server.run("song")).content
    await server.run("chatter mute")
    assert "muted" in (await server.run("story", by=server.member)).content


def test_the_buttons_of_the_first_release_are_still_read():
    request = again.unpack("A2w15a6dd5000000ff:old goose", ["server"])
    assert request == Request("old goose", "server", "", 255, 2, Wildness.WILD, True)


def test_a_long_cast_is_cut_to_fit_its_button():
    cast = ["Lady Catherine de Bourgh"] * 5
    custom_id = again.pack(Sequel("tale", cast, 12))
    assert len(custom_id) <= 100 and again.unpack(custom_id, ["tale"]).cast[:3] == cast[:3]
