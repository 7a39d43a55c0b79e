"""What KittenBot's image of 2019-10-23 cannot unload by itself. `memory` is `machine.mem32`."""

from typing import Any

from meowcade_firmware.engine.viper import inline

# Interned names are a chain of pools, and a name's number is its place there (py/qstr.c). So only the latest can go.
LAST_POOL = 0x20002C30
LAST_CHUNK = 0x20002DE8  # of the names' text; with none, the next name starts a new one
POOL_FIRST_NUMBER = 4
POOL_ROOM = 8
POOL_COUNT = 12
POOL_NAMES = 16
# Enough for a game with all of the kit. The interpreter's own pools double, and the last would need a long free piece.
PASSING_NAMES = 236
PASSING_POOL_BYTES = POOL_NAMES + 4 * PASSING_NAMES

MODULE_GLOBALS = 4
DICT_SIZE = 8
DICT_TABLE = 12


@inline
def start_pool(memory: Any, pool: int) -> None:  # noqa: ANN401
    """Makes PASSING_POOL_BYTES at that address the pool that follows those in use."""
    memory[pool] = memory[LAST_POOL]
    memory[pool + POOL_FIRST_NUMBER] = memory[memory[pool] + POOL_FIRST_NUMBER] + memory[memory[pool] + POOL_COUNT]
    memory[pool + POOL_ROOM] = PASSING_NAMES


@inline
def empty_pool(memory: Any, pool: int) -> None:  # noqa: ANN401
    """Forgets its names and all later ones, and has the next name go there."""
    memory[LAST_POOL] = pool
    for at in range(pool + POOL_COUNT, pool + PASSING_POOL_BYTES, 4):
        memory[at] = 0  # so that the collector frees the text
    memory[LAST_CHUNK] = 0


@inline
def clear_globals(memory: Any, module_address: int) -> None:  # noqa: ANN401
    """A module has no `__dict__` here, and `dir` takes 12 ms."""
    names = memory[module_address + MODULE_GLOBALS]
    for index in range(2 * memory[names + DICT_SIZE]):
        memory[memory[names + DICT_TABLE] + 4 * index] = 0
