from bot.store.opening import FORMAT
from tests.cli.terminal import DOG


def test_a_newer_database_is_refused_untouched(babble):
    babble.teach([DOG])
    babble.sql(f"PRAGMA user_version = {FORMAT + 1}")
    before = babble.database.read_bytes()
    assert "Upgrade Babble" in babble.refused("say")
    assert babble.database.read_bytes() == before


def test_programs_that_start_together_create_the_schema_once(babble):
    started = [babble.start("stats") for _ in range(4)]
    assert [(each.communicate()[1], each.returncode) for each in started] == [(b"", 0)] * 4
