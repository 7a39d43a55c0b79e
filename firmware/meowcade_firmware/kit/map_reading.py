"""Reads a tile map's text. In most games this is in the heap only while a level is being set up."""

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING

from meowcade_firmware.kit.bodies import span_of
from meowcade_firmware.kit.layout import FARTHEST_PIXELS
from meowcade_firmware.kit.pictures import pictures, problem
from meowcade_firmware.kit.problems import BAD_MAP, BAD_TILES, NO_SUCH_TILE
from meowcade_firmware.kit.sprites import Pool

if TYPE_CHECKING:
    from meowcade_firmware.kit.pictures import Picture
    from meowcade_firmware.kit.sprites import Sprite
    from meowcade_firmware.kit.tiles import TileMap

_DOT = 46
_LAST_ASCII = 127


def read_map(level: "TileMap", rows: str | list[str], tiles: "dict[str, Picture]") -> None:
    level._letters = ["."] + sorted(letter for letter in tiles if letter != ".")
    level._numbers = array("i", [pictures.number(tiles[key]) if key in tiles else 0 for key in level._letters])
    side = level._side
    for number in level._numbers:
        if number and not pictures.width(number) == pictures.height(number) == side:
            raise problem(BAD_TILES)
    margin, top, bottom, right = _bounds(rows)
    level._columns = right - margin
    level.width = level._columns * side
    level.height = (bottom - top) * side
    if not 0 < max(level.width, level.height) <= FARTHEST_PIXELS:
        raise problem(BAD_MAP)
    level._cells = bytearray(level._columns * (bottom - top))
    dots_are_walls = "." in level._walls
    for row, line in enumerate(_lines(rows)):
        cell = (row - top) * level._columns
        for code in _codes(line[margin:]):  # `enumerate` would leave a tuple of garbage for each
            if code != _DOT or dots_are_walls:
                level._cells[cell] = level._kind(chr(code))
            cell += 1


def place_sprites(level: "TileMap", letter: str, sprites: "Sprite | Pool") -> None:
    span_of(sprites)
    kind = level._kind(letter)
    found = [cell for cell in range(len(level._cells)) if level._cells[cell] == kind]
    if not (found or isinstance(sprites, Pool)):
        raise problem(NO_SUCH_TILE, letter)
    for cell in found if isinstance(sprites, Pool) else found[:1]:
        sprite = sprites.add() if isinstance(sprites, Pool) else sprites
        sprite.x = (cell % level._columns + 0.5) * level._side
        # One that is taller than a tile stands on the tile's floor, not in it.
        sprite.y = (cell // level._columns + 1) * level._side - max(sprite.height, level._side) / 2


def _bounds(rows: str | list[str]) -> tuple[int, int, int, int]:
    """Left, top, bottom and right, without a text's shared margin and the empty lines round it."""
    margin = top = FARTHEST_PIXELS
    bottom = right = 0
    for row, line in enumerate(_lines(rows)):
        if line:
            margin = min(margin, len(line) - len(line.lstrip()))
            top = min(top, row)
            bottom = row + 1
            right = max(right, len(_codes(line)))
    return (margin, top, bottom, right) if isinstance(rows, str) else (0, 0, len(rows), right)


def _lines(rows: str | list[str]) -> Iterator[bytes]:
    """One at a time: a list of them would take four times the map's memory.

    They are bytes, since a board searches all its names for each string that it makes. Encoding there copies nothing.
    """
    if not isinstance(rows, str):
        for row in rows:
            yield row.encode()
        return
    text = rows.encode()
    start = 0
    while start < len(text):
        end = text.find(b"\n", start)
        end = len(text) if end < 0 else end
        yield text[start:end].rstrip()
        start = end + 1


def _codes(line: bytes) -> bytes | list[int]:
    """A number for each letter."""
    return list(map(ord, line.decode())) if line and max(line) > _LAST_ASCII else line


def map_rows(rows: str | list[str]) -> list[str]:
    """The rows without the margin that they share, and without the empty lines round them."""
    margin, top, bottom, _ = _bounds(rows)
    if not bottom:
        raise problem(BAD_MAP)
    return [line[margin:].decode() for line in _lines(rows)][top:bottom]
