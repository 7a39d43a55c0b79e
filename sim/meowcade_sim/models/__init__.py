"""Strict models of other boards' hardware and interpreters, on which their real drivers run under CPython.

They know the boards from schematics and the interpreters' sources, and take nothing from the wiring that they check.
"""

from meowcade_sim.models.adafruit import PyBadge, PyGamer
from meowcade_sim.models.model import Model
from meowcade_sim.models.pico import Pico, Pico2

MODELS: dict[str, type[Model]] = {model.name: model for model in (Pico, Pico2, PyBadge, PyGamer)}
