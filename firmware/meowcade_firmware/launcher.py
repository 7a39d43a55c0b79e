"""The programs that a board can run. Each is loaded only when asked for: together they would not fit the heap."""

from meowcade_firmware.engine.board import Board
