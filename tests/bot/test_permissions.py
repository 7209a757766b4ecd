"""What the bot does where it lacks a permission, or does not know who has which."""

import pytest

from bot.engine.membership import GRACE_DAYS
from tests.bot.world import DAY


@pytest.mark.parametrize("online", [True, False])
async def test_a_spoiler_channel_keeps_its_words(world, server, online):
    channel = await server.channel(learning=True)
    await server.say("walnut cake", where=channel)
    assert await server.knows("walnut")
    if online:
        await server.mark_as_spoiler(channel)
    else:
        async with world.offline():
            await server.mark_as_spoiler(channel)
    assert "hides spoilers" in (await server.run("learning on", channel, share=True)).content
    assert await server.knows("walnut", channel) and not await server.knows("walnut")
    await server.mark_as_spoiler(channel, False)
    assert await server.knows("walnut")


async def test_a_channel_that_is_no_longer_listed_after_an_outage_keeps_its_words(server):
    channel = await server.channel(learning=True)
    await server.say("walnut cake", where=channel)
    async with server.in_an_outage():
        await server.withhold(channel)
    assert not await server.knows("walnut")


async def test_an_obfuscated_channel_is_still_age_restricted(server):
    adults = await server.channel(age_restricted=True)
    await server.obfuscate(adults)
    assert "age-restricted" in (await server.run("learning on", adults)).content


async def test_an_obfuscated_channel_is_not_shared_since_it_may_have_a_seal(server):
    staff = await server.channel(hidden=True)
    await server.run("learning on", staff, share=True)
    await server.say("budget cuts", where=staff)
    await server.obfuscate(staff)
    assert not await server.knows("budget")


@pytest.mark.parametrize("how", ["obfuscate", "withhold"])
async def test_the_export_of_a_channel_that_the_bot_cannot_see_is_not_shared(world, server, how):
    staff = await server.channel(hidden=True)
    async with world.offline():
        await getattr(server, how)(staff)
    chief = server.join_as_administrator()
    await server.upload_export("old", [(staff.id + 1, "bans")], staff.id, share=True, by=chief)
    assert "old" not in await server.suggestions("", option="source")


@pytest.mark.parametrize("how", ["obfuscate", "withhold"])
async def test_naming_a_channel_that_the_bot_cannot_see_asks_for_view_channel(world, server, how):
    channel = await server.channel()
    async with world.offline():
        await getattr(server, how)(channel)
    assert "Give me View Channel" in (await server.run("learning on", channel=channel)).content


@pytest.mark.parametrize(
    ("command", "options"), [("learning on", {"share": True}), ("chatter chance", {"percent": 5})]
)
async def test_a_manager_cannot_choose_a_channel_that_is_hidden_from_them(server, command, options):
    staff = await server.channel(hidden=True, learning=True)
    await server.say("budget cuts", where=staff)
    outsider = server.join("outsider", server.guild.roles["staff"])
    with server.any_channel_can_be_named():
        reply = await server.run(command, by=outsider, channel=staff, **options)
    assert "You cannot view" in reply.content and not await server.knows("budget")


async def test_a_missing_attach_files_is_named(server):
    await server.say("mine alone")
    await server.deny_bot(server.general, "attach_files")
    assert "Attach Files" in (await server.run("privacy export", by=server.member)).content


async def test_nothing_is_spoken_until_the_server_is_back_but_an_opt_out_is_taken(server):
    await server.say("walnut cake")
    earlier = await server.run("babble")
    await server.outage()
    for reply in (
        await server.run("babble"),
        await server.click(earlier, "Again"),
        await server.upload("tales", ["once upon a time"]),
    ):
        assert reply.ephemeral and "still connecting" in reply.content
    assert await server.suggestions("wal") == []
    assert await server.answer_to(f"{server.bot_mention} walnut") is None
    assert "forgot 1 message" in (await server.run("privacy optout", by=server.member)).content


async def test_without_its_bot_user_it_gives_the_invite_link_and_still_sings(world):
    server = await world.server_without_bot()
    for options in ({}, {"channel": server.general}):
        reply = await server.run("learning on", **options)
        assert reply.ephemeral and f"<{world.bot.invite_link}>" in reply.content
    assert await server.line(source="lyrics")


async def test_without_its_bot_user_a_servers_data_expires_after_the_last_command(world):
    server = await world.server_without_bot()
    await server.run("blocklist add", words="wombats")
    await world.restart((GRACE_DAYS - 1) * DAY)
    await server.run("help")
    await world.restart((GRACE_DAYS - 1) * DAY)
    assert b"wombats" in world.stored_bytes()
    await world.restart(2 * DAY)
    assert b"wombats" not in world.stored_bytes()


async def test_commands_after_a_removal_trust_no_permission_and_put_off_no_deletion(world, server):
    await server.say("walnut cake", where=await server.channel(learning=True))
    await server.remove_bot_user()
    await world.restart((GRACE_DAYS - 1) * DAY)
    assert not await server.knows("walnut")
    await world.restart(2 * DAY)
    assert b"walnut" not in world.stored_bytes()


async def test_without_its_bot_user_the_admins_commands_still_answer(world):
    server = await world.server_without_bot()
    await server.upload("tales", ["The Last Quokka"])
    assert world.bot.invite_link in (await server.run("setup")).content
    assert "off everywhere" in await server.status()
    assert "Forgot 1 message" in (await server.forget(containing="quokka")).content
