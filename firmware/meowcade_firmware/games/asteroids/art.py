"""Draws the pictures of Asteroids. The build reads this file; a board never loads it."""

import math

from meowcade_firmware.engine.canvas import (
    COLOUR_SHIFT,
    DOTS,
    HEIGHT_SHIFT,
    MASK,
    PICTURE,
    RECT,
    SQUARE,
    WIDTH,
    WIDTH_SHIFT,
)
from meowcade_firmware.engine.palette import (
    BROWN,
    CREAM,
    CYAN,
    DARK_GREY,
    GOLD,
    GREY,
    ORANGE,
    PLUM,
    RED,
    WHITE,
    YELLOW,
)
from meowcade_firmware.engine.pixel_art import picture_from
from meowcade_firmware.engine.random import Random
from meowcade_firmware.games.asteroids.space import (
    LARGE_ROCK,
    LARGE_SAUCER,
    MEDIUM_ROCK,
    SAUCER_SHOT,
    SHIP,
    SHOT,
    SMALL_ROCK,
    SMALL_SAUCER,
    SPLAT,
    VARIANTS,
)

# The table of looks starts with where each kind's begin. A look is a shape's FORM and DATA.
HEADINGS = 32
SPLAT_STAGES = 32
STARS = 20
FADE_AT = SPLAT + 1  # a splat's FORM, by a quarter of the ticks that it has left
STARS_AT = FADE_AT + SPLAT_STAGES  # a star's PLACE and FORM
SHIP_SIDE = 9

Point = tuple[float, float]

# How far each corner of a rock is from its centre, in tenths of its radius.
_ROCK_CORNERS = (
    (10, 11, 9, 10, 7, 10, 11, 9, 11, 8, 10),
    (11, 8, 10, 11, 9, 10, 7, 11, 10, 9),
    (9, 11, 10, 7, 10, 11, 9, 10, 11, 7, 10, 10),
    (10, 9, 11, 10, 8, 11, 10, 11, 7),
)
# The lit edge, the shaded edge, the face and the craters of each.
_ROCK_COLOURS = ("kihg", "dbcm", "dbeo", "kbcm")
_CRATERS = ((-0.3, -0.25, 0.24), (0.35, 0.2, 0.19), (-0.1, 0.45, 0.12))
_HULL = ((4.7, 0.0), (-3.9, 3.6), (-2.2, 0.0), (-3.9, -3.6))

LARGE_SAUCER_ART = """
    ....999....
    ...91999...
    .777777777.
    75775775777
    .ppppppppp.
    ...p...p...
"""
_SMALL_SAUCER_ART = """
    ..919..
    .vvvvv.
    v5v5v5v
    .aaaaa.
"""


def _inside(corners: list[Point], x: float, y: float) -> bool:
    edges = zip(corners, corners[1:] + corners[:1])
    return (
        sum((y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in edges) % 2 == 1
    )


def _turned(x: float, y: float, turns: float) -> Point:
    point = complex(x, y) * complex(math.cos(turns * math.tau), math.sin(turns * math.tau))
    return point.real, point.imag


def rock(variant: int, radius: int) -> bytes:
    reaches = _ROCK_CORNERS[variant]
    corners = [_turned((radius + 0.3) * reach / 10, 0, n / len(reaches)) for n, reach in enumerate(reaches)]
    lit, shaded, face, crater = list(_ROCK_COLOURS[variant])
    craters = [(_turned(x * radius, y * radius, variant / 4), size * radius) for x, y, size in _CRATERS]

    def solid(x: int, y: int) -> bool:
        return max(abs(x), abs(y)) <= radius and _inside(corners, x, y)

    def pixel(x: int, y: int) -> str:
        if not solid(x, y):
            return "."
        if not (solid(x - 1, y) and solid(x, y - 1)):
            return lit
        if not (solid(x + 1, y) and solid(x, y + 1)):
            return shaded
        return crater if any(math.dist(centre, (x, y)) < size for centre, size in craters) else face

    span = range(-radius, radius + 1)
    return picture_from("\n".join("".join(pixel(x, y) for x in span) for y in span))


def ship(heading: int) -> bytes:
    """A mask of SHIP_SIDE pixels each way."""
    hull = [_turned(x, y, heading / HEADINGS) for x, y in _HULL]
    span = range(-(SHIP_SIDE // 2), SHIP_SIDE // 2 + 1)
    samples = [(across / 4, down / 4) for across in (-1, 1) for down in (-1, 1)]
    rows = [[sum(_inside(hull, x + a, y + b) for a, b in samples) >= 2 for x in span] for y in span]
    return b"".join(sum(bit << 15 - x for x, bit in enumerate(row)).to_bytes(2, "big") for row in rows)


def _splat(variant: int) -> bytes:
    dots = [_turned(127 - 70 * (n * 0.618 % 1), 0, (n + variant / VARIANTS) / 10 + variant * 0.3) for n in range(10)]
    return bytes([len(dots), *(128 + int(part) for dot in dots for part in dot)])


def _splat_form(stage: int) -> int:
    age = 1 - stage / SPLAT_STAGES
    colour = (WHITE, CREAM, YELLOW, GOLD, ORANGE, ORANGE, BROWN, BROWN, PLUM, DARK_GREY)[min(int(age * 10), 9)]
    return DOTS | colour << COLOUR_SHIFT | (2 * round(8 * math.pow(age, 0.4)) + 1) * SQUARE


def sheet_and_looks() -> tuple[bytes, tuple[int, ...]]:
    """The sheet starts with the ship facing up, for the count of ships."""
    sheet = bytearray(ship(HEADINGS * 3 // 4))

    def look(form: int, data: bytes) -> list[int]:
        sheet.extend(data)
        return [form, len(sheet) - len(data)]

    def picture(data: bytes) -> list[int]:
        return look(PICTURE | data[0] << WIDTH_SHIFT | data[1] << HEIGHT_SHIFT, data)

    kinds = {
        kind: [picture(rock(variant, radius)) for variant in range(VARIANTS)]
        for kind, radius in ((SMALL_ROCK, 2), (MEDIUM_ROCK, 4), (LARGE_ROCK, 8))
    }
    kinds[SMALL_SAUCER] = [picture(picture_from(_SMALL_SAUCER_ART))]
    kinds[LARGE_SAUCER] = [picture(picture_from(LARGE_SAUCER_ART))]
    kinds[SHIP] = [look(MASK | CYAN << COLOUR_SHIFT | SHIP_SIDE * SQUARE, ship(n)) for n in range(HEADINGS)]
    kinds[SHOT] = [[RECT | YELLOW << COLOUR_SHIFT | 2 * SQUARE, 0]]
    kinds[SAUCER_SHOT] = [[RECT | RED << COLOUR_SHIFT | 2 * SQUARE, 0]]
    kinds[SPLAT] = [look(0, _splat(variant)) for variant in range(VARIANTS)]

    looks = [0] * FADE_AT + [_splat_form(stage) for stage in range(SPLAT_STAGES)]
    sky = Random(3)
    for star in range(STARS):
        place = sky.below(WIDTH) + (10 + 6 * star << 16)
        looks += [place, RECT | (GREY, DARK_GREY, DARK_GREY)[star % 3] << COLOUR_SHIFT | SQUARE]
    for kind, variants in kinds.items():
        looks[kind] = len(looks)
        looks += [word for variant in variants for word in variant]
    return bytes(sheet), tuple(looks)
