"""/learning status, the changes that it lists, and commands as links."""

import re

from bot.store.chosen.changes import MOST_KEPT
from cogs.shared.replies import plain
from tests.bot.texts import STORY


async def test_it_shows_all_that_is_in_force(server):
    staff = await server.channel(hidden=True)
    await server.run("learning on", staff, share=True)
    await server.upload("tales", STORY)
    await server.run("corpus default", name="tales")
    await server.run("schedule add", kind="verse", time="18:30", zone="UTC")
    await server.run("chatter chance", percent=0.5)
    await server.run("blocklist add", words="darn")
    await server.run("learning backfill")
    await server.set_up(speak=[server.general])
    await server.run("chatter mute")
    status, _ = (await server.status()).split("**Last changes**")
    for part in (
        f"{staff.mention}: learning, shared",
        f"{server.general.mention}: chatter at 0.5%",
        f"{server.general.mention}: I may speak there",
        "muted until",
        "`tales` by default",
        "a verse every day at 18:30",
        "phrases: 1",
        "Backfill finished",
        "of this server's 1,000 MB",
    ):
        assert part in status


async def test_it_says_when_the_server_is_full(world, server):
    await server.upload("tales", STORY)
    await world.restart(quota=1000)
    assert "I learn nothing more" in await server.status()


async def test_the_last_changes_say_who_and_when_and_hold_no_words(world, server):
    helper = await server.join_by_override()
    await server.say("quokkas")
    await server.run("blocklist add", by=helper, words="wombats")
    await server.run("blocklist add", words="wombats")  # which changes nothing
    await server.run("chatter mute", by=helper)
    await server.forget(containing="quokkas")
    await world.restart()
    changes = (await server.status()).partition("**Last changes**\n")[2].splitlines()
    assert [re.sub(r"<t:\d+:\w>", "T", each) for each in changes] == [
        f"T: {server.admin.mention} had me forget some text.",
        f"T: {helper.mention} muted me until T.",
        f"T: {helper.mention} changed the blocklist.",
        f"T: {server.admin.mention} turned learning on in {server.general.mention}.",
    ]
    assert b"quokkas" not in world.stored_bytes() and world.stored_bytes().count(b"wombats") == 1


async def test_only_so_many_changes_are_kept(world, server):
    for minutes in range(1, MOST_KEPT + 3):
        await server.run("chatter mute", minutes=minutes)
    with world.session() as session:
        assert session.db.execute("SELECT count(*) FROM changes").fetchone() == (MOST_KEPT,)
    assert (await server.status()).count("muted me") == 5


async def test_it_names_no_channel_or_private_thread_that_is_hidden_from_the_reader(server):
    hidden = [await server.channel(hidden=True), await server.thread(private=True)]
    for place in hidden:
        await server.run("learning on", place)
        await server.run("chatter chance", place, percent=3)
        await server.run("corpus default", channel=place, name="lyrics")
        await server.run("schedule add", place, kind="line", time="9:00", zone="UTC", seed="moon")
    helper = await server.join_by_override()
    for state in ("open", "archived"):
        status = await server.status(helper)
        assert "2 channels that you cannot view" in status and "moon" not in status
        assert not any(str(place.id) in status for place in hidden)
        assert all([str(place.id) in await server.status() for place in hidden])
        if state == "open":
            async with server.world.offline():
                await server.archive(hidden[1])


async def test_five_hundred_channels_fit_with_a_summary_first(world, server):
    async with world.offline():
        channels = [server.guild.create_text_channel(f"c{number}") for number in range(500)]
    panel = await server.run("setup")
    await server.click(panel, "Every channel as open as this one")
    await server.pick(panel, "chatter", "2")
    assert "notice in 500 channels" in panel.content
    await server.click(panel, "Save")
    await server.run("chatter mute")
    summary, *pages = await server.pages(await server.run("learning status"))
    assert all(part in summary for part in ("491 more: learning", "muted", "MB", "Last changes"))
    assert pages[0].startswith("**Learning, in full**") and "MB" not in "".join(pages)
    assert all("".join(pages).count(each.mention) >= 2 for each in channels)


async def test_commands_are_links_also_after_a_restart_that_sent_none(world, server):
    ids = {command.name: command.id for command in await world.bot.tree.fetch_commands()}
    await world.restart()
    assert sum(each.method == "PUT" for each in world.env.http_requests) == 1
    assert f"</privacy optout:{ids['privacy']}>" in server.bot_posts()[0]
    assert f"</setup:{ids['setup']}>" in await server.line()
    assert (
        f"</schedule list:{ids['schedule']}>"
        in (await server.run("schedule remove", number=1)).content
    )
    assert "`/" not in (await server.run("help")).content
    assert (
        f"</chatter mute:{ids['chatter']}> `minutes:0`"
        in (await server.run("chatter mute")).content
    )


async def test_a_members_text_never_becomes_a_link(server):
    text = "try `/privacy optout` or \\`/help` now"
    await server.say(text)
    await server.run("blocklist add", words="`/song`")
    replies = [
        await server.run("babble", seed="try"),
        await server.run("learning forget", member=server.member),
        await server.run("blocklist list"),
        await server.upload("tales", [text], "`/help`.pdf", field="`/help`"),
    ]
    assert plain(text) in replies[1].content
    assert not any(re.search("</(privacy|help|song)", each.content) for each in replies)
