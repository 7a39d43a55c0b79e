"""Plays Asteroids as a person might: late, roughly, and with a thumb that tires."""

import cmath
import math
import random
from collections import deque

from meowcade_firmware.engine.board import LEFT, RIGHT, A
from meowcade_firmware.games.asteroids import space
from meowcade_firmware.games.asteroids.rules import SHOT_SPEED_Q, TURN_STEPS


class Bot:
    """It sees the rocks as they were `late_ticks` ago, and picks a new aim that often. It never thrusts or jumps."""

    def __init__(self, seed, late_ticks=15, aim_error=5, press_ticks=14):
        self.random = random.Random(seed)
        self.seen = deque(maxlen=late_ticks)
        self.aim_error = aim_error
        self.press_ticks = press_ticks
        self.aim = space.FACING_UP
        self.ticks = self.next_press = 0

    def buttons(self, bodies):
        self.ticks += 1
        self.seen.append(bodies[:])
        if self.ticks % self.seen.maxlen == 0:
            self._choose(self.seen[0])
        error = space.short_way(self.aim - bodies[space.SHIP_AT + space.VARIANT], 256)
        held = RIGHT if error > TURN_STEPS else LEFT if error < -TURN_STEPS else 0
        if abs(error) > 12 or self.ticks < self.next_press:
            return held, 0
        self.next_press = self.ticks + self.press_ticks + self.random.randrange(6)
        return held, A

    def _choose(self, bodies):
        ship = space.SHIP_AT
        targets = []
        for at in range(space.ROCKS_AT, ship, space.BODY_WORDS):
            if 1 << bodies[at] & (space.ANY_ROCK | space.ANY_SAUCER):
                place = complex(
                    space.short_way(bodies[at + space.X] - bodies[ship + space.X], space.WIDTH_Q),
                    space.short_way(bodies[at + space.Y] - bodies[ship + space.Y], space.HEIGHT_Q),
                )
                speed = complex(bodies[at + space.SPEED_X], bodies[at + space.SPEED_Y])
                lead = place + speed * (0.8 * abs(place) / SHOT_SPEED_Q + self.seen.maxlen)
                targets.append((abs(place + 40 * speed), cmath.phase(lead)))
        if targets:
            self.aim = round(min(targets)[1] / math.tau * 256 + self.random.gauss(0, self.aim_error))
