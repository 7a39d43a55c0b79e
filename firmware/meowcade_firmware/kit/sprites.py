"""Sprites, and the pools whose slots they are in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from meowcade_firmware.engine.drawing.canvas import HEIGHT, WIDTH
from meowcade_firmware.engine.drawing.sprites import FIRST_SPOT
from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.slots import FULL, free_slot, used_slots
from meowcade_firmware.engine.viper import ptr32, viper
from meowcade_firmware.kit.bodies import WHOLE_WORD, Body, fill_span
from meowcade_firmware.kit.layout import (
    ADDED,
    ALIVE,
    FIRST_SLOT,
    HAS_RULES,
    LAST_REMOVED,
    LOOK,
    MODEL,
    ON_GROUND,
    POOL_END,
    REMOVE,
    SLOT_WORDS,
    SPAN_MASK,
    SPAN_SHIFT,
    SPRITE_SPOTS,
    STATE,
    STOP,
)
from meowcade_firmware.kit.pictures import pictures, problem
from meowcade_firmware.kit.problems import BAD_POOL_SIZE, FULL_POOL, MANY_SINGLES
from meowcade_firmware.kit.values import counted
from meowcade_firmware.kit.world import world

if TYPE_CHECKING:
    from array import array
    from typing import TypedDict, Unpack

    from meowcade_firmware.kit.pictures import Frames

    class Settings(TypedDict, total=False):
        vx: float
        vy: float
        ax: float
        ay: float
        edge: int
        wall: int
        life: float
        flip_x: bool
        flip_y: bool
        hidden: bool


__all__ = ["Pool", "Sprite"]

LARGEST_POOL = 1024
MOST_SINGLES = 100
SMALL_POOL = 100  # an object for each slot takes as much memory again, so larger pools do without: see `crowds`
SPARE_SPOTS = 8  # so that the array is not made again for every single sprite


@viper
def _copy_slot(pool: ptr32, at: int, source: ptr32, start: int) -> None:
    for word in range(SLOT_WORDS):
        pool[at + word] = source[start + word]


def ready_words(count: int) -> "array[int]":
    """Zeros, in one of `World.arrays` if the PC has foreseen the need."""
    for index, ready in enumerate(world._unused):
        if len(ready) == count:
            for at in range(count):
                ready[at] = 0
            return world._unused.pop(index)
    return words(count)


class Sprite(Body):
    """A picture that moves by itself. `x` and `y` are its centre; `vx` and `vy` are in pixels a second."""

    def __init__(
        self, picture: "Frames", x: float = WIDTH // 2, y: float = HEIGHT // 2, **settings: "Unpack[Settings]"
    ) -> None:
        if world._singles is None:
            world._singles = Pool(picture, len(world.arrays[0]) // SLOT_WORDS - 1, edge=STOP)
        world._singles._adopt(self)
        self.x = x
        self.y = y
        self._set_up(picture, settings)

    @property
    def alive(self) -> bool:
        """False once it has been removed."""
        return self._get(STATE) != 0

    @property
    def on_ground(self) -> bool:
        """Whether it is standing on a wall or on the bottom edge."""
        return self._get(STATE) & ON_GROUND != 0

    def remove(self) -> None:
        """Takes it out of the game."""
        self._words[LAST_REMOVED] = at = self._span & SPAN_MASK
        self._words[at] = 0

    def _sprite_at(self, at: int) -> "Sprite":
        return self

    def _reused(self) -> Any:  # noqa: ANN401
        """What gives a handler its sprites, by the numbers of their slots."""
        return {((self._span & SPAN_MASK) - FIRST_SLOT) // SLOT_WORDS: self}

    def _point_at(self, pool: "array[int]", at: int) -> None:
        self._words = pool
        self._span = at | ((at + SLOT_WORDS) << SPAN_SHIFT)

    def _cut_loose(self, pool: "array[int]", at: int) -> None:
        """Gives it a free copy of a slot, in no pool, so that what is done to it changes nothing else."""
        self._point_at(words(MODEL + SLOT_WORDS), MODEL)
        _copy_slot(self._words, MODEL, pool, at)
        self.remove()


class Member(Sprite):
    """A sprite of a pool."""

    def __init__(self, pool: "array[int]", at: int) -> None:
        self._point_at(pool, at)


class Pool(Body):
    """Room for `size` sprites of one kind. Sprites that leave the screen are removed, unless `edge` says otherwise."""

    def __init__(self, picture: "Frames", size: float = 32, **settings: "Unpack[Settings]") -> None:
        size = counted(size, 1, LARGEST_POOL + 1)
        if not 0 < size <= LARGEST_POOL:
            raise problem(BAD_POOL_SIZE)
        self._words = ready_words(FIRST_SLOT + size * SLOT_WORDS)
        self._words[MODEL] = ALIVE | ADDED
        if size > SMALL_POOL:
            pictures.wait()
            from meowcade_firmware.kit.crowds import Crowd

            self._sprites: Any = Crowd(self._words)
        else:
            self._sprites = [Member(self._words, FIRST_SLOT + index * SLOT_WORDS) for index in range(size)]
        self._warned = False
        self._grown(size)
        self.x = WIDTH // 2
        self.y = HEIGHT // 2
        self.edge = REMOVE
        self._set_up(picture, settings)
        self._refused = Member(self._words, MODEL)
        self._refused._cut_loose(self._words, MODEL)
        world._pools.insert(len(world._pools) - (world._singles is not None), self)

    def add(
        self,
        x: float | None = None,
        y: float | None = None,
        vx: float | None = None,
        vy: float | None = None,
        life: float | None = None,
        picture: "Frames | None" = None,
    ) -> Sprite:
        """Adds a sprite and returns it. A full pool refuses: the sprite that it returns is not `alive`."""
        sprite = self._claim()
        if x is not None:
            sprite.x = x
        if y is not None:
            sprite.y = y
        if vx is not None:
            sprite.vx = vx
        if vy is not None:
            sprite.vy = vy
        if life is not None:
            sprite.life = life
        if picture is not None:
            sprite.picture = picture
        return sprite

    def clear(self) -> None:
        """Removes all its sprites."""
        fill_span(self._words, self._span + SLOT_WORDS, WHOLE_WORD, 0)

    def __len__(self) -> int:
        return used_slots(self._words, FIRST_SLOT, len(self._words), SLOT_WORDS)

    def __iter__(self) -> Iterator[Sprite]:
        for at in range(FIRST_SLOT, len(self._words), SLOT_WORDS):
            if self._words[at]:
                yield self._sprite_at(at)

    def _grown(self, slots: int) -> None:
        world._slots += slots
        spots = pictures.packed[SPRITE_SPOTS]
        if len(spots) < FIRST_SPOT + world._slots:  # first, since it may fail, and kernels trust its size
            pictures.packed[SPRITE_SPOTS] = world.arrays[-1] = words(FIRST_SPOT + world._slots + SPARE_SPOTS)
        self._words[POOL_END] = len(self._words)
        self._span = MODEL | (len(self._words) << SPAN_SHIFT)

    def _free(self, at: int) -> int:
        return free_slot(self._words, at, len(self._words), SLOT_WORDS)

    def _claim(self) -> Sprite:
        at = self._free(FIRST_SLOT)
        # A handler often goes on reading the sprite that it has just removed, so that slot is the last choice.
        if at == self._words[LAST_REMOVED]:
            at = max(at, self._free(at + SLOT_WORDS))
        if at == FULL:
            self._warn(FULL_POOL)
            return self._refused
        if self._words[at + LOOK] & HAS_RULES:
            world._cancel(self._sprite_at(at), None)
        _copy_slot(self._words, at, self._words, MODEL)
        return self._sprite_at(at)

    def _adopt(self, sprite: Sprite) -> None:
        """For the pool of single sprites, which grows."""
        pool = self._words
        at = self._free(FIRST_SLOT)
        if at == FULL:
            if len(self._sprites) == MOST_SINGLES:
                self._warn(MANY_SINGLES)
                sprite._cut_loose(pool, MODEL)
                return
            at = len(pool)
            pictures.grown[0] = 1
            pool.extend(words(SLOT_WORDS))
            self._sprites.append(sprite)
            self._grown(1)
        index = (at - FIRST_SLOT) // SLOT_WORDS
        self._sprites[index]._cut_loose(pool, at)
        self._sprites[index] = sprite
        sprite._point_at(pool, at)
        _copy_slot(pool, at, pool, MODEL)

    def _warn(self, number: int) -> None:
        if not self._warned:
            self._warned = True
            world._warn(str(problem(number)))

    def _sprite_at(self, at: int) -> Sprite:
        return self._sprites[(at - FIRST_SLOT) // SLOT_WORDS]  # type: ignore[no-any-return]

    def _reused(self) -> Any:  # noqa: ANN401
        return self._sprites if isinstance(self._sprites, list) else self._sprites.reused
