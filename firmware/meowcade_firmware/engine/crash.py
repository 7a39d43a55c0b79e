"""What happens when a program fails."""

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
        from meowcade_firmware.engine.crash_report import report

        report(board, error)
        return False
