"""Times a game as the console runs it, by the board's own clock."""

import gc
from collections.abc import Callable
from importlib import import_module

from meowcade_firmware.console.catalogue import GAMES
from meowcade_firmware.console.session import Console, open_pupil_game
from meowcade_firmware.engine.board import Board, elapsed_us
from meowcade_firmware.engine.drawing.palette import PALETTE
from meowcade_firmware.engine.game import Game, Kit
from meowcade_firmware.engine.heap import LOADING_BYTES, PLENTY, collect_every, free_bytes
from meowcade_firmware.engine.viper import baked, import_one

# For each built-in game: its name, its levels and the names of its scenes.
GAME_SCENES = baked(tuple((game.name, game.levels, import_module("..bench", game.__module__).SCENES) for game in GAMES))

SCENE_SUFFIX = ".pak"  # any other scene is a prepared game, in a file of its name


class Bench(Console):
    """It leaves out MENU and the end of a game, so that every tick is play."""

    def __init__(self, board: Board, ticks: int) -> None:
        Console.__init__(self, board)
        self.ticks_left = ticks

    def tick(self) -> bool:
        if not self.ticks_left:
            return False
        self.ticks_left -= 1
        if not Console.tick(self) and self.game:
            self.game.restart()
        return True


def measure(
    board: Board, scene: str, seed: int, ticks: int, compiler: Callable[[str], object] | None = None
) -> tuple[int, int, int | None, int | None]:
    """Gives the frames sent, the microseconds taken, the bytes allocated meanwhile and those free before."""
    bench = Bench(board, ticks)
    bench.compiler = compiler
    collect_every(LOADING_BYTES)  # as the console loads a game
    bench.game = game = _load(bench, scene)
    bench.random.seed(seed)
    game.restart()
    game.update(0, 0)  # a scene may fill its pools in its first tick
    board.display.set_palette(getattr(game, "palette", PALETTE))
    free = free_bytes(True)
    if free != PLENTY:
        gc.disable()  # a collection would hide what was allocated
    began_us = board.clock.now_us()
    bench.loop.run(bench)
    taken_us = elapsed_us(began_us, board.clock.now_us())
    allocated = free - free_bytes(False)
    gc.enable()
    bench.slow = True  # so that the last tick is left on the screen whole, even if its frame was skipped or cut
    bench.draw()
    board.display.wait()
    if free == PLENTY:
        return bench.loop.frames, taken_us, None, None
    return bench.loop.frames, taken_us, allocated, free


def _load(kit: Console, scene: str) -> Game:
    for name, levels, scenes in GAME_SCENES:
        if scene in scenes:
            kit.pack = levels or None
            create: Callable[[Kit, str], Game] = import_one("meowcade_firmware.games.*.bench", "create", name)
            return create(kit, scene)
    kit.pack = scene + SCENE_SUFFIX
    kit.playing = True
    return open_pupil_game(kit)  # type: ignore[no-any-return]
