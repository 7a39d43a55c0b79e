"""Keeps compiled kernels from pointing into a Meowbit's heap.

The collector takes any word in the heap for a pointer, and code is in the heap. For `<`, `<=` and `!=`, MicroPython
1.11 writes "if not so, the result is 0; otherwise it is 1" (py/emitnative.c). Those two moves read as the address
0x20012000. Whatever a game put there would stay until the next reset, with all that it refers to.
"""

import re

# The end of a comparison, Thumb's if-then-else on one of the three conditions, and the two moves.
_ZERO_FIRST = re.compile(rb"\x42([\x0c\xac\xcc])\xbf\x00\x20\x01\x20")
_OPPOSITE = 0x18  # the bits of an if-then-else that change with its condition's lowest


def with_moves_swapped(compiled: bytes) -> bytes:
    """Takes a module. Its comparisons then say "if so, the result is 1; otherwise it is 0", which is no address."""
    return _ZERO_FIRST.sub(lambda found: b"\x42%c\xbf\x01\x20\x00\x20" % (found[1][0] ^ _OPPOSITE), compiled)
