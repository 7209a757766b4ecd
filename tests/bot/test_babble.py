"""/babble: its options, its seeds and its Again button."""

import re

import pytest

from bot.engine.speaking import lyrics
from tests.bot.texts import STORY, chatter


def words(text):
    return re.findall(r"[\w']+", text.lower())


async def test_an_untaught_server_gets_lyrics_and_a_hint(new_server):
    line, hint = (await new_server.line()).splitlines()
    assert set(words(line)) <= set(words(" ".join(lyrics.lines()).replace("’", "'")))
    assert "/learning on" in hint


async def test_the_very_next_babble_uses_a_new_channels_three_messages(server):
    said = ["otters hold hands", "herons stand still", "newts nap"]
    await server.say(*said)
    assert set(await server.lines(5)) <= set(said)


async def test_it_answers_from_messages_of_one_to_three_words(server):
    await server.flood(" ".join(text.split()[3 : 4 + n % 3]) for n, text in enumerate(chatter(900)))
    assert all(words(line) for line in await server.lines(5))


async def test_the_lyrics_source_leaves_the_servers_words_out(server):
    await server.say("zorblat zorblat zorblat")
    for line in await server.lines(3, source="Lyrics"):
        assert "zorblat" not in line and "\n" not in line


async def test_an_unknown_source_is_refused_with_the_choices(server):
    reply = await server.run("babble", source="sonnets")
    assert reply.ephemeral and "server, lyrics" in reply.content


@pytest.mark.parametrize("seed", ["blaine", "BLAINE"])
async def test_a_seed_is_found_in_any_case_and_printed_as_learned(server, seed):
    await server.say("Blaine collects whistles")
    assert await server.line(seed=seed) == "Blaine collects whistles"


async def test_a_seed_from_the_middle_of_a_message_starts_the_line(server):
    await server.say("they met Blaine near school")
    assert await server.line(seed="Blaine") == "Blaine near school"


async def test_a_seed_that_only_ends_a_message_is_grown_backward(server):
    await server.flood([*chatter(500), "nobody ordered a kazoo"])
    for line in await server.lines(3, seed="kazoo"):
        assert line.endswith("a kazoo")


async def test_a_seed_of_several_words_starts_the_line(server):
    await server.flood(chatter(100))
    for line in await server.lines(3, seed="That Goose painted"):
        assert line.startswith("that goose painted ")


async def test_a_seed_of_words_never_seen_together_uses_a_part_and_says_so(server):
    await server.say("purple socks fade", "piano lessons drag")
    line, note = (await server.line(seed="purple piano")).splitlines()
    assert line == "purple socks fade" and "I used a part" in note


async def test_a_long_seed_names_the_word_that_is_unknown(server):
    await server.say("the ferry leaves at noon")
    reply = await server.run("babble", seed="the ferry leaves at noon sharp")
    assert reply.ephemeral and "“sharp”" in reply.content


async def test_an_unknown_seed_gets_the_nearest_words_in_private(server):
    await server.say("pancakes need patience")
    reply = await server.run("babble", seed="pancaeks")
    assert reply.ephemeral and "Nearest known words: pancakes" in reply.content
    assert not any("pancaeks" in message.content for message in server.general.history())


async def test_a_straight_apostrophe_finds_a_curly_one(server):
    await server.say("geese mustn’t drive")
    assert await server.line(seed="mustn't") == "mustn’t drive"


async def test_every_retry_keeps_the_seed(server):
    await server.flood([*chatter(100), "walrus spit flies", "walrus spit stains", "walrus naps"])
    await server.run("blocklist add", words="walrus spit")
    for line in await server.lines(8, seed="walrus"):
        assert line.startswith("walrus") and "spit" not in line


async def test_a_unique_long_message_is_never_repeated_whole(server):
    unique = (
        "yesterday an accordion salesman from Ghent sold my cousin eleven broken umbrellas "
        "then vanished under the bridge without paying anyone"
    )
    await server.flood([*chatter(500), unique])
    for line in await server.lines(8, seed="accordion", anywhere=True):
        assert "accordion" in line and unique not in line


async def test_seeds_autocomplete_by_use_after_the_words_already_typed(server):
    await server.say("big Parade", "big Parade", "big parsnip")
    assert await server.suggestions("big PAR") == ["big Parade", "big parsnip"]
    assert "love" in await server.suggestions("lov", source="lyrics")


async def test_autocomplete_stays_within_discords_limits(server):
    await server.flood(f"word{number} {'w' * 120}" for number in range(60))
    for typed in ("", "w"):
        found = await server.suggestions(typed)
        assert 0 < len(found) <= 25 and all(0 < len(text) <= 100 for text in found)


async def test_anywhere_grows_the_line_both_ways(server):
    await server.say("they met Blaine today", "so we met Blaine near school")
    lines = set(await server.lines(20, seed="blaine", anywhere=True))
    assert lines == {"they met Blaine near school", "so we met Blaine today"}


@pytest.mark.parametrize("wildness", ["tame", "normal", "wild"])
async def test_every_wildness_follows_learned_pairs_of_words(server, wildness):
    await server.flood(chatter(100))
    learned = " ".join(chatter(100))
    for line in await server.lines(3, wildness=wildness):
        said = line.split()
        assert said and all(" ".join(said[at : at + 2]) in learned for at in range(len(said)))


async def test_an_imitation_uses_only_that_members_words_and_is_labelled(server):
    await server.say("i adore turnips")
    await server.say("i adore fireworks", by=server.other)
    for reply in await server.lines(5, user=server.other):
        label, line = reply.splitlines()
        assert f"imitation of {server.other.mention}" in label and line == "i adore fireworks"


async def test_a_member_who_taught_nothing_cannot_be_imitated(server):
    await server.say("i adore turnips")
    reply = await server.run("babble", user=server.other)
    assert reply.ephemeral and "nothing from that member" in reply.content


async def test_several_lines_make_a_verse_from_lyrics_and_a_paragraph_from_prose(server):
    await server.upload("story", STORY, layout="prose")
    assert len(set((await server.line(source="lyrics", lines=8)).splitlines())) == 8
    paragraph = await server.line(source="story", lines=3)
    assert "\n" not in paragraph and paragraph[0].isupper()


async def test_a_mix_gives_a_small_and_a_large_source_half_the_say_inside_one_line(server):
    def lines(letter, size):
        return [
            f"{letter}{n % 7} and {letter}{n % 11} the {letter}{n % 13} of {letter}{n} in {letter}1"
            for n in range(size)
        ]

    await server.upload("small", lines("s", 30))
    await server.upload("large", lines("g", 10_000))
    mixed = [line.lower() for line in await server.lines(25, source="large", mix="small")]
    said = ["".join(re.findall(r"\b([sg])\d", line)) for line in mixed]
    assert 0.3 < "".join(said).count("s") / len("".join(said)) < 0.7
    assert sum(set(line) == {"s", "g"} for line in said) >= 18


async def test_the_options_combine(server):
    await server.flood(chatter(60))
    await server.say("the baker hoards zucchini", by=server.other)
    reply = await server.line(
        seed="goose", mix="lyrics", user=server.member, lines=3, wildness="tame", anywhere=True
    )
    label, *lines = reply.splitlines()
    assert "imitation" in label and len(lines) == 3
    assert "goose" in lines[0].lower() and "zucchini" not in reply


async def test_again_keeps_the_options_after_a_restart(world, server):
    await server.upload("old tales", chatter(100))
    first = await server.run("babble", source="old tales", seed="goose", lines=2)
    await world.restart()
    again = await server.click(first, "Again", by=server.member)
    assert not again.ephemeral and again.id != first.id
    assert again.content.lower().startswith("goose ") and len(again.content.splitlines()) == 2
    assert again.components == first.components


async def test_again_works_with_the_longest_seed(server):
    seed = " ".join(["abcdefghijklmnopqrstuvwx"] * 4)
    await server.say(seed)
    first = await server.run("babble", seed=seed, user=server.member)
    assert seed[:24] in (await server.click(first, "Again")).content


async def test_again_says_when_its_corpus_is_gone(server):
    await server.upload("tales", chatter(20))
    first = await server.run("babble", source="tales")
    await server.run("corpus remove", name="tales")
    reply = await server.click(first, "Again")
    assert reply.ephemeral and "removed" in reply.content


async def test_babble_and_again_share_a_cooldown_for_each_member(world, server):
    await world.restart(cooldown=45)
    await server.lines(4)
    fifth = await server.run("babble")
    for refused in (await server.run("babble"), await server.click(fifth, "Again")):
        assert refused.ephemeral and "try again in" in refused.content
    assert not (await server.click(fifth, "Again", by=server.member)).ephemeral
    await world.wait(46)
    assert not (await server.click(fifth, "Again")).ephemeral
