"""The boards that Meowcade knows, and how each shows itself to the PC."""

import re
from dataclasses import dataclass

MICROPYTHON = "micropython"
CIRCUITPYTHON = "circuitpython"


@dataclass(frozen=True)
class Model:
    name: str  # the build target
    title: str
    machine: str  # a pattern for `os.uname().machine`
    implementation: str  # the interpreter that our firmware needs
    root: str  # where its files are


MEOWBIT = Model("meowbit", "Meowbit", r"(?i)meowbit.* with STM32F401", MICROPYTHON, "/flash/")
PICO = Model("pico", "Raspberry Pi Pico", r"Raspberry Pi Pico( W)? with (RP|rp)2040", MICROPYTHON, "/")
PICO_2 = Model("pico2", "Raspberry Pi Pico 2", r"Raspberry Pi Pico ?2( W)? with (RP|rp)2350", MICROPYTHON, "/")
PYBADGE = Model("pybadge", "PyBadge", r"(?i)Adafruit PyBadge with", CIRCUITPYTHON, "/")
PYGAMER = Model("pygamer", "PyGamer", r"(?i)Adafruit PyGamer with", CIRCUITPYTHON, "/")
MODELS = (MEOWBIT, PICO, PICO_2, PYBADGE, PYGAMER)

# Other boards share some of these, so only the interpreter can say what a board really is.
USB_IDS = {
    (0xF055, 0x9800): "Meowbit",  # with its drive
    (0xF055, 0x9802): "Meowbit",
    (0x239A, 0x80CF): "Meowbit",  # on CircuitPython
    (0x2E8A, 0x0005): "Raspberry Pi Pico",
    (0x239A, 0x8034): "PyBadge",
    (0x239A, 0x803E): "PyGamer",
}


def model_of(machine: str) -> Model | None:
    return next((model for model in MODELS if re.search(model.machine, machine)), None)
