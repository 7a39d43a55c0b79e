"""A frame as a list of shapes. Games describe every frame afresh; the display sends only what changed."""

WIDTH = 160
HEIGHT = 128
PALETTE_COLOURS = 32

# The built-in font covers ASCII 32 to 126, at a fixed pitch.
GLYPH_PITCH = 6
GLYPH_HEIGHT = 8


class Canvas:
    """Coordinates are pixels and may lie off the screen. Later shapes cover earlier ones; the rest is colour 0.

    A picture in the sheet is its width, its height, then a colour for each pixel, row by row; 0 is transparent.
    """

    def __init__(self, capacity: int, sheet: bytearray) -> None:
        self.sheet = sheet
        self.overflows = 0  # shapes dropped because the list was full

    def clear(self) -> None:
        """Starts a frame."""

    def invalidate(self) -> None:
        """Has everything repainted. Call it after changing the sheet."""

    def rect(self, left: int, top: int, width: int, height: int, colour: int) -> None: ...

    def disc(self, x: int, y: int, radius: int, colour: int) -> None: ...

    def ring(self, x: int, y: int, radius: int, colour: int) -> None: ...

    def line(self, x0: int, y0: int, x1: int, y1: int, colour: int) -> None: ...

    def picture(self, left: int, top: int, at: int, shift: int = 0) -> None:
        """Draws the picture at that place in the sheet, with `shift` added to its colours."""

    def stretched(self, left: int, top: int, width: int, height: int, at: int, shift: int = 0) -> None:
        """The same, scaled to a size."""

    def mask(self, left: int, top: int, width: int, height: int, at: int, colour: int) -> None:
        """Draws the set bits of rows in the sheet, high bit leftmost, each row padded to whole bytes."""

    def text(self, left: int, top: int, text: bytes | bytearray, colour: int, scale: int = 1) -> None:
        """Takes one place in the list for every four characters, or fewer."""

    def number(self, right: int, top: int, value: int, colour: int, scale: int = 1, digits: int = 1) -> int:
        """Draws a signed number of at least that many digits, ending at `right`. Returns its left edge."""
