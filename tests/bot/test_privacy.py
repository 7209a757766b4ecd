"""/privacy, and "Forget this message": members control their own words."""

import json

import pytest

MENU = "Forget this message"


async def mine(server, command, **options):
    reply = await server.run(f"privacy {command}", by=server.member, **options)
    assert reply.ephemeral
    return reply


async def test_status_says_what_is_stored_and_links_the_policy(world, server):
    await world.restart(privacy_url="https://example.org/privacy")
    await server.say("one thing", "another thing")
    status = (await mine(server, "status")).content
    assert "2 messages" in status and "https://example.org/privacy" in status
    assert server.general.mention in status


async def test_status_does_not_reveal_hidden_channels(server):
    staff = await server.channel(hidden=True, learning=True)
    thread = await server.thread(private=True)
    await server.run("learning on", thread)
    status = (await server.run("privacy status", by=server.other)).content
    assert staff.mention not in status and thread.mention not in status


async def test_opting_out_forgets_stops_learning_and_ends_imitation(server):
    await server.say("my secret")
    await server.say("their news", by=server.other)
    assert "forgot 1 message" in (await mine(server, "optout")).content
    await server.say("my next secret")
    assert server.learned() == ["their news"]
    assert "not to be imitated" in (await server.run("babble", user=server.member)).content
    assert "opted out" in (await mine(server, "status")).content


@pytest.mark.parametrize("command", ["optout", "forget"])
async def test_no_backfill_import_or_edit_brings_a_members_words_back(server, command):
    message = await server.say("my secret")
    await mine(server, command)
    await server.run("learning backfill")
    await server.member.edit(message, "my edited secret")
    reply = await server.upload_export("old", [(message.id, "my secret")], server.general.id)
    assert "1 forgotten or opted out" in reply.content
    assert server.learned() == server.learned("old") == []


async def test_opting_in_resumes_from_then_on(server):
    await mine(server, "optout")
    await server.say("while opted out")
    await mine(server, "optin")
    await server.say("after opting in")
    await server.run("learning backfill")
    assert server.learned() == ["after opting in"]


async def test_forgetting_goes_on_learning(server):
    await server.say("before forgetting")
    await mine(server, "forget")
    await server.say("after forgetting")
    assert server.learned() == ["after forgetting"]


async def test_a_member_can_refuse_imitation_alone_old_buttons_included(server):
    await server.say("i adore turnips")
    earlier = await server.run("babble", user=server.member)
    await mine(server, "imitation", allow=False)
    assert (await server.run("babble", user=server.member)).ephemeral
    assert (await server.click(earlier, "Again")).ephemeral
    assert await server.line() == "i adore turnips"
    await mine(server, "imitation", allow=True)
    assert "turnips" in await server.line(user=server.member)


async def test_export_gives_a_member_only_their_own_text(server):
    assert "no messages" in (await mine(server, "export")).content
    await server.say("Mine, all mine!")
    await server.say("not theirs", by=server.other)
    (file,) = (await mine(server, "export")).attachments
    lines = (await file.read()).splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["Mine, all mine!"]


@pytest.mark.parametrize("who", ["member", "admin"])
async def test_its_author_or_a_moderator_can_have_a_message_forgotten_for_good(server, who):
    message = await server.say("keep this", "drop this")
    reply = await server.use_menu(MENU, message, getattr(server, who))
    assert reply.ephemeral and reply.content == "Forgotten."
    await server.run("learning backfill")
    assert server.learned() == ["keep this"]


async def test_nobody_else_can_have_a_message_forgotten(server):
    reply = await server.use_menu(MENU, await server.say("keep this"), server.other)
    assert reply.ephemeral and "Only its author" in reply.content
    assert server.learned() == ["keep this"]


@pytest.mark.parametrize("way", ["privacy forget", "privacy optin", "Forget this message"])
async def test_forgetting_has_a_rate_limit_but_opting_out_has_none(world, server, way):
    await world.restart(cooldown=15)
    message = await server.say("soon regretted")

    async def use():
        if way == "Forget this message":
            return await server.use_menu(way, message, server.member)
        return await server.run(way, by=server.member)

    refused = ["catch my breath" in (await use()).content for _ in range(11)]
    assert refused == [False] * 10 + [True]
    assert "opted out" in (await server.run("privacy optout", by=server.member)).content


async def test_an_opt_out_is_not_known_in_another_server(world, server):
    neighbour = await world.server()
    same_person = neighbour.guild.add_member(server.member.user)
    await server.run("privacy optout", by=server.member)
    status = (await neighbour.run("privacy status", by=same_person)).content
    assert "opted out" not in status and "Members can have me imitate you" in status
