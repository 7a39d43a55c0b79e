"""CPython's `random.Random`, so that a seeded template gives the original game's levels.

The state is a ring of the last 624 outputs, kept full ahead of the draws. A level starts 200 outputs after the one before it,
so the next start is nearly always still in the ring, and the 500th level costs no more than the second.
"""

from array import array

from meowcade_firmware.engine.viper import Anything, as_words, ptr32, viper
from meowcade_firmware.games.asteroid_impact.records import TEMPLATE_SEED

RING = 624
LAG = 397
SEED_STEPS = 3 * RING - 2
STEPS_AT_A_TIME = 208  # about half a millisecond on a Meowbit
RING_BYTES = 4 * RING
TWISTER_BYTES = RING_BYTES + 200

# The words of the state. Viper cannot hold 32-bit literals, so they come first.
_ONES = 0
_MATRIX = 1
_TEMPER_B = 2
_TEMPER_C = 3
_MULTIPLIERS = 4
_LOW_BITS = 7
_AT = 8
_KEY_AT = 9
_STEP = 10
_MADE = 11  # outputs since the seed
_POSITION = 12  # the next to be drawn


@viper
def _seed(buffer: Anything, state: ptr32, template: ptr32, stop: int) -> None:
    """Does some of the three passes of the reference code's init_by_array."""
    ring = as_words(buffer)
    key = template[TEMPLATE_SEED]
    step = state[_STEP]
    at = state[_AT]
    if not step:
        ring[0] = 19650218
        at = 1
    while step < stop:
        mixed = ring[at - 1]
        mixed ^= mixed >> 30 & 3
        if step < RING - 1:
            mixed = mixed * state[_MULTIPLIERS] + at
        elif step < 2 * RING - 1:
            half = state[_KEY_AT]
            mixed = (ring[at] ^ mixed * state[_MULTIPLIERS + 1]) + (half >> 1)
            half += 2
            mixed += template[key + half - 1] | template[key + half] << 16
            state[_KEY_AT] = half if half < template[key] else 0
        else:
            mixed = (ring[at] ^ mixed * state[_MULTIPLIERS + 2]) - at
        ring[at] = mixed & state[_ONES]
        at += 1
        if at == RING:
            at = 1
            if step >= RING:
                ring[0] = ring[RING - 1]
        step += 1
    if step == SEED_STEPS:
        ring[0] = state[_ONES] ^ state[_LOW_BITS]
        at = 0
    state[_STEP] = step
    state[_AT] = at


@viper
def _twist(buffer: Anything, state: ptr32, count: int) -> None:
    ring = as_words(buffer)
    state[_MADE] += count
    at = state[_AT]
    low = state[_LOW_BITS]
    while count > 0:
        after = at + 1 if at < RING - 1 else 0
        mixed = ring[at] ^ (ring[at] ^ ring[after]) & low
        word = ring[at + LAG if at < RING - LAG else at + LAG - RING] ^ mixed >> 1 & low
        ring[at] = word ^ state[_MATRIX] if mixed & 1 else word
        at = after
        count -= 1
    state[_AT] = at


@viper
def _below(buffer: Anything, state: ptr32, limit: int) -> int:
    """Takes as many of each output's top bits as the limit has, up to 16. Gives -1 if the ring runs out first."""
    ring = as_words(buffer)
    while state[_POSITION] < state[_MADE]:
        word = ring[state[_POSITION] % RING]
        state[_POSITION] += 1
        word ^= word >> 11 & 0x1FFFFF
        word ^= word << 7 & state[_TEMPER_B]
        word ^= word << 15 & state[_TEMPER_C]
        word = word >> 16 & 0xFFFF  # the last tempering step changes only the low 14 bits
        top = limit
        while top < 0x8000:
            top <<= 1
            word >>= 1
        if word < limit:
            return word
    return -1


class Twister:
    def __init__(self, ring: bytearray) -> None:
        self.ring = ring
        constants = (0xFFFFFFFF, 0x9908B0DF, 0x9D2C5680, 0xEFC60000, 1812433253, 1664525, 1566083941, 0x7FFFFFFF)
        self.state = array("I", constants + (0, 0, 0, 0, 0))
        self.source = -1  # names the template whose seed this holds

    def aim(self, source: int, position: int) -> None:
        """Chooses the next output. Call `seek` until it returns False, and then draw."""
        state = self.state
        if source != self.source or position < state[_MADE] - RING:
            self.source = source
            state[_MADE] = state[_STEP] = state[_KEY_AT] = 0
        state[_POSITION] = position

    def seek(self, template: "array[int]") -> bool:
        state = self.state
        if state[_STEP] < SEED_STEPS:
            _seed(self.ring, state, template, min(state[_STEP] + STEPS_AT_A_TIME, SEED_STEPS))
            return True
        count = min(state[_POSITION] + RING - state[_MADE], STEPS_AT_A_TIME)
        _twist(self.ring, state, count)
        return count > 0

    def below(self, limit: int) -> int:
        while True:
            value = _below(self.ring, self.state, limit)
            if value >= 0:
                return value
            _twist(self.ring, self.state, 1)
