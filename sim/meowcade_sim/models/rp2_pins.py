"""`machine.Pin` and `machine.Timer` of MicroPython's RP2 port."""

from collections.abc import Callable
from typing import Any

from meowcade_sim.models.model import ModelError

GPIO_COUNT = 29


class Pin:
    """One GPIO. Calling it reads or sets the level, as on the board; `drive` is the outside's doing."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.on_output: Callable[[int], None] = lambda level: None
        self.mode: str | None = None
        self._pull: str | None = None
        self._output = 0
        self._outside: int | None = None
        self._handler: Callable[[Pin], None] | None = None
        self._edges = 0

    def __call__(self, level: int | None = None) -> int | None:
        if level is None:
            return self.level()
        if self.mode != Pins.OUT:
            raise ModelError(f"GP{self.number} is set, but is no output")
        if level != self._output:
            self._output = level
            self.on_output(level)
        return None

    def level(self) -> int:
        if self.mode == Pins.OUT:
            return self._output
        if self._outside is None and self._pull is None:
            raise ModelError(f"GP{self.number} is read while it floats")
        return int(self._pull == Pins.PULL_UP) if self._outside is None else self._outside

    def configure(self, mode: str, pull: str | None, value: int | None) -> None:
        self.mode, self._pull = mode, pull
        if value is not None:
            self(value)

    def irq(self, handler: "Callable[[Pin], None]", trigger: int = 12, hard: bool = False) -> None:
        if not hard:
            raise ModelError("a soft interrupt waits for the running kernel, so its stamp would be late")
        self._handler, self._edges = handler, trigger

    def drive(self, level: int | None) -> None:
        before = self.level() if self._handler else None
        self._outside = level
        edge = Pins.IRQ_FALLING if before else Pins.IRQ_RISING
        if self._handler and self.level() != before and self._edges & edge:
            self._handler(self)


class Pins:
    """Stands for the class `machine.Pin`."""

    IN, OUT, PULL_UP, PULL_DOWN = "in", "out", "up", "down"
    IRQ_FALLING, IRQ_RISING = 4, 8

    def __init__(self) -> None:
        self._pins = [Pin(number) for number in range(GPIO_COUNT)]

    def __call__(
        self, number: int, mode: str | None = None, pull: str | None = None, *, value: int | None = None
    ) -> Pin:
        if mode:
            self._pins[number].configure(mode, pull, value)
        return self._pins[number]


class Timer:
    """Stands for the class `machine.Timer`, and for its one instance. It fires when the time is next read."""

    ONE_SHOT = 0

    def __init__(self, uptime_us: Callable[[], int]) -> None:
        self._uptime_us = uptime_us
        self._due: tuple[int, Callable[[Any], None]] | None = None

    def __call__(self) -> "Timer":
        return self

    def init(self, *, mode: int, period: int, callback: Callable[[Any], None], hard: bool) -> None:
        self._due = self._uptime_us() + 1000 * period, callback

    def deinit(self) -> None:
        self._due = None

    def run(self) -> None:
        if self._due and self._uptime_us() >= self._due[0]:
            callback = self._due[1]
            self._due = None
            callback(self)
