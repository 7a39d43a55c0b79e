"""Relates the board's clock to the PC's, from pings. Board times here are stamps that no longer wrap."""

import math
from collections import deque
from typing import NamedTuple

from meowcade.recording.journal import Probe
from meowcade.recording.manifest import ClockFit
from meowcade_firmware.engine.board import STAMP_MASK, elapsed_us

BATCH = 8  # of each such run of probes only the fastest is fitted
USABLE_ROUND_TRIP_US = 20_000
LEAST_SPAN_US = 20_000_000  # over less, the noise in a fitted drift is worse than the drift


class Match(NamedTuple):
    round_trip_us: int
    board_us: int
    pc_us: int


def unwrap(stamp: int, near_us: int) -> int:
    return near_us + elapsed_us(near_us & STAMP_MASK, stamp)


class ClockMap:
    """Maps through the fastest recent probe, at the drift fitted so far. Its memory does not grow with the run."""

    def __init__(self) -> None:
        self.latest: Match | None = None  # of those that are usable
        self.probes = 0
        self.best_round_trip_us = 0
        self._recent: deque[Match] = deque(maxlen=BATCH)
        self._anchor = self._first = Match(0, 0, 0)
        self._drift = 0.0
        # Exact sums of x, the board's time since the first probe, and y, what the PC's clock has gained on it.
        self._count = self._x = self._y = self._xx = self._xy = self._yy = 0

    def add(self, probe: Probe) -> None:
        pc_us = probe.sent_us + probe.round_trip_us // 2
        expected_us = self.latest.board_us + pc_us - self.latest.pc_us if self.latest else probe.stamp
        match = Match(probe.round_trip_us, unwrap(probe.stamp, expected_us), pc_us)
        if not self.latest:
            self._first = match
            self.best_round_trip_us = match.round_trip_us
        elif match.round_trip_us > max(USABLE_ROUND_TRIP_US, 2 * self.best_round_trip_us):
            return
        self.latest = match
        self.best_round_trip_us = min(self.best_round_trip_us, match.round_trip_us)
        self._recent.append(match)
        self._anchor = min(self._recent)
        self.probes += 1
        if not self.probes % BATCH:
            self._fit(self._anchor)

    def pc_us(self, board_us: int) -> int:
        return self._anchor.pc_us + round((board_us - self._anchor.board_us) * (1 + self._drift))

    def board_us(self, pc_us: int) -> int:
        return self._anchor.board_us + round((pc_us - self._anchor.pc_us) / (1 + self._drift))

    def fit(self, origin_us: int) -> ClockFit | None:
        """The line through the whole run, for board times counted from that origin."""
        if not self._count:
            return None
        drift, count = self._drift, self._count
        gain = (self._y - drift * self._x) / count
        spread = count * self._yy - self._y**2 - 2 * drift * self._covariance() + drift**2 * self._variance()
        return ClockFit(
            offset_us=self._first.pc_us + round(gain + (origin_us - self._first.board_us) * (1 + drift)),
            drift_ppm=round(drift * 1e6, 3),
            residual_us=round(math.sqrt(max(spread, 0)) / count, 1),
            best_round_trip_us=self.best_round_trip_us,
            probes=self.probes,
        )

    def _fit(self, match: Match) -> None:
        x = match.board_us - self._first.board_us
        y = match.pc_us - self._first.pc_us - x
        self._count += 1
        self._x += x
        self._y += y
        self._xx += x * x
        self._xy += x * y
        self._yy += y * y
        if x >= LEAST_SPAN_US and self._variance():
            self._drift = max(self._covariance() / self._variance(), -0.999)

    def _variance(self) -> int:
        return self._count * self._xx - self._x**2

    def _covariance(self) -> int:
        return self._count * self._xy - self._x * self._y
