"""Lets the PC store a game and start it while the console stays loaded, which saves two resets and half a second.

The PC rings with BELL. The console closes whatever it is showing, and then answers as the interpreter's raw REPL does.
So the PC's code is the same as for a board that it has stopped, but for its last step, which is to call `play`.
"""

import gc
from typing import TYPE_CHECKING, Any

from meowcade_firmware.engine.board import Board, elapsed_us
from meowcade_firmware.engine.drawing.canvas import HEIGHT, WIDTH, Canvas
from meowcade_firmware.engine.drawing.palette import LILAC, NIGHT, PALETTE, WHITE
from meowcade_firmware.engine.heap import NEVER, collect_every

if TYPE_CHECKING:
    from meowcade_firmware.console.session import Console

BELL = 7  # no packet of a study has this byte, and a REPL ignores it
GREETING = "Meowcade is listening"
PATIENCE_US = 5_000_000  # with a PC that says nothing


def receive_game(console: "Console") -> None:
    """Leaves the console set to play the PC's game or, if the PC goes away, as it was at power-on."""
    board = console.board
    board.buzzer.tone(0, 0)
    console.screen = console.wanted = console.won = console.error = None
    console.playing = console.unfinished = False
    console.score = console.missed = 0
    console.initials = ""
    console.card = []
    collect_every(NEVER)  # nothing that is made here stays
    print(GREETING)
    _show_waiting(board)

    def play(card: str, silent: bool, saved: int, volume: int, best: int, to_beat: int) -> None:
        """Takes what `choose_game` would read from the store, so that the menu's code need not be loaded."""
        gc.collect()  # so that these lie low in the heap
        console.card = card.split("\t")
        console.silent, console.saved, console.best, console.to_beat = silent, saved, best, to_beat
        console.sound.volume = console.sound.music_volume = volume
        console.kept = saved, volume
        console.playing = True

    names: dict[str, Any] = {"play": play}
    while True:
        print(">", end="")
        code = _next_code(board)
        if not code:
            break
        print("OK", end="")
        failure = ""
        try:
            exec(code, names)
        except Exception as error:
            failure = repr(error)
        if console.playing:  # the game's prints follow
            break
        print("\x04%s\x04" % failure, end="")
    names.clear()  # a stale word on the stack could otherwise keep it all
    board.end_lasting()


def _show_waiting(board: Board) -> None:
    canvas = Canvas(24, b"", False)
    canvas.rect(0, 0, WIDTH, HEIGHT, NIGHT)
    canvas.text(27, 48, b"Receiving", WHITE, 2)
    canvas.text(45, 72, b"a new game...", LILAC)
    board.display.set_palette(PALETTE)
    board.display.show(canvas)
    board.display.wait()


def _next_code(board: Board) -> str:
    """What the PC sends up to Ctrl-D. It is empty if the PC falls silent."""
    code = b""
    buffer = bytearray(128)
    began_us = board.clock.now_us()
    while not code.endswith(b"\x04"):
        if elapsed_us(began_us, board.clock.now_us()) > PATIENCE_US:
            return ""
        count = board.port.read(buffer)
        if count:
            code += buffer[:count]
        else:
            board.clock.nap(300)
    return code[:-1].decode()
