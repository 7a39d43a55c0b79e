"""Buffers in the part of an STM32F401's stack that the interpreter never reaches.

The image gives 16 KB to the stack, right above its heap (stm32f401xe.ld), and a study uses about 3.2 KB of it.
"""

import gc

from uctypes import bytearray_at

STACK_BOTTOM = 0x20014000
SPARE_BYTES = 11776
KNOWN_HEAP_BYTES = 66560  # an image with a larger heap may have taken it from the stack

_used = 0 if gc.mem_alloc() + gc.mem_free() <= KNOWN_HEAP_BYTES else SPARE_BYTES  # type: ignore[attr-defined]


def spare_buffer(size: int) -> bytearray:
    """From the heap, once there is no room left here."""
    global _used
    if _used + size > SPARE_BYTES:
        return bytearray(size)
    buffer: bytearray = bytearray_at(STACK_BOTTOM + _used, size)
    _used += size + 3 & ~3
    return buffer
