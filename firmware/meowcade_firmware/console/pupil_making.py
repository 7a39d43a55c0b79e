"""Puts a pupil's game together, with only those parts of the firmware that it needs. It then leaves the heap."""

from typing import TYPE_CHECKING, Any

from meowcade_firmware.console.prepared import (
    DRAWS_ITSELF,
    HAS_CREATE,
    QUICK_CROWDS,
    USES_CURVES,
    USES_KIT,
    USES_LETTERS,
    USES_STRETCHING,
    USES_WATCH,
)
from meowcade_firmware.engine.game import CONSOLE_SHAPES
from meowcade_firmware.engine.pool import words

if TYPE_CHECKING:
    from meowcade_firmware.console.prepared import Loaded
    from meowcade_firmware.console.pupil import OwnGame
    from meowcade_firmware.console.session import Console

FIRST_SHAPES = 12 + CONSOLE_SHAPES  # the canvas grows from here


def make_game(console: "Console", flags: int, loaded: "Loaded", tables: Any, for_canvas: dict[int, Any]) -> "OwnGame":  # noqa: ANN401
    """`tables` are for the pictures, and `for_canvas` has an array for the canvas, by its length."""
    arrays, names, art, pieces = loaded[3:]
    from meowcade_firmware.console.pupil import OwnGame

    canvas = _canvas(console, flags, tables, for_canvas)
    game = OwnGame(console, flags, pieces, names, canvas)
    given = game.given
    given["__name__"] = "game"
    given["_mc_pictures"] = art
    given["_mc_random"] = console.random
    if flags & USES_WATCH:
        from meowcade_firmware.console.pupil_watch import Watch

        watch = Watch(console)
        given["print"] = watch.print
        given["_mc_check"] = watch.check
        given["_mc_sleep"] = watch.sleep
        given["_mc_now_ms"] = watch.now_ms
    if flags & USES_LETTERS:
        from meowcade_firmware.console.pupil_letters import Letters

        given["_mc_letters"] = {}
        canvas.letters = Letters(given["_mc_letters"]).draw
    if flags & USES_KIT:
        from meowcade_firmware.kit.world import game as kits_game
        from meowcade_firmware.kit.world import world

        game.world = world
        world.arrays = arrays
        game.owners.append(kits_game)
        kits_game.saved = console.saved
    if flags & QUICK_CROWDS:
        from meowcade_firmware.kit.quick_crowds import paint_quickly

        game.paint_quickly = paint_quickly
    console.random.seed(console.board.clock.now_us())
    if flags & HAS_CREATE:
        _create(console, game)
    return game


def _canvas(console: "Console", flags: int, tables: Any, ready: dict[int, Any]) -> Any:  # noqa: ANN401
    from meowcade_firmware.console.growing_canvas import GrowingCanvas
    from meowcade_firmware.kit.pictures import pictures

    kind: Any = GrowingCanvas
    if flags & DRAWS_ITSELF:
        from meowcade_firmware.console.pupil_canvas import PupilCanvas

        kind = PupilCanvas
    if flags & USES_CURVES:
        from meowcade_firmware.console.pupil_curves import PupilCurves

        kind = PupilCurves
    canvas = kind(FIRST_SHAPES, b"", flags & USES_CURVES != 0, lambda size: ready.pop(size, 0) or words(size))
    pictures.packed, pictures.facts, pictures.numbers = tables
    pictures.begin(canvas, console.board.display.wait)
    if flags & USES_STRETCHING:
        from meowcade_firmware.kit.stretching import stretch

        canvas.stretch = stretch
    return canvas


def _create(console: "Console", game: "OwnGame") -> None:
    from meowcade_firmware.console.pupil_kit import PupilKit

    game.run_file()
    own = game.names["create"](PupilKit(console, game.canvas))
    if own is None and not game.world:
        raise ValueError("create(kit) must end with `return` and your game.")
    if own is not None:
        game.owners.append(own)
        game.own_update = getattr(own, "update", None)
        game.own_draw = getattr(own, "draw", None)
        game.own_restart = getattr(own, "restart", None)
    if game.world:
        console.board.display.wait()
        from meowcade_firmware.kit.rewinding import keep

        game.rewind = keep()
