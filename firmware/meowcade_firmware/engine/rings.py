"""Hundreds of rings as one shape, of the kind RINGS.

Each ring is RING_BYTES at the start of the sheet: the x and y of its centre, its radius, and two colours from 0 to 15.
Every third pixel has the colour in the high four bits. The rings lie wholly inside the box, which is as wide as the
screen, and later ones cover earlier ones. The shape's DATA is their count, under a number that changes when they do.
"""

from array import array

from meowcade_firmware.engine.canvas import RINGS, WIDTH, Canvas
from meowcade_firmware.engine.painters import INKS, ROWS, SHAPE_DATA, SKIP_Y, START
from meowcade_firmware.engine.ring_steps import step_table
from meowcade_firmware.engine.viper import baked, cursors, ptr8, ptr32, registers, viper

RING_X = 0
RING_Y = 1
RING_RADIUS = 2  # from LEAST_RADIUS to MOST_RADIUS
RING_COLOURS = 3
RING_BYTES = 4
RING_COUNT_BITS = 9
RING_COUNT_MASK = (1 << RING_COUNT_BITS) - 1

_TABLE = baked(step_table())


def allow_rings(canvas: Canvas) -> None:
    canvas.painters[RINGS] = _paint_rings
    canvas.whole_rows = True


def _paint_rings(pixels: bytearray, job: "array[int]", sheet: bytearray) -> None:
    _paint_halves(pixels, job, sheet, _TABLE)


@viper
@registers("at", "step", "ink")
@cursors(at="pixels", ring="sheet", end="sheet", inks="job", rows="table", row="table", step="table", stop="table")
def _paint_halves(pixels: ptr8, job: ptr32, sheet: ptr8, table: ptr8) -> None:
    top = job[SKIP_Y]
    bottom = job[ROWS] - 1
    origin = job[START]
    inks = INKS
    ring = 0
    end = (job[SHAPE_DATA] & RING_COUNT_MASK) * RING_BYTES
    while ring != end:
        # A half's rows count from its tip. `first` is the one at the band's edge, and may be negative.
        radius = sheet[ring + RING_RADIUS]
        y = sheet[ring + RING_Y] - top
        first = radius - y
        most = radius
        way = 1
        while way + 3:
            last = first + bottom
            if (most - first | last) >= 0:
                if first < 0:
                    first = 0
                if last > most:
                    last = most
                row = radius + radius
                rows = table[row + 1] << 8 | table[row]
                row = rows + first
                ink = table[row]
                # A row near the tip ends where the pixels so far do. Lower down, its one step is its width.
                reach = table[row + 1]
                stop = rows + (last + 1)
                rows += radius + 2
                step = rows + ink
                stop = rows + table[stop]
                if reach - ink == 2:
                    reach = table[step]
                at = ((first - radius) * WIDTH - (reach >> 1)) * way + y * WIDTH + origin + sheet[ring + RING_X]
                third = ink - (ink * 171 >> 9) * 3
                accent = job[inks + (sheet[ring + RING_COLOURS] >> 4)]
                ink = job[inks + (sheet[ring + RING_COLOURS] & 15)]
                while step != stop:
                    if third:
                        pixels[at] = ink
                        third = third << 1 & 2
                    elif stop - step < 6:
                        pixels[at] = accent
                        third = 1
                    else:
                        stop -= 6
                        if way - 1:
                            while step <= stop:
                                pixels[at] = accent
                                at -= table[step]
                                pixels[at] = ink
                                at -= table[step + 1]
                                pixels[at] = ink
                                at -= table[step + 2]
                                pixels[at] = accent
                                at -= table[step + 3]
                                pixels[at] = ink
                                at -= table[step + 4]
                                pixels[at] = ink
                                at -= table[step + 5]
                                step += 6
                        else:
                            while step <= stop:
                                pixels[at] = accent
                                at += table[step]
                                pixels[at] = ink
                                at += table[step + 1]
                                pixels[at] = ink
                                at += table[step + 2]
                                pixels[at] = accent
                                at += table[step + 3]
                                pixels[at] = ink
                                at += table[step + 4]
                                pixels[at] = ink
                                at += table[step + 5]
                                step += 6
                        stop += 6
                        continue
                    at += table[step] * way
                    step += 1
            first = radius + y - bottom
            most = radius - 1
            way -= 2
        ring += RING_BYTES
