"""The pool of hoops, in launch order, and the kernels that move them.

Positions are centres in 256ths of a pixel, and velocities are those a tick.
"""

from meowcade_firmware.engine.random import RANDOM_BITS, RANDOM_MASK, RANDOM_MULTIPLIER
from meowcade_firmware.engine.viper import cursors, ptr16, ptr32, registers, viper

MOST_HOOPS = 256
AREA_WIDTH = 160
AREA_HEIGHT = 120

# A hoop is unsigned 16-bit fields.
X = 0
Y = 1
VX = 2  # plus STILL
VY = 3
RADIUS = 4
LEADER = 5  # where it ends in the pool, or 0 for none
LOOK = 6
CHECKED = 7  # the pixel of its centre at the last check, x | y << 8, or 0 before its first
DISTANCE = 8  # the square of how far it went between the last two checks
HOOP_FIELDS = 9

STILL = 1024
UNMEASURED = 0xFFFF

# LOOK has its launch colour, the colour of every third point, and flags.
ACCENT_SHIFT = 4
LED = 0x100  # it has had a leader
STOPPED = 0x200


@viper
@registers("at", "dx", "dy")
@cursors(at="pool", stop="pool", leader="pool")
def steer(pool: ptr16, end: int, unused: int) -> None:
    at = 0
    stop = end
    while at != stop:
        if pool[at + LEADER]:
            leader = pool[at + LEADER] - HOOP_FIELDS
            dx = pool[leader + X] >> 8
            dx -= pool[at + X] >> 8
            dy = pool[leader + Y] >> 8
            dy -= pool[at + Y] >> 8
            sign_x = dx >> 8 | 1
            sign_y = dy >> 8 | 1
            dx *= sign_x
            dy *= sign_y
            if (dx | dy) >> 1:
                distance = (dx << 3) + dy * 3 if dx > dy else (dy << 3) + dx * 3
                dx = dx * 3280 // distance * sign_x + STILL - pool[at + VX]
                pool[at + VX] = (dx * 3 + 32 >> 6) + pool[at + VX]
                dy = dy * 3280 // distance * sign_y + STILL - pool[at + VY]
                pool[at + VY] = (dy * 3 + 32 >> 6) + pool[at + VY]
            else:
                pool[at + VX] = pool[at + VY] = STILL
        at += HOOP_FIELDS


@viper
@registers("at", "place", "radius")
@cursors(at="pool", stop="pool")
def move(pool: ptr16, end: int, unused: int) -> None:
    at = 0
    stop = end
    while at != stop:
        radius = pool[at + RADIUS] << 8
        place = pool[at + VX] - STILL + pool[at + X]
        if (place - radius) >> 16 | (AREA_WIDTH * 256 - 1 - radius - place) >> 16:
            place = radius + 128 if place < radius else AREA_WIDTH * 256 - 128 - radius
            pool[at + VX] = 2 * STILL - pool[at + VX]
        pool[at + X] = place
        place = pool[at + VY] - STILL + pool[at + Y]
        if (place - radius) >> 16 | (AREA_HEIGHT * 256 - 1 - radius - place) >> 16:
            place = radius + 128 if place < radius else AREA_HEIGHT * 256 - 128 - radius
            pool[at + VY] = 2 * STILL - pool[at + VY]
        pool[at + Y] = place
        at += HOOP_FIELDS


@viper
@registers("old", "new", "word")
@cursors(at="pool", stop="pool", old="pool", new="pool", other="pool")
def stick(pool: ptr16, count: int, stickiness: int, random: ptr32) -> int:
    """Lets each hoop test one other, with the chance that gives 50 tests a second for each pair.

    Returns how many hoops took their first leader.
    """
    chance = (count - 1 << RANDOM_BITS + 1) // (5 * stickiness + 5)
    caught = 0
    word = random[0]
    at = 0
    stop = count * HOOP_FIELDS
    while at != stop:
        if not chance >> RANDOM_BITS:
            word = (word & RANDOM_MASK) * RANDOM_MULTIPLIER + (word >> RANDOM_BITS)
            if (word >> RANDOM_BITS ^ word) & RANDOM_MASK >= chance:
                at += HOOP_FIELDS
                continue
        word = (word & RANDOM_MASK) * RANDOM_MULTIPLIER + (word >> RANDOM_BITS)
        old = (((word >> RANDOM_BITS ^ word) & RANDOM_MASK) * (count - 1) >> RANDOM_BITS) * HOOP_FIELDS
        new = at
        if old >= new:
            new = old + HOOP_FIELDS
            old = at
        at += HOOP_FIELDS
        x = pool[new + X] >> 8
        y = pool[new + Y] >> 8
        dx = (pool[old + X] >> 8) - x
        dy = (pool[old + Y] >> 8) - y
        apart = dx * dx + dy * dy
        inner = pool[old + RADIUS] - pool[new + RADIUS]
        outer = pool[old + RADIUS] + pool[new + RADIUS]
        if (outer * outer - apart | apart - inner * inner) >> 16:
            continue
        # The older follows, unless it straddles the newer on a grid of 40 by 30. Only a larger one can.
        # (n * 205 >> 13 is n // 40, and n * 137 >> 12 is n // 30, across the area.)
        if inner > 0:
            outer = pool[old + RADIUS]
            inner = pool[new + RADIUS]
            dx += x
            dy += y
            if (
                (dx - outer) * 205 >> 13 < (x - inner) * 205 >> 13
                and (dx + outer) * 205 >> 13 > (x + inner) * 205 >> 13
            ) or (
                (dy - outer) * 137 >> 12 < (y - inner) * 137 >> 12
                and (dy + outer) * 137 >> 12 > (y + inner) * 137 >> 12
            ):
                other = old
                old = new
                new = other
        pool[old + LEADER] = new + HOOP_FIELDS
        if not pool[old + LOOK] & LED:
            caught += 1
        x = (pool[new + LOOK] & 15) << ACCENT_SHIFT
        pool[new + LOOK] = pool[new + LOOK] & 0xF0F | x
        pool[old + LOOK] = pool[old + LOOK] & 0xF0F | x | LED
    random[0] = word
    return caught


@viper
@registers("at", "look", "dx")
@cursors(at="pool", stop="pool")
def check_motion(pool: ptr16, end: int, unused: int) -> int:
    """Returns how many are moving."""
    moving = 0
    at = 0
    stop = end
    while at != stop:
        if pool[at + CHECKED]:
            dx = (pool[at + X] >> 8) - (pool[at + CHECKED] & 255)
            dy = (pool[at + Y] >> 8) - (pool[at + CHECKED] >> 8)
            pool[at + DISTANCE] = dx * dx + dy * dy
        pool[at + CHECKED] = pool[at + X] >> 8 | pool[at + Y] & 0xFF00
        look = pool[at + LOOK]
        if look & LED and not pool[at + DISTANCE]:
            look |= STOPPED
        else:
            moving += 1
            if look & STOPPED:
                look = (look & 15) * 0x11 | LED
        pool[at + LOOK] = look
        at += HOOP_FIELDS
    return moving


@viper
@cursors(at="pool", stop="pool", gone="pool")
def remove_slowest(pool: ptr16, end: int) -> int:
    """Closes the gap, and frees that hoop's followers. Returns its LOOK."""
    gone = 0
    at = 0
    stop = end
    while at != stop:
        if pool[at + DISTANCE] < pool[gone + DISTANCE]:
            gone = at
        at += HOOP_FIELDS
    look = pool[gone + LOOK]
    mark = gone + HOOP_FIELDS
    stop -= HOOP_FIELDS
    while gone != stop:
        pool[gone] = pool[gone + HOOP_FIELDS]
        gone += 1
    at = 0
    while at != stop:
        leader = pool[at + LEADER]
        if leader >= mark:
            pool[at + LEADER] = leader - HOOP_FIELDS if leader - mark else 0
        at += HOOP_FIELDS
    return look
