"""The programs that a board can run. Each is loaded only when asked for: together they would not fit the heap."""

import sys
from typing import TYPE_CHECKING, Any

from meowcade_firmware.engine.board import Board
from meowcade_firmware.engine.crash import guarded
from meowcade_firmware.engine.heap import LOADING_BYTES, PLENTY, collect_every, free_bytes

if TYPE_CHECKING:
    from collections.abc import Callable

    from meowcade_firmware.console.session import Console

SPARE_MODULES = 20  # a game with most of the kit loads nearly that many


def study(board: Board) -> None:
    from meowcade_firmware.study.start import run_study

    guarded(board, run_study)


def self_test(board: Board) -> None:
    from meowcade_firmware.tools.self_test import SelfTest

    guarded(board, lambda board: SelfTest(board).run())


def calibrate(board: Board) -> None:
    from meowcade_firmware.tools.calibrate import serve_calibration

    guarded(board, serve_calibration)


def bench(board: Board, scene: str, seed: int, ticks: int) -> None:
    guarded(board, lambda board: _bench(board, scene, seed, ticks))


def _bench(board: Board, scene: str, seed: int, ticks: int) -> None:
    collect_every(LOADING_BYTES)
    from meowcade_firmware.tools.bench import measure

    _free_programs()
    print(measure(board, scene, seed, ticks))


def done(board: Board) -> None:
    """Says that flashing has ended, then opens the menu."""
    guarded(board, lambda board: _console(board, None, False, _done))


def _done(console: "Console") -> None:
    from meowcade_firmware.tools.done import show_done

    sys.modules.pop("tools_done", None)
    show_done(console.board)


def console(board: Board, game: str | None = None, at_once: bool = False) -> None:
    """The menu, or first the game of that name, with its title unless `at_once`. It ends only on an error."""
    guarded(board, lambda board: _console(board, game, at_once, None if game else _ask))


def _ask(console: "Console") -> None:
    if console.board.question:
        console.board.question(None)


def _console(board: Board, game: str | None, at_once: bool, first: "Callable[[Console], None] | None") -> None:
    collect_every(LOADING_BYTES)
    _make_room_for_modules()
    try:
        from meowcade_firmware.console.session import Console

        board.forget_names()
    finally:
        if board.waking:
            board.waking()
    board.waking = None
    _free_programs()
    console = Console(board)
    if first:  # only now, or what stays would lie among its garbage, and split the room that games need
        console.visit(first)
    first = board.question = None
    console.run(game, at_once)


def _make_room_for_modules() -> None:
    """The table of modules keeps its size. Grown by a game, it would lie in the middle of the next one's room."""
    modules: dict[Any, Any] = sys.modules
    for key in range(SPARE_MODULES):
        modules[key] = None
    for key in range(SPARE_MODULES):
        del modules[key]


def _free_programs() -> None:
    """A board is reset before its next program, and games need the room."""
    global study, self_test, calibrate, done, _done, console, _ask, _console, bench, _bench
    global _make_room_for_modules, _free_programs
    if free_bytes(False) != PLENTY:
        study = self_test = calibrate = done = _done = console = _ask = _console = bench = _bench = None  # type: ignore
        _make_room_for_modules = _free_programs = None  # type: ignore
