"""What a server's overrides under Integrations open to a role, and what they do not."""

import pytest


@pytest.fixture
async def helper(server):
    return await server.join_by_override()


async def test_a_role_can_block_mute_forget_and_stop(server, helper):
    await server.say("darn weather", "walnut cake")
    await server.run("blocklist add", by=helper, words="weather")
    assert not await server.knows("weather")
    await server.click(
        await server.run("learning forget", by=helper, containing="cake"), "Forget", helper
    )
    assert server.learned() == ["darn weather"]
    await server.run("chatter chance", by=helper, percent=100)
    assert await server.answer_to("hello")
    await server.run("chatter mute", by=helper)
    assert (await server.run("babble")).ephemeral
    await server.run("learning off", by=helper)
    assert not await server.learns_in(server.general)


async def test_what_widens_learning_or_hearing_still_takes_manage_server(server, helper):
    for command, options in (
        ("setup", {}),
        ("learning on", {}),
        ("learning on", {"share": True}),
        ("learning backfill", {}),
        ("learning forget", {"everything": True}),
        ("corpus list", {}),
        ("corpus add", {"name": "tales", "file": ("a.txt", b"once upon a time")}),
        ("schedule list", {}),
    ):
        reply = await server.run(command, by=helper, **options)
        assert reply.ephemeral and "Manage Server" in reply.content and not reply.components


async def test_everything_is_not_forgotten_for_someone_who_was_demoted_meanwhile(server):
    await server.say("still here")
    question = await server.run("learning forget", everything=True)
    await server.demote(server.admin)
    assert "Manage Server" in (await server.click(question, "Forget")).content
    assert server.learned() == ["still here"]


@pytest.mark.parametrize(
    ("command", "options"),
    [("learning forget", {}), ("learning off", {}), ("chatter chance", {"percent": 5})],
)
async def test_a_hidden_channel_or_private_thread_cannot_be_named(server, helper, command, options):
    for place, refusal in (
        (await server.channel(hidden=True), "You cannot view"),
        (await server.thread(private=True), "private thread"),
    ):
        with server.any_channel_can_be_named():
            reply = await server.run(command, by=helper, channel=place, **options)
        assert refusal in reply.content


async def test_a_long_period_is_no_way_round_to_everything(server, helper):
    await server.say("still here")
    for period in ({"until": "0m"}, {"since": "8d"}):
        refusal = await server.run("learning forget", by=helper, **period)
        assert "Manage Server" in refusal.content and not refusal.components
        for narrowing in ({"member": server.member}, {"channel": server.general}):
            assert (
                await server.run("learning forget", by=helper, **period, **narrowing)
            ).components
    assert (await server.run("learning forget", by=helper, since="7d")).components
    question = await server.run("learning forget", since="8d")
    await server.demote(server.admin)
    assert "Manage Server" in (await server.click(question, "Forget")).content
    assert server.learned() == ["still here"]
