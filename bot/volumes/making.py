"""Making a volume: from messages, from other volumes, or from a part of one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from bot.model import Message
from bot.text.numbering import Numbering
from bot.volumes.records import Headers, Text
from bot.volumes.vocabulary import Mask, Numbers, Vocabulary, narrowed, packed
from bot.volumes.volume import COUNTS, Volume

# A volume is read and written whole. At this size, some 40,000 messages, that takes milliseconds.
MOST_TOKENS = 500_000
_MOST_CHARACTERS = 2_200_000  # about as much, for text that is not tokenized yet
_MOST_MESSAGES = 60_000
_MESSAGES_AT_ONCE = 100


@dataclass(frozen=True)
class _Numbered:
    """Text as places in a list of tokens, which may hold some twice and some for nothing."""

    tokens: Sequence[str]
    keys: Sequence[str]
    word_hashes: Numbers
    text: Numbers


def batches(messages: Iterable[Message]) -> Iterator[list[Message]]:
    """The messages, a volume's worth at a time."""
    batch: list[Message] = []
    characters, remaining = 0, iter(messages)
    while some := list(islice(remaining, _MESSAGES_AT_ONCE)):
        batch += some
        characters += sum([len(message.text) for message in some])
        if characters >= _MOST_CHARACTERS or len(batch) >= _MOST_MESSAGES:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def from_messages(messages: Sequence[Message], numbering: Numbering | None = None) -> Volume:
    """From messages whose text has been cleaned. Sharing a numbering saves work."""
    numbering = numbering or Numbering()
    text = numbering.of_texts([message.text for message in messages])
    tokens, keys, word_hashes = numbering.known()
    numbered = _Numbered(tokens, keys, np.array(word_hashes), np.frombuffer(text, "<u4"))
    return _volume(numbered, Headers.of(messages))


def merged(volumes: Sequence[Volume]) -> Volume:
    """One volume with all their messages, and no word that none of those uses."""
    tokens: list[str] = []
    keys: list[str] = []
    word_hashes, text = [], [np.zeros(1, np.uint32)]
    for volume in volumes:
        text.append(volume.spelling_numbers()[1:].astype(np.uint32) + len(tokens))
        tokens += volume.spelled_tokens()
        key_numbers = volume.spelled_keys()
        keys += map(volume.vocabulary.keys.all().__getitem__, key_numbers.tolist())
        word_hashes.append(volume.vocabulary.word_hashes[key_numbers])
    numbered = _Numbered(tokens, keys, np.concatenate(word_hashes), np.concatenate(text))
    return _volume(numbered, Headers.joined([volume.headers for volume in volumes]))


def excerpt(volume: Volume, kept: Mask) -> Volume:
    """Some of a volume's messages. The other messages' words stay in its vocabulary, unused."""
    text = volume.text.only(np.repeat(kept, volume.headers.lines))
    return Volume(volume.vocabulary, text, volume.headers.only(kept))


def imported(volume: Volume, numbers: Mapping[int, int]) -> Volume:
    """The same volume with its messages' imports numbered anew. Zero is no import."""
    origins = [
        origin._replace(import_id=numbers[origin.import_id], past=True)
        if origin.import_id in numbers
        else origin
        for origin in volume.headers.origins
    ]
    headers = replace(volume.headers, origin_fields=np.array(origins, np.int64).ravel())
    return Volume(volume.vocabulary, volume.text, headers, *map(volume.part, COUNTS))


def _volume(numbered: _Numbered, headers: Headers) -> Volume:
    is_used = np.zeros(len(numbered.tokens), np.bool_)
    is_used[numbered.text] = True
    used = np.flatnonzero(is_used).tolist()
    used.sort(key=numbered.keys.__getitem__)

    keys: list[str] = []
    spellings: list[str] = []
    first_spellings, examples = [], []
    key_numbers, spelling_numbers = [], []
    of_this_key: dict[str, int] = {}
    for number in used:
        key, token = numbered.keys[number], numbered.tokens[number]
        if not keys or key != keys[-1]:
            keys.append(key)
            first_spellings.append(len(spellings))
            examples.append(number)
            of_this_key = {}
        if token not in of_this_key:
            of_this_key[token] = len(of_this_key)
            spellings.append("" if token == key else token)
        key_numbers.append(len(keys) - 1)
        spelling_numbers.append(of_this_key[token])

    def renumbered(new_numbers: list[int]) -> Numbers:
        table = np.zeros(len(is_used), np.int64)
        table[used] = new_numbers
        return narrowed(table).take(numbered.text)

    vocabulary = Vocabulary(
        packed(keys),
        packed(spellings),
        narrowed(np.array([*first_spellings, len(spellings)])),
        numbered.word_hashes[examples].astype(np.uint32),
    )
    return Volume(vocabulary, Text(renumbered(key_numbers), renumbered(spelling_numbers)), headers)
