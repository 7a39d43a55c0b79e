"""Makes the runs that `kit.runs` describes. This is in the heap only while it does."""

from meowcade_firmware.engine.drawing.canvas import WIDTH
from meowcade_firmware.engine.drawing.painters import INKS
from meowcade_firmware.engine.drawing.sprites import NUMBER_MASK, PICTURE_HEAD, PICTURE_HEIGHT, PICTURE_WIDTH
from meowcade_firmware.kit.layout import (
    FACT_WORDS,
    FRAME_BACK_SHIFT,
    LOOK,
    MOST_RUN_BYTES,
    PIECE_STEP,
    RUNS_COUNT,
    RUNS_PLACES,
    SIZE,
)
from meowcade_firmware.kit.pictures import pictures
from meowcade_firmware.kit.world import world

_MOST_PICTURES = 64
_MOST_PIXELS = 600  # of a picture
_LONGEST_STEP = 255


def make_runs() -> bytes | bytearray:
    """The largest pools come first, for as long as their pictures fit. It is empty if none does."""
    count = min(len(pictures.packed), _MOST_PICTURES)
    runs = bytearray(RUNS_PLACES + 2 * count)
    runs[RUNS_COUNT] = count
    job = getattr(world._kit.board.display, "job", None)  # a display that has none paints in its own way
    for pool in sorted(world._pools, key=lambda pool: -len(pool._words)) if job else ():
        number = pool._get(LOOK) & NUMBER_MASK
        while number < count:
            place = RUNS_PLACES + 2 * number
            width = pictures.width(number)
            if width <= WIDTH and width * pictures.height(number) <= _MOST_PIXELS and not runs[place] | runs[place + 1]:
                own = _runs_of(pictures.packed[number], job[INKS + 1])  # type: ignore[index]
                if len(runs) + len(own) <= MOST_RUN_BYTES:
                    runs[place] = len(runs) & 255
                    runs[place + 1] = len(runs) >> 8
                    runs += own
            if pictures.facts[number * FACT_WORDS + SIZE] >> FRAME_BACK_SHIFT:  # its last frame
                break
            number += 1
    return runs if len(runs) > RUNS_PLACES + 2 * count else b""


def _runs_of(picture: bytes, ink: int) -> bytearray:
    width = picture[PICTURE_WIDTH]
    height = picture[PICTURE_HEIGHT]
    runs = bytearray((width, height, 0, 0))
    last_piece = 2
    last_at = 0

    def add_piece(at: int, inks: bytes) -> None:
        nonlocal last_piece, last_at
        while at - last_at > _LONGEST_STEP:
            add_piece(last_at + _LONGEST_STEP, b"")
        runs[last_piece + PIECE_STEP] = at - last_at
        last_piece = len(runs)
        last_at = at
        runs.extend(bytes((len(inks), 0)) + inks)

    for y in range(height):
        pairs = PICTURE_HEAD + y * ((width + 1) >> 1)
        row = bytes([((picture[pairs + (x >> 1)] >> (4 * (x & 1))) & 15) * ink for x in range(width)])
        start = 0
        for run in row.split(b"\0"):
            done = 0
            while done < len(run):
                size = 1  # enough for the rest, if the run has room: pieces may overlap
                while size < 8 and size < len(run) - done and 2 * size <= len(run):
                    size *= 2
                first = min(done, len(run) - size)
                add_piece(y * WIDTH + start + first, run[first : first + size])
                done = first + size
            start += len(run) + 1
    add_piece(height * WIDTH, b"")
    return runs
