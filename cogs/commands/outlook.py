"""What the panel of /setup says: where the bot will learn and speak, and who will hear what."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from bot.client import Babble
from bot.engine.managing.plans import Layout, Outcome
from bot.store.chosen import speaking_places
from bot.store.chosen.channels import Channel
from cogs.commands import categories
from cogs.shared import dialogs, notices, places
from cogs.shared.replies import counted, listing, mentions

_MOST_NAMED = (25, 8, 3, 1)  # channels in a list: as many as fit
_MOST_AUDIENCES = 4


def draft(bot: Babble, outcome: Outcome, reads_history: bool, unshown: int) -> str:
    def lines(most: int) -> Iterator[str]:
        yield (
            "**Set-up.** In the first list below, pick where I learn. In the second, you can keep "
            "me to some channels. Nothing changes until you press Save."
        )
        yield from _permissions(bot, outcome, most)
        yield from _settings(outcome.after, most)
        if started := outcome.started:
            yield f"Saving tells members, with a notice in {counted(len(started), 'channel')}."
        if stopped := [each.id for each in outcome.stopped]:
            yield f"Saving stops learning in {mentions(stopped, most)}. What I learned stays."
        if reads_history:
            yield "Saving also starts reading all that was said there before."
        if unshown:
            yield f"-# A list below shows at most 25. The other {unshown:,} stay chosen."

    return _fitted(lines)


def saved(bot: Babble, outcome: Outcome, notes: list[str]) -> str:
    def lines(most: int) -> Iterator[str]:
        yield "**Saved.** Try `/babble`. `/learning status` shows all the settings."
        yield from notes
        yield from notices.warnings(bot, outcome.after.learning)
        yield from _settings(outcome.after, most)

    return _fitted(lines)


def _fitted(lines: Callable[[int], Iterator[str]]) -> str:
    for most in _MOST_NAMED:
        if len(text := "\n".join(lines(most))) <= dialogs.PAGE:
            break
    return listing(text.splitlines(), dialogs.PAGE)


def _settings(layout: Layout, most: int) -> Iterator[str]:
    channels = layout.channels.values()
    chosen = [each.id for each in channels if each.is_learning_category]
    learning = [each.id for each in layout.learning]
    yield f"**I learn in** {mentions(learning, most) or 'none of your channels'}."
    if chosen:
        yield f"A channel added to {mentions(chosen, most)} later gets a notice, and learns too."
        yield from categories.left_out(channels, most)
    yield from _audiences(layout, most)
    yield f"**I may speak** {_speaking(layout, most)}."
    chatter = notices.grouped(
        layout.speaking, lambda each: f"{each.chance:g}" if each.chance else ""
    )
    how_often = [
        f"at {chance}% of messages in {mentions(ids, most)}" for chance, ids in chatter.items()
    ]
    yield f"**I join in** {'; '.join(how_often[:most]) or 'only when asked'}."


def _speaking(layout: Layout, most: int) -> str:
    if not layout.speaking_places:
        return "in any channel"
    shown = [at for at in layout.channels if at in layout.speaking_places]
    if not shown:
        return "only in channels that are hidden or deleted by now"
    hidden = layout.speaking_places - {*shown, speaking_places.DELETED}
    return f"only in {mentions(shown, most)}" + (", and in some hidden ones" if hidden else "")


def _audiences(layout: Layout, most: int) -> Iterator[str]:
    """Channels with the same readers are heard in the same places."""
    everywhere, sealed, private = [], [], defaultdict(list)
    for each in layout.learning:
        if each.is_open or each.share:
            everywhere.append(each.id)
        elif each.seal:
            sealed.append(each.id)
        else:
            private[each.readers].append(each)
    if everywhere:
        which = mentions(everywhere, most) if sealed or private else "there"
        yield f"Anyone in the server may hear the words from {which}."
    if sealed:
        yield f"Words from {mentions(sealed, most)} never leave their own channel."
    speaking = layout.speaking
    for alike in islice(private.values(), _MOST_AUDIENCES):
        yield _private(alike, speaking, most)
    if len(private) > _MOST_AUDIENCES:
        yield "Likewise, only those who can read any other private channel hear its words."


def _private(alike: list[Channel], speaking: list[Channel], most: int) -> str:
    ids = [each.id for each in alike]
    heard = [each.id for each in speaking if each.id in ids or alike[0].is_open_to(each.viewers)]
    if not heard:
        return (
            f"⚠️ Words from {mentions(ids, most)} will not be heard: wherever I may speak, some "
            "members cannot read them. `/learning on share:True` there lets everyone hear them."
        )
    return (
        f"Words from {mentions(ids, most)} reach only those who can read them there: I say them "
        f"in {mentions(heard, most)}."
    )


def _permissions(bot: Babble, outcome: Outcome, most: int) -> Iterator[str]:
    after = outcome.after
    posting = {each.id for each in outcome.started} | after.joining_in

    def missing(settings: Channel) -> str:
        channel = bot.get_channel(settings.id)
        if not isinstance(channel, places.Channel):
            return ""
        if settings.learning_since and (lacking := places.lacking(channel, history=True)):
            return lacking
        return places.lacking_to_post(channel) if settings.id in posting else ""

    if not bot.settings.read_messages:
        yield f"⚠️ Nothing can be learned: {notices.NO_INTENT}."
    for permission, ids in notices.grouped(after.channels.values(), missing).items():
        yield f"⚠️ Give me {permission} in {mentions(ids, most)}."
