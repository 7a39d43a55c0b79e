"""CircuitPython's `displayio.Bitmap`, at 16 bits, and the `bitmaptools` that we use, with their range checks."""

from array import array
from typing import Self

import numpy as np


class Bitmap(array):  # type: ignore[type-arg]  # not subscriptable before Python 3.12
    width: int
    height: int
    rows: "np.typing.NDArray[np.uint16]"

    def __new__(cls, width: int, height: int, value_count: int) -> Self:
        if value_count != 65536 or width % 2:
            raise NotImplementedError("only 16-bit bitmaps whose rows need no padding are modelled")
        bitmap: Self = array.__new__(cls, "H", bytes(2 * width * height))  # type: ignore[assignment]
        bitmap.width, bitmap.height = width, height
        bitmap.rows = np.frombuffer(bitmap, np.uint16).reshape(height, width)
        return bitmap

    def fill(self, value: int) -> None:
        self.rows[:] = value

    def plot(self, x: int, y: int, value: int) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self[y * self.width + x] = value

    def region(self, x1: int, y1: int, x2: int, y2: int) -> "np.typing.NDArray[np.uint16]":
        if not (0 <= x1 <= x2 <= self.width and 0 <= y1 <= y2 <= self.height):
            raise ValueError(f"({x1}, {y1}) to ({x2}, {y2}) is not within the bitmap")
        return self.rows[y1:y2, x1:x2]


def fill_region(bitmap: Bitmap, x1: int, y1: int, x2: int, y2: int, value: int) -> None:
    bitmap.region(x1, y1, x2, y2)[:] = value


def blit(bitmap: Bitmap, source: Bitmap, x: int, y: int, *, skip_source_index: int, **corners: int) -> None:
    target = bitmap.region(x, y, bitmap.width, bitmap.height)
    piece = source.region(**corners)[: target.shape[0], : target.shape[1]]
    np.copyto(target[: piece.shape[0], : piece.shape[1]], piece, where=piece != skip_source_index)


def rotozoom(
    bitmap: Bitmap,
    source: Bitmap,
    *,
    dest_clip0: list[int],
    dest_clip1: list[int],
    scale: float,
    skip_index: int,
    **pivots: int,
) -> None:
    """Without rotation."""
    if max(map(abs, pivots.values())) >= 1 << 15:
        raise ValueError("a pivot has 16 bits")
    columns, rows = (
        np.floor(pivots[f"p{axis}"] + (np.arange(first, last) - pivots[f"o{axis}"]) / scale).astype(int)
        for axis, first, last in zip("xy", dest_clip0, dest_clip1, strict=True)
    )
    piece = source.rows[np.ix_(rows, columns)]
    np.copyto(bitmap.region(*dest_clip0, *dest_clip1), piece, where=piece != skip_index)


def draw_line(bitmap: Bitmap, x1: int, y1: int, x2: int, y2: int, value: int) -> None:
    steps = max(abs(x2 - x1), abs(y2 - y1), 1)
    for step in range(steps + 1):
        bitmap.plot(x1 + round((x2 - x1) * step / steps), y1 + round((y2 - y1) * step / steps), value)


def draw_circle(bitmap: Bitmap, x: int, y: int, radius: int, value: int) -> None:
    if not (0 <= x <= bitmap.width and 0 <= y <= bitmap.height and radius >= 0):
        raise ValueError(f"a circle of radius {radius} at ({x}, {y})")
    near, far = 0, radius
    while near <= far:
        for across, down in (near, far), (far, near):
            for column in x - across, x + across:
                bitmap.plot(column, y - down, value)
                bitmap.plot(column, y + down, value)
        near += 1
        if near * near + far * far - far >= radius * radius:
            far -= 1
