"""A participant who sees the model's state, and uses it to make rare things happen in one frame."""

from copy import deepcopy
from itertools import combinations

from study.model.play import Play
from study.model.run import MOUSE_BUTTONS, Input, Survey
from study.model.things import touches

STRAY_KEYS = ("K_1", "K_x", "K_MOUSE2")


class Player:
    def __init__(self, draws):
        self.draws = draws
        self.cursor = (640, 480)
        self.haste = draws.choice((0.02, 0.05, 0.2, 0.7))
        self.recklessness = draws.choice((0, 0.1, 0.1, 0.4))
        self.key_rate = draws.choice((0.01, 0.05, 0.2))

    def chance(self, probability):
        return self.draws.random() < probability

    def act(self, run):
        survey = ""
        if isinstance(run.screen, Play):
            self.cursor = self.aim(run.screen)
        elif isinstance(run.screen, Survey) and self.chance(0.2):
            survey = "next" if self.chance(0.3) else str(self.draws.randint(1, len(run.screen.options)))
        pulses = self.draws.choice((1, 1, 1, 2)) if self.chance(0.03) else 0
        return Input(self.cursor, self.keys(run), pulses, survey)

    def keys(self, run):
        # Points that are earned as a banner closes may or may not outlive the death.
        closing = isinstance(run.screen, Play) and len(run.screen.banners) == 1
        if not self.chance(0.5 if closing else self.key_rate):
            return []
        keys = {*STRAY_KEYS, *([prompt.key for prompt in run.prompts] or MOUSE_BUTTONS)}
        return self.draws.sample(sorted(keys), self.draws.choice((1, 1, 1, 2, 3)))

    def aim(self, play):
        def safe(spot):
            return not any(touches(spot, asteroid) for asteroid in play.asteroids)

        if not self.chance(self.haste):
            spots = [self.cursor, *(self.anywhere() for _ in range(8))]
            return next(filter(safe, spots), self.cursor)
        crystals = [crystal.centre for crystal in play.showing]
        between = [
            ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2)
            for a, b in combinations([*crystals, play.powerup.home], 2)
            if abs(a[0] - b[0]) + abs(a[1] - b[1]) < 80
        ]
        if self.chance(self.recklessness) and play.asteroids:
            fatal = [spot for spot in crystals if not safe(spot)]
            if fatal:
                return self.draws.choice(fatal)
            asteroid = deepcopy(self.draws.choice(play.asteroids))
            asteroid.move()  # to where it will be in this frame
            return self.edge_of(asteroid)
        if between and self.chance(0.7):
            return self.draws.choice(between)
        if play.powerup.type != "none" and not play.powerup.active and self.chance(0.5):
            return self.draws.choice((play.powerup.home, self.edge_of(play.powerup)))
        if crystals:
            crystal = self.draws.choice(play.showing)
            return self.edge_of(crystal) if self.chance(0.2) else crystal.centre
        return self.anywhere()

    def anywhere(self):
        return self.draws.randint(-40, 1320), self.draws.randint(-40, 960)

    def edge_of(self, thing):
        reach = self.draws.choice((-1, 1)) * ((32 + thing.diameter) // 2 + self.draws.randint(-1, 1))
        x, y = thing.centre
        x, y = (x + reach, y) if self.chance(0.5) else (x + reach * 3 // 5, y + reach * 4 // 5)
        return min(max(x, -40), 1320), min(max(y, -40), 960)
