"""Paints a canvas's shapes into a 16-bit bitmap, with the interpreter's native code wherever it can."""

from bitmaptools import blit, draw_circle, draw_line, fill_region
from displayio import Bitmap

from meowcade_boards.drivers.circuitpython.atlas import ATLAS_HEIGHT, MISSING, Atlas
from meowcade_firmware.engine.canvas import (
    COLOUR_MASK,
    COLOUR_SHIFT,
    DOTS,
    HEIGHT,
    HEIGHT_SHIFT,
    KIND_MASK,
    KINDS,
    LINE,
    PALETTE_COLOURS,
    RECT,
    RING,
    RINGS,
    SIZE_MASK,
    WIDTH,
    WIDTH_SHIFT,
    Canvas,
)
from meowcade_firmware.engine.painters import (
    BOX_HEIGHT,
    BOX_WIDTH,
    COLOUR,
    COLUMNS,
    INK,
    INKS,
    JOB_WORDS,
    ROWS,
    SHAPE_DATA,
    SKIP_X,
    SKIP_Y,
    START,
    WINDOW_WIDTH,
)
from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.rings import RING_BYTES, RING_COLOURS, RING_COUNT_MASK, RING_RADIUS, RING_X, RING_Y

CLEAR = 1  # stands for no pixel in the atlas
GREEN_STEP = 0x2000  # the least change of a pixel, whose bytes are swapped for the wire


class Brush:
    def __init__(self) -> None:
        self.frame = Bitmap(WIDTH, HEIGHT, 65536)
        self.pixels = memoryview(self.frame)  # type: ignore[arg-type]  # the stubs omit a bitmap's buffer
        self.atlas = Atlas()
        self._atlas_pixels = memoryview(self.atlas.bitmap)  # type: ignore[arg-type]
        self._job = words(JOB_WORDS)
        self._job[WINDOW_WIDTH] = WIDTH

    def set_palette(self, rgb: bytes | bytearray) -> None:
        for colour in range(PALETTE_COLOURS):
            green = rgb[3 * colour + 1]
            ink = rgb[3 * colour] & 0xF8 | green >> 5 | (green << 3 & 0xE0 | rgb[3 * colour + 2] >> 3) << 8
            self._job[INKS + colour] = ink ^ GREEN_STEP if ink == CLEAR else ink

    def clear(self) -> None:
        self.frame.fill(self._job[INKS])

    def paint(self, canvas: Canvas, place: int, form: int, data: int) -> None:
        """Takes a shape that is at least partly on the screen."""
        left = (place + 0x8000 & 0xFFFF) - 0x8000
        top = place + 0x8000 >> 16
        width = form >> WIDTH_SHIFT & SIZE_MASK
        height = form >> HEIGHT_SHIFT
        kind = form & KIND_MASK
        ink = self._job[INKS + (form >> COLOUR_SHIFT & COLOUR_MASK)]
        if kind == RING:
            radius = width >> 1
            if 0 <= left + radius <= WIDTH and 0 <= top + radius <= HEIGHT:  # `draw_circle` refuses other centres
                self._ring(left + radius, top + radius, radius, ink, data)
                return
        elif kind == RINGS:
            sheet = canvas.sheet
            for at in range(0, (data & RING_COUNT_MASK) * RING_BYTES, RING_BYTES):
                colours = sheet[at + RING_COLOURS]
                ink = self._job[INKS + (colours & 15)]
                second = colours >> 4 if colours % 17 else 0
                self._ring(sheet[at + RING_X], top + sheet[at + RING_Y], sheet[at + RING_RADIUS], ink, second)
            return
        elif kind == LINE:
            run = width - 1
            draw_line(self.frame, left + run * data, top, left + run - run * data, top + height - 1, ink)
            return
        x = left if left > 0 else 0
        y = top if top > 0 else 0
        right = left + width if left + width < WIDTH else WIDTH
        bottom = top + height if top + height < HEIGHT else HEIGHT
        if kind == RECT:
            if right - x == WIDTH and bottom - y == HEIGHT:
                self.frame.fill(ink)  # a tenth of the time
            else:
                fill_region(self.frame, x, y, right, bottom, ink)
        elif kind == RING or kind == DOTS or width > WIDTH or height > ATLAS_HEIGHT:
            self._aim(y * WIDTH + x, x - left, y - top, right - x, bottom - y)
            self._run_painter(canvas, self.pixels, form, data)
        else:
            corner = self.atlas.find(form, data)
            if corner == MISSING:
                corner = self._keep(canvas, form, data, width, height)
            left -= corner % WIDTH
            top -= corner // WIDTH
            source = self.atlas.bitmap
            blit(
                self.frame,
                source,
                x,
                y,
                x1=x - left,
                y1=y - top,
                x2=right - left,
                y2=bottom - top,
                skip_source_index=CLEAR,
            )

    def _ring(self, x: int, y: int, radius: int, ink: int, second: int) -> None:
        draw_circle(self.frame, x, y, radius, ink)
        if second and radius:  # nothing native paints every third point, so the second colour is a lining
            draw_circle(self.frame, x, y, radius - 1, self._job[INKS + second])

    def _keep(self, canvas: Canvas, form: int, data: int, width: int, height: int) -> int:
        corner = self.atlas.add(form, data, width, height)
        x = corner % WIDTH
        y = corner // WIDTH
        fill_region(self.atlas.bitmap, x, y, x + width, y + height, CLEAR)
        self._aim(corner, 0, 0, width, height)
        self._run_painter(canvas, self._atlas_pixels, form, data)
        return corner

    def _aim(self, start: int, skip_x: int, skip_y: int, columns: int, rows: int) -> None:
        job = self._job
        job[START] = start
        job[SKIP_X] = skip_x
        job[SKIP_Y] = skip_y
        job[COLUMNS] = columns
        job[ROWS] = rows

    def _run_painter(self, canvas: Canvas, pixels: memoryview, form: int, data: int) -> None:
        job = self._job
        job[BOX_WIDTH] = form >> WIDTH_SHIFT & SIZE_MASK
        job[BOX_HEIGHT] = form >> HEIGHT_SHIFT
        job[COLOUR] = form >> COLOUR_SHIFT & COLOUR_MASK
        job[INK] = job[INKS + job[COLOUR]]
        job[SHAPE_DATA] = data
        kind = form & KIND_MASK
        canvas.painters[kind](pixels, job, canvas.painters[KINDS + kind])
