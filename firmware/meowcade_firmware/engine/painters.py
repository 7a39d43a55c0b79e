"""Kernels that paint the visible part of one shape into a band of one byte a pixel.

Each takes the band, the job, and the bytes that its kind reads.
"""

from meowcade_firmware.engine.viper import as_words, ptr8, ptr32, registers, viper

# The job starts with the window that the band covers. Its rows are WINDOW_WIDTH apart.
WINDOW_LEFT = 0
WINDOW_TOP = 1
WINDOW_WIDTH = 2
WINDOW_HEIGHT = 3
# The part of the shape's box that lies in the window:
START = 4  # its first pixel in the band
SKIP_X = 5  # that pixel's place in the box
SKIP_Y = 6
COLUMNS = 7
ROWS = 8
# The shape:
BOX_WIDTH = 9
BOX_HEIGHT = 10
COLOUR = 11
INK = 12
SHAPE_DATA = 13
# The byte that stands for each colour in a band. Colour 0 is always 0.
INKS = 16
JOB_WORDS = INKS + 32


@viper
@registers("at", "stop", "quads")
def paint_rect(pixels: ptr8, job: ptr32, unused: ptr8) -> None:
    ink = job[INK]
    four = ink * 0x01010101
    quads = as_words(pixels)
    start = job[START]
    rows = job[ROWS]
    while rows:
        at = start
        stop = at + job[COLUMNS]
        while at & 3 and at - stop:
            pixels[at] = ink
            at += 1
        while stop & 3 and at - stop:
            stop -= 1
            pixels[stop] = ink
        at >>= 2
        stop >>= 2
        while at - stop:
            quads[at] = four
            at += 1
        start += job[WINDOW_WIDTH]
        rows -= 1


@viper
@registers("at", "across", "sheet")
def paint_picture(pixels: ptr8, job: ptr32, sheet: ptr8) -> None:
    # Each pixel takes the colour under its centre. `across` counts 4,096ths of a byte, `down` 65,536ths of a row.
    first = job[SHAPE_DATA] + 2
    width = sheet[first - 2]
    step = (width << 12) // job[BOX_WIDTH]
    drop = (sheet[first - 1] << 16) // job[BOX_HEIGHT]
    down = job[SKIP_Y] * drop + (drop >> 1)
    shift = job[COLOUR]
    start = job[START]
    rows = job[ROWS]
    while rows:
        across = (first + (down >> 16) * width << 12) + job[SKIP_X] * step + (step >> 1)
        at = start
        stop = at + job[COLUMNS]
        while at - stop:
            colour = sheet[across >> 12]
            if colour:
                pixels[at] = job[INKS + (colour + shift & 31)]
            across += step
            at += 1
        down += drop
        start += job[WINDOW_WIDTH]
        rows -= 1


@viper
@registers("at", "bits", "job")
def paint_mask(pixels: ptr8, job: ptr32, sheet: ptr8) -> None:
    pitch = job[BOX_WIDTH] + 7 >> 3
    left = job[SKIP_X]
    right = left + job[COLUMNS] - 1
    row = job[SHAPE_DATA] + job[SKIP_Y] * pitch
    start = job[START] - (left & 7)
    rows = job[ROWS]
    while rows:
        byte = row + (left >> 3)
        last = row + (right >> 3)
        keep = 255 >> (left & 7)
        cell = start
        while byte <= last:
            bits = sheet[byte] & keep
            if bits:
                if byte == last:
                    bits &= 0x7F80 >> (right & 7)
                at = cell + 7
                while bits:
                    if bits & 1:
                        pixels[at] = job[INK]
                    bits >>= 1
                    at -= 1
            keep = 255
            cell += 8
            byte += 1
        row += pitch
        start += job[WINDOW_WIDTH]
        rows -= 1


@viper
def paint_text(pixels: ptr8, job: ptr32, font: ptr8) -> None:
    step = (8 << 16) // job[BOX_HEIGHT] + 1
    x = job[COLUMNS]
    while x:
        x -= 1
        column = (job[SKIP_X] + x) * step >> 16
        place = column * 43 >> 8  # over the pitch of 6
        column -= place * 6
        if column < 5:
            bits = font[((job[SHAPE_DATA] >> place * 7 & 127) - 32) * 5 + column]
            at = job[START] + x
            down = job[SKIP_Y] * step
            rows = job[ROWS]
            while rows and bits >> (down >> 16):
                if bits >> (down >> 16) & 1:
                    pixels[at] = job[INK]
                at += job[WINDOW_WIDTH]
                down += step
                rows -= 1
