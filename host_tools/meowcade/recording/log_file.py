"""A file that grows by whole rows."""

import os
from contextlib import suppress
from pathlib import Path

from meowcade.errors import MeowcadeError


class LogFile:
    """Opens with "x" for a new file, "w" to overwrite, or "a" to go on with one. Then it must be given all that it
    already holds again: that is compared and passed over, so a resumed log has no gap and no duplicate."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path = path
        self._file = path.open(mode + "+b", buffering=0)
        self._held = self._file.seek(0, os.SEEK_END) if mode == "a" else 0
        self._length = 0

    def add(self, rows: bytes) -> None:
        try:
            if self._length < self._held:
                rows = self._pass_over(rows)
            rest = memoryview(rows)
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(max(self._length, self._held))
            raise MeowcadeError(f"Cannot write {self.path}: {error.strerror}.") from error
        self._length += len(rows)

    def skip_to(self, length: int) -> None:
        """Takes that much of the file as written, and drops the rest."""
        self._length = self._held = self._file.truncate(length)

    def sync(self) -> None:
        with suppress(OSError):  # not every file can be; a real fault shows at the next write
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self.sync()
        self._file.close()

    def _pass_over(self, rows: bytes) -> bytes:
        self._file.seek(self._length)
        held = self._file.read(len(rows))
        if not rows.startswith(held):
            raise MeowcadeError(
                f"{self.path} has been changed since it was recorded. Move it aside, and it is rebuilt."
            )
        self._length += len(held)
        return rows[len(held) :]
