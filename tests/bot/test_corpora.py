"""/corpus: adding, extending and removing a server's named collections."""

import json

import discord
import pytest

from bot.engine.learning import corpora, importing
from bot.engine.speaking import lyrics
from tests.bot.texts import STORY, chatter

TITLES = ["Ten Tiny Boats", "Ten Angry Geese"]


async def test_an_upload_makes_a_corpus_of_that_server_alone(world, server):
    reply = await server.upload("Videos", TITLES)
    assert reply.ephemeral and "2 learned" in reply.content
    assert await server.line(source="videos") in TITLES
    assert "`videos`: 2 lines" in (await server.run("corpus list")).content
    for option in ("source", "mix"):
        assert await server.suggestions("VID", option=option) == ["videos"]
    assert server.learned() == []
    assert await (await world.server()).suggestions("", option="source") == [
        "server",
        *lyrics.NAMES,
    ]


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
    assert f"`number:{number}`" in reply.content
    stranger = await (await world.server()).run("corpus undo", number=number)
    assert "no import" in stranger.content
    assert "forgot its 1 line" in (await server.run("corpus undo", number=number)).content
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


@pytest.mark.parametrize("limit", ["LARGEST_UPLOAD", "MOST_UNPACKED", "MOST_MESSAGES"])
async def test_an_upload_past_a_limit_is_refused(world, server, monkeypatch, limit):
    monkeypatch.setattr(world.bot.extensions["cogs.commands.corpus"], limit, 1)
    refusal = (await server.upload("videos", TITLES)).content
    assert "limit" in refusal or "babble import" in refusal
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
    await server.upload_export("old", [(staff.id + 1, "old jokes")], staff.id, share=True)
    assert not await server.knows("budget")
    assert await server.knows("jokes", source="old")


async def test_sharing_an_export_does_not_share_what_its_channel_teaches_later(server):
    staff = await server.channel(hidden=True)
    await server.upload_export("old", [(staff.id + 1, "old jokes")], staff.id, share=True)
    await server.run("learning on", staff)
    await server.say("budget cuts", where=staff)
    assert not await server.knows("budget")


async def test_sharing_belongs_to_one_import_and_ends_with_it(server):
    staff = await server.channel(hidden=True)
    await server.upload_export("old", [(staff.id + 1, "budget cuts")], staff.id)
    await server.upload_export("old", [(staff.id + 2, "old jokes")], staff.id, share=True)
    assert await server.knows("jokes", source="old")
    assert not await server.knows("budget", source="old")
    await server.run("corpus undo", number=2)
    await server.upload_export("old", [(staff.id + 2, "old jokes")], staff.id)
    assert "old" not in await server.suggestions("", option="source")


async def test_a_choice_to_share_an_export_does_not_outlive_a_time_of_being_public(server):
    staff = await server.channel(hidden=True)
    await server.upload_export("old", [(staff.id + 1, "old jokes")], staff.id, share=True)
    await server.open_up(staff)
    await server.hide(staff)
    assert "old" not in await server.suggestions("", option="source")


async def test_a_manager_cannot_share_an_export_of_a_channel_that_is_hidden_from_them(server):
    staff = await server.channel(hidden=True)
    outsider = server.join("outsider", server.guild.roles["staff"])
    export = [(staff.id + 1, "old jokes")]
    reply = await server.upload_export("old", export, staff.id, share=True, by=outsider)
    assert (
        "cannot view" in reply.content and "none yet" in (await server.run("corpus list")).content
    )


async def test_an_export_of_a_private_thread_in_an_age_restricted_channel_is_never_shared(server):
    adults = await server.channel(age_restricted=True)
    record = {
        "text": "whisky",
        "channel": str(adults.id),
        "thread": str(adults.id + 9),
        "private_thread": True,
    }
    await server.upload("old", [json.dumps(record)], "export.jsonl", share=True)
    assert "old" not in await server.suggestions("", option="source")
    await server.restrict_age(adults, False)
    assert "old" not in await server.suggestions("", option="source")


async def test_a_private_threads_shared_export_is_taken_back_by_age_restriction(server):
    channel = await server.channel()
    where = {"channel": str(channel.id), "thread": str(channel.id + 9), "private_thread": True}
    await server.upload("old", [json.dumps({"text": "whisky", **where})], "a.jsonl", share=True)
    assert "old" in await server.suggestions("", option="source")
    await server.restrict_age(channel)
    assert "old" not in await server.suggestions("", option="source")


def exported_as_csv(server, messages):
    """As DiscordChatExporter writes it: with times, and without ids."""
    rows = [
        f"{server.member.id},member,{discord.utils.snowflake_time(id_).isoformat()},{text},,"
        for id_, text in messages
    ]
    return ["AuthorID,Author,Date,Content,Attachments,Reactions", *rows]


async def test_an_export_that_names_no_channel_needs_share(server):
    rows = exported_as_csv(server, [(server.id, "walnut cake")])
    assert "may be private" in (await server.upload("old", rows, "chat.csv")).content
    assert "1 learned" in (await server.upload("old", rows, "chat.csv", share=True)).content


async def test_a_threads_csv_export_is_taken_back_with_its_channel(server):
    channel = await server.channel(learning=True)
    thread = await server.thread(channel)
    message = await server.say("walnut cake", where=thread)
    await server.archive(thread)
    await server.upload(
        "old", exported_as_csv(server, [(message.id, "walnut cake")]), f"a [{thread.id}].csv"
    )
    assert await server.knows("walnut", source="old")
    await server.hide(channel)
    assert not await server.knows("walnut")
    assert "old" not in await server.suggestions("", option="source")


@pytest.mark.parametrize("csv_first", [True, False])
async def test_a_csv_export_and_a_backfill_count_each_message_once(world, server, csv_first):
    texts = ["walnut cake", "walnut cake", "walnut bread"]
    ids = await server.flood([*texts, "not exported"], heard=False)
    rows = exported_as_csv(
        server, zip([*ids, ids[0]], [*texts, "not exported", "since deleted"], strict=True)
    )
    del rows[4]
    await world.wait(5)
    if not csv_first:
        await server.run("learning backfill")
    with world.session() as session:
        file = importing.File("\n".join(rows).encode(), f"a [{server.general.id}].csv")
        importing.import_file(session, server.id, file)
    await server.run("learning backfill")
    assert sorted(server.learned()) == sorted([*texts, "not exported", "since deleted"])


async def test_a_server_that_has_used_up_its_quota_is_told_and_can_make_room(world, server):
    await world.restart(quota=100_000)
    assert "2 learned" in (await server.upload("videos", TITLES)).content
    assert "does not fit" in (await server.upload("big", chatter(3000))).content
    assert "big" not in (await server.run("corpus list")).content
    assert b"trumpets" not in world.stored_bytes()
    await world.restart(quota=1)
    await server.say("no room")
    await server.run("corpus remove", name="videos")
    await server.say("room again")
    assert server.learned() == ["room again"]


async def test_a_report_shows_what_was_learned_and_warns_of_another_style(server):
    await server.upload("videos", TITLES)
    reply = (await server.upload("videos", STORY)).content
    assert "\n> It rained." in reply and "the corpus held lines" in reply


async def test_only_managers_are_offered_file_and_corpus_names(world, server):
    await server.upload("tales", ["once upon a time"], "grievances.txt")
    for command in await world.bot.tree.fetch_commands():
        server.guild.set_command_permissions(command.id, {server.member: True})
    for command, option in (("corpus undo", "number"), ("corpus remove", "name")):
        assert await server.admin.autocomplete(server.general, command, option, "")
        assert not await server.member.autocomplete(server.general, command, option, "")
