"""Loads a pupil's game and the kit. The heap is at its fullest then, so all that can wait is in `pupil_making`."""

import sys
from typing import TYPE_CHECKING

from meowcade_firmware.console.prepared import MOVES_CODE, MOVES_CODE_EARLY, PLAYS_ONCE
from meowcade_firmware.console.pupil_making import FIRST_SHAPES
from meowcade_firmware.engine.drawing.canvas import SHOWN_WORDS
from meowcade_firmware.engine.heap import PLENTY, free_bytes
from meowcade_firmware.engine.pool import words
from meowcade_firmware.kit.layout import FACT_WORDS, FIRST_PICTURE

if TYPE_CHECKING:
    from meowcade_firmware.console.pupil import OwnGame
    from meowcade_firmware.console.session import Console

SHOWN_LENGTH = 1 + FIRST_SHAPES * SHOWN_WORDS
TILES_BAND_EIGHTHS = 5  # tiles are slow to paint, and a map full of them would lose by more
LARGE_CODE_BYTES = 160  # the gaps that smaller functions leave are of little use to the next module
ROOMY_BYTES = 50_000  # far more than a Meowbit has free, for which the PC chose the flags


def open_game(console: "Console") -> "OwnGame":
    assert console.pack
    from meowcade_firmware.console.prepared import load

    loaded = load(console.board, console.pack, console.compiler)
    flags, borrowed_for_code, modules, _, _, art, _ = loaded
    del load
    if "console_prepared" in sys.modules:
        console.board.empty_module(sys.modules.pop("console_prepared"))
    if ROOMY_BYTES < free_bytes(False) < PLENTY:  # a PyBadge takes five seconds to open a game afresh
        flags &= ~PLAYS_ONCE
    places = FIRST_PICTURE + len(art) + 1  # the last is for the lives' heart
    tables = [None] * places, words(places * FACT_WORDS), dict.fromkeys(range(places - FIRST_PICTURE))
    for_canvas = {SHOWN_LENGTH: words(SHOWN_LENGTH)}  # the kit may leave no gap that long
    if flags & MOVES_CODE:
        console.board.load_outside_heap(
            borrowed_for_code, str(modules, "utf-8").split(), 0 if flags & MOVES_CODE_EARLY else LARGE_CODE_BYTES
        )
        if borrowed_for_code and "kit_tiles" in sys.modules:  # or a band would have gone before a tick had ended
            console.board.make_bands_uneven(TILES_BAND_EIGHTHS)
    from meowcade_firmware.console.pupil_making import make_game

    game = make_game(console, flags, loaded, tables, for_canvas)
    if "console_pupil_making" in sys.modules:
        console.board.empty_module(sys.modules.pop("console_pupil_making"))
    return game
