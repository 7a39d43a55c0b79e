"""Turns the asteroids of one adaptive level into those of the next, without moving any."""

from array import array

from meowcade_firmware.games.asteroid_impact.field import (
    CORNER,
    DIAMETER,
    FROM_DIAMETER,
    GOAL,
    RESIZE_RATE,
    ROCK_WORDS,
    TO_DIAMETER,
    VELOCITY,
    place,
)
from meowcade_firmware.games.asteroid_impact.play import Play
from meowcade_firmware.games.asteroid_impact.records import (
    ASTEROID_DIAMETER,
    ASTEROID_DX,
    ASTEROID_WORDS,
    LEVEL_ASTEROIDS,
    LEVEL_HEAD_WORDS,
)

RESIZE_TICKS = 125  # 2 s. Being odd, it never puts a diameter half-way between two whole numbers
LEAST_DIAMETER = 10


def _copy(rocks: "array[int]", to: int, source: int) -> None:
    to *= ROCK_WORDS
    source *= ROCK_WORDS
    for word in range(ROCK_WORDS):
        rocks[to + word] = rocks[source + word]


def retarget(rocks: "array[int]", count: int, level: "array[int]", size_locked: int) -> int:
    """Returns the new count, which includes those that now shrink away."""
    wanted = level[LEVEL_ASTEROIDS]
    for number in range(count, wanted):
        if count:
            _copy(rocks, number, number % count)
        else:
            place(rocks, level, number)
    for number in range(max(count, wanted)):
        at = number * ROCK_WORDS
        source = LEVEL_HEAD_WORDS + number * ASTEROID_WORDS
        diameter = rocks[at + FROM_DIAMETER] = rocks[at + DIAMETER]
        surplus = number >= wanted
        if not (surplus or (size_locked and number < count)):
            diameter = level[source + ASTEROID_DIAMETER]
        rocks[at + TO_DIAMETER] = 1 if surplus else diameter
        rocks[at + RESIZE_RATE] = 2 if surplus else 1
        for axis in range(2):
            goal = rocks[at + VELOCITY + axis] if surplus else level[source + ASTEROID_DX + axis]
            rocks[at + GOAL + axis] = abs(goal)
    return max(count, wanted)


def resize(rocks: "array[int]", count: int, tick: int) -> bool:
    """Returns whether any is now too small to stay."""
    shrunk = False
    for at in range(0, count * ROCK_WORDS, ROCK_WORDS):
        old = rocks[at + DIAMETER]
        if old != rocks[at + TO_DIAMETER]:
            new = rocks[at + FROM_DIAMETER]
            done = min(tick * rocks[at + RESIZE_RATE], RESIZE_TICKS)
            new += ((rocks[at + TO_DIAMETER] - new) * done + (RESIZE_TICKS >> 1)) // RESIZE_TICKS
            rocks[at + DIAMETER] = new
            # Only the wall test sees this: the move then takes the corner from the position again.
            old = (old >> 1) - (new >> 1)
            rocks[at + CORNER] += old
            rocks[at + CORNER + 1] += old
        if rocks[at + DIAMETER] < LEAST_DIAMETER:
            shrunk = True
    return shrunk


def drop_small(play: Play) -> None:
    kept = slowed = 0
    for number in range(play.rock_count):
        if play.rocks[number * ROCK_WORDS + DIAMETER] >= LEAST_DIAMETER:
            if kept != number:
                _copy(play.rocks, kept, number)
            kept += 1
            slowed += number < play.slowed
    play.rock_count = kept
    play.slowed = slowed
