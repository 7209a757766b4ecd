"""Deletes and edits that the bot was away for are found by themselves, within a budget."""

import json
from dataclasses import replace

import pytest

from tests.bot.test_corpora import exported_as_csv
from tests.bot.texts import chatter
from tests.bot.world import DAY


@pytest.fixture(params=["offline", "a new session", "an outage", "shut out", "unlisted"])
def away(request, world, server):
    return {
        "offline": world.offline,
        "a new session": world.between_sessions,
        "an outage": server.in_an_outage,
        "shut out": lambda: server.shut_out(server.general),
        "unlisted": lambda: server.shut_out(server.general, listed=False),
    }[request.param]


def limit(world, budget, a_minute):
    """Give the running bot a smaller budget, with a minute's worth saved at most."""
    its = getattr(world.bot.get_cog("Checking"), budget)
    its._source = replace(its._source, a_minute=a_minute, most_saved=a_minute)
    its.left = 0


async def test_what_changed_in_its_absence_is_followed_at_once(world, server, away):
    thread = await server.thread()
    await server.say("left alone")
    edited, deleted = await server.say("first draft"), await server.say("a mistake")
    in_thread = await server.say("a threaded mistake", where=thread)
    async with away():
        await server.member.edit(edited, "final draft")
        await server.member.delete(deleted)
        await server.member.delete(in_thread)
    assert server.learned() == ["left alone", "final draft"]
    assert b"mistake" not in world.stored_bytes()


async def test_a_role_that_lets_the_bot_back_in_starts_a_check(world, server):
    deleted, role = await server.say("a mistake"), server.guild.create_role("readers")
    async with world.offline():
        await server.allow_only(server.general, role.id, server.guild.roles["staff"].id)
        await server.purge([deleted.id])
    assert server.learned() == ["a mistake"]
    await server.give_bot(role)
    assert server.learned() == []


async def test_being_added_to_a_private_thread_again_starts_a_check(server):
    thread = await server.thread(private=True)
    await server.run("learning on", thread)
    deleted = await server.say("a mistake", where=thread)
    async with server.out_of_thread(thread):
        await server.member.delete(deleted)
    assert server.learned() == []


async def test_archived_private_and_forum_threads_are_checked_and_deleted_ones_go(world, server):
    forum = server.guild.create_forum_channel("ideas")
    archived, doomed = await server.thread(), await server.thread()
    post, private = await server.thread(forum), await server.thread(private=True)
    await server.run("learning on", channel=forum)
    await server.run("learning on", private)
    places = archived, post, private
    regretted = [await server.say("kept", "regretted", where=place) for place in places]
    await server.say("in a doomed thread", where=doomed)
    async with world.offline():
        for message in regretted:
            await server.member.delete(message)
        await server.archive(archived)
        await server.delete_channel(doomed)
    assert server.learned() == ["kept"] * 3


async def test_a_channel_deleted_in_an_outage_is_unlearned(server):
    channel = await server.channel(learning=True)
    await server.say("soon to vanish", where=channel)
    async with server.in_an_outage():
        await server.delete_channel(channel)
    assert server.learned() == []
    assert channel.mention not in (await server.run("learning status")).content


async def test_a_learning_channel_without_text_that_was_deleted_leaves_the_status(world, server):
    channel = await server.channel(learning=True)
    async with world.offline():
        await server.delete_channel(channel)
    assert channel.mention not in (await server.run("learning status")).content


async def test_where_learning_is_off_it_only_unlearns(world, server):
    await server.say("left alone")
    edited, deleted = await server.say("first draft"), await server.say("a mistake")
    await server.run("learning off")
    async with world.offline():
        await server.member.edit(edited, "words from while it was off")
        await server.member.delete(deleted)
    assert server.learned() == ["left alone"]


async def test_a_corpus_is_checked_in_a_channel_that_never_learned(world, new_server):
    texts = ["left alone", "edited before the export", "first draft", "a mistake"]
    said = [await new_server.say(text.replace("before", "after")) for text in texts]
    await new_server.member.edit(said[1], texts[1])
    export = [(message.id, text) for message, text in zip(said, texts, strict=True)]
    await new_server.upload_export("old", export, new_server.general.id)
    async with world.offline():
        await new_server.member.edit(said[2], "final draft")
        await new_server.member.delete(said[3])
    assert new_server.learned("old") == texts[:2] and new_server.learned() == []


async def test_it_never_learns_a_message_that_was_not_stored(world, new_server):
    early = await new_server.say("from before learning")
    await new_server.run("learning on")
    await new_server.say("stored")
    async with world.offline():
        await new_server.member.edit(early, "from before learning, corrected")
    assert world.history_requests() and new_server.learned() == ["stored"]


async def test_it_asks_only_where_it_has_messages_with_discords_ids(world, server):
    await server.channel(learning=True)
    neighbour = await world.server()
    theirs = await neighbour.say("from another server")
    await server.upload_export("far", [(theirs.id, "from afar")], neighbour.general.id, share=True)
    rows = exported_as_csv(server, [(theirs.id + (1000 << 22), "known by its time alone")])
    await server.upload("near", rows, f"chat [{server.general.id}].csv")
    await server.upload("tales", ["once upon a time"])
    await world.restart()  # it catches up on its own notices
    before = len(world.env.http_requests)
    await world.restart()
    assert not [each for each in world.env.http_requests[before:] if "channels" in each.path]
    assert server.learned("far") == ["from afar"] and server.learned("near")


async def test_an_export_keeps_the_message_that_its_thread_was_started_from(world, server):
    thread = await server.thread()
    reply = await server.say("an answer", where=thread)
    where = {"channel": str(server.general.id), "thread": str(thread.id)}
    texts = {thread.id: "the question", reply.id: "an answer"}
    lines = [json.dumps({"id": str(id_), "text": text, **where}) for id_, text in texts.items()]
    await server.upload("old", lines, "export.jsonl")
    await world.restart()
    assert server.learned("old") == list(texts.values())


@pytest.mark.parametrize("permission", ["view_channel", "read_message_history"])
@pytest.mark.parametrize("announced", [True, False])
async def test_a_missing_permission_is_no_deletion(world, server, permission, announced):
    deleted = await server.say("still there", "a mistake")
    await world.restart()
    async with world.between_sessions():
        await server.member.delete(deleted)
        if announced:
            await server.deny_bot(server.general, permission)
        resumed = world.stall_history(after_pages=0)
    if not announced:
        server.deny_bot_unannounced(server.general, permission)
    before = len(world.history_requests())
    resumed.set()
    await world.wait(121)
    assert len(world.history_requests()) - before == (0 if announced else 1)
    assert server.learned() == ["still there", "a mistake"]
    await server.open_up(server.general)
    assert server.learned() == ["still there"]


async def test_a_channel_that_was_purged_whole_is_unlearned(world, server):
    await server.flood(chatter(150))
    async with world.offline():
        await server.purge(server.message_ids())
    assert server.learned() == []


async def test_without_the_intent_deletes_are_found_and_no_text_is_no_edit(world, server):
    edited, deleted = await server.say("first draft"), await server.say("a mistake")
    async with world.offline(read_messages=False):
        await server.member.edit(edited, "final draft")
        await server.member.delete(deleted)
    assert server.learned() == ["first draft"]
    await world.restart(read_messages=True)
    assert server.learned() == ["final draft"]


async def test_the_newest_come_first_however_much_there_is_to_catch_up_on(world, server):
    ids = await server.flood(chatter(2200))
    async with server.in_an_outage():
        await server.purge([ids[0], ids[-450]])
        await server.flood(["said in the gap"] * 600)
        limit(world, "_for_laps", 0)
        limit(world, "_for_newest", 0)
    limit(world, "_for_newest", 10)
    await world.wait(2 * 60)
    assert set(chatter(2200)) - set(server.learned()) == {chatter(2200)[-450]}
    limit(world, "_for_laps", 10)
    await world.wait(4 * 60)
    assert chatter(1)[0] not in server.learned()
    await world.wait(6 * 60)  # the lap that follows
    done = len(world.history_requests())
    await world.wait(2 * 60)
    assert len(world.history_requests()) == done


async def test_restarts_do_not_starve_old_messages(world, server):
    oldest, *_ = await server.flood(chatter(2500))
    async with world.offline():
        await server.purge([oldest, oldest + 1])
    assert len(server.learned()) == 2500
    for _ in range(4):
        await world.restart(60)
    assert len(server.learned()) == 2498


async def test_an_absence_in_the_middle_of_a_lap_brings_another(world, server):
    ids = await server.flood(chatter(1500))
    for deleted in ([], ids[-2:]):
        async with server.in_an_outage():
            limit(world, "_for_newest", 0)
            await server.purge(deleted)
    await world.wait(3 * 60)
    assert server.learned() == chatter(1498)


async def test_a_thread_that_was_refused_is_checked_when_its_channel_reopens(world, server):
    thread = await server.thread()
    deleted = await server.say("a mistake", where=thread)
    async with server.in_an_outage():
        await server.member.delete(deleted)
        await server.archive(thread)
        world.env.inject_error("GET", f"/channels/{thread.id}", status=403, code=50001)
    assert server.learned() == ["a mistake"]
    await server.deny_bot(server.general, "view_channel")
    await server.open_up(server.general)
    assert server.learned() == []


async def test_quick_restarts_spend_no_more_than_the_budget(world, server):
    for _ in range(12):
        await server.flood(chatter(500), await server.channel(learning=True))
    before = len(world.history_requests())
    for _ in range(6):  # each would take 60 for the newest, and 10 for the lap
        await world.restart()
    spent = len(world.history_requests()) - before
    assert spent <= 300 + 10 + 4  # what was saved, and what twelve seconds add
    await world.restart(DAY)
    assert len(world.history_requests()) - before - spent > 60


@pytest.mark.parametrize("other_budget", ["_for_newest", "_for_laps"])
async def test_large_servers_do_not_keep_a_small_one_waiting(world, server, other_budget):
    small, another = await world.server(), await world.server()
    for each in (small, another):
        await each.run("learning on")
    for large in (server, another):
        await large.flood(chatter(600))
    deleted = await small.say("a mistake")
    await world.wait(60)
    async with world.between_sessions():
        await small.member.delete(deleted)
        limit(world, "_for_newest", 1)
        limit(world, "_for_laps", 1)
        limit(world, other_budget, 0)
    await world.wait(5 * 60)  # for the first three pages
    assert small.learned() == []


async def test_a_channel_that_always_fails_holds_up_no_other_and_is_tried_again(world, server):
    broken = await server.channel(learning=True)
    said = [await server.say("a mistake", where=place) for place in (server.general, broken)]
    async with world.between_sessions():
        for message in said:
            await server.member.delete(message)
        limit(world, "_for_newest", 0)
        world.env.inject_error("GET", f"/channels/{broken.id}/messages", times=12)
    assert server.learned() == ["a mistake"]
    await world.wait(3 * 60)
    assert server.learned() == []
