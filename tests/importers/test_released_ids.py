"""A message keeps the id that 0.1.0 gave it, so that importing its file again adds nothing."""

import hashlib
import json

import pytest

from bot.model import Style, stand_in_id
from tests.importers.samples import ADA, PLAY, WHATSAPP, upload

SLACK = [{"subtype": "channel_join", "user": "U1", "text": "joined"}, {"user": "U1", "text": "hi"}]
ROWS = ["Pinned a message.", "Added a recipient.", "hi"]


@pytest.mark.parametrize(
    ("content", "layout", "places"),
    [
        (WHATSAPP, None, [1, 3]),
        (PLAY, None, [0, 1, 2, 3]),
        ("2 ContributorsOars Lyrics[Intro]\nwe row\n[Chorus]\nhome3Embed", None, [1, 2]),
        ("A/N: Hello all. So sorry.\n\nIt was late.", Style.PROSE, [2]),
        ("tweet_id,text\n1,RT @ben: hi\n2,tea &amp; jam", None, [1]),
        (json.dumps(SLACK), None, [1]),
        ("AuthorID,Date,Content\n" + "".join(f"{ADA},today,{row}\n" for row in ROWS), None, [1]),
        ("date,text\n2025-03-15,b\n2025-03-14,a", None, [1, 0]),
    ],
    ids=range(8),
)
def test_what_is_left_out_keeps_its_place_in_the_numbering(content, layout, places):
    first = -(1 << 62) + (int(hashlib.sha256(content.encode()).hexdigest()[:16], 16) >> 3)
    assert [m.id - first for m in upload("a", content, layout=layout).messages] == places


def test_a_small_id_is_hashed_with_the_text_as_it_was_saved():
    content = json.dumps([{"id": 7, "from": "Ada", "text": "a &amp; b"}])
    assert upload("a", content).messages[0].id == stand_in_id("7\x000\x00a &amp; b")
