"""Finds the parts of the screen that a frame changed.

The screen is cut into tiles 8 wide and 4 high. `dirty` has a word for each row of them, with a bit for each tile.
"""

from meowcade_firmware.engine.canvas import DATA, END, FIRST, FORM, HEIGHT, SHAPE_WORDS, SHOWN_WORDS, WIDTH
from meowcade_firmware.engine.painters import WINDOW_HEIGHT, WINDOW_LEFT, WINDOW_TOP, WINDOW_WIDTH
from meowcade_firmware.engine.viper import ptr32, viper

TILE_ROWS = HEIGHT // 4
WHOLE_ROW = (1 << WIDTH // 8) - 1

# A shape's tiles are four fields of 6 bits: its first column and row, and its last ones counted back from 31.
# With the top bit of each field as a guard, one subtraction compares all four with a window's.
TILES = 3
GUARDS = 0x820820
NO_TILES = 0x7DF7DF


@viper
def find_changes(shown: ptr32, shapes: ptr32, dirty: ptr32) -> None:
    """Marks where shapes differ from those shown, then takes them as shown. `shown[0]` is the end of those."""
    at = FIRST
    old = 1
    old_end = shown[0]
    end = shapes[END]
    while at < end or old < old_end:
        before = shown[old + TILES] if old < old_end else NO_TILES
        after = NO_TILES
        if at < end:
            place = shapes[at]
            form = shapes[at + FORM]
            data = shapes[at + DATA]
            if old < old_end and not (place ^ shown[old] | form ^ shown[old + FORM] | data ^ shown[old + DATA]):
                before = NO_TILES
            else:
                shown[old] = place
                shown[old + FORM] = form
                shown[old + DATA] = data
                left = (place + 0x8000 & 0xFFFF) - 0x8000
                top = place + 0x8000 >> 16
                right = left + (form >> 10 & 1023)
                bottom = top + (form >> 20)
                if left < 0:
                    left = 0
                if top < 0:
                    top = 0
                if right > WIDTH:
                    right = WIDTH
                if bottom > HEIGHT:
                    bottom = HEIGHT
                if left < right and top < bottom:
                    after = left >> 3 | top >> 2 << 6 | 256 - right >> 3 << 12 | HEIGHT - bottom >> 2 << 18
                shown[old + TILES] = after
            shown[0] = old + SHOWN_WORDS
        elif at == FIRST:
            shown[0] = 1
        if before == after:
            after = NO_TILES
        while before - NO_TILES | after - NO_TILES:
            if before - NO_TILES:
                bits = (2 << 31 - (before >> 12 & 31)) - (1 << (before & 31))
                row = before >> 6 & 31
                stop = TILE_ROWS - (before >> 18)
                while row - stop:
                    dirty[row] |= bits
                    row += 1
            before = after
            after = NO_TILES
        at += SHAPE_WORDS
        old += SHOWN_WORDS


@viper
def take_window(dirty: ptr32, job: ptr32, room: int) -> int:
    """Moves a rectangle of dirty tiles, of at most `room` pixels, into the job. Returns 0 if there is none left."""
    row = 0
    while not dirty[row]:
        row += 1
        if row == TILE_ROWS:
            return 0
    bits = dirty[row]
    left = width = 0
    while not bits & 1:
        bits >>= 1
        left += 8
    while bits & 1:
        bits >>= 1
        width += 8
    bits = (1 << (width >> 3)) - 1 << (left >> 3)
    top = row
    while row < TILE_ROWS and dirty[row] & bits == bits and room >= width << 2:
        dirty[row] ^= bits
        room -= width << 2
        row += 1
    job[WINDOW_LEFT] = left
    job[WINDOW_TOP] = top << 2
    job[WINDOW_WIDTH] = width
    job[WINDOW_HEIGHT] = row - top << 2
    return 1
