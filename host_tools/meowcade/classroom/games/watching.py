"""Notices when a game has been saved."""

import time
from contextlib import suppress
from pathlib import Path

SETTLE_S = 0.15  # an editor may empty or move the file before it writes it
LOOKS_TO_SETTLE = 4


class Saves:
    """Of the game, or of a PNG beside it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reported = self._seen = self._state()
        self._looked_s = self._seen_s = time.monotonic()

    def changed(self) -> bool:
        """True once for each save, when it has settled. It is cheap enough to call with every frame."""
        now_s = time.monotonic()
        if now_s - self._looked_s < SETTLE_S / LOOKS_TO_SETTLE:
            return False
        self._looked_s = now_s
        if (state := self._state()) != self._seen:
            self._seen, self._seen_s = state, now_s
            return False
        if now_s - self._seen_s < SETTLE_S or state == self._reported or self._path not in state:
            return False
        self._reported = self._seen
        return True

    def _state(self) -> dict[Path, tuple[int, int]]:
        state = {}
        for path in [self._path, *self._path.parent.glob("*.[pP][nN][gG]")]:
            with suppress(OSError):
                status = path.stat()
                state[path] = status.st_mtime_ns, status.st_size
        return state
