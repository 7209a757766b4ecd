import json

import pytest

from bot.errors import BadFile
from tests.importers.samples import FIRST, by, json_lines, upload


def tweet(number, text, **more):
    id_ = str(FIRST + number * 1000)
    return {"id": id_, "id_str": id_, "full_text": text, **more}


TWEETS = [
    tweet(3, "@ada @ben and toast", in_reply_to_status_id_str=str(FIRST + 1000)),
    tweet(2, "RT @ben: not my words"),
    tweet(1, "tea &amp; jam", in_reply_to_status_id_str=str(FIRST), user={"id": FIRST}),
]


@pytest.mark.parametrize(
    "content",
    [
        f"window.YTD.tweets.part0 = {json.dumps([{'tweet': each} for each in TWEETS])};",
        json.dumps(TWEETS),
        json_lines(*TWEETS),
    ],
    ids=["archive", "array", "lines"],
)
def test_tweets_come_oldest_first_with_ids_that_are_not_discords(content):
    result = upload("a", content)
    first, second = result.messages
    assert (result.format, result.texts) == ("Twitter archive", ["tea & jam", "and toast"])
    assert max(first.id, second.id, first.author) < 0
    assert (first.reply_to, second.reply_to) == (0, first.id)


def test_mastodon_gives_public_posts_without_their_html():
    def toot(number, content, to="https://www.w3.org/ns/activitystreams#Public", **more):
        note = {"id": f"urn:{number}", "attributedTo": "ada", "content": content, "to": [to]}
        return {"type": "Create", "object": note | more}

    items = [
        {"type": "Announce", "object": "https://example.org/9"},
        toot(1, "<p>it&apos;s late<br />again</p><p>so &lt;b&gt; it</p>"),
        toot(2, "<p>a secret</p>", to="https://example.org/ben"),
        toot(3, '<p><a href="x">@<span>ben</span></a> very</p>', inReplyTo="urn:1"),
    ]
    result = upload("outbox.json", json.dumps({"orderedItems": items}))
    assert result.said == [by("ada", "it's late\nagain\nso <b> it"), by("ada", "very")]
    assert result.messages[1].reply_to == result.messages[0].id
    assert result.skipped == {"not public": 1, "without text": 1}


def test_a_direct_post_from_mastodons_api_is_left_out():
    posts = [{"content": to, "visibility": to, "reblogs_count": 0} for to in ("public", "direct")]
    assert upload("a.json", json.dumps(posts)).texts == ["public"]


def test_slack_gives_members_words_and_their_threads():
    def said(ts, text, **more):
        return {"type": "message", "ts": ts, "user": "U1", "text": text, **more}

    items = [
        said("1.1", "<@U1> has joined the channel", subtype="channel_join"),
        said("1.2", "<!here>tea &amp; jam in <#C1|deck><@U2>", thread_ts="1.2"),
        said("1.3", "build passed", bot_id="B1"),
        said("1.4", "see <https://example.org|the menu>", thread_ts="1.2", user="U2"),
    ]
    result = upload("2025-03-14.json", json.dumps(items))
    assert result.said == [by("U1", "tea & jam in #deck"), by("U2", "see the menu")]
    assert [message.reply_to for message in result.messages] == [0, result.messages[0].id]


def test_telegram_gives_members_own_words_and_their_answers():
    def said(number, name, text, **more):
        return {"id": number, "type": "message", "from": name, "from_id": "u", "text": text, **more}

    parts = ["it is ", {"type": "bold", "text": "very"}, {"type": "spoiler", "text": "!"}, " hot"]
    items = [
        {"id": 1, "type": "service", "actor": "Ada", "title": "Club", "text": ""},
        said(2, "Ada", "tea?"),
        said(3, "Ben", "an advert", forwarded_from="A shop"),
        said(4, "Ben", parts, reply_to_message_id=2),
    ]
    chat = {"name": "Club", "messages": items}
    result = upload("result.json", json.dumps(chat))
    assert result.said == [by("Ada", "tea?"), by("Ben", "it is very hot")]
    assert result.messages[1].reply_to == result.messages[0].id
    with pytest.raises(BadFile, match="whole Telegram account"):
        upload("result.json", json.dumps({"about": "", "chats": {"list": [chat]}}))


def test_messenger_has_its_letters_mended():
    items = [
        {"sender_name": "Ben", "timestamp_ms": 3, "photos": [{"uri": "a.jpg"}]},
        {"sender_name": "Ben", "timestamp_ms": 2, "content": "café".encode().decode("latin-1")},
        {"sender_name": "Ada", "timestamp_ms": 1, "content": "where?"},
    ]
    result = upload("message_1.json", json.dumps({"messages": items, "title": "Club"}))
    assert result.said == [by("Ada", "where?"), by("Ben", "café")]
