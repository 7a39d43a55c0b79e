"""Moves the kit's code out of the heap, into memory that KittenBot's image of 2019-10-23 leaves idle in a game.

That is the flash's write cache and the hidden USB drive's buffer, 6 KB together, and whatever is borrowed from the
display. A function's code is one block of the heap, with no addresses in it, so it runs as well from anywhere else.
"""

import gc
import os
import sys
from array import array
from collections.abc import Sequence
from typing import Any

from machine import mem32
from uctypes import addressof, bytearray_at

from meowcade_boards.drivers.stm32.idle_cache import CACHE, CACHE_BYTES, CACHED_BLOCK
from meowcade_boards.drivers.stm32.spare import (
    CANARY_WORDS,
    DRIVE_BUFFER,
    DRIVE_BUFFER_BYTES,
    SPARE_BYTES,
    STACK_BOTTOM,
    is_known_image,
)
from meowcade_firmware.engine.heap import LOADING_BYTES, NEVER, collect_every
from meowcade_firmware.engine.viper import as_bytes, as_words, inline, ptr8, ptr32, registers, viper

# The collector's table has two bits for each block of the heap (py/gc.c).
BLOCK_TABLE = 0x200035C8
HEAP_START = 0x20003BF0
BLOCK_SHIFT = 4
HEAD = 1  # an object starts here
TAIL = 2  # the block goes on from the one before

# The words of a function (`mp_obj_fun_bc_t`). A module has the first two as well.
TYPE = 0
GLOBALS = 1
CODE = 2
ARGUMENT_COUNT = 3  # the byte of its bytecode that holds that (py/bc.h). A kernel's is never 0
IMAGE_PAGE = 0x08  # the top byte of an address in the interpreter, where the types of functions are

ROOM_WORDS = 6  # where each of three rooms is free from, and where it ends
FULL_BYTES = 32  # a room with less left is not worth a search of the heap


@inline
def _state(table: ptr8, block: int) -> int:
    return (table[block >> 2] >> ((block & 3) << 1)) & 3  # type: ignore[no-any-return]


@viper
@registers("function", "place", "end")
def _move_code(owners: ptr32, rooms: ptr32, least_words: int, least_arguments: int) -> None:
    """Finds every function whose globals are among `owners`, which end with 0, and moves its code if there is room."""
    table = as_bytes(BLOCK_TABLE)
    place = HEAP_START
    end = STACK_BOTTOM
    while place != end:
        function = as_words(place)
        if function[TYPE] >> 24 == IMAGE_PAGE and _state(table, (place - HEAP_START) >> BLOCK_SHIFT) == HEAD:
            at = 0
            while owners[at] and owners[at] != function[GLOBALS]:
                at += 1
            start = function[CODE]
            if owners[at] and start >= HEAP_START and start < STACK_BOTTOM:
                at = ((start - HEAP_START) >> BLOCK_SHIFT) + 1
                while _state(table, at) == TAIL:
                    at += 1
                code = as_words(start)
                count = (HEAP_START + (at << BLOCK_SHIFT) - start) >> 2
                while not code[count - 1]:  # no code ends in zeros, so they only fill the block
                    count -= 1
                room = 0
                while room < ROOM_WORDS and rooms[room] + (count << 2) > rooms[room + 1]:
                    room += 2
                if room < ROOM_WORDS and count >= least_words and as_bytes(start)[ARGUMENT_COUNT] >= least_arguments:
                    function[CODE] = rooms[room]
                    home = as_words(rooms[room])
                    rooms[room] += count << 2
                    for word in range(count):
                        home[word] = code[word]
        place += 1 << BLOCK_SHIFT


def load_outside_heap(store: Any, display: Any, borrow: int, modules: Sequence[str], least_bytes: int) -> None:  # noqa: ANN401
    """See `Board.load_outside_heap`."""
    if not is_known_image:
        return
    os.sync()
    store.cache_lent = True
    mem32[CACHED_BLOCK] = -1  # so that no read is served from it
    place = addressof(display.lasting_buffer(borrow))
    if DRIVE_BUFFER in map(addressof, display.bands):  # code needs it more
        first = place + borrow + 4 * CANARY_WORDS
        half = ((STACK_BOTTOM + SPARE_BYTES - first) >> 1) & ~63
        pixels = half // (2 - display.uses_table)
        display.bands = [bytearray_at(first, pixels), bytearray_at(first + half, pixels)]
    rooms = array(
        "i", (CACHE, CACHE + CACHE_BYTES, DRIVE_BUFFER, DRIVE_BUFFER + DRIVE_BUFFER_BYTES, place, place + borrow)
    )
    # These may be running, or outlast the game.
    staying = [name for name in sys.modules if not name.startswith("kit_")]
    collect_every(NEVER)  # a module leaves next to no garbage as it loads
    # Each module's path stays in the heap, so they are imported from within their folder.
    own_folder, sys.path[0] = sys.path[0], ""
    os.chdir(own_folder)
    try:
        for module in modules:  # each one's code leaves the heap before the next comes, which fills its gaps
            __import__(module)
            # What has set up the module and its classes is garbage by now, and takes no arguments. So it is passed
            # over, which is quicker than a collection first.
            _move_loaded([module] * (module not in staying), rooms, least_bytes, 1)
    finally:
        sys.path[0] = own_folder
        os.chdir("..")
    _move_loaded([name for name in sys.modules if name not in staying], rooms, 0, 0)
    collect_every(LOADING_BYTES)


def _move_loaded(modules: list[str], rooms: "array[int]", least_bytes: int, least_arguments: int) -> None:
    if max(rooms[1] - rooms[0], rooms[3] - rooms[2], rooms[5] - rooms[4]) >= max(FULL_BYTES, least_bytes):
        owners = [mem32[id(sys.modules[name]) + 4 * GLOBALS] for name in modules]
        _move_code(array("i", owners + [0]), rooms, least_bytes >> 2, least_arguments)
    gc.collect()
