"""The simulator's clocks. Both start just before the wrap, so that every run crosses it."""

import time
from collections.abc import Callable

from meowcade_firmware.engine.board import STAMP_MASK

FIRST_STAMP = STAMP_MASK - 2_000_000
LONGEST_NAP_US = 1000  # the window is read between naps


class VirtualClock:
    """Moves only in a nap. A nap of no length waits briefly for the PC instead."""

    resolution_us = 1
    paced = False

    def __init__(self, wait_for_pc: Callable[[], None]) -> None:
        self.stamp = FIRST_STAMP
        self._wait_for_pc = wait_for_pc

    def now_us(self) -> int:
        return self.stamp

    def nap(self, most_us: int) -> None:
        if most_us > 0:
            self.stamp = (self.stamp + most_us) & STAMP_MASK
        else:
            self._wait_for_pc()


class RealClock:
    resolution_us = 8000  # a key that goes down while a frame is drawn is stamped only afterwards
    paced = True

    def __init__(self, on_wake: Callable[[], None]) -> None:
        self._offset_us = FIRST_STAMP - time.perf_counter_ns() // 1000
        self._on_wake = on_wake

    def now_us(self) -> int:
        return (time.perf_counter_ns() // 1000 + self._offset_us) & STAMP_MASK

    def nap(self, most_us: int) -> None:
        time.sleep(max(0, min(most_us, LONGEST_NAP_US)) / 1e6)
        self._on_wake()
