"""Two slots that are written in turn, so that one always holds a whole save.

A slot is its format version, a count of saves (modulo 256), the length of the data, the data, and a checksum of all that.
"""

import struct

SLOT_VERSION = 1
SLOT_HEADER_BYTES = 4
SLOT_EXTRA_BYTES = SLOT_HEADER_BYTES + 4


def newest(first: bytes | bytearray, second: bytes | bytearray) -> tuple[int, int, bytes]:
    """Which slot holds the last whole save, its count and its data. With none, the first slot is next in turn."""
    found = (1, -1, b"")
    for index, slot in enumerate((first, second)):
        if len(slot) >= SLOT_EXTRA_BYTES:
            version, count, length = struct.unpack_from("<BBH", slot)
            end = SLOT_HEADER_BYTES + length
            whole = version == SLOT_VERSION and slot[end : end + 4] == _checksum(slot[:end])
            if whole and (found[1] < 0 or (count - found[1]) & 255 < 128):
                found = (index, count, bytes(slot[SLOT_HEADER_BYTES:end]))
    return found


def following(count: int, data: bytes) -> bytes:
    """The slot to write after the one with this count."""
    slot = struct.pack("<BBH", SLOT_VERSION, (count + 1) & 255, len(data)) + data
    return slot + _checksum(slot)


def _checksum(data: bytes | bytearray) -> bytes:
    # Adler-32, by hand: KittenBot's MicroPython has no crc32, and the PyBadge no hashlib.
    low, high = 1, 0
    for byte in data:
        low = (low + byte) % 65521
        high = (high + low) % 65521
    return struct.pack("<HH", low, high)
