"""What is on the field."""

from fractions import Fraction

TICK_MS = 16
FIELD = (1280, 896)


def touches(ship, thing):
    x, y = thing.centre
    return 4 * ((x - ship[0]) ** 2 + (y - ship[1]) ** 2) < (32 + thing.diameter) ** 2


class Asteroid:
    def __init__(self, diameter=200, dx=4, dy=10, left=20, top=20):
        self.diameter = diameter
        self.corner = [left, top]
        self.velocity = [dx, dy]
        self.goal = [dx, dy]
        self.slowed = False
        self.resize(diameter, 1)

    @property
    def centre(self):
        return tuple(int(corner) + self.diameter // 2 for corner in self.corner)

    def clone(self):
        return Asteroid(self.diameter, *self.velocity, *self.corner)

    def resize(self, diameter, duration_ms):
        self.from_diameter, self.to_diameter = self.diameter, diameter
        self.resize_ms = self.remaining_ms = duration_ms

    def move(self):
        old_diameter = self.diameter
        self.remaining_ms = max(self.remaining_ms - TICK_MS, 0)
        remaining = Fraction(self.remaining_ms, self.resize_ms)
        self.diameter = round(self.to_diameter + (self.from_diameter - self.to_diameter) * remaining)
        for axis, size in enumerate(FIELD):
            speed = abs(self.velocity[axis])
            rebound = min(max(abs(self.goal[axis]), speed - 4, 1), speed + 4)
            corner = int(self.corner[axis]) + old_diameter // 2 - self.diameter // 2
            if corner < 0:
                self.velocity[axis] = rebound
            if corner + self.diameter > size:
                self.velocity[axis] = -rebound
            self.corner[axis] += self.velocity[axis] / (4 if self.slowed else 1)


class Crystal:
    diameter = 32

    def __init__(self, corner, colour=1):
        self.centre = (corner[0] + 16, corner[1] + 16)
        self.colour = colour
        self.showing = False
        self.age_ms = 0


class Powerup:
    def __init__(self, entry):
        self.type = entry["type"]
        if self.type == "none":
            self.diameter, self.home, self.duration_s = 12800, (640, 448), entry.get("duration", 10)
        else:
            self.diameter, self.duration_s = entry.get("diameter", 32), 5
            default = 80 if self.type == "shield" else 100
            self.home = tuple(entry.get(key, default) + self.diameter // 2 for key in ("left", "top"))
        self.centre = self.home
        self.active = self.spent = False
        self.timer_s = 0

    def activate(self, asteroids):
        self.active, self.timer_s = True, 0
        if self.type == "slow":
            self.centre = (-10000 + self.diameter // 2,) * 2
            self._slow(asteroids, True)

    def run_timer(self, asteroids):
        self.timer_s += TICK_MS / 1000
        if self.timer_s > self.duration_s:
            self.end(asteroids)

    def take_effect(self, ship, asteroids):
        if self.type == "shield":
            self.centre = ship
        self._slow(asteroids, True)

    def end(self, asteroids):
        self.active, self.spent, self.centre = False, True, self.home
        self._slow(asteroids, False)

    def _slow(self, asteroids, slowed):
        if self.type == "slow":
            for asteroid in asteroids:
                asteroid.slowed = slowed
