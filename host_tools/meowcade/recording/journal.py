"""`journal.bin`: all that the bridge learned, in order. The CSV files follow from it and the pack alone.

An entry is a kind (one byte), a length (two, low first) and that many bytes.
"""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from meowcade.errors import MeowcadeError

JOURNAL = "journal.bin"
_HEAD = struct.Struct("<cH")
_PROBE = struct.Struct("<qII")


class Probe(NamedTuple):
    """A ping, which the board stamped on its way."""

    sent_us: int
    round_trip_us: int
    stamp: int


class Command(NamedTuple):
    """Input from the PC. The nth becomes the nth such record in the board's stream."""

    kind: int
    argument: int
    pc_us: int
    source: str


class Note(NamedTuple):
    event: str
    pc_us: int
    detail: str


Entry = bytes | Probe | Command | Note  # bytes are the board's stream


def encode(entry: Entry) -> bytes:
    if isinstance(entry, bytes):
        kind, body = b"S", entry
    elif isinstance(entry, Probe):
        kind, body = b"P", _PROBE.pack(*entry)
    else:
        kind, body = b"C" if isinstance(entry, Command) else b"N", json.dumps(entry).encode()
    return _HEAD.pack(kind, len(body)) + body


def read_journal(path: Path) -> Iterator[tuple[Entry, int]]:
    """Each whole entry, with the file's length up to its end. A torn last entry was never acknowledged."""
    with path.open("rb") as file:
        while len(head := file.read(_HEAD.size)) == _HEAD.size:
            kind, length = _HEAD.unpack(head)
            body = file.read(length)
            if len(body) < length:
                return
            try:
                entry = body if kind == b"S" else _decode(kind, body)
            except (ValueError, TypeError, KeyError, RecursionError, struct.error):
                raise MeowcadeError(f"{path} is damaged before byte {file.tell()}.") from None
            yield entry, file.tell()


def _decode(kind: bytes, body: bytes) -> Entry:
    if kind == b"P":
        return Probe(*_PROBE.unpack(body))
    shape = {b"C": Command, b"N": Note}[kind]
    entry: Entry = shape(*json.loads(body))
    if list(map(type, entry)) != list(shape.__annotations__.values()):
        raise TypeError
    return entry
