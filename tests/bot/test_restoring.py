"""A restore brings text back, and undoes nobody's choices."""

import shutil

import pytest

from bot.engine import membership
from bot.engine.learning import history
from bot.store.chosen import channels, choices
from tests.bot.world import DAY
from tests.cli.terminal import Terminal

LOST = "could not all be carried over"


@pytest.fixture
def babble(tmp_path):
    return Terminal(tmp_path)


async def restore(world, babble, name="saved.db"):
    async with world.offline():
        return babble.ok("restore", name)


def lose_database(babble):
    for path in babble.folder.glob("babble.db*"):
        path.unlink()


def break_table(babble, table, at=0, noise=b"\xa5" * 1000):
    [(size,)] = babble.sql("PRAGMA page_size")
    [(page,)] = babble.sql(f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with babble.database.open("r+b") as file:
        file.seek((page - 1) * size + at)
        file.write(noise)


async def test_later_forgetting_is_applied_and_wiped(world, server, babble):
    await server.say("harmless herons")
    await server.say("quitting quokkas", by=server.other)
    regretted, deleted = await server.say("regretted rhinos"), await server.say("deleted dingoes")
    doomed = await server.channel(learning=True)
    await server.say("doomed dugongs", where=doomed)
    babble.ok("backup", "saved.db")
    saved = (babble.folder / "saved.db").read_bytes()
    await server.run("privacy optout", by=server.other)
    await server.use_menu("Forget this message", regretted, server.member)
    await server.member.delete(deleted)
    await server.delete_channel(doomed)

    async with world.offline():
        assert "Left out 4 messages" in babble.ok("restore", "saved.db")
        for word in (b"quokkas", b"rhinos", b"dingoes", b"dugongs"):
            assert word in saved and word not in world.stored_bytes()
    await server.say("still quitting", by=server.other)
    await server.run("learning backfill")
    assert server.learned() == ["harmless herons"]
    assert (babble.folder / "saved.db").read_bytes() == saved
    assert [path.name for path in babble.folder.glob("saved*")] == ["saved.db"]


async def test_forgetting_from_before_the_backup_spares_what_came_after_it(world, server, babble):
    await server.say("first thoughts")
    await server.run("privacy forget", by=server.member)
    await world.wait(2)
    await server.say("second thoughts")
    babble.ok("backup", "saved.db")
    await server.forget(everything=True)
    await restore(world, babble)
    assert server.learned() == ["second thoughts"]


async def test_a_later_edit_takes_the_old_wording_with_it(world, server, babble):
    message = await server.say("embarrassing echidnas")
    babble.ok("backup", "saved.db")
    await server.member.edit(message, "never mind")
    await server.run("learning off")
    async with world.offline():
        babble.ok("restore", "saved.db")
        assert b"echidnas" not in world.stored_bytes()
        assert server.learned() == ["never mind"]


async def test_what_was_only_reset_undone_or_removed_comes_back(world, server, babble):
    await server.say("harmless herons")
    await server.say("unwanted urchins", by=server.other)
    await server.forget(member=server.other)
    await server.upload("tales", ["once upon a time"])
    await server.upload("songs", ["row me home"])
    babble.ok("backup", "saved.db")
    babble.ok("undo", 1, "--server", server.id)
    await server.run("corpus remove", name="songs")
    await server.forget(everything=True)
    assert "were carried over" in await restore(world, babble)
    await server.run("learning backfill")
    assert [server.learned(name) for name in ("server", "tales", "songs")] == [
        ["harmless herons"],
        ["once upon a time"],
        ["row me home"],
    ]


async def test_every_setting_is_as_it_was_last(world, server, babble):
    def settings():
        with world.session() as session:
            store = session.store(server.id)
            return {table: set(choices.rows(store, table)) for table in choices.TABLES}

    hidden, opened = await server.channel(hidden=True), await server.channel()
    await server.run("learning on", hidden, share=True)
    await server.run("blocklist add", words="wombats")
    await server.run("privacy imitation", by=server.member, allow=False)
    await server.run("privacy optout", by=server.other)
    babble.ok("backup", "saved.db")
    before = settings()
    await server.run("learning on", hidden, share=False)
    await server.run("blocklist remove", words="wombats")
    await server.run("blocklist add", words="numbats")
    await server.run("privacy imitation", by=server.member, allow=True)
    await server.run("privacy imitation", by=server.admin, allow=False)
    await server.run("privacy optin", by=server.other)
    await server.run("learning off")
    await server.run("learning on")
    await server.run("chatter chance", percent=2.0)
    await server.run("chatter mute")
    await server.hide(opened)
    async with world.offline():
        latest = settings()
        babble.ok("restore", "saved.db")
        assert settings() == latest != before


async def test_it_catches_up_from_the_backup_on_what_is_allowed(world, server, babble):
    stopped = await server.channel(learning=True)
    await server.say("before the backup")
    babble.ok("backup", "saved.db")
    await server.say("after the backup")
    await server.say("quitting quokkas", by=server.other)
    await server.run("privacy optout", by=server.other)
    await server.run("learning off", stopped)
    await server.say("a sensitive talk", where=stopped)
    await restore(world, babble)
    assert server.learned() == ["before the backup", "after the backup"]


async def test_it_does_not_catch_up_on_the_bots_absence(world, server, babble):
    await server.say("before the backup")
    babble.ok("backup", "saved.db")
    await server.remove_bot()
    await server.come_back(said_meanwhile=["behind its back"])
    await world.wait(2)
    await server.say("after returning")
    await restore(world, babble)
    assert server.learned() == ["before the backup", "after returning"]


async def test_nor_does_it_go_on_reading_a_channel_that_was_turned_off(world, server, babble):
    await server.say("before the backup")
    with world.session() as session:
        session.call(history.note_gap, server.id, {server.general.id: 0})
    babble.ok("backup", "saved.db")
    await server.run("learning off")
    await server.say("a sensitive talk")
    await restore(world, babble)
    assert server.learned() == ["before the backup"]


async def test_restoring_twice_does_not_make_lost_choices_whole(world, server, babble):
    babble.ok("backup", "saved.db")
    async with world.offline():
        lose_database(babble)
        babble.ok("restore", "saved.db")
        assert LOST in babble.ok("restore", "saved.db")
    assert LOST in await restore(world, babble)


async def test_a_cancelled_backfill_is_not_taken_up_again(world, new_server, babble):
    await new_server.flood(["from long ago"], heard=False)
    await world.wait(2)
    await new_server.run("learning on")
    world.stall_history(after_pages=0)
    await new_server.run("learning backfill")
    babble.ok("backup", "saved.db")
    await new_server.run("learning backfill", cancel=True)
    await restore(world, babble)
    assert new_server.learned() == []


@pytest.mark.parametrize("undone", [False, True])
async def test_an_imports_sharing_does_not_come_back(world, server, babble, undone):
    staff = await server.channel(hidden=True)
    message = await server.say("secret scones", where=staff)
    await server.upload_export("minutes", [(message.id, "secret scones")], staff.id, share=True)
    assert await server.knows("scones", source="minutes")
    babble.ok("backup", "saved.db")
    await server.open_up(staff)
    if undone:
        babble.ok("undo", 1, "--server", server.id)
        await restore(world, babble)
    await server.hide(staff)
    if not undone:
        await restore(world, babble)
    assert server.learned("minutes") == ["secret scones"]
    assert (await server.run("babble", seed="scones", source="minutes")).ephemeral


async def test_a_removal_still_counts_and_a_deleted_server_stays_deleted(world, server, babble):
    await server.say("farewell quokkas")
    babble.ok("backup", "saved.db")
    await server.remove_bot()
    await world.restart(membership.GRACE_DAYS * DAY - 600)
    await restore(world, babble)
    assert server.learned() == ["farewell quokkas"]
    await world.wait_hours(1)
    assert server.learned() == []
    for _ in range(2):
        assert f"Left out server {server.id}" in await restore(world, babble)
        assert b"quokkas" not in world.stored_bytes()


@pytest.mark.parametrize(
    "harm",
    [
        lose_database,
        lambda babble: babble.database.write_bytes(b""),
        lambda babble: babble.database.write_bytes(b"\xa5" * 20_000),
        lambda babble: babble.database.write_bytes(babble.database.read_bytes()[:9000]),
        lambda babble: break_table(babble, "forget_rules"),
        lambda babble: break_table(babble, "blocklist", at=3, noise=bytes(2)),
        lambda babble: babble.sql("UPDATE channels SET readers = 'nonsense'"),
        lambda babble: (lose_database(babble), babble.ok("doctor")),
        lambda babble: shutil.copyfile(babble.folder / "saved.db", babble.database),
    ],
    ids=[
        "missing",
        "empty",
        "noise",
        "cut",
        "one table",
        "no rows",
        "one value",
        "new",
        "copied back",
    ],
)
async def test_where_later_choices_are_lost_the_gap_is_left(world, server, babble, caplog, harm):
    await server.say("before the backup")
    await server.run("blocklist add", words="wombats")
    babble.ok("backup", "saved.db")
    await server.say("in the gap")
    async with world.offline():
        harm(babble)
        assert f"{LOST} in server {server.id}" in babble.ok("restore", "saved.db")
    assert f"Not catching up in server {server.id}" in caplog.text
    assert "wombats" in (await server.run("blocklist list")).content
    async with world.offline():
        await server.flood(["during an ordinary restart"], heard=False)
    assert server.learned() == ["before the backup", "during an ordinary restart"]


async def test_damage_costs_only_the_choices_that_it_has_hit(world, server, babble):
    await server.say("quitting quokkas", by=server.other)
    babble.ok("backup", "saved.db")
    await server.run("privacy optout", by=server.other)
    await server.run("learning off")
    async with world.offline():
        break_table(babble, "blocklist")
        break_table(babble, "tails")
        said = babble.ok("restore", "saved.db")
    assert "was damaged" in said and f"edits {LOST}" in said
    await server.say("while it is off")
    assert server.learned() == []


async def test_a_database_that_was_begun_anew_adds_its_choices(world, server, babble):
    await server.say("harmless herons")
    await server.say("quitting quokkas", by=server.other)
    await server.run("blocklist add", words="wombats")
    await server.run("chatter mute")
    babble.ok("backup", "saved.db")
    async with world.offline():
        lose_database(babble)
    await server.run("privacy optout", by=server.other)
    await server.run("blocklist add", words="numbats")

    assert LOST in await restore(world, babble)

    await server.say("learning goes on")
    assert server.learned() == ["harmless herons", "learning goes on"]
    blocked = (await server.run("blocklist list")).content
    assert "wombats" in blocked and "numbats" in blocked
    assert world.bot.service.settings(server.id).muted_until


async def test_an_older_database_does_not_overrule_a_newer_backup(world, server, babble):
    staff = await server.channel(hidden=True)
    await server.run("learning on", staff, share=True)
    babble.ok("backup", "older.db")
    await world.wait(2)
    await server.run("learning off")
    await server.run("learning on", staff, share=False)
    await server.run("blocklist add", words="wombats")
    babble.ok("backup", "saved.db")
    async with world.offline():
        shutil.copyfile(babble.folder / "older.db", babble.database)
        babble.ok("restore", "saved.db")
    with world.session() as session:
        known = channels.every(session.store(server.id))
    assert not known[server.general.id].learning_since and not known[staff.id].share
    assert "wombats" in (await server.run("blocklist list")).content
