"""All that a game has made, and the order in which a tick and a frame go through it."""

from array import array
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from meowcade_firmware.engine.drawing.canvas import (
    COLOUR_SHIFT,
    END,
    FORM,
    GLYPH_HEIGHT,
    GLYPH_PITCH,
    HEIGHT,
    HEIGHT_SHIFT,
    PLACE,
    RECT,
    SPRITES,
    WIDTH,
    WIDTH_SHIFT,
    Canvas,
)
from meowcade_firmware.engine.drawing.palette import SOLID_BLACK, WHITE
from meowcade_firmware.engine.drawing.sprites import FIRST_SPOT, SPOTS_END, SPOTS_TALLEST
from meowcade_firmware.engine.loop import TICK_MS
from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.viper import baked, public
from meowcade_firmware.kit.layout import FIRST_SLOT, HIGH_X, HIGH_Y, SCENE_WORDS, SLOT_WORDS, SPRITE_SPOTS, UNIT_BITS
from meowcade_firmware.kit.life_picture import life_picture
from meowcade_firmware.kit.motion import KEEP_IN, MOVE, add_spots, advance
from meowcade_firmware.kit.pictures import add_shape, add_spot, pictures, problem
from meowcade_firmware.kit.problems import MANY_RULES, NOT_A_FUNCTION
from meowcade_firmware.kit.values import colour

if TYPE_CHECKING:
    from meowcade_firmware.engine.board import Lights, Tilt
    from meowcade_firmware.engine.game import Kit
    from meowcade_firmware.kit.events import Handler
    from meowcade_firmware.kit.pictures import Picture
    from meowcade_firmware.kit.sprites import Pool
    from meowcade_firmware.kit.tiles import TileMap

    # A rule is a generator that takes one step a tick, and yields True once it is finished.
    Rule = Iterator[bool | None]

__all__ = ["game"]

FEW_SPRITES = 16  # more than these are one shape: to find what each of them changed takes longer than to send it all
MOST_RULES = 100
MOST_HEARTS = 5
WHOLE_SCREEN = (WIDTH << WIDTH_SHIFT) | (HEIGHT << HEIGHT_SHIFT)
FRAME_MASK = (1 << 28) - 1

# When a rule runs: before the sprites move, or after.
BEFORE = 0
AFTER = 1
_NEVER = 2

# No function yet. It is not None, which is what `every(1, spawn())` gives by mistake.
LATER: Any = ()

# The items of an entry in the list of rules.
_WHEN = 0
_RULE = 1
_OWNER = 2
_PURPOSE = 3

_PLATE = RECT | (SOLID_BLACK << COLOUR_SHIFT) | ((GLYPH_HEIGHT + 1) << HEIGHT_SHIFT)
_NUMBERS = (int, float)
_HEART = baked(life_picture())


@public
class Game:
    """The score, the lives and the end of the game. There is one, called `game`."""

    score: float = 0
    lives: Any = None  # once it is set, the game ends at 0
    countdown: Any = None  # whole seconds; once it is set, the game ends at 0
    background: "float | Picture" = 0  # a colour, or a picture that stands on the middle of the screen's bottom edge
    instructions = ""  # for the title screen
    over = False
    won = False
    saved = 0  # a whole number that is still there after the power has been off

    def win(self) -> None:
        """Ends the game, as the winner."""
        self.over = self.won = True

    def lose(self) -> None:
        """Ends the game."""
        self.over = True


class World:
    """The console's side of the kit. There is one, called `world`."""

    # For the single sprites, each pool, a tile map, and the spots. The kit leaves no large gaps, so they come first.
    arrays = [words(FIRST_SLOT + SLOT_WORDS), words(FIRST_SPOT)]  # noqa: RUF012

    def begin(self, kit: "Kit", canvas: Canvas, warn: Callable[[str], None]) -> None:
        """Forgets all but `game.saved`. `warn` is told, once for each pool, that it has refused a sprite."""
        pictures.begin(canvas, kit.board.display.wait)
        game.score = game.background = 0
        game.lives = game.countdown = None
        game.over = game.won = False
        game.instructions = ""
        self._kit = kit
        self._warn = warn
        self._canvas = canvas
        self._scene = words(SCENE_WORDS)
        self._scene[HIGH_X] = WIDTH << UNIT_BITS
        self._scene[HIGH_Y] = HEIGHT << UNIT_BITS
        self._pools: list[Pool] = []  # in the order in which they are drawn
        self._rules: list[list[Any]] = []
        self._painters: list[Callable[[Canvas], object]] = []
        self._singles: Any = None  # the pool of the sprites that are in no other, which is the last
        self._tiles: TileMap | None = None
        self._lights: Lights | None = None
        self._tilt: Tilt | None = None
        self._ground: Any = 0  # `game.background` as last seen
        self._ground_number = 0  # its picture's number, or minus its colour
        self._held = self._pressed = self._released = self._slots = self._widest = self._frames = self._second_ms = 0
        self._scored = False
        self._heart = pictures.number(_HEART)
        self._unused = list(self.arrays)
        pictures.packed[SPRITE_SPOTS] = self._unused.pop()

    def end(self) -> None:
        """Call it when play stops."""
        if self._lights:
            self._lights.show(0)

    def update(self, held: int, pressed: int) -> None:
        self._released = self._held & ~held
        self._held = held
        self._pressed = pressed
        self._run(BEFORE)
        self._move()
        self._run(AFTER)
        if game.countdown is not None:
            self._second_ms += TICK_MS
            game.countdown -= self._second_ms // 1000
            self._second_ms %= 1000
            game.over = game.over or game.countdown <= 0
        if game.lives is not None and game.lives <= 0:
            game.over = True

    def draw(self) -> None:
        """The background, the tiles and the sprites."""
        self._draw_ground(game.background)
        if self._tiles:
            self._tiles._draw()
        self._draw_sprites(self._list_spots(pictures.packed[SPRITE_SPOTS]))

    def draw_front(self) -> None:
        """What the game draws for itself, then the score, the lives and the countdown."""
        for painter in self._painters:
            painter(self._canvas)
        if game.score or self._scored:
            self._scored = True
            self._draw_number(WIDTH - 2, int(game.score))
        if game.countdown is not None:
            self._draw_number(WIDTH // 2 + GLYPH_PITCH, int(game.countdown))
        if game.lives:
            self._draw_lives(int(game.lives))

    def _start(self, when: int, rule: "Rule", owner: object, purpose: object) -> None:
        """An owner has one rule for each purpose other than None, so this may replace one."""
        if purpose:
            self._cancel(owner, purpose)
        running = 0
        for entry in self._rules:
            running += entry[_WHEN] != _NEVER
        if running >= MOST_RULES:
            raise problem(MANY_RULES)
        self._rules.append([when, rule, owner, purpose])

    def _cancel(self, owner: object, purpose: object) -> None:
        """With no purpose, it ends all the owner's rules."""
        for entry in self._rules:
            if entry[_OWNER] == owner and (purpose is None or purpose == entry[_PURPOSE]):
                entry[_WHEN] = _NEVER

    def _run(self, when: int) -> None:
        """A rule that another starts waits for the next time, or it would see the very press that started it."""
        at = 0
        left = len(self._rules)
        while left:
            left -= 1
            entry = self._rules[at]
            if entry[_WHEN] == _NEVER or (entry[_WHEN] == when and next(entry[_RULE])):
                del self._rules[at]
            else:
                at += 1

    def _move(self) -> None:
        at = len(self._pools)  # a `for` would make this function's frame too large for the stack
        while at:
            at -= 1
            if self._tiles:
                self._tiles._advance(self._pools[at]._words)
            else:
                advance(self._pools[at]._words, self._scene, pictures.facts, MOVE | KEEP_IN)

    def _draw_ground(self, ground: Any) -> None:  # noqa: ANN401
        if ground is not self._ground:
            named = isinstance(ground, _NUMBERS) or (isinstance(ground, str) and "\n" not in ground)
            self._ground_number = 0 if callable(ground) else -colour(ground) if named else pictures.number(ground)
            self._ground = ground
        number = self._ground_number
        if callable(ground):  # see `kit.stored`
            ground(self._canvas)
        elif number > 0:
            pictures.draw(self._canvas, (WIDTH - pictures.width(number)) >> 1, HEIGHT - pictures.height(number), number)
        elif number:
            add_shape(self._canvas.shapes, 0, WHOLE_SCREEN | RECT | (-number << COLOUR_SHIFT), 0)

    def _list_spots(self, spots: "array[int]") -> "array[int]":
        spots[SPOTS_END] = FIRST_SPOT
        spots[SPOTS_TALLEST] = 0
        for pool in self._pools:
            self._add_spots(pool._words, spots)
        return spots

    def _add_spots(self, pool: "array[int]", spots: "array[int]") -> None:
        add_spots(pool, self._scene, pictures.facts, spots)

    def _draw_sprites(self, spots: "array[int]") -> None:
        shapes = self._canvas.shapes
        if spots[SPOTS_END] > FIRST_SPOT + FEW_SPRITES:
            self._frames = (self._frames + 1) & FRAME_MASK
            add_shape(shapes, 0, WHOLE_SCREEN | SPRITES | (SPRITE_SPOTS << COLOUR_SHIFT), self._frames)
        else:
            for at in range(FIRST_SPOT, spots[SPOTS_END]):
                add_spot(shapes, pictures.facts, spots[at])

    def _draw_number(self, right: int, value: int) -> None:
        """On a dark plate, so that it can be read on any background."""
        shapes = self._canvas.shapes
        plate = shapes[END]
        add_shape(shapes, 0, 0, 0)
        value = Canvas.number(self._canvas, right, 2, value, WHITE) - 1
        if plate < shapes[END]:  # only now is its width known
            shapes[plate + PLACE] = (1 << 16) + value
            shapes[plate + FORM] = ((right - value) << WIDTH_SHIFT) | _PLATE

    def _draw_lives(self, lives: int) -> None:
        if lives > MOST_HEARTS:
            self._draw_number(30, lives)
            lives = 1
        while lives > 0:
            lives -= 1
            pictures.draw(self._canvas, 1 + 10 * lives, 1, self._heart)


def handled(when: int, function: "Handler", rule: "Callable[..., Rule]", *details: object) -> Any:  # noqa: ANN401
    """Starts `rule(function, *details)`. With LATER, it returns a decorator that does."""

    def start(function: "Handler") -> "Handler":
        if not callable(function):
            raise problem(NOT_A_FUNCTION)
        world._start(when, rule(function, *details), function, None)
        return function

    return start if function is LATER else start(function)


game = Game()
world = World()
