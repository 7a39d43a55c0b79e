"""Asteroids, as the console runs it."""

from meowcade_firmware.engine.board import RIGHT, A
from meowcade_firmware.engine.game import Kit
from meowcade_firmware.games.asteroids.rules import RETURNED, Asteroids
from meowcade_firmware.games.asteroids.sounds import Sounds
from meowcade_firmware.games.asteroids.space import SHIP
from meowcade_firmware.games.asteroids.view import View


class AsteroidsGame:
    instructions = (
        b"Shoot rocks and saucers.",
        b"Small ones score most.",
        b"",
        b"Left, Right   Turn",
        b"Up            Thrust",
        b"A             Fire",
        b"B             Hyperspace",
        b"",
        b"A jump can blow you up,",
        b"unless 19 rocks are out!",
    )

    def __init__(self, kit: Kit) -> None:
        self.rules = Asteroids(kit.random)
        self.sounds = Sounds(kit.sound)
        self.view = View(kit, self.rules)
        self.canvas = self.view.canvas
        self.restart()

    def restart(self) -> None:
        self.rules.restart()
        self.view.strip_shows = -1  # the title screen has written over it
        self.score = self.ticks = 0
        self.over = self.won = self.jump_failed = False

    def update(self, held: int, pressed: int) -> None:
        rules = self.rules
        rules.tick(held, pressed)
        self.sounds.tick(rules)
        self.ticks += 1
        self.score = rules.score
        self.over = rules.over
        if rules.events & RETURNED:
            self.jump_failed = rules.events & 1 << SHIP != 0

    def draw(self) -> None:
        self.view.draw(self.ticks, self.jump_failed)

    def draw_title(self, tick: int) -> None:
        """The game plays itself, in silence."""
        rules = self.rules
        rules.ships = 3
        if not rules.rocks:
            rules.wave = 1
            rules.start_wave()
        rules.tick(RIGHT if tick & 64 else 0, 0 if tick % 40 else A)
        self.view.draw_space(tick)


def create(kit: Kit) -> AsteroidsGame:
    return AsteroidsGame(kit)
