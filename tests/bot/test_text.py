"""What people type comes back as they typed it, or not at all."""

import pytest

from tests.bot.texts import STORY


@pytest.mark.parametrize(
    "text",
    [
        "what luck :)",
        "still whistlin' past",
        'said "maybe" once',
        "rename my_old_file please",
        "type <END> now",
        "type ___BEGIN__ now",
    ],
)
async def test_marks_and_would_be_markers_are_ordinary_text(server, text):
    await server.say(text)
    assert await server.line() == text


async def test_pairs_balance_where_messages_cross(server):
    await server.say('mum yelled "come inside quickly"', "they come inside (rather **grumpily**)")
    for line in await server.lines(10) + await server.lines(5, seed="inside"):
        assert line.count('"') % 2 == line.count("**") % 2 == 0
        assert line.count("(") == line.count(")")


async def test_a_seed_is_found_in_japanese_and_no_spaces_are_inserted(server):
    await server.say("鳥が歌います。", "魚が泳ぎます。")
    line = await server.line(seed="鳥")
    assert line.startswith("鳥が") and " " not in line


async def test_emoji_stay_whole_whether_live_or_imported(server):
    emoji = ["👨🏿‍🚀", "🇳🇿", "7️⃣", "☀️"]
    text = " ".join(["wow", *emoji])
    await server.say(text)
    await server.upload("copy", [text])
    for source in ("server", "copy"):
        for before, after in zip(["wow", *emoji], emoji, strict=False):
            assert await server.chart(before, source=source) == {after: 1}


async def test_a_custom_emoji_is_one_token_and_never_raw_markup_once_deleted(server):
    emoji = server.guild.create_emoji("TinyDance", animated=True)
    markup = f"<a:TinyDance:{emoji.id}>"
    await server.say(f"finally{markup}!")
    assert await server.line() == f"finally{markup}!"
    assert await server.chart("finally") == {markup: 1}
    assert markup in await server.line(seed=":tinydance:", anywhere=True)
    await server.delete_emoji(emoji)
    assert await server.line() == "finally:TinyDance:!"
    assert await server.chart("finally") == {":TinyDance:": 1}
    assert "<a:" not in await server.answer_to(server.bot_mention)


async def test_the_words_of_a_spoiler_are_never_shown(world, server):
    await server.say("the winner is ||that gardener||")
    assert await server.knows("winner") and not await server.knows("gardener")
    assert b"gardener" not in world.stored_bytes()


async def test_no_link_is_ever_repeated(server):
    await server.say("read https://example.org/post?token=7 later", "join discord.gg/abc123 today")
    await server.say("", attachments=[("cat.png", b"\x89PNG")])
    assert " ".join(server.learned()).split() == ["read", "later", "join", "today"]


async def test_lyrics_are_split_by_line_and_prose_by_sentence(server):
    song = [f"we danced on roof number {number}" for number in range(40)]
    await server.upload("song", song)
    await server.upload("story", [*STORY, ""] + [line.replace("the", "one") for line in STORY])
    assert sorted(server.learned("song")) == sorted(song)
    sentence = "Mr. Reed climbed the hill behind the harbour with a basket of warm bread."
    wrapped = "Nobody in the village had seen the boats come home before dawn."
    assert {sentence, wrapped} <= set(server.learned("story"))


@pytest.mark.parametrize(
    ("lead", "secret"),
    [
        ("ring me on", "415-555-0132"),
        ("my card is", "4111111111111111"),
        ("paste in", "`sk-" + "Qm7Xc2Lp9Vt4Hs8Bn3Kd" * 2 + "`"),
        ("the wifi password is", "Tr0ub4dor"),
    ],
)
async def test_a_secret_is_not_learned_or_suggested(world, server, lead, secret):
    await server.say(f"{lead} {secret}", "we won 21-14 for $4.50")
    await server.upload("notes", [f"{lead} {secret}"])
    assert server.learned() == [lead, "we won 21-14 for $4.50"]
    assert server.learned("notes") == [lead]
    secret = secret.strip("`")
    assert await server.suggestions(secret[:3]) == []
    assert secret.encode() not in world.stored_bytes()
