"""Runs a pupil's prepared game."""

import gc
from typing import TYPE_CHECKING, Any, Protocol

from meowcade_firmware.console.prepared import DRAWS_EVERY_STEP, HAS_CREATE, PLAYS_ONCE, QUICK_CROWDS
from meowcade_firmware.engine.board import after_us, elapsed_us
from meowcade_firmware.engine.heap import LOADING_BYTES, collect_every
from meowcade_firmware.engine.lock import heap_lock, heap_unlock, locked
from meowcade_firmware.engine.loop import TICK_US
from meowcade_firmware.engine.viper import public

if TYPE_CHECKING:
    from meowcade_firmware.console.growing_canvas import GrowingCanvas
    from meowcade_firmware.console.session import Console

MOST_BEHIND_US = 100_000  # time that is lost beyond this is not made up
MOST_SCORE = 999_999_999


@public
class Scored(Protocol):
    """The pupil's object, or the kit's `game`."""

    score: float
    over: bool
    won: bool


class OwnGame:
    """Either an object that `create(kit)` returns, or a file that is run afresh for each game; both may use the kit."""

    # These are set only for a game that has them.
    world: Any = None
    rewind: Any = None
    paint_quickly: Any = None
    painting_quickly = False
    own_update: Any = None
    own_draw: Any = None
    own_restart: Any = None
    instructions: Any = ()

    def __init__(
        self, console: "Console", flags: int, pieces: list[Any], names: dict[str, Any], canvas: "GrowingCanvas"
    ) -> None:
        self.console = console
        self.flags = flags
        self.pieces = pieces
        self.canvas = canvas
        self.plays_once = flags & PLAYS_ONCE
        self.given: dict[str, Any] = {}  # the names that its file starts with
        self.names = names
        self.owners: list[Any] = []  # each is Scored, and the kit's comes first
        self.failure: Exception | None = None  # of its drawing
        self.long_steps = 0  # in a row, that each took longer than a tick
        self.score = 0
        self.over = self.won = False

    def run_file(self) -> None:
        self.console.board.display.wait()  # the kit's modules may come over the display's bus
        names = self.names
        while names:
            name, value = names.popitem()
            # The collector takes any word for a pointer, so a stale one could keep all that the last run made.
            if type(value) in (list, dict) and name[0] != "_":  # such names are ours, or Python's
                value.clear()
        if self.world:
            self.world.begin(self.console, self.canvas, self.console.warn)
            self.owners[0].saved = self.console.saved  # the run behind the title must not count
        gc.collect()
        if self.flags & QUICK_CROWDS:
            collect_every(LOADING_BYTES)
        names.update(self.given)
        for index in range(len(self.pieces)):
            exec(self.pieces[index], names)
            if self.flags & (HAS_CREATE | PLAYS_ONCE):
                self.pieces[index] = None

    def restart(self) -> None:
        self.score = 0
        self.over = self.won = False
        if self.flags & HAS_CREATE:
            if self.rewind:
                self.rewind()
            for owner in self.owners:
                owner.score = 0
                owner.over = owner.won = False
            if self.own_restart:
                self.own_restart()
        elif not (self.plays_once and self.names):
            self.run_file()
        for owner in self.owners:
            self.instructions = getattr(owner, "instructions", None) or self.instructions
        if not self.console.playing:  # the canvas must grow before the title's code takes the last large gaps
            self.describe()

    def update(self, held: int, pressed: int) -> None:
        if self.paint_quickly and not self.painting_quickly:
            self.painting_quickly = True
            self.paint_quickly(True)
            self.console.loop.restart()
        if self.own_update:
            self.own_update(held, pressed)
        if self.world:
            self.world.update(held, pressed)
        self.score = 0
        for owner in self.owners:
            self.score = int(owner.score) or self.score
            if owner.won or owner.over:
                self.over = True
                self.won = self.won or bool(owner.won)
        if not -MOST_SCORE <= self.score <= MOST_SCORE:
            self.score = MOST_SCORE if self.score > 0 else -MOST_SCORE
        self.keep_pace()

    def keep_pace(self) -> None:
        """A game that cannot catch up by skipping frames is slowed down instead, and draws every step."""
        loop = self.console.loop
        now_us = loop.clock.now_us()
        late_us = elapsed_us(loop.due_us, now_us)
        self.long_steps = self.long_steps + 1 if late_us - loop.delay_us > TICK_US else 0
        if late_us > TICK_US - 1000 and (
            self.flags & DRAWS_EVERY_STEP or self.long_steps > 1 or late_us > MOST_BEHIND_US
        ):
            loop.due_us = after_us(now_us, 1000) - TICK_US
            self.console.slow = True

    def draw(self) -> None:
        """A pupil's drawing may allocate, and must not be cut off half way."""
        if self.failure:  # the loop takes a first error for a locked heap's, and draws again
            raise self.failure
        if not locked[0]:
            self.describe()
            return
        heap_unlock()
        try:
            self.describe()
        except Exception as error:
            self.failure = error
            raise
        finally:
            heap_lock()

    def describe(self) -> None:
        while True:
            self.canvas.clear()
            if self.world:
                self.world.draw()
            if self.own_draw:
                self.own_draw()
            if self.world:
                self.world.draw_front()
            if not self.canvas.grow():
                return

    def draw_title(self, tick: int) -> None:
        self.draw()

    def stop(self, for_good: bool) -> None:
        """Play has stopped. It leaves the game's saved value with the console."""
        if self.painting_quickly:
            self.painting_quickly = False
            self.paint_quickly(False)
        if self.world:
            self.console.saved = max(-MOST_SCORE, min(int(self.owners[0].saved), MOST_SCORE))
            if for_good:
                self.world.end()
