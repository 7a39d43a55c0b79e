"""Has a crowd painted from runs during play, in the memory that the title and the pause screen need at other times."""

import gc
import sys

from meowcade_firmware.engine.drawing.canvas import SPRITES
from meowcade_firmware.engine.drawing.sprites import paint_sprites
from meowcade_firmware.engine.heap import NEVER, SNUG_BYTES, collect_every
from meowcade_firmware.kit.pictures import pictures
from meowcade_firmware.kit.world import game, world

__all__ = ["paint_quickly"]

BAND_EIGHTHS = 6


def paint_quickly(wanted: bool) -> None:
    """Without the memory for it, the same frames are painted more slowly."""
    world._canvas.painters[SPRITES] = paint_sprites
    if wanted:
        pictures.wait()
        gc.collect()
        collect_every(SNUG_BYTES)
        try:
            from meowcade_firmware.kit.run_making import make_runs

            collect_every(NEVER)
            made = make_runs()
            del make_runs
            sys.modules.pop("kit_run_making", None)
            gc.collect()
            runs = bytes(made)  # only now, so that it takes the first gap that fits, and leaves the longest
            del made
            gc.collect()
            collect_every(SNUG_BYTES)
            if runs:
                if isinstance(game.background, (int, str)):  # a picture behind them is not quick to paint
                    world._kit.board.make_bands_uneven(BAND_EIGHTHS)
                    gc.collect()
                from meowcade_firmware.kit.runs import painter_of

                world._canvas.painters[SPRITES] = painter_of(runs, pictures.packed)
        except MemoryError:
            pass
        collect_every(NEVER)
        sys.modules.pop("kit_run_making", None)
        sys.modules.pop("kit_runs", None)
