"""song and story."""

from contextlib import closing

from bot.engine.running.session import Session
from bot.engine.speaking import defaults
from bot.store.database.connection import Location
from bot.store.opening import connect
from tests.engine.tales import SHORT_STORY


def test_a_song_is_its_title_and_its_stanzas_and_a_number_repeats_it(babble):
    result = babble.run("song", "--rng-seed", 3, "--seed", "moon")
    title, *stanzas = result.out.strip().split("\n\n")
    assert "\n" not in title and "song lyrics" in result.err
    assert len(stanzas) == 6 and stanzas[1] == stanzas[3] == stanzas[5]
    assert "moon" in stanzas[1].casefold()
    assert babble.ok("song", "--rng-seed", 3, "--seed", "moon") == result.out


def test_a_story_comes_from_the_only_corpus_until_the_server_has_a_default(babble):
    (babble.folder / "tale.txt").write_text(SHORT_STORY)
    babble.ok("import", "tale.txt", "--corpus", "tale", "--server", 5)
    title, first, *rest = babble.ok("story", "--seed", "marlow", "--server", 5).split("\n\n")
    assert "\n" not in title and "Marlow" in first and len(rest) > 3

    with closing(connect(Location(babble.database))) as db:
        Session(db).call(defaults.choose, 5, defaults.WHOLE_SERVER, "lyrics/lullaby")
    for command in ("say", "song", "story"):
        assert "source:tale" in babble.refused(command, "--seed", "marlow", "--server", 5)
