import random

from hypothesis import given, settings
from hypothesis import strategies as st

from meowcade.recording.clock import ClockMap
from meowcade.recording.journal import Probe

EPOCH_US = 1_800_000_000_000_000


@settings(max_examples=12)
@given(st.integers(0, (1 << 30) - 1), st.integers(-20_000, 20_000), st.integers())
def test_offset_and_drift_are_found_through_jitter_stalls_and_wraps(first_us, drift_ppm, seed):
    chance, clock = random.Random(seed), ClockMap()

    def pc_us(board_us):
        return EPOCH_US + round((board_us - first_us) * (1 + drift_ppm / 1e6))

    for board_us in range(first_us, first_us + 2_500_000_000, 1_000_000):
        out, back = (300 + round(chance.expovariate(1 / 400)) for _ in range(2))
        back += chance.choice([0] * 50 + [9_000_000]) * (board_us > first_us)
        clock.add(Probe(pc_us(board_us) - out, out + back, board_us & (1 << 30) - 1))
    fit = clock.fit(first_us)
    assert abs(fit.drift_ppm - drift_ppm) < 0.1 and abs(fit.offset_us - EPOCH_US) < 50 and fit.residual_us < 200
    assert abs(clock.pc_us(board_us) - pc_us(board_us)) < 500 and abs(clock.board_us(pc_us(board_us)) - board_us) < 500
