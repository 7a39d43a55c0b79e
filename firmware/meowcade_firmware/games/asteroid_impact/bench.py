"""The benchmark's scene: the twelfth standard level, over and over, flown by the autopilot."""

from meowcade_firmware.engine.game import Game, Kit
from meowcade_firmware.games.asteroid_impact.autopilot import Autopilot
from meowcade_firmware.games.asteroid_impact.game import Impact

LEVEL_INDEX = 11


class Bench(Impact):
    def __init__(self, kit: Kit) -> None:
        self.pilot = Autopilot()
        super().__init__(kit)

    def restart(self) -> None:
        super().restart()
        self.play.go_to(LEVEL_INDEX)

    def update(self, held: int, pressed: int) -> None:
        if self.play.banner_ticks:  # nothing moves under a banner, so it would flatter the figures
            self.restart()
        super().update(self.pilot.steer(self.play), 0)


def create(kit: Kit) -> Game:
    return Bench(kit)
