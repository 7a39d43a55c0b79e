"""The Raspberry Pi Pico 2, on its Arm cores: a Pico whose SPI has another address."""

from meowcade_boards.pico.wiring import create as create_pico
from meowcade_firmware.engine.board import Board

SPI1_BASE = 0x40088000
DREQ_SPI1_TX = 26


def create() -> Board:
    return create_pico("pico2", SPI1_BASE, DREQ_SPI1_TX)
