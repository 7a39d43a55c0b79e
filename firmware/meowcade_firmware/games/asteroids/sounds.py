"""What a game of Asteroids sounds like on one buzzer."""

from meowcade_firmware.engine.sound import Sound
from meowcade_firmware.games.asteroids.rules import EARNED_SHIP, FIRED, JUMPED, RETURNED, Asteroids
from meowcade_firmware.games.asteroids.space import (
    ANY_SAUCER,
    LARGE_ROCK,
    MEDIUM_ROCK,
    SAUCER_AT,
    SHIP,
    SHIP_AT,
    SMALL_ROCK,
    SMALL_SAUCER,
)

SLOWEST_BEAT_TICKS = 48
FASTEST_BEAT_TICKS = 8
BEAT_TICKS = 4

# The events that sound, each with its priority and its tune.
_EFFECTS = (
    (EARNED_SHIP, 7, (1568, 4, 0, 3, 1568, 4, 0, 3, 1568, 4, 0, 3, 2093, 12)),
    (1 << SHIP, 6, (330, 3, 147, 3, 262, 4, 123, 4, 196, 5, 98, 5, 147, 6, 73, 12)),
    (ANY_SAUCER, 6, (1175, 2, 587, 2, 880, 2, 440, 3, 659, 3, 220, 6)),
    (1 << LARGE_ROCK, 5, (220, 2, 131, 2, 165, 3, 98, 3, 82, 5)),
    (1 << MEDIUM_ROCK, 5, (370, 2, 220, 2, 277, 2, 147, 4)),
    (1 << SMALL_ROCK, 5, (622, 2, 370, 2, 262, 3)),
    (JUMPED, 5, (262, 2, 392, 2, 587, 2, 880, 2, 1319, 2, 1976, 3)),
    (RETURNED, 4, (784, 3, 1175, 5)),
    (FIRED, 4, (1760, 1, 1397, 1, 1047, 1, 784, 1)),
)
_SMALL_WARBLE = (1245, 3, 1480, 3)
_LARGE_WARBLE = (622, 5, 740, 5)
_BEATS = ((196, BEAT_TICKS), (175, BEAT_TICKS))
_RUMBLE = (73, 1, 92, 1)


class Sounds:
    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self.wave_ticks = self.rest_ticks = self.beat = 0

    def tick(self, rules: Asteroids) -> None:
        sound = self.sound
        if rules.events:
            for events, priority, tune in _EFFECTS:
                if rules.events & events:
                    sound.play(tune, priority)
                    break
        saucer = rules.bodies[SAUCER_AT]
        if saucer and sound.priority < 3:
            sound.play(_SMALL_WARBLE if saucer == SMALL_SAUCER else _LARGE_WARBLE, 3)
        if not rules.rocks:
            self.wave_ticks = self.rest_ticks = 0
        elif rules.bodies[SHIP_AT] or rules.jumped:
            self.wave_ticks += 1
            self.rest_ticks -= 1
            if self.rest_ticks <= 0:
                self.rest_ticks = BEAT_TICKS + max(FASTEST_BEAT_TICKS, SLOWEST_BEAT_TICKS - (self.wave_ticks >> 6))
                sound.play(_BEATS[self.beat], 2)
                self.beat ^= 1
        if rules.thrusting and not sound.priority:
            sound.play(_RUMBLE)
