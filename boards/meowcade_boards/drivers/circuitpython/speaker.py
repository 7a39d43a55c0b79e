"""A square wave through a DAC and an amplifier."""

from array import array
from typing import TYPE_CHECKING

from audiocore import RawSample
from audioio import AudioOut
from digitalio import DigitalInOut

if TYPE_CHECKING:
    from microcontroller import Pin

WAVE_SAMPLES = 8
SILENCE = 0x8000
LEVEL_PER_VOLUME = 80  # a quarter of the DAC's swing at most


class Speaker:
    def __init__(self, signal: "Pin", enable: "Pin") -> None:
        self._output = AudioOut(signal)
        self._wave = array("H", [SILENCE] * WAVE_SAMPLES)
        self._sample = RawSample(self._wave)
        self._amplifier = DigitalInOut(enable)
        self._amplifier.switch_to_output(True)

    def tone(self, hz: int, volume: int) -> None:
        self._output.stop()
        if hz > 0 and volume:
            level = volume * LEVEL_PER_VOLUME
            for index in range(WAVE_SAMPLES):
                self._wave[index] = SILENCE + (level if index < WAVE_SAMPLES >> 1 else -level)
            self._sample.sample_rate = hz * WAVE_SAMPLES
            self._output.play(self._sample, loop=True)

    def sample(self, number: int, volume: int) -> bool:
        return False
