"""The only code that changes message records, so the counts always equal what they add up to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.model import Message
from bot.store import records
from bot.store.connection import Db, insert, listed, writing
from bot.store.records import Record, Selection
from bot.store.rows import Packer
from bot.store.sources import Chain
from bot.store.tally import Tally
from bot.text.numbering import Numbering


class Ledger:
    def __init__(self, db: Db) -> None:
        self.db = db
        self._tallies: dict[int, Tally] = {}
        self._numbering = Numbering()
        self._most_fullness = 1.0

    def add(
        self,
        chain: Chain,
        messages: Sequence[Message],
        cleaned: Sequence[str],
        import_id: int = 0,
    ) -> None:
        """Record and count messages that are not stored yet, given their cleaned texts."""
        tally = self._tally(chain.id)
        packed = tally.vocabulary.encode(cleaned)
        source, chain_id = chain.source, chain.id
        insert(
            self.db,
            "INSERT INTO messages VALUES {}",
            [
                (source, m.id, chain_id, m.author, m.channel, m.thread, m.edited, import_id, tokens)
                for m, tokens in zip(messages, packed, strict=True)
            ],
        )
        tally.note(packed, 1)
        self._save_if_full()

    def remove(self, selection: Selection, limit: int = -1) -> int:
        """Unlearn the selected messages, at most `limit` of them; returns how many."""
        removed = 0
        for source, found in records.batches(self.db, selection, limit):
            self.db.execute(
                "DELETE FROM messages WHERE source = ? AND id IN (SELECT value FROM json_each(?))",
                (source, listed(record.id for record in found)),
            )
            self.count(found, -1)
            removed += len(found)
        return removed

    def move(self, found: Sequence[Record], chain: Chain) -> None:
        """Take messages to another chain of their source."""
        self.save()  # their tokens must be stored before they can be read
        lines = records.lines_of(self.db, found)
        packed = self._tally(chain.id).vocabulary.encode_tokens(lines)
        self.db.executemany(
            "UPDATE messages SET chain = ?, tokens = ? WHERE source = ? AND id = ?",
            [(chain.id, new, chain.source, old.id) for old, new in zip(found, packed, strict=True)],
        )
        self._tally(chain.id).note(packed, 1)
        self.count(found, -1)

    def count(self, found: Sequence[Record], sign: int) -> None:
        for chain_id, packed in records.packed_by_chain(found).items():
            self._tally(chain_id).note(packed, sign)
        self._save_if_full()

    def _tally(self, chain_id: int) -> Tally:
        if chain_id not in self._tallies:
            self._tallies[chain_id] = Tally(self.db, chain_id, self._numbering)
        return self._tallies[chain_id]

    def _save_if_full(self) -> None:
        if sum(tally.fullness() for tally in self._tallies.values()) >= self._most_fullness:
            self.save()
            self._most_fullness = 0.7  # the allocator keeps much of what saving took

    def save(self) -> None:
        """Bring the stored tokens and counts up to date with the records."""
        packer, self._numbering = Packer(), Numbering()
        while self._tallies:
            self._tallies.popitem()[1].save(packer)


@contextmanager
def changing(db: Db, *, keep: bool = True) -> Iterator[Ledger]:
    """A transaction in which messages are learned or unlearned."""
    with writing(db, keep=keep):
        ledger = Ledger(db)
        yield ledger
        if keep:
            ledger.save()
