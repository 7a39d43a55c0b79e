"""A display for any panel that takes rectangles of pixels. A driver adds `send`, `wait` and `set_palette`."""

from array import array
from collections.abc import Callable

from meowcade_firmware.engine.board import Clock
from meowcade_firmware.engine.canvas import (
    COLOUR_MASK,
    COLOUR_SHIFT,
    DATA,
    FORM,
    HEIGHT,
    HEIGHT_SHIFT,
    KIND_MASK,
    KINDS,
    PALETTE_COLOURS,
    SHOWN_WORDS,
    SIZE_MASK,
    WIDTH,
    WIDTH_SHIFT,
    Canvas,
)
from meowcade_firmware.engine.changes import GUARDS, TILE_ROWS, TILES, WHOLE_ROW, find_changes, take_window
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
    WINDOW_HEIGHT,
    WINDOW_LEFT,
    WINDOW_TOP,
    WINDOW_WIDTH,
)
from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.viper import Anything, as_words, ptr8, ptr32, registers, viper


@viper
@registers("shown", "job", "at")
def _paint(shown: ptr32, job: ptr32, band: ptr8, painters: Anything) -> None:
    """Paints the job's window into the band."""
    left = job[WINDOW_LEFT]
    top = job[WINDOW_TOP]
    width = job[WINDOW_WIDTH]
    height = job[WINDOW_HEIGHT]
    quads = as_words(band)
    at = width * height + 15 >> 4 << 2
    while at:
        at -= 4
        quads[at] = 0
        quads[at + 1] = 0
        quads[at + 2] = 0
        quads[at + 3] = 0
    tiles = left + width - 1 >> 3 | top + height - 1 >> 2 << 6 | 255 - left >> 3 << 12 | HEIGHT - 1 - top >> 2 << 18
    tiles |= GUARDS
    at = 1 + TILES
    stop = shown[0] + TILES
    while at < stop:
        if not tiles - shown[at] & GUARDS ^ GUARDS:
            place = shown[at - TILES] + 0x8000
            form = shown[at - TILES + FORM]
            x = (place & 0xFFFF) - 0x8000 - left
            y = (place >> 16) - top
            job[BOX_WIDTH] = right = form >> WIDTH_SHIFT & SIZE_MASK
            job[BOX_HEIGHT] = bottom = form >> HEIGHT_SHIFT
            right += x
            bottom += y
            job[SKIP_X] = job[SKIP_Y] = 0
            if x < 0:
                job[SKIP_X] = 0 - x
                x = 0
            if y < 0:
                job[SKIP_Y] = 0 - y
                y = 0
            if right > width:
                right = width
            if bottom > height:
                bottom = height
            if x < right and y < bottom:
                job[START] = y * width + x
                job[COLUMNS] = right - x
                job[ROWS] = bottom - y
                job[COLOUR] = x = form >> COLOUR_SHIFT & COLOUR_MASK
                job[INK] = job[INKS + x]
                job[SHAPE_DATA] = shown[at - TILES + DATA]
                form &= KIND_MASK
                painters[form](band, job, painters[KINDS + form])
        at += SHOWN_WORDS


class Screen:
    """Paints what changed into two bands by turns, so that one can be on the wire while the other is painted.

    A band holds `rows` whole rows, at least 4, or more of a narrower window. Its bytes are colour numbers, unless the
    driver puts others at `job[INKS + colour]`.
    """

    def __init__(self, clock: Clock, rows: int, buffer: Callable[[int], bytearray] = bytearray) -> None:
        self.clock = clock
        self.job = words(JOB_WORDS)
        for colour in range(PALETTE_COLOURS):
            self.job[INKS + colour] = colour
        self._dirty = words(TILE_ROWS)
        self._band = buffer(WIDTH * rows)
        self._sent = buffer(WIDTH * rows)
        self._showing = 0

    def send(self, band: bytearray, window: "array[int]") -> None:
        """Sends the start of the band to the rectangle `window[WINDOW_LEFT]` to `window[WINDOW_HEIGHT]`.

        It may return while the band is on the wire, but not before the previous one has left.
        """
        raise NotImplementedError

    def wait(self) -> None:
        """Returns once the bus is idle."""

    def invalidate(self) -> None:
        """Has the next `show` repaint everything. A driver's `set_palette` calls it."""
        self._showing = self._showing + 1 & 0xFFFFFFF

    def blank(self) -> None:
        """Clears the panel, whose memory is random at power-on."""
        self.show(Canvas(0, bytearray(0), False))
        self.wait()

    def show(self, canvas: Canvas) -> None:
        self._compare(canvas)
        while take_window(self._dirty, self.job, len(self._band)):
            self._flush(canvas)

    def show_part(self, canvas: Canvas, left: int, top: int, width: int, height: int) -> int:
        self._compare(canvas)
        job = self.job
        job[WINDOW_WIDTH] = width = min(left + width, WIDTH) - max(left, 0)
        job[WINDOW_LEFT] = max(left, 0)
        bottom = min(top + height, HEIGHT)
        top = max(top, 0)
        while width > 0 and top < bottom:
            job[WINDOW_TOP] = top
            job[WINDOW_HEIGHT] = height = min(bottom - top, len(self._band) // width)
            top += height
            self._flush(canvas)
        self.wait()
        return self.clock.now_us()

    def _compare(self, canvas: Canvas) -> None:
        if canvas.showing != self._showing:
            self.invalidate()  # so that no other canvas is taken to be on the panel
            canvas.showing = self._showing
            for row in range(TILE_ROWS):
                self._dirty[row] = WHOLE_ROW
        find_changes(canvas.shown, canvas.shapes, self._dirty)

    def _flush(self, canvas: Canvas) -> None:
        band = self._band
        _paint(canvas.shown, self.job, band, canvas.painters)
        self.send(band, self.job)
        self._band = self._sent
        self._sent = band
