"""Worlds made of square tiles, some of which are walls."""

import sys
from array import array
from typing import TYPE_CHECKING

from meowcade_firmware.engine.drawing.canvas import COLOUR_SHIFT, HEIGHT, HEIGHT_SHIFT, SPRITES, WIDTH, WIDTH_SHIFT
from meowcade_firmware.engine.drawing.sprites import FIRST_SPOT, SPOTS_END, SPOTS_TALLEST, spot_top
from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.viper import inline
from meowcade_firmware.kit.layout import (
    CAMERA_X,
    CAMERA_Y,
    COUNT_X,
    COUNT_Y,
    FARTHEST_PIXELS,
    HIGH_X,
    HIGH_Y,
    LOW_X,
    LOW_Y,
    TILE_SIDE,
    TILE_SPOTS,
    UNIT,
    UNIT_BITS,
)
from meowcade_firmware.kit.motion import KEEP_IN, MOVE, advance
from meowcade_firmware.kit.pictures import add_shape, pictures, problem
from meowcade_firmware.kit.problems import BAD_LETTER, BAD_TILES
from meowcade_firmware.kit.sprites import Pool, ready_words
from meowcade_firmware.kit.tile_kernels import (
    KIND_MASK,
    WALL,
    add_tile_spots,
    stop_at_walls,
)
from meowcade_firmware.kit.values import counted
from meowcade_firmware.kit.world import FRAME_MASK, world

if TYPE_CHECKING:
    from collections.abc import Callable

    from meowcade_firmware.kit.pictures import Picture
    from meowcade_firmware.kit.sprites import Sprite

__all__ = ["TileMap"]

EMPTY = "."
LEAST_SIDE = 4
USUAL_SIDE = 16
_WHOLE_ROWS = SPRITES | (TILE_SPOTS << COLOUR_SHIFT) | (WIDTH << WIDTH_SHIFT)


@inline
def spot_words(side: int) -> int:
    """For as many tiles as can show at once."""
    return FIRST_SPOT + ((WIDTH - 2) // side + 2) * ((HEIGHT - 2) // side + 2)


class TileMap:
    """A world drawn as text, a letter for each tile. Making one replaces the one before.

    `tiles` gives letters their pictures, and `walls` lists those that stop sprites. Others are see-through.
    """

    width = 0  # in pixels
    height = 0
    _side: int
    _columns: int
    _cells: bytearray
    _letters: list[str]  # of each kind of tile
    _numbers: "array[int]"  # of each kind's picture
    _spots: "array[int]"

    def __init__(self, rows: str | list[str], tiles: "dict[str, Picture]", walls: str = "") -> None:
        self._walls = walls
        self._make_spots(tiles)  # its largest block, so before the reader's code has split the heap's gaps
        read_map, _ = _reader()
        read_map(self, rows, tiles)
        self._enter()

    def place(self, letter: str, sprites: "Sprite | Pool") -> None:
        """Moves a sprite to the tile with that letter, or adds one to a pool on each of them."""
        _, place_sprites = _reader()
        place_sprites(self, letter, sprites)

    def get(self, x: float, y: float) -> str:
        """The letter of the tile at that place, in pixels. Outside the map it is a dot."""
        cell = self._cell(x, y)
        return EMPTY if cell < 0 else self._letters[self._cells[cell] & KIND_MASK]

    def set(self, x: float, y: float, letter: str) -> None:
        """Changes the tile at that place, in pixels."""
        cell = self._cell(x, y)
        if cell >= 0:
            self._cells[cell] = self._kind(letter)
            self._listed_x = -1

    def _make_spots(self, tiles: "dict[str, Picture]") -> None:
        side = USUAL_SIDE
        for letter in tiles:
            side = pictures.width(pictures.number(tiles[letter]))
        if side < LEAST_SIDE:
            raise problem(BAD_TILES)
        self._side = side
        if world._tiles and world._tiles._side == side:  # by now the heap may have no gap so large
            self._spots = world._tiles._spots
        else:
            self._spots = ready_words(spot_words(side))
        self._spots[SPOTS_TALLEST] = side

    def _cell(self, x: float, y: float) -> int:
        x = counted(x, UNIT, FARTHEST_PIXELS) >> UNIT_BITS
        y = counted(y, UNIT, FARTHEST_PIXELS) >> UNIT_BITS
        if 0 <= x < self.width and 0 <= y < self.height:
            return y // self._side * self._columns + x // self._side
        return -1

    def _kind(self, letter: str) -> int:
        if letter not in self._letters:
            if not (isinstance(letter, str) and len(letter) == 1 and len(self._letters) < WALL):
                raise problem(BAD_LETTER)
            self._numbers.extend(words(1))  # unlike `append`, safe if memory runs out
            self._letters.append(letter)
        return self._letters.index(letter) | (WALL if letter in self._walls else 0)

    def _enter(self) -> None:
        scene = world._scene
        scene[LOW_X] = scene[LOW_Y] = scene[CAMERA_X] = scene[CAMERA_Y] = 0
        scene[HIGH_X] = self.width << UNIT_BITS
        scene[HIGH_Y] = self.height << UNIT_BITS
        scene[TILE_SIDE] = self._side << UNIT_BITS
        scene[COUNT_X] = self._columns
        scene[COUNT_Y] = self.height // self._side
        pictures.packed[TILE_SPOTS] = self._spots
        self._listed_x = self._listed_y = -1  # where the camera was when the spots were listed
        world._tiles = self

    def _advance(self, pool: "array[int]") -> None:
        advance(pool, world._scene, pictures.facts, MOVE)
        stop_at_walls(pool, world._scene, pictures.facts, self._cells)
        advance(pool, world._scene, pictures.facts, KEEP_IN)

    def _draw(self) -> None:
        scene = world._scene
        if self._listed_x != scene[CAMERA_X] or self._listed_y != scene[CAMERA_Y]:
            self._listed_x = scene[CAMERA_X]
            self._listed_y = scene[CAMERA_Y]
            self._version = world._frames = (world._frames + 1) & FRAME_MASK
            add_tile_spots(self._spots, scene, self._cells, self._numbers)
        spots = self._spots
        if spots[SPOTS_END] > FIRST_SPOT:  # the sky above the first and below the last need not be sent
            top = spot_top(spots[FIRST_SPOT])
            self._show(top, spot_top(spots[spots[SPOTS_END] - 1]) + self._side - top)

    def _show(self, top: int, height: int) -> None:
        add_shape(world._canvas.shapes, top << 16, _WHOLE_ROWS | (height << HEIGHT_SHIFT), self._version)


def _reader() -> "tuple[Callable[..., None], Callable[..., None]]":
    """It stays in the heap only if it came with the kit, as it does for a game that reads a map during play."""
    pictures.wait()
    stays = "kit_map_reading" in sys.modules
    from meowcade_firmware.kit.map_reading import place_sprites, read_map

    if not stays:
        sys.modules.pop("kit_map_reading", None)
    return read_map, place_sprites
