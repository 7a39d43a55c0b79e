"""Adafruit's PyGamer, on CircuitPython: a PyBadge with an analog stick in place of the direction keys."""

import board
from analogio import AnalogIn

from meowcade_boards.pybadge.wiring import KEYS
from meowcade_boards.pybadge.wiring import create as create_pybadge
from meowcade_firmware.engine.board import Board


def create(for_study: bool = False) -> Board:
    return create_pybadge(for_study, "pygamer", KEYS[:4], (AnalogIn(board.JOYSTICK_X), AnalogIn(board.JOYSTICK_Y)))
