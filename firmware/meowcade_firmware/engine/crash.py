"""What happens when a program fails."""

import sys
from collections.abc import Callable

from meowcade_firmware.engine.board import Board


def guarded(board: Board, program: Callable[[Board], object]) -> bool:
    """Runs the program. If it raises, the screen and the PC are told, and this returns False. Ctrl-C passes through."""
    try:
        try:
            program(board)
            return True
        finally:
            board.buzzer.tone(0, 0)
            board.display.wait()
    except Exception as error:
        for name in list(sys.modules):  # so that there is room to say that memory ran out
            if name[:6] in ("study_", "games_"):
                del sys.modules[name]
        from meowcade_firmware.engine.crash_report import report

        report(board, error)
        return False
