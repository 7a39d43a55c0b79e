"""The KittenBot Meowbit, on KittenBot's MicroPython."""

import os
import sys
from array import array
from collections.abc import Sequence

import pyb
from machine import Pin, mem8, mem32
from micropython import stack_use
from uctypes import addressof

from meowcade_boards.drivers.pin_buttons import PinButtons
from meowcade_boards.drivers.stm32.basics import (
    BUTTON_PRIORITY,
    NVIC_IPR,
    Stm32Buzzer,
    Stm32Clock,
    Stm32Port,
    Stm32Triggers,
)
from meowcade_boards.drivers.stm32.display import Stm32Display
from meowcade_boards.drivers.stm32.idle_cache import idle_words
from meowcade_boards.drivers.stm32.spare import SPARE_BYTES, STACK_BOTTOM, STACK_BYTES, is_known_image
from meowcade_boards.drivers.stm32.store import Stm32Store
from meowcade_boards.drivers.stm32.unloading import PASSING_POOL_BYTES, clear_globals, empty_pool, start_pool
from meowcade_firmware.engine.board import Board, Lights, Tilt
from meowcade_firmware.engine.drawing.canvas import Canvas
from meowcade_firmware.engine.drawing.palette import PALETTE
from meowcade_firmware.engine.drawing.screen import Screen
from meowcade_firmware.engine.viper import as_words, viper


class Meowbit(Board):
    def cache_words(self, count: int) -> "array[int]":
        return idle_words(self.store, self.display, count)

    def load_outside_heap(self, borrow: int, modules: Sequence[str], least_bytes: int) -> None:
        self.display.wait()
        from meowcade_boards.drivers.stm32.code_moving import load_outside_heap

        load_outside_heap(self.store, self.display, borrow, modules, least_bytes)
        self.empty_module(sys.modules.pop("drivers_stm32_code_moving"))

    def make_bands_uneven(self, eighths: int) -> None:
        self.display.wait()
        from meowcade_boards.drivers.stm32.uneven_bands import make_bands_uneven

        make_bands_uneven(self.display, eighths)
        del sys.modules["drivers_stm32_uneven_bands"]

    def end_lasting(self) -> None:
        self.display.end_lasting()  # type: ignore[attr-defined]
        os.sync()
        self.store.cache_lent = False  # type: ignore[attr-defined]
        self.store.saves[0] = 0  # type: ignore[attr-defined]

    @viper
    def wipe_stack(self) -> None:
        """Asked from here, the interpreter gives a depth that is beyond this kernel's own words."""
        end = STACK_BOTTOM + STACK_BYTES - int(self.stack_use())  # type: ignore[attr-defined]
        for address in range(STACK_BOTTOM + SPARE_BYTES, end, 4):
            as_words(address)[0] = 0

    def open_tilt(self) -> Tilt:
        self.display.wait()
        from meowcade_boards.meowbit.extras import meowbit_tilt

        return meowbit_tilt(self.buttons)

    def open_lights(self) -> Lights:
        self.display.wait()
        from meowcade_boards.meowbit.extras import PinLights

        return PinLights()


def create(panel: bytes = b"", program: str = "") -> Board:
    """Call it once after each reset. `panel` is a setting to try in place of the saved one.

    The launcher's "console" and "done" see to the board's `waking` and `question`.
    """
    # The drive, and the flush that follows a write by a second, would use the panel's bus from interrupts.
    if "MSC" in (pyb.usb_mode() or ""):
        raise OSError("The USB drive is on. Run `meowcade flash`, or switch the board off and on.")
    os.sync()
    from meowcade_boards.meowbit.panel import is_dark, light_panel, read_panel, start_panel

    panel_module = sys.modules.pop("meowbit_panel")
    clock = Stm32Clock()
    panel = panel or read_panel()
    display = Stm32Display(clock, *start_panel(panel, Pin("PB12"), Pin("PA8")))
    woken_us = clock.now_us()

    def light() -> None:
        light_panel(display, panel, woken_us, PALETTE, Canvas(0, b"", False))
        if is_known_image:
            clear_globals(mem32, id(panel_module))

    def question(canvas: Canvas | None) -> None:
        display.wait()
        from meowcade_boards.meowbit.question import ask

        ask(board, canvas)
        for name in "meowbit_question", "meowbit_panel", "engine_drawing_curves":
            sys.modules.pop(name, None)

    passing_names = None

    def forget_names() -> None:
        nonlocal passing_names
        if not passing_names:
            passing_names = bytearray(PASSING_POOL_BYTES)
            start_pool(mem32, addressof(passing_names))
        empty_pool(mem32, addressof(passing_names))

    def empty_module(module: object) -> None:
        clear_globals(mem32, id(module))

    triggers = Stm32Triggers("PA0", "PA1", 2)  # P0 and P1 on the edge connector
    names = "PA7 PB2 PA6 PA5 PB9 PC3 PC15"  # left, right, up, down, A, B, menu
    buttons = PinButtons([Pin(name, Pin.IN, Pin.PULL_UP) for name in names.split()], triggers)
    for interrupt in 8, 9, 23, 40:  # of those pins
        mem8[NVIC_IPR + interrupt] = BUTTON_PRIORITY
    buzzer = Stm32Buzzer(4, 3, Pin("PB8"))
    board = Meowbit("meowbit", clock, display, buttons, buzzer, Stm32Port(), Stm32Store(display.wait), triggers)
    board.lasting_buffer = display.lasting_buffer
    if program and is_known_image:
        board.forget_names = forget_names
        board.empty_module = empty_module
        board.stack_use = stack_use  # type: ignore[attr-defined]
    else:
        Meowbit.wipe_stack = int  # type: ignore
    if not panel and (program == "done" or (program == "console" and is_dark())):
        board.question = question
    if program == "console":
        board.waking = light
        sys.modules["collections"] = __import__("ucollections")  # or most games would search the drive for it
        Meowbit.cache_words = Stm32Buzzer.sample = Stm32Triggers.open = None  # type: ignore  # they are for studies
    else:
        board.lasting_words = board.cache_words
        light()
    _free_set_up_code()
    return board


def _free_set_up_code() -> None:
    """What has built the board never runs again, and a study needs the room."""
    global create, _free_set_up_code
    for part in Board, Screen, Stm32Display, PinButtons, Stm32Buzzer, Stm32Clock, Stm32Port, Stm32Store, Stm32Triggers:
        part.__init__ = None  # type: ignore  # `del` would leave it in the class's table, where the collector sees it
    Board.load_outside_heap = Board.make_bands_uneven = Board.end_lasting = None  # type: ignore  # it has its own
    Board.open_tilt = Board.open_lights = None  # type: ignore
    del create, _free_set_up_code
