"""The buzzer, through the PC's speakers."""

from array import array
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pygame

RATE_HZ = 48000
BUFFER_SAMPLES = 256  # 5 ms, since the delay adds to reaction times
SQUARE_LEVEL = 3000  # of 32,767: a square wave is harsh
LOOPS_PER_S = 20


class Speaker:
    """Raises pygame.error where there is no audio device."""

    def __init__(self, samples: Iterable[Path]) -> None:
        pygame.mixer.init(RATE_HZ, -16, 1, BUFFER_SAMPLES, allowedchanges=0)
        self._channel = pygame.mixer.Channel(0)
        self._samples = [_load(path) for path in samples]
        self._square = lru_cache(maxsize=512)(square_wave)

    def tone(self, hz: int, volume: int) -> None:
        if hz > 0 and volume:
            self._play(self._square(hz), -1, volume)
        else:
            self._channel.stop()

    def sample(self, number: int, volume: int) -> bool:
        if number >= len(self._samples):
            return False
        self._play(self._samples[number], 0, volume)
        return True

    def _play(self, sound: pygame.mixer.Sound, loops: int, volume: int) -> None:
        sound.set_volume(volume / 100)
        self._channel.play(sound, loops)


def square_wave(hz: int) -> pygame.mixer.Sound:
    """A whole number of periods, so that it loops without a click and stays in tune."""
    periods = max(1, hz // LOOPS_PER_S)
    length = round(periods * RATE_HZ / hz)
    levels = (SQUARE_LEVEL, -SQUARE_LEVEL)
    return pygame.mixer.Sound(buffer=array("h", [levels[at * 2 * periods // length & 1] for at in range(length)]))


def _load(path: Path) -> pygame.mixer.Sound:
    try:
        return pygame.mixer.Sound(path)
    except pygame.error as error:
        raise OSError(f"Cannot play {path}: {error}") from error
