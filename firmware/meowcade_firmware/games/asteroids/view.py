"""Shows a game of Asteroids."""

from array import array

from meowcade_firmware.engine.canvas import (
    COLOUR_SHIFT,
    DATA,
    END,
    FORM,
    HEIGHT,
    HEIGHT_SHIFT,
    SHAPE_WORDS,
    SIZE_MASK,
    SQUARE,
    WIDTH,
    WIDTH_SHIFT,
)
from meowcade_firmware.engine.game import Kit
from meowcade_firmware.engine.palette import (
    CYAN,
    DARK_GREY,
    DARK_TEAL,
    GOLD,
    LILAC,
    MAGENTA,
    NAVY,
    ORANGE,
    RED,
    TEAL,
    WHITE,
    YELLOW,
)
from meowcade_firmware.engine.viper import baked, ptr32, viper
from meowcade_firmware.games.asteroids.art import HEADINGS, LOOK_WORDS, SHIP_SIDE, sheet_and_looks
from meowcade_firmware.games.asteroids.rules import RETURN_TICKS, SPLAT_TICKS, Asteroids
from meowcade_firmware.games.asteroids.space import (
    ALL_WORDS,
    BODY_WORDS,
    LIFE,
    SHIP,
    SHIP_AT,
    SPLAT,
    VARIANT,
    X,
    Y,
    across,
    down,
)

STRIP_ROWS = 8
FIELD_ROWS = HEIGHT - STRIP_ROWS
PIXELS_PER_UNIT = 1048  # in 65,536ths
BODIES = ALL_WORDS // BODY_WORDS
STARS = 12
MOST_COPIES = 30  # of bodies that lie across an edge; a new wave has 11 or a few more
OTHER_SHAPES = 20
SHIP_UP_AT = HEADINGS * 3 // 4 * 2 * SHIP_SIDE

_SHEET = baked(sheet_and_looks()[0])
_LOOKS = baked(array("i", sheet_and_looks()[1]).tobytes())


@viper
def _add_bodies(shapes: ptr32, bodies: ptr32, looks: ptr32) -> None:
    """Adds the stars, a shape for every body whether it is there or not, and then the copies."""
    end = shapes[END]
    at = 0
    while at < STARS:
        shapes[end] = (at * at * 29 + at * 83 & 127) + 16 + (12 + 10 * at << 16)
        shapes[end + FORM] = SQUARE | DARK_GREY << COLOUR_SHIFT
        shapes[end + DATA] = 0
        end += SHAPE_WORDS
        at += 1
    copy = end + BODIES * SHAPE_WORDS
    last_copy = copy + (MOST_COPIES - 3) * SHAPE_WORDS
    at = 0
    while at < ALL_WORDS:
        kind = bodies[at]
        form = 0
        if kind:
            data = bodies[at + VARIANT]
            if kind == SHIP:
                data = data + 4 >> 3 & HEADINGS - 1
            elif kind == SPLAT:
                kind += bodies[at + LIFE] >> 3
            kind *= LOOK_WORDS
            form = looks[kind]
            shapes[end + DATA] = data = looks[kind + 1] + data * looks[kind + 2]
            width = form >> WIDTH_SHIFT & SIZE_MASK
            height = form >> HEIGHT_SHIFT
            left = ((bodies[at + X] >> 8) * PIXELS_PER_UNIT >> 16) - (width >> 1)
            top = ((bodies[at + Y] >> 8) * PIXELS_PER_UNIT >> 16) - (height >> 1)
            shapes[end] = place = left + (top + STRIP_ROWS << 16)
            left = WIDTH if left < 0 else -WIDTH if left + width > WIDTH else 0
            top = FIELD_ROWS << 16 if top < 0 else -FIELD_ROWS << 16 if top + height > FIELD_ROWS else 0
            if left | top and copy <= last_copy:
                shift = left + top
                while shift:
                    shapes[copy] = place + shift
                    shapes[copy + FORM] = form
                    shapes[copy + DATA] = data
                    copy += SHAPE_WORDS
                    # In a corner there are three: both ways, then across, then down.
                    if not (left and top) or shift == top:
                        break
                    shift = top if shift == left else left
        shapes[end + FORM] = form
        end += SHAPE_WORDS
        at += BODY_WORDS
    shapes[END] = copy


class View:
    def __init__(self, kit: Kit, rules: Asteroids) -> None:
        self.kit = kit
        self.rules = rules
        self.canvas = kit.canvas(STARS + BODIES + MOST_COPIES + OTHER_SHAPES, _SHEET, False)
        self.looks = array("i", _LOOKS)

    def draw_space(self, ticks: int) -> None:
        canvas = self.canvas
        rules = self.rules
        canvas.clear()
        _add_bodies(canvas.shapes, rules.bodies, self.looks)
        if rules.bodies[SHIP_AT]:
            self._dot(3, 1, WHITE)
            # The picture has 32 headings and the ship 128, so these show exactly where it will fire.
            self._dot(13, 1, TEAL)
            self._dot(22, 1, DARK_TEAL)
            self._dot(4, 2 * rules.thrusting, YELLOW if ticks & 2 else ORANGE, 128)
            self._dot(6 + (ticks >> 1 & 1), rules.thrusting, RED, 128)
        elif rules.ships and rules.away_ticks > RETURN_TICKS // 2:
            # Four sparks circle in on the return point, and go on circling until the way is clear.
            for spark in range(0, 256, 64):
                distance = max(RETURN_TICKS - rules.away_ticks >> 2, 0) + 4
                self._dot(distance, 2, MAGENTA if rules.jumped else CYAN, spark + 3 * ticks & 255)

    def draw(self, ticks: int, jump_failed: bool) -> None:
        self.draw_space(ticks)
        canvas = self.canvas
        rules = self.rules
        canvas.rect(0, 0, WIDTH, STRIP_ROWS, NAVY)
        canvas.number(38, 0, rules.score, WHITE)
        canvas.text(108, 0, b"HI", LILAC)
        canvas.number(WIDTH - 1, 0, max(self.kit.best, rules.score), GOLD)
        for ship in range(rules.ships if rules.ships <= 5 else 1):
            canvas.mask(52 + 10 * ship, 0, SHIP_SIDE, STRIP_ROWS, SHIP_UP_AT, CYAN)
        if rules.ships > 5:
            canvas.number(76, 0, rules.ships, CYAN)
        if jump_failed and 0 < rules.away_ticks <= SPLAT_TICKS:
            canvas.text(53, 30, b"Bad jump!", MAGENTA)
        elif rules.wave_ticks and not rules.rocks:
            canvas.text(41, 26, b"WAVE", GOLD, 2)
            canvas.number(121, 26, rules.wave + 1, WHITE, 2)

    def _pixel(self, axis: int) -> int:
        return (self.rules.bodies[SHIP_AT + axis] >> 8) * PIXELS_PER_UNIT >> 16

    def _dot(self, distance: int, side: int, colour: int, turn: int = 0) -> None:
        angle = self.rules.bodies[SHIP_AT + VARIANT] + turn
        left = (self._pixel(X) + across(angle, distance) - (side >> 1)) % WIDTH
        top = (self._pixel(Y) + down(angle, distance) - (side >> 1)) % FIELD_ROWS
        self.canvas.rect(left, top + STRIP_ROWS, side, side, colour)
