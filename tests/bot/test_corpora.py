"""/corpus: adding, extending and removing a server's named collections."""

import pytest

from bot.engine import corpora

TITLES = ["Ten Tiny Boats", "Ten Angry Geese"]


async def test_an_upload_makes_a_corpus_of_that_server_alone(world, server):
    reply = await server.upload("Videos", TITLES)
    assert reply.ephemeral and "2 learned" in reply.content
    assert await server.line(source="videos") in TITLES
    assert "`videos`: 2 lines" in (await server.run("corpus list")).content
    for option in ("source", "mix"):
        assert await server.suggestions("VID", option=option) == ["videos"]
    assert server.learned() == []
    assert await (await world.server()).suggestions("", option="source") == ["server", "lyrics"]


async def test_another_file_extends_a_corpus_and_the_same_file_adds_nothing(server):
    await server.upload("videos", TITLES)
    await server.upload("videos", ["Ten Lost Socks"])
    assert "2 already learned" in (await server.upload("videos", TITLES)).content
    assert await server.chart("ten", source="videos") == {"Tiny": 1, "Angry": 1, "Lost": 1}


async def test_a_dry_run_reports_and_learns_nothing(server):
    reply = await server.upload("videos", TITLES, dry_run=True)
    assert "2 learned" in reply.content and "dry run" in reply.content
    assert "none yet" in (await server.run("corpus list")).content


async def test_undo_takes_back_one_file_and_offers_the_numbers(world, server):
    await server.upload("videos", TITLES)
    reply = await server.upload("videos", ["Ten Lost Socks"], "socks.txt")
    (number,) = await server.suggestions("sock", command="corpus undo", option="number")
    assert f"/corpus undo number:{number}" in reply.content
    stranger = await (await world.server()).run("corpus undo", number=number)
    assert "no import" in stranger.content
    assert (await server.run("corpus undo", number=number)).content == "Unlearned 1 line."
    assert sorted(server.learned("videos")) == sorted(TITLES)


async def test_removing_a_corpus_leaves_no_trace(world, server):
    await server.upload("videos", TITLES)
    assert await server.suggestions("v", command="corpus remove", option="name") == ["videos"]
    await server.run("corpus remove", name="videos")
    assert (await server.run("babble", source="videos")).ephemeral
    assert b"geese" not in world.stored_bytes().lower()
    assert "no corpus" in (await server.run("corpus remove", name="videos")).content


@pytest.mark.parametrize("name", ["lyrics", "Server", "a/b", "x" * 33])
async def test_a_reserved_or_odd_name_is_refused(server, name):
    reply = await server.upload(name, TITLES)
    assert reply.ephemeral and "name" in reply.content
    assert "none yet" in (await server.run("corpus list")).content


@pytest.mark.parametrize(
    "file",
    [("empty.txt", b""), ("photo.txt", bytes(range(256))), ("cut.jsonl", b'{"text": "a"}\n{"te')],
)
async def test_a_bad_file_is_named_and_changes_nothing(server, file):
    reply = await server.run("corpus add", name="videos", file=file)
    assert reply.ephemeral and reply.content.startswith(file[0])
    assert "none yet" in (await server.run("corpus list")).content


@pytest.mark.parametrize("limit", ["LARGEST_UPLOAD", "MOST_TEXT"])
async def test_an_upload_past_a_limit_is_refused(world, server, monkeypatch, limit):
    monkeypatch.setattr(world.bot.extensions["cogs.corpus"], limit, 20)
    assert "babble import" in (await server.upload("videos", TITLES)).content
    assert "none yet" in (await server.run("corpus list")).content


async def test_the_limit_on_corpora_counts_those_that_are_listed(server, monkeypatch):
    monkeypatch.setattr(corpora, "MOST_CORPORA", 1)
    await server.upload("undone", TITLES)
    await server.run("corpus undo", number=1)
    assert "2 learned" in (await server.upload("first", TITLES)).content
    assert "Remove one first" in (await server.upload("second", TITLES)).content
    assert "1 learned" in (await server.upload("first", ["Ten Lost Socks"])).content


async def test_an_export_of_a_public_channel_is_shared_and_follows_deletes(server):
    first, second = await server.flood(["walnut cake", "walnut bread"], heard=False)
    export = [(first, "walnut cake"), (second, "walnut bread")]
    await server.upload_export("old", export, server.general.id)
    await server.purge([first])
    assert await server.chart("walnut", source="old") == {"bread": 1}


async def test_words_that_are_edited_away_leave_a_corpus_too(server):
    message = await server.member.send(server.general, "walnut cake")
    export = [(message.id, "walnut cake"), (message.id - 1, "walnut bread")]
    await server.upload_export("old", export, server.general.id)
    await server.member.edit(message, "walnut tart")
    await server.upload_export("old", export, server.general.id)
    assert await server.chart("walnut", source="old") == {"bread": 1}
    assert await server.chart("walnut") == {"tart": 1}


async def test_an_export_of_a_hidden_channel_is_spoken_only_there(server):
    staff = await server.channel(hidden=True)
    reply = await server.upload_export("minutes", [(staff.id + 1, "budget cuts")], staff.id)
    assert "share:True" in reply.content
    assert await server.knows("budget", staff, source="minutes")
    assert (await server.run("babble", source="minutes")).ephemeral
    assert "minutes" not in await server.suggestions("", option="source")


async def test_an_export_of_an_unknown_channel_is_shared_only_when_asked(server):
    export, unknown = [(server.id - 1, "walnut cake")], server.id - 2
    await server.upload_export("old", export, unknown)
    assert (await server.run("babble", source="old")).ephemeral
    await server.upload_export("old", export, unknown, share=True)
    assert await server.knows("walnut", source="old")


async def test_an_export_of_an_age_restricted_channel_is_never_shared(server):
    adults = await server.channel(age_restricted=True)
    await server.upload_export("old", [(adults.id + 1, "whisky tasting")], adults.id, share=True)
    assert (await server.run("babble", source="old")).ephemeral


async def test_sharing_an_export_does_not_share_what_its_channel_taught_live(server):
    staff = await server.channel(hidden=True, learning=True)
    await server.say("budget cuts", where=staff)
    reply = await server.upload_export("old", [(staff.id + 1, "old jokes")], staff.id, share=True)
    assert not await server.knows("budget")
    assert "/learning on share:True" in reply.content


async def test_sharing_an_export_does_not_share_what_its_channel_teaches_later(server):
    staff = await server.channel(hidden=True)
    await server.upload_export("old", [(staff.id + 1, "old jokes")], staff.id, share=True)
    await server.run("learning on", staff)
    await server.say("budget cuts", where=staff)
    assert not await server.knows("budget")
