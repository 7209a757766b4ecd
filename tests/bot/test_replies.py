"""No reply pings, unfurls, overflows or comes late. The `world` fixture checks each request too."""

import asyncio

import discord
import pytest

from bot.cli.owner.logs import Discreet
from bot.engine.speaking import speak
from bot.engine.usecase import reads


async def test_nothing_pings_error_messages_included(world, server):
    mentions = ["@everyone", server.guild.roles["staff"].mention, server.other.mention]
    await server.say("wake " + ",".join(mentions))
    before = len(world.sent())
    await server.line(seed="wake")
    await server.answer_to(f"{server.bot_mention} hello")
    for mention in (*mentions, "@here", server.admin.mention):
        await server.run("babble", seed=mention)
        await server.run("chain next", words=mention)
    sent = world.sent()[before:]
    assert len(sent) == 12 and server.other.mention in sent[0]["content"]
    assert all(body["allowed_mentions"] == {"parse": []} for body in sent)
    assert all(body["flags"] & discord.MessageFlags.suppress_embeds.flag for body in sent)


async def test_very_long_words_still_fit_in_a_reply(server):
    await server.flood(f"long {letter * 900} {letter * 901}" for letter in "abcdefghijkl")
    replies = [
        await server.run("babble", lines=8, user=server.member),
        await server.run("babble", seed="long", wildness="wild"),
        await server.run("chain next", words="long"),
        await server.run("babble", seed="z" * 3000),
    ]
    assert all(0 < len(reply.content) <= 2000 for reply in replies)


@pytest.fixture
def slow(world, monkeypatch):
    """The engine answers only when the returned event is set."""
    call, ready = world.bot.service.call, asyncio.Event()

    async def slowly(*args):
        await world.env.external_wait(ready.wait(), reason="a busy database")
        return await call(*args)

    monkeypatch.setattr(world.bot.service, "call", slowly)
    return ready


async def test_a_slow_answer_is_deferred_in_time(world, server, slow):
    await server.say("worth the wait")
    result = await server.member.slash(server.general, "babble")
    assert result.deferred
    await world.wait(10)
    slow.set()
    await world.env.settle()
    assert result.response.content == "worth the wait" and not result.response.ephemeral


async def test_a_failure_after_deferring_is_still_private(world, server, slow):
    result = await server.member.slash(server.general, "babble", seed="xylophonist")
    assert result.deferred
    slow.set()
    await world.env.settle()
    (reply,) = result.followups
    assert reply.ephemeral and "xylophonist" in reply.content
    assert result.response is None


async def test_a_bug_gives_a_short_private_reply_and_a_log_entry_without_text(
    server, errors, monkeypatch
):
    def broken(store, place, request, *_):
        raise KeyError(request.seed)

    monkeypatch.setattr(speak, "speak", reads(broken))
    reply = await server.run("babble", seed="confidential")
    assert reply.ephemeral and "Something went wrong" in reply.content
    record = errors.pop()
    record.exc_text = None  # pytest's own handler has left its wording there
    entry = Discreet([]).format(record)
    assert "KeyError" in entry and "confidential" not in entry + reply.content


async def test_a_deferred_reply_is_finished_by_an_edit_with_its_file_and_no_unfurling(
    world, server
):
    await server.say("mine alone")
    assert (await server.run("privacy export", by=server.member)).attachments
    reply = await server.upload("tales", ["once upon a time"], "see https://example.com/a.txt")
    assert "<https://example.com/a.txt" in reply.content
    methods = {each.method for each in world.env.http_requests if "/webhooks/" in each.path}
    assert methods == {"PATCH"}
