"""A save's slot. Stores write slots in turn, so that one of them always holds a whole save.

A slot is SLOT_FORMAT, the length of the data, a count of saves, the data, and a checksum of all that.
"""

import struct

SLOT_FORMAT = 0x014D  # "M", version 1
SLOT_HEADER_BYTES = 8
SLOT_EXTRA_BYTES = SLOT_HEADER_BYTES + 4


def pack_slot(count: int, data: bytes) -> bytes:
    slot = struct.pack("<HHI", SLOT_FORMAT, len(data), count) + data
    return slot + _checksum(slot)


def slot_bytes(start: bytes) -> int:
    """The length of the slot that begins with these bytes, or 0 if none does."""
    if len(start) < SLOT_HEADER_BYTES or start[0] | start[1] << 8 != SLOT_FORMAT:
        return 0
    return (start[2] | start[3] << 8) + SLOT_EXTRA_BYTES


def unpack_slot(slot: bytes) -> tuple[int, bytes]:
    """Its count, from 1, and its data; (0, b"") unless it is whole."""
    end = slot_bytes(slot) - 4
    if end < 0 or slot[end : end + 4] != _checksum(slot[:end]):
        return 0, b""
    return struct.unpack_from("<I", slot, 4)[0], slot[SLOT_HEADER_BYTES:end]


def _checksum(data: bytes) -> bytes:
    # Adler-32, by hand: KittenBot's MicroPython has no crc32, and the PyBadge no hashlib.
    low, high = 1, 0
    for byte in data:
        low = (low + byte) % 65521
        high = (high + low) % 65521
    return struct.pack("<HH", low, high)
