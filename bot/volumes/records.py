"""What a volume records of its messages: their text as numbers, and who said them where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.model import TIME_SHIFT, TIMED, Message, Origin
from bot.volumes.vocabulary import Mask, Numbers, narrowed


@dataclass(frozen=True)
class Text:
    """Every token in order, with a zero before the first line and after each one."""

    keys: Numbers
    spellings: Numbers  # which of its key's spellings each token has

    @cached_property
    def edges(self) -> Numbers:
        """Where the zeros are: line `n` lies between edges `n` and `n + 1`."""
        return np.flatnonzero(self.keys == 0).astype(np.int32)

    def lines_at(self, positions: Numbers) -> Numbers:
        """The lines that these positions are in. A zero belongs to the line that it opens."""
        return self.edges.searchsorted(positions.astype(np.int32), "right") - 1

    def only(self, lines: Mask) -> "Text":
        kept = np.append(True, np.repeat(lines, np.diff(self.edges)))
        return Text(self.keys[kept], self.spellings[kept])


@dataclass(frozen=True)
class Headers:
    """All but the text of some messages, as columns. Message explains the first four."""

    id: Numbers
    author: Numbers
    edited: Numbers
    reply_to: Numbers
    lines: Numbers  # how many; none if an edit took all its words away
    origin: Numbers  # which of `origins`
    origin_fields: Numbers

    @staticmethod
    def of(messages: Sequence[Message]) -> "Headers":
        """For messages whose text has been cleaned."""
        numbers: dict[tuple[int, int, bool, int, bool], int] = {}
        origin = [
            numbers.setdefault(
                (m.channel, m.thread, m.private_thread, 0, m.past),
                len(numbers),
            )
            for m in messages
        ]
        return Headers(
            np.array([m.id for m in messages], np.int64),
            _column([m.author for m in messages]),
            _column([m.edited for m in messages]),
            _column([m.reply_to for m in messages]),
            _column([m.text.count("\n") + 1 if m.text else 0 for m in messages]),
            _column(origin),
            _column(list(numbers)).ravel(),
        )

    @staticmethod
    def joined(parts: Sequence["Headers"]) -> "Headers":
        numbers: dict[Origin, int] = {}
        origin = [
            _column([numbers.setdefault(each, len(numbers)) for each in part.origins])[part.origin]
            for part in parts
        ]
        return Headers(
            np.concatenate([part.id for part in parts], dtype=np.int64),
            np.concatenate([part.author for part in parts], dtype=np.int64),
            np.concatenate([part.edited for part in parts], dtype=np.int64),
            np.concatenate([part.reply_to for part in parts], dtype=np.int64),
            np.concatenate([part.lines for part in parts], dtype=np.int64),
            np.concatenate(origin),
            _column(list(numbers)).ravel(),
        )

    def __len__(self) -> int:
        return len(self.id)

    @cached_property
    def origins(self) -> list[Origin]:
        rows = self.origin_fields.reshape(-1, len(Origin._fields)).tolist()
        return [
            Origin(channel, thread, bool(private), import_id, bool(past))
            for channel, thread, private, import_id, past in rows
        ]

    @cached_property
    def first_lines(self) -> Numbers:
        """Where each message's lines start, and where the last ones end."""
        return np.append(0, np.cumsum(self.lines)).astype(np.int32)

    def message_of(self, lines: Numbers) -> Numbers:
        return self.first_lines.searchsorted(lines.astype(np.int32), "right") - 1

    def having(self, test: Callable[[Origin], bool]) -> Mask:
        """The messages whose origin passes a test."""
        return np.array(list(map(test, self.origins)), np.bool_)[self.origin]

    @cached_property
    def timed(self) -> Mask:
        """The messages whose id was made from their time."""
        timed: Mask = (self.id > 0) & (self.id & TIMED == TIMED)
        return timed

    def among(self, ids: Numbers) -> Mask:
        """The messages with these ids. A timed id stands for any id of its millisecond."""
        found = np.isin(self.id, ids)
        if (timed := self.timed).any():
            found |= timed & np.isin(self.id >> TIME_SHIFT, ids >> TIME_SHIFT)
        return found

    def only(self, kept: Mask) -> "Headers":
        used, origin = np.unique(self.origin[kept], return_inverse=True)
        return Headers(
            self.id[kept],
            self.author[kept],
            self.edited[kept],
            self.reply_to[kept],
            self.lines[kept],
            origin,
            self.origin_fields.reshape(-1, len(Origin._fields))[used].ravel(),
        )

    def message(self, at: int, text: str = "") -> Message:
        origin = self.origins[self.origin[at]]
        return Message(
            self.id.item(at),
            text,
            self.author.item(at),
            origin.channel,
            origin.thread,
            origin.private_thread,
            edited=self.edited.item(at),
            reply_to=self.reply_to.item(at),
            past=origin.past,
        )


def _column(values: Sequence[object]) -> Numbers:
    return narrowed(np.array(values, np.int64))
