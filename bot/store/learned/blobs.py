"""The form in which learned text is stored, chosen so that deleting it leaves no trace.

When SQLite moves rows between the pages of a table, it can leave stale copies in their unused
space, which secure_delete does not reach. But only the start of a row, less than a page, is kept
in those pages. The rest lies in overflow pages, which are never moved and are zeroed when freed.
So a blob is a page of zeros, then its contents' length and CRC-32, then its contents.
"""

import struct
import zlib
from dataclasses import fields
from typing import Any, TypeVar

import msgspec
import numpy as np

from bot.store.database.connection import Db, number

Part = TypeVar("Part")

_HEAD = struct.Struct("<II")
_START = struct.Struct("<I")  # the size of the padding, in its first bytes
_ALIGNMENT = 8  # numpy is slow on arrays that do not start at a multiple of their numbers' width
_STEP = 4096  # SQLite overwrites a row of unchanged size in place, and only where it differs
_LAYOUT = msgspec.msgpack.Decoder(list[tuple[str, int]])


class Unreadable(Exception):
    """A blob is missing, or is not as it was written."""


def wrap(db: Db, contents: bytes) -> bytes:
    padding = number(db, "PRAGMA page_size")
    start = _START.pack(padding).ljust(padding, b"\0")
    head = _HEAD.pack(len(contents), zlib.crc32(contents))
    return b"".join([start, head, contents, bytes(-(len(head) + len(contents)) % _STEP)])


def unwrap(blob: bytes) -> memoryview:
    try:
        (padding,) = _START.unpack_from(blob)
        size, checksum = _HEAD.unpack_from(blob, padding)
    except (struct.error, TypeError):
        raise Unreadable from None
    contents = memoryview(blob)[padding + _HEAD.size :][:size]
    if not size or zlib.crc32(contents) != checksum:
        raise Unreadable
    return contents


def pack(part: Any) -> bytes:
    """A dataclass of arrays: the length of their layout, that layout, and the arrays in turn."""
    arrays = [getattr(part, field.name) for field in fields(part)]
    layout = msgspec.msgpack.encode([(array.dtype.str, len(array)) for array in arrays])
    pieces = [_START.pack(len(layout)) + layout, *(array.tobytes() for array in arrays)]
    return b"".join([piece + bytes(-len(piece) % _ALIGNMENT) for piece in pieces])


def unpack(kind: type[Part], contents: memoryview) -> Part:
    (size,) = _START.unpack_from(contents)
    end = _START.size + size
    arrays = []
    for dtype, length in _LAYOUT.decode(contents[_START.size : end]):
        start = end + -end % _ALIGNMENT
        arrays.append(np.frombuffer(contents, dtype, length, start))
        end = start + arrays[-1].nbytes
    return kind(*arrays)
