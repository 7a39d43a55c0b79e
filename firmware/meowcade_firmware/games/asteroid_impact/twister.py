"""CPython's `random.Random`, so that a seeded template gives the original game's levels.

The state is a ring of the last 624 outputs, made one at a time. A level starts 200 outputs after the one before it,
so the next start is nearly always still in the ring, and the 500th level costs no more than the second.
"""

from array import array

from meowcade_firmware.engine.viper import ptr32, viper
from meowcade_firmware.games.asteroid_impact.records import TEMPLATE_SEED

RING = 624
LAG = 397
SEED_STEPS = 3 * RING - 2
STEPS_AT_A_TIME = 208  # about half a millisecond on a Meowbit
TWISTER_BYTES = 2700

# Viper cannot hold 32-bit literals, so they follow the ring.
_ONES = RING
_MATRIX = RING + 1
_TEMPER_B = RING + 2
_TEMPER_C = RING + 3
_MULTIPLIERS = RING + 4
_LOW_BITS = RING + 7
_AT = RING + 8
_KEY_AT = RING + 9


@viper
def _seed(ring: ptr32, template: ptr32, step: int, stop: int) -> None:
    """Does some of the three passes of the reference code's init_by_array."""
    key = template[TEMPLATE_SEED]
    at = ring[_AT]
    while step < stop:
        mixed = ring[at - 1]
        mixed ^= mixed >> 30 & 3
        if step < RING - 1:
            mixed = mixed * ring[_MULTIPLIERS] + at
        elif step < 2 * RING - 1:
            half = ring[_KEY_AT]
            mixed = (ring[at] ^ mixed * ring[_MULTIPLIERS + 1]) + (half >> 1)
            half += 2
            mixed += template[key + half - 1] | template[key + half] << 16
            ring[_KEY_AT] = half if half < template[key] else 0
        else:
            mixed = (ring[at] ^ mixed * ring[_MULTIPLIERS + 2]) - at
        ring[at] = mixed & ring[_ONES]
        at += 1
        if at == RING:
            at = 1
            if step >= RING:
                ring[0] = ring[RING - 1]
        step += 1
    if step == SEED_STEPS:
        ring[0] = ring[_ONES] ^ ring[_LOW_BITS]
        at = 0
    ring[_AT] = at


@viper
def _twist(ring: ptr32, count: int) -> None:
    at = ring[_AT]
    low = ring[_LOW_BITS]
    while count > 0:
        after = at + 1 if at < RING - 1 else 0
        mixed = ring[at] ^ (ring[at] ^ ring[after]) & low
        word = ring[at + LAG if at < RING - LAG else at + LAG - RING] ^ mixed >> 1 & low
        ring[at] = word ^ ring[_MATRIX] if mixed & 1 else word
        at = after
        count -= 1
    ring[_AT] = at


@viper
def _top_bits(ring: ptr32, at: int, limit: int) -> int:
    """As many of one output's top bits as the limit has, up to 16."""
    word = ring[at]
    word ^= word >> 11 & 0x1FFFFF
    word ^= word << 7 & ring[_TEMPER_B]
    word ^= word << 15 & ring[_TEMPER_C]
    word = word >> 16 & 0xFFFF  # the last tempering step changes only the low 14 bits
    while limit < 0x8000:
        limit <<= 1
        word >>= 1
    return word


class Twister:
    def __init__(self) -> None:
        self.ring = array("I", range(_KEY_AT + 1))
        constants = (0xFFFFFFFF, 0x9908B0DF, 0x9D2C5680, 0xEFC60000, 1812433253, 1664525, 1566083941, 0x7FFFFFFF)
        for index in range(len(constants)):
            self.ring[RING + index] = constants[index]
        self.source = -1  # names the template whose seed this holds
        self.seeded = self.made = self.position = 0

    def aim(self, source: int, position: int) -> None:
        """Chooses the next output. Call `seek` until it returns False, and then draw."""
        if source != self.source or position < self.made - RING:
            self.source = source
            self.seeded = self.made = self.ring[_KEY_AT] = 0
            self.ring[0] = 19650218
            self.ring[_AT] = 1
        self.position = position

    def seek(self, template: "array[int]") -> bool:
        if self.seeded < SEED_STEPS:
            stop = min(self.seeded + STEPS_AT_A_TIME, SEED_STEPS)
            _seed(self.ring, template, self.seeded, stop)
            self.seeded = stop
            return True
        count = min(self.position - self.made, STEPS_AT_A_TIME)
        if count > 0:
            _twist(self.ring, count)
            self.made += count
        return count > 0

    def below(self, limit: int) -> int:
        while True:
            if self.position == self.made:
                _twist(self.ring, 1)
                self.made += 1
            value = _top_bits(self.ring, self.position % RING, limit)
            self.position += 1
            if value < limit:
                return value
