"""The part of the console that stays loaded. Screens and games come and go: together they would not fit the heap."""

import gc
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from meowcade_firmware.console.receiving import BELL
from meowcade_firmware.console.settings import CARD_FILE, CARD_KIND
from meowcade_firmware.engine.board import MENU, NO_STAMP, A, B, Board
from meowcade_firmware.engine.drawing.canvas import Canvas
from meowcade_firmware.engine.drawing.palette import PALETTE
from meowcade_firmware.engine.game import Kit
from meowcade_firmware.engine.heap import LOADING_BYTES, NEVER, collect_every
from meowcade_firmware.engine.lock import alloc_emergency_exception_buf
from meowcade_firmware.engine.loop import Loop
from meowcade_firmware.engine.random import Random
from meowcade_firmware.engine.sound import Sound
from meowcade_firmware.engine.viper import import_one

if TYPE_CHECKING:
    from meowcade_firmware.engine.game import Game

    # A screen is a generator: each tick it reads `pressed`, describes a frame in the canvas `showing`, and yields.
    Screen = Iterator[None]

GAMES_COLOUR_BYTES = 3 * 16  # of its own palette, which a game keeps under the console's panels

ERROR_BYTES = 128  # kept aside, so that an error has its line even when the heap is full

_SILENCE = (0, 1)
# How the names of our modules start on a board. Drivers go too: a full heap can leave one half loaded, and useless.
_UNLOADED = ("console", "drivers", "engine", "games", "kit", "meowbit", "pack", "study")


class Console(Kit):
    """It is the kit of its games."""

    def __init__(self, board: Board) -> None:
        Kit.__init__(self, board, Sound(board.buzzer), Random())
        self.loop = Loop(board.clock)
        self.game: Game | None = None
        self.screen: Screen | None = None
        self.showing: Canvas | None = None
        self.unfinished = False  # the last frame was cut short, so that a tick would not be late
        self.slow = False  # the game has given up on its pace, so this frame is not cut
        self.pressed = 0
        self.missed = 0  # presses that were read in the middle of a long step
        self.heard = bytearray(1)  # from the PC
        self.card: list[str] = []  # the game last chosen
        self.wanted: str | None = None  # the game to open in place of the first menu
        self.silent = False  # the teacher has turned the sound off
        self.playing = False  # a screen leaves this set for play to start or go on
        self.score = 0  # of the last game, until it has been entered in its table
        self.to_beat = 0  # for a place in that table
        self.initials = ""  # of a new entry, until its table has been shown
        self.place = 0  # of that entry
        self.error: Exception | None = None  # that ended the last game
        self.saved = 0  # the number that a pupil's game keeps
        self.kept: tuple[int, int] | None = None  # that number and the volume, as the store has them
        self.changes: list[tuple[int, bytes]] | None = None  # pages of the records, on their way to the store
        self.won: bool | None = None  # set if a game has left the heap before its last screen was shown
        # A simulator sets these: it compiles a pupil's game to act as on a board, and shows the kit's warnings.
        self.compiler: Callable[[str], Any] | None = None
        self.warn: Callable[[str], Any] = len
        alloc_emergency_exception_buf(ERROR_BYTES)

        def take_exit() -> "Screen":
            """What closes a generator is in the interpreter's image, and takes no traceback. So it needs no heap."""
            try:
                yield
            except GeneratorExit as error:
                self.rung = error  # raised when the PC rings

        taker = take_exit()
        next(taker)
        taker.close()  # type: ignore[attr-defined]
        if sys.implementation.name != "cpython":  # a board has one console until its reset, and games need the room
            Console.__init__ = Kit.__init__ = Canvas.overflows = None  # type: ignore

    def run(self, wanted: str | None, at_once: bool = False) -> None:
        """With `at_once`, the wanted game starts without its title."""
        self.wanted = wanted
        self.playing = at_once
        choosing = True
        while True:
            try:
                self.board.wipe_stack()
                if choosing:
                    self.visit(_choose_game)
                choosing = True
                _keep(self)
                if self.initials:
                    continue
                _start_afresh(self)
                self.board.wipe_stack()
                self.visit(_run_game)
                self.board.end_lasting()
                _keep(self)
                if self.error:  # only now, since the game may have filled the heap
                    self.visit(_show_game_error)
                _start_afresh(self)
            except GeneratorExit:
                self.board.end_lasting()
                self.visit(_receive_game)
                choosing = not self.playing

    def visit(self, part: Callable[["Console"], None]) -> None:
        """Runs a part of the program, then unloads whatever it loaded."""
        loaded = _modules()
        self.board.display.wait()  # modules may come over the display's bus
        collect_every(LOADING_BYTES)
        try:
            part(self)
        finally:  # after Ctrl-C the PC needs the room
            self.showing = None
            for name in _modules():
                if name not in loaded:
                    module = sys.modules.pop(name)
                    # The collector takes any word for a pointer, so a stale one could keep a game or the menu alive.
                    if not self.game and name[: name.find("_")] in ("console", "games", "kit"):
                        self.board.empty_module(module)
                    del module
        self.sound.music(None)
        self.sound.play(_SILENCE, 99)
        gc.collect()

    def show(self, screen: "Screen") -> None:
        self.board.display.set_palette(
            getattr(self.game, "palette", PALETTE)[:GAMES_COLOUR_BYTES] + PALETTE[GAMES_COLOUR_BYTES:]
        )
        self.screen = screen
        collect_every(NEVER)
        self.loop.run(self)
        self.screen = None
        self.board.display.wait()

    def tick(self) -> bool:
        while self.board.port.read(self.heard):
            if self.heard[0] == BELL:
                raise self.rung
        buttons = self.board.buttons
        self.sound.tick()
        buttons.poll()
        self.pressed = buttons.pressed | self.missed
        self.missed = 0
        game = self.game
        if self.screen:
            for _ in self.screen:
                return True
        elif game and not (game.over or self.pressed & MENU):
            game.update(buttons.held | self.pressed, self.pressed)
            return True
        return False

    def draw(self) -> None:
        if self.unfinished and self.showing:
            self.board.display.show(self.showing)
        if self.game and not self.screen:
            self.game.draw()
            self.showing = self.game.canvas
        if self.showing:
            until_us = NO_STAMP if self.screen or self.slow else self.loop.due_us
            self.unfinished = not self.board.display.show(self.showing, until_us)
        self.slow = False

    def idle(self, spare_us: int) -> bool:
        return False


def _start_afresh(console: Console) -> None:
    """Leaves the heap as it was at power-on, so that whether a game fits does not depend on what was played before."""
    card = "\t".join(console.card).encode()
    console.card = []
    console.pack = None
    console.board.forget_names()
    gc.collect()
    console.card = card.decode().split("\t")  # made now, it lies low in the heap and splits no large block


def _modules() -> list[str]:
    return [name for name in sys.modules if name[: name.find("_")] in _UNLOADED]


def _choose_game(console: Console) -> None:
    from meowcade_firmware.console.between_games import choose_game

    choose_game(console)


def _receive_game(console: Console) -> None:
    from meowcade_firmware.console.receiving import receive_game

    receive_game(console)


def _run_game(console: Console) -> None:
    try:
        try:
            _play(console)
        finally:
            _stop(console, True)
    except Exception as error:
        console.error = error
    finally:
        getattr(console.game, "names", []).clear()  # a stale word on the stack could otherwise keep a full heap alive
        console.game = console.screen = console.showing = None


def _stop(console: Console, for_good: bool) -> None:
    stop = getattr(console.game, "stop", None)
    if stop:
        stop(for_good)


def _show_game_error(console: Console) -> None:
    from meowcade_firmware.console.game_error import show_game_error

    show_game_error(console)


def _play(console: Console) -> None:
    kind = console.card[CARD_KIND]
    console.pack = console.card[CARD_FILE] or None
    create: Callable[[Kit], Game] = open_pupil_game
    if kind != "pupil":
        create = import_one("meowcade_firmware.games.*.game", "create", kind)
    console.game = game = create(console)
    fresh = True
    if not console.playing and not _has_shown(console, _title):
        console.playing = True
    while console.playing:
        if fresh:
            console.random.seed(console.board.clock.now_us())
            game.restart()
        console.board.display.set_palette(getattr(game, "palette", PALETTE))
        collect_every(NEVER)
        console.loop.run(console)
        console.score = game.score
        fresh = game.over
        _stop(console, fresh)
        # A player may switch off at the last screen, so a game that leaves no room to save goes first.
        if not ((_keep(console) or not fresh) and _has_shown(console, _pause_or_end)):
            if fresh:
                console.won = game.won
                return
            console.show(_standing_still(console))
        _keep(console)
        if fresh and getattr(game, "plays_once", False):
            return


def _has_shown(console: Console, screen: Callable[[Console], None]) -> bool:
    """A game that leaves no room for a screen does without it."""
    try:
        console.visit(screen)
    except MemoryError:
        console.screen = None
        return False
    return True


def _standing_still(console: Console) -> "Screen":
    """A pause with no panel."""
    while not console.pressed & (A | B | MENU):
        yield
    console.playing = not console.pressed & B


def open_pupil_game(console: Any) -> Any:  # noqa: ANN401
    console.board.make_room()
    from meowcade_firmware.console.pupil_opening import open_game

    game = open_game(console)
    if "console_pupil_opening" in sys.modules:
        console.board.empty_module(sys.modules.pop("console_pupil_opening"))
    del open_game
    if not console.playing:  # the title shows the game as it starts
        game.restart()
    return game


def _title(console: Console) -> None:
    from meowcade_firmware.console.title import title

    console.show(title(console))


def _pause_or_end(console: Console) -> None:
    from meowcade_firmware.console.panels import pause_or_end

    pause_or_end(console)


def _keep(console: Console) -> bool:
    """Saves what play has changed, if there is room. The records leave the heap before the writer comes."""
    now = console.saved, console.sound.volume
    if now != console.kept:
        console.visit(_list_changes)
        if console.changes is not None:
            console.visit(_write_changes)
            if console.changes is None:
                console.kept = now
        console.changes = None
    return now == console.kept


def _list_changes(console: Console) -> None:
    try:
        from meowcade_firmware.console.records import changes_in_play

        console.changes = changes_in_play(console)
    except (MemoryError, OSError):
        pass


def _write_changes(console: Console) -> None:
    try:
        for page, data in console.changes or ():
            console.board.store.store_save(data, page)
        console.changes = None
    except (MemoryError, OSError):
        pass
