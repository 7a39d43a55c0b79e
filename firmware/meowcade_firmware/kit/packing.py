"""Makes the packed pictures that `engine.drawing.sprites` describes. The PC does this for a game, where it can."""

from collections.abc import Sequence

from meowcade_firmware.engine.drawing.sprites import LARGEST_SIDE, PICTURE_HEAD

_COLOURS = "0123456789abcdef"
_CODE_OF_0 = 48
_CODE_OF_A = 97


def pack(rows: Sequence[Sequence[int]]) -> bytes:
    """Takes rows of colours from 1 to 15, and 0 for transparent. Short rows are transparent to their ends."""
    width = max(map(len, rows)) if rows else 0
    height = len(rows)
    if not (0 < width <= LARGEST_SIDE and height <= LARGEST_SIDE):
        raise ValueError("A picture can be 1 to 255 pixels each way. This one is %d by %d." % (width, height))
    pitch = (width + 1) >> 1
    packed = bytearray(PICTURE_HEAD + pitch * height)
    margin_x = (width - 1) >> 1
    margin_y = (height - 1) >> 1
    for y, row in enumerate(rows):
        for x, colour in enumerate(row):
            if not 0 <= colour <= 15:
                raise ValueError("A picture's colours are 1 to 15, not %d." % colour)
            if colour:
                packed[PICTURE_HEAD + y * pitch + (x >> 1)] |= colour << (4 * (x & 1))
                margin_x = min(margin_x, x, width - 1 - x)
                margin_y = min(margin_y, y, height - 1 - y)
    if sum(packed) == 0:  # an invisible picture is for touching, so all of it is its body
        margin_x = margin_y = 0
    packed[:PICTURE_HEAD] = bytes((width, height, width - 2 * margin_x, height - 2 * margin_y))
    return bytes(packed)


def pack_text(text: str) -> bytes:
    """Each line is a row: `.` or 0 is transparent, and 1 to 9 then a to f are colours. Spaces mean nothing."""
    rows = []
    for line in text.strip().split("\n"):
        marks = "".join(line.split()).lower().replace(".", "0")
        wrong = marks.strip(_COLOURS)
        if wrong:
            raise ValueError("A picture is drawn with . and 1 to 9 and a to f, but this one has %s in it." % wrong[0])
        # As bytes, since a board searches all its names for each letter that it takes from a string.
        rows.append(bytes(code - (_CODE_OF_0 if code < _CODE_OF_A else _CODE_OF_A - 10) for code in marks.encode()))
    return pack(rows)
