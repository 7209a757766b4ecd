"""What one person may be told of the learned messages."""

from dataclasses import dataclass
from functools import cached_property

from bot.engine.speaking import hearing
from bot.model import TERMINAL, Message, Origin, Place
from bot.store.chosen import channels
from bot.store.learned import sources
from bot.store.scope import Store
from bot.text.shorten import sample_line
from bot.volumes.volume import Volume

_LEAD_IN = 30  # characters


@dataclass(frozen=True)
class Viewer:
    place: Place  # where they ask
    readable: frozenset[int] = frozenset()  # the channels whose history they can read
    moderated: frozenset[int] = frozenset()  # of those, where they can enter any private thread
    is_administrator: bool = False  # so they can also read the channels that the bot cannot


OWNER = Viewer(TERMINAL)


@dataclass(frozen=True)
class Sample:
    """A learned message to show."""

    message: Message
    source: str
    is_from_file: bool
    has_link: bool

    def excerpt(self, around: str = "") -> str:
        """One short line of it, with some words in sight if it has them in just that form."""
        text = self.message.text
        at = text.lower().find(around.lower())
        if at > 2 * _LEAD_IN:
            lead_in = text[at - _LEAD_IN : at].split(" ", 1)[-1]  # from the start of a word
            text = f"…{lead_in}{text[at:]}"
        return sample_line(text)


class Sight:
    def __init__(self, store: Store, viewer: Viewer) -> None:
        self._store, self._viewer = store, viewer
        self._channels = channels.every(store)
        self.is_heard = hearing.audible(store, viewer.place)

    def can_read(self, origin: Origin) -> bool:
        """Whether they could find such a message without the bot, or it is in a public file."""
        viewer = self._viewer
        if viewer is OWNER or viewer.is_administrator:
            return True
        if origin.channel not in self._channels and origin.home not in self._channels:
            return self.is_heard(origin)
        if origin.private_thread and origin.thread != viewer.place.thread:
            return origin.channel in viewer.moderated
        return origin.channel in viewer.readable

    def may_show(self, origin: Origin) -> bool:
        """Sealed text stays in its channel, and a channel that is out of sight may have a seal."""
        if self._viewer is OWNER:
            return True
        channel = self._channels.get(origin.channel)
        is_unsealed = channel and channel.readers and not channel.seal
        is_at_home = origin.channel == self._viewer.place.channel
        return self.can_read(origin) and bool(is_unsealed or is_at_home or self.is_heard(origin))

    @cached_property
    def _names(self) -> dict[int, str]:
        return {source: name for name, source in sources.named(self._store).items()}

    def sample(self, source: int, volume: Volume, at: int) -> Sample | None:
        headers = volume.headers
        origin = headers.origins[headers.origin[at]]
        if not self.may_show(origin):
            return None
        message = volume.message(at)
        has_link = origin.channel in self._channels and message.id > 0 and not headers.timed[at]
        return Sample(message, self._names[source], bool(origin.import_id), has_link)
